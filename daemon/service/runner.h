/* A runner is the place of one world's name in the daemon: the world, if it exists, with its queue of jobs,
 * its subscribers and its one timer. Creating and deleting the world are jobs like any other, so the runner
 * outlasts the world for as long as anything is waiting on that name. */
#pragma once

#include "service/members.h"
#include "service/quota.h"
#include "service/receipts.h"
#include "service/recording.h"
#include "service/service.h"

/* By when, on the wall clock, all events up to `seq` will be old enough to drop. */
struct age_mark {
    uint64_t seq;
    int64_t wall_ms;
};

enum stage { STAGE_BETWEEN_JOBS, STAGE_CATCHING_UP, STAGE_APPLYING, STAGE_UNDOING };

struct runner {
    const char *key; /* "owner:name" */
    char owner[NAME_MAX_BYTES + 1], name[NAME_MAX_BYTES + 1];
    char key_bytes[2 * NAME_MAX_BYTES + 2];
    struct service *service;
    uv_timer_t timer;

    struct world *world; /* or NULL */
    struct ledger ledger;
    struct receipts receipts;
    struct members members;
    struct recording recording;
    struct usage usage; /* as its owner has been charged */
    int64_t loaded_ms;  /* when the world was created, loaded or released, on the wall clock */
    struct link *subscribers;

    /* Memory has got ahead of the database for good, so the world must be loaded again. */
    bool is_lost;
    int64_t reload_ms;
    int64_t next_roll_ms; /* a rolling recording begins no segment before this */

    /* turns.c */
    struct queue jobs; /* the first may be under way */
    enum stage stage;
    struct queue_link ready;
    bool is_ready;

    /* job_steps.c, quota.c: for the update under way */
    uint64_t attacks_before;
    uint64_t foreseen_bytes; /* the growth that it was admitted with */

    /* commit.c */
    struct commit *draft;
    struct commit *awaited; /* the last one in flight that has anything a caller can see */
    uint32_t commits_in_flight;
    bool is_being_deleted;
    bool has_new_events; /* that the subscribers have yet to be woken for */
    uint64_t committed_seq;
    int64_t committed_ms;

    /* realtime.c */
    bool clock_is_running;
    int64_t caught_up_ms;
    int64_t clock_origin_ms; /* the wall time at which world time would have been 0 */
    int64_t paused_ms;       /* how much of the daemon's pauses it has reported or had no part in */

    /* maintenance.c */
    LIST(struct age_mark) age_marks;
    uint64_t aged_seq;
    int64_t tidied_ms;
    int64_t journal_since_ms; /* or NEVER */
    uint64_t journal_bytes_paced;
    bool checkpoint_in_flight;
    int64_t sliced_ms; /* when its last slice was committed */
};

/* Returns NULL if nothing is known under that name. */
struct runner *runner_find(const struct service *service, const char *owner, const char *name);
struct runner *runner_create(struct service *service, const char *owner, const char *name);

/* The caller takes it out of the service's map. */
void runner_destroy(struct runner *runner);

/* Each replaces the world: with a new one, which is empty unless `imported` is given; with none; and with
 * what the database has under this name. */
void runner_create_world(struct runner *runner, struct world *imported);
void runner_drop_world(struct runner *runner);
bool runner_load(struct runner *runner, struct error *error);

/* Gives up on the world in memory: its jobs fail, and it is loaded again in `delay_ms`, once no commit of it
 * is in flight. With no delay, the jobs that free space wait for that. */
void runner_lose(struct runner *runner, int64_t delay_ms);

bool runner_fail_lost(const struct runner *runner, struct error *error);
