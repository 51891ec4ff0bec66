/* A job is one caller's turn at one world. A world takes its jobs one at a time, in order:
 *
 *   bring the clock up to the present -> apply -> present -> wait for the commit -> finish
 *
 * So `present` sees the world just as the job left it, and what it makes is sent only once SQLite has all
 * that it shows. The caller owns the job and all that it points to, and keeps them until `finish`. */
#pragma once

#include "base/queue.h"
#include "service/answer.h"
#include "service/feed.h"
#include "service/role.h"
#include "sim/update.h"

#define ADMIN_CLIENT "default"

struct runner;
struct recording_plan;

enum job_kind { JOB_READ, JOB_UPDATE, JOB_SET_MEMBER, JOB_IMPORT, JOB_RECORD, JOB_DELETE };

struct job {
    enum job_kind kind;
    const char *client; /* who asks */
    const char *owner, *world;
    enum role role;      /* the least that the client must have */
    uint64_t credential; /* the serial of the token that it came with, or 0 */
    bool passes_hold;    /* see holds.h */

    /* For JOB_UPDATE. */
    const struct update *update;
    bool may_create;
    const char *key;                 /* or NULL */
    const struct event_query *query; /* the events that the answer is to have, or NULL */

    /* For JOB_SET_MEMBER. ROLE_CLIENT removes the member. */
    const char *member;
    enum role member_role;

    /* For JOB_IMPORT. It is set to NULL when the runner takes the world. */
    struct world **imported;

    /* For JOB_RECORD: with its opening written once `work` is done; or NULL to discard the recording. */
    const struct recording_plan *recording;

    /* Has the last word before the job does anything, and may refuse it. May be NULL. */
    bool (*vet)(struct job *job, const struct runner *runner, struct error *error);
    /* For a long read: does a little of it, and returns whether all is done. The world stands still
     * meanwhile, while others take their turns. It refuses by setting the job's error. May be NULL. */
    bool (*work)(struct job *job, const struct runner *runner);
    /* Not called if the job has been refused. It may refuse in its turn, and may run out of memory. */
    bool (*present)(struct job *job, struct runner *runner, struct error *error);
    /* Called last, always from the loop and never from within service_submit(). */
    void (*finish)(struct job *job);

    /* The results. */
    struct error error; /* ERROR_NONE unless it has failed */
    bool created, has_set_member;
    struct answer answer;
    struct skipped skipped;

    struct queue_link link;
};

/* Such a job is tried even while storage is failing, since it may be the cure. */
static inline bool job_frees_space(const struct job *job)
{
    return job->kind == JOB_DELETE || (job->kind == JOB_RECORD && !job->recording);
}

/* Frees the results, after which the job can be submitted again. */
static inline void job_reset(struct job *job)
{
    skipped_free(&job->skipped);
    job->error.code = ERROR_NONE;
    job->created = job->has_set_member = false;
    job->answer = (struct answer){0};
}
