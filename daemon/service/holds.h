/* A hold keeps the worlds of one name still: writes are refused and clocks stand, so that an export stays
 * true while it is taken to another node. It is on the name, whoever the owner, because routers go by the
 * name, and so that it can outlast the worlds: a game that then comes to the wrong node is told to wait,
 * where a 404 would have it make its world afresh. */
#pragma once

#include "service/service.h"
#include "store/batch.h"

struct hold {
    const char *name;
    char name_bytes[NAME_MAX_BYTES + 1];
};

/* The caller owns it, zeroed but for the first three members, until `finish`. */
struct hold_change {
    const char *name;
    bool holds;                                 /* else it releases */
    void (*finish)(struct hold_change *change); /* always called from the loop */

    /* The results. */
    struct error error;
    bool was_held;

    struct queue_link link;
    struct batch batch;
    struct hold *spare;
};

bool holds_load(struct service *service, struct error *error);

static inline bool holds_have(const struct service *service, const char *name)
{
    return service->holds.count > 0 && map_find(&service->holds, name);
}

/* Refuses a job that would change a held world. */
bool holds_check(const struct service *service, struct job *job);
bool holds_fail(const char *name, struct error *error);

/* The change takes effect once it is committed. Returns false, with its error set, if it is refused at once;
 * `finish` is then not called. */
bool holds_submit(struct service *service, struct hold_change *change);

/* Whether a batch that has been collected from the store was a change's; if so, that is finished. */
bool holds_claim(struct service *service, const struct batch *batch);
