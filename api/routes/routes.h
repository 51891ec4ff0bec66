/* The whole API, and its handlers. */
#pragma once

#include "api/http/request.h"
#include "api/routes/paging.h"
#include "api/routes/past.h"

struct route {
    const char *method; /* NULL ends the table */
    const char *path;   /* with {world} and {id} for the parts that vary */
    request_handler *handler;
    enum role role;             /* the least that the caller must have */
    const char *const *options; /* of the query; ends with NULL, or is NULL */
    request_presenter *present; /* for read_world() and read_page() */
};

extern const struct route routes[];

/* The handlers of routes that only show a part of a world, or a page of them, by the route's `present`. */
request_handler read_world, read_page;

/* status.c */
request_handler get_health, get_readiness, get_openapi, get_limits;

/* metrics.c */
request_handler get_metrics;

/* inspector.c */
request_handler get_inspector, get_inspector_file;
/* Adds their Content-Security-Policy. Returns false if memory runs out. */
bool inspector_add_headers(struct MHD_Response *response);

/* worlds.c */
request_handler list_worlds, put_world, patch_world, delete_world, post_update, post_moves;
request_handler allow_new_world;
request_presenter present_world;

/* transfers.c. An import takes its body as it comes, in any length. */
request_handler get_export, post_import;
bool receive_import(struct request *request, const char *bytes, size_t length);

/* level_upload.c. A level's file is admitted by the length that it is said to have, and taken as it comes. */
request_handler put_level;
bool admit_level(struct request *request, uint64_t length);
bool receive_level(struct request *request, const char *bytes, size_t length);

/* levels.c, queries.c */
request_handler delete_level, get_navmesh, post_queries;
request_presenter present_levels, present_level;

/* recordings.c */
request_handler put_recording, get_recording, delete_recording;

/* actors.c, actor_list.c */
request_handler list_actors, put_actor, patch_actor, delete_actor;
request_presenter present_actor;
/* Returns NULL on failure. */
struct actor *find_actor(struct request *request, const struct world *world, const char *id);

/* explanations.c */
request_handler get_explanation, post_what_if, get_watchers;

/* spaces.c, templates.c, behaviours.c, noises.c */
request_presenter present_spaces, present_space, present_templates, present_template, present_behaviours,
    present_behaviour, present_noises;

/* long_poll.c, stream.c, socket.c */
request_handler get_events, get_stream, get_socket;

/* sharing.c */
request_handler put_member, delete_member, list_clients, put_client, delete_client;
request_presenter present_role, present_members;

/* holds.c */
request_handler list_holds, get_hold, put_hold, delete_hold;
