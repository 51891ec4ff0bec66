/* The whole API, and its handlers. */
#pragma once

#include "api/request.h"

struct route {
    const char *method; /* NULL ends the table */
    const char *path;   /* with {world} and {id} for the parts that vary */
    request_handler *handler;
    const char *const *options; /* of the query; ends with NULL, or is NULL */
};

extern const struct route routes[];

/* status.c */
request_handler get_health, get_readiness, get_openapi;

/* worlds.c */
request_handler list_worlds, get_world, put_world, patch_world, delete_world, post_update;

/* actors.c */
request_handler list_actors, get_actor, put_actor, patch_actor, delete_actor, get_explanation;

/* spaces.c */
request_handler list_spaces, get_space;

/* long_poll.c, stream.c */
request_handler get_events, get_stream;
