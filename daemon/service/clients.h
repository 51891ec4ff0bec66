/* The clients that the daemon knows: their tokens, and what each is using of its limits. */
#pragma once

#include "service/quota.h"
#include "service/service.h"

struct credential {
    const char *key; /* the label */
    struct token_label label;
    struct token_hash hash;
    uint64_t serial; /* which no other token has had; 0 while there is none */
};

struct client {
    const char *name;
    struct credential credential;
    uint64_t worlds, subscriptions;
    struct usage usage;
    int64_t squeezed_ms; /* quota.c */
    bool is_unsettled;   /* its creation or deletion is under way, so it counts as not there */
    char name_bytes[NAME_MAX_BYTES + 1];
};

/* Reads the clients from the database, and adds the admin. `admin_token` may be NULL. */
bool clients_load(struct service *service, const char *admin_token, struct error *error);

/* Each returns NULL if there is no such client. */
struct client *clients_find(const struct service *service, const char *name);
struct client *clients_find_by_hash(const struct service *service, const struct token_hash *hash);

/* Finds the client or makes it. */
struct client *clients_add(struct service *service, const char *name);
void clients_remove(struct service *service, struct client *client);

/* Replaces the client's token, which no other client may have. */
void clients_set_token(struct service *service, struct client *client, const struct token_hash *hash);
