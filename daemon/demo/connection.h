/* What stands in for the game's HTTP client: it takes an update as JSON, and brings back the answer with the
 * events since the last one. This is all that the demo knows of the service and its jobs. */
#pragma once

#include "api/json/decode_update.h"
#include "service/job.h"

#define DEMO_WORLD "demo"

struct service;

enum reply_status {
    REPLY_OK,
    REPLY_MISSED_EVENTS, /* applied, but the cursor had expired */
    REPLY_TRY_AGAIN,     /* 429 or 503 */
    REPLY_REFUSED,
    REPLY_WORLD_DELETED
};

/* Good until the next update is sent. */
struct reply {
    enum reply_status status;
    const char *detail; /* of a failure */
    bool created;
    int64_t time_ms;
    struct wire_reader events; /* for event_read() */
};

struct connection {
    struct service *service;
    /* Called once for each update, perhaps before connection_send() returns. */
    void (*on_reply)(struct connection *connection, struct reply reply);

    /* Where the last answer left off, once there has been one. */
    bool has_cursor;
    struct cursor cursor;
    int64_t time_ms;

    /* The update under way. */
    struct job job;
    struct submission submission;
    struct arena arena;
    struct buffer events;
    struct cursor next_cursor;
};

/* One at a time. Creates the world if need be, until an update has been answered. */
void connection_send(struct connection *connection, const struct buffer *json);

/* No update may be under way. */
void connection_free(struct connection *connection);
