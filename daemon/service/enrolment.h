/* Creating a client, replacing its token, and deleting it. These go one at a time, and take effect when they
 * have been committed. */
#pragma once

#include "service/service.h"
#include "store/batch.h"

/* The caller owns it, zeroed but for the first four members, until `finish`. */
struct enrolment {
    const char *name;
    bool deletes;
    struct token_hash hash;                      /* unless it deletes */
    void (*finish)(struct enrolment *enrolment); /* may be called from within enrolment_submit() */

    /* The results. */
    struct error error;
    bool created;

    struct service *service;
    struct queue_link link;
    struct batch batch;
    struct arena arena;
    uint32_t outstanding; /* the worlds that the client is still being taken out of */
};

void enrolment_submit(struct service *service, struct enrolment *enrolment);

/* Whether a batch that has been collected from the store was an enrolment's; if so, that is finished. */
bool enrolment_claim(struct service *service, const struct batch *batch);
