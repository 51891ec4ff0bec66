/* The whole API, and its handlers. */
#pragma once

#include "api/http/request.h"
#include "api/routes/paging.h"

struct route {
    const char *method; /* NULL ends the table */
    const char *path;   /* with {world} and {id} for the parts that vary */
    request_handler *handler;
    enum role role;             /* the least that the caller must have */
    const char *const *options; /* of the query; ends with NULL, or is NULL */
};

extern const struct route routes[];

/* status.c */
request_handler get_health, get_readiness, get_openapi, get_limits;

/* metrics.c */
request_handler get_metrics;

/* inspector.c */
request_handler get_inspector, get_inspector_file;

/* worlds.c */
request_handler list_worlds, get_world, put_world, patch_world, delete_world, post_update, post_moves;
request_handler allow_new_world;
job_presenter present_world;

/* transfers.c. An import is the one route that takes its body as it comes, in any length. */
request_handler get_export, post_import;
bool receive_import(struct request *request, const char *bytes, size_t length, struct error *error);

/* recordings.c */
request_handler put_recording, get_recording, delete_recording;

/* actors.c */
request_handler list_actors, get_actor, put_actor, patch_actor, delete_actor;
/* Returns NULL on failure. */
const struct actor *find_actor(const struct world *world, const struct job *job, const char *id,
                               struct error *error);

/* explanations.c */
request_handler get_explanation, post_what_if, get_watchers;

/* spaces.c */
request_handler list_spaces, get_space, list_templates, get_template;

/* long_poll.c, stream.c, socket.c */
request_handler get_events, get_stream, get_socket;

/* sharing.c */
request_handler get_role, list_members, put_member, delete_member, list_clients, put_client, delete_client;

/* holds.c */
request_handler list_holds, get_hold, put_hold, delete_hold;
