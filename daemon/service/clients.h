/* The clients that the daemon knows, and what each is using of its limits. */
#pragma once

#include "service/service.h"

struct client {
    const char *name;
    uint64_t worlds, subscriptions;
    char name_bytes[NAME_MAX_BYTES + 1];
};

/* Returns NULL if there is no such client. */
struct client *clients_find(const struct service *service, const char *name);

/* Finds the client or makes it. */
struct client *clients_add(struct service *service, const char *name);
