/* A runner runs the world of one name: it owns the world, its queue of jobs and its subscribers. Creating and
 * deleting the world are jobs like any other, so a runner exists for as long as anything waits on that name.
 *
 * It reaches the rest of the daemon only through its environment. runner_work.h drives it. */
#pragma once

#include "base/link.h"
#include "service/environment.h"
#include "service/receipts.h"

/* A client that takes part in the world. */
struct member_entry {
    const char *client;
    /* ROLE_CLIENT for the owner and the admin, who write without being members. The world's next job
     * goes by `role`; what a caller is told without waiting for a commit goes by `committed_role`. */
    enum role role, committed_role;
    int64_t written_ms; /* on the wall clock; 0 for never */
};

/* By when, on the wall clock, all events up to `seq` will be old enough to drop. */
struct age_mark {
    uint64_t seq;
    int64_t wall_ms;
};

enum stage { STAGE_BETWEEN_JOBS, STAGE_CATCHING_UP, STAGE_APPLYING, STAGE_UNDOING };

struct runner {
    const char *key; /* "owner:name" */
    char owner[NAME_MAX_BYTES + 1], name[NAME_MAX_BYTES + 1];
    struct phrase key_text;
    struct environment *env;
    struct tally tally; /* since the runner was made */

    struct world *world; /* or NULL */
    struct ledger ledger;
    struct receipts receipts;
    struct map members; /* of `struct member_entry`, which it owns */
    struct recording recording;
    struct usage usage; /* the bytes that its owner has been charged for */
    int64_t loaded_ms;  /* when the world was created or loaded, or its hold changed, on the wall clock */
    struct link *subscribers;

    /* A lost world has changes that can never be committed, so it must be loaded again. */
    bool is_lost;
    int64_t reload_ms;
    int64_t next_roll_ms; /* a rolling recording begins no segment before this */

    /* runner_work.c */
    struct queue jobs; /* the first may be under way */
    enum stage stage;

    /* apply.c, quota.c: for the update under way */
    int64_t begun_ms; /* on the wall clock */
    struct effort effort_before;
    uint64_t foreseen_bytes; /* the growth that it was admitted with */

    /* commit.c, completion.c */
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
    int64_t paused_ms;       /* the part of the daemon's pauses that is reported, or did not delay it */

    /* maintenance.c */
    LIST(struct age_mark) age_marks;
    uint64_t aged_seq;
    int64_t tidied_ms;
    int64_t journal_since_ms;     /* or NEVER */
    uint64_t journal_bytes_paced; /* the size of the journal at the last slice of a checkpoint */
    bool checkpoint_in_flight;
    int64_t sliced_ms; /* when its last slice was committed */
};

static inline int64_t runner_wall_ms(const struct runner *runner)
{
    return runner->env->wall_ms(runner->env);
}

static inline struct conditions runner_conditions(const struct runner *runner)
{
    return runner->env->conditions(runner->env);
}

static inline bool runner_is_held(const struct runner *runner)
{
    return runner->env->is_held(runner->env, runner->name);
}

/* The client's committed role in a world of that owner. `runner` is the world's, or NULL if it has none. */
enum role runner_role(const struct runner *runner, const char *owner, const char *client);

/* Sets the error of a job that meets a lost world. */
bool runner_fail_lost(const struct runner *runner, struct error *error);

/* A client that has no entry reads as one with ROLE_CLIENT that has never written. */
const struct member_entry *members_find(const struct map *members, const char *client);
struct member_entry *members_obtain(struct map *members, const char *client);

/* Drops the entry of one that is then no member. */
void members_commit_role(struct map *members, const char *client, enum role role);
