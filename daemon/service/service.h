/* All the worlds, on one libuv loop: their jobs, their clocks and their commits. */
#pragma once

#include "base/histogram.h"
#include "service/awake.h"
#include "service/job.h"
#include "service/token.h"
#include "sim/world.h"

#include <uv.h>

struct service_options {
    const char *database;
    bool sync_full;
    struct limits limits;
    const char *admin_token;                         /* or NULL, for no tokens */
    const struct recording_writer *recording_writer; /* see recording.h */
};

/* Since the start, in all worlds. */
struct service_counts {
    struct tally tally;
    uint64_t updates, moves, failed_commits;
    uint64_t lost_ms; /* that real-time clocks have let go */
    struct histogram lag, commits;
};

struct service {
    uv_loop_t *loop;
    struct awake_clock clock;
    struct limits limits;
    const struct recording_writer *recording_writer;
    struct store *store;
    struct map runners; /* by "owner:name" */
    bool stopping;
    int64_t writable_since_ms; /* when storage last recovered, on the wall clock */
    struct service_counts counts;
    int64_t lag_quiet_until_ms; /* realtime.c */

    /* clients.c, enrolment.c */
    bool has_tokens;
    struct map clients, credentials;
    uint64_t last_credential;
    struct queue enrolments; /* the first is under way */

    /* holds.c */
    struct map holds;
    struct queue hold_changes; /* the first is under way */

    struct queue ready; /* the runners that have work to do */
    uv_idle_t working;
    uv_async_t committed;
    uv_timer_t probing;
    struct batch *probe;
    bool probe_is_out;
};

/* Opens the database and loads every world. Whether or not that succeeds, end with service_close(). */
bool service_open(struct service *service, uv_loop_t *loop, const struct service_options *options,
                  struct error *error);

/* Refuses further jobs, finishes those that it has, and folds the journal into the tables. Blocks. */
void service_drain(struct service *service);

/* Run the loop afterwards, so that the handles can close. */
void service_close(struct service *service);

/* Returns false, with the job's error set, if it is refused at once; `finish` is then not called. */
bool service_submit(struct service *service, struct job *job);

/* Whether writes can be committed. */
bool service_is_ready(const struct service *service, struct error *error);

/* The ids by which a client reaches the worlds that it owns or shares, in no order, in the arena. With an
 * `owner`, the ids of that client's worlds that it can reach. */
struct texts service_list_worlds(const struct service *service, const char *client, const char *owner,
                                 struct arena *arena);

/* The service's "wall clock": real time as opposed to a world's, but without pauses (see awake.h). */
int64_t service_wall_ms(struct service *service);

/* For the runners. */
uint64_t service_draw_epoch(void);
bool service_is_backlogged(const struct service *service);
void service_schedule(struct service *service, struct runner *runner);
