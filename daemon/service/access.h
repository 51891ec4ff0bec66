/* Who may do what. This alone decides it, for every route and for every message on a socket. */
#pragma once

#include "service/clients.h"

/* Sets the job's `client` and `credential` from a bearer token, which may be NULL. With no admin token, every
 * caller is the admin. */
bool access_identify(const struct clients *clients, const char *token, struct job *job);

/* Whether the job's client may have it done; if not, the job's error says why. If the job is for a world,
 * `role` is the client's there, and `is_held` tells whether the world's name is held. */
bool access_check(const struct clients *clients, struct job *job, enum role role, bool is_held);
