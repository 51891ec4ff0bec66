/* Who may do what. This is the one place that decides it, for every route and for every message on a socket.
 */
#pragma once

#include "service/service.h"

/* Sets the job's `client` and `credential` from a bearer token, which may be NULL. With no admin token, every
 * caller is the admin. */
bool access_identify(const struct service *service, const char *token, struct job *job);

/* Sets the job's `owner` and `world` from "name" or "owner:name". The strings are in the arena. */
void access_name_world(struct job *job, const char *id, struct arena *arena);

/* The id by which a client reaches a world. */
struct world_id {
    char text[2 * NAME_MAX_BYTES + 2];
};
struct world_id access_world_id(const char *client, const char *owner, const char *name);

/* The client's committed role in a world, whether or not that exists; ROLE_CLIENT where it has none. */
enum role access_role(const struct service *service, const char *client, const char *owner, const char *name);

/* Whether the job's client may have it done; if not, the job's error says why. The first is for when a
 * request arrives and when its job is submitted. Access may be gone by the job's turn, so then the second is
 * asked, which counts the changes of members that are still to be committed. */
bool access_check(const struct service *service, struct job *job);
bool access_check_in_turn(const struct service *service, struct job *job);

/* The same words whether the world is not there or is someone else's. */
bool access_fail_no_world(const struct service *service, struct job *job);
bool access_fail_revoked(struct error *error);
