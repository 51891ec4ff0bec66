#include "service/completion.h"

#include "base/log.h"
#include "service/lifecycle.h"
#include "service/subscriber.h"

static void log_outcome(const struct job *job, const struct runner *runner)
{
    if (job->error.code != ERROR_NONE) return;
    if (job->has_set_member)
        log_info("%s made %s %s of the world %s", job->client, job->member,
                 job->member_role == ROLE_CLIENT   ? "no member"
                 : job->member_role == ROLE_WRITER ? "a writer"
                                                   : "a reader",
                 runner->key);
    else if (job->kind == JOB_DELETE)
        log_info("%s deleted the world %s", job->client, runner->key);
    else if (job->created)
        log_info("%s %s the world %s", job->client, job->kind == JOB_IMPORT ? "imported" : "created",
                 runner->key);
}

static void take_effect(const struct job *job, struct runner *runner)
{
    log_outcome(job, runner);
    if (!job->has_set_member) return;
    members_commit_role(&runner->members, job->member, job->member_role);
    if (job->member_role != ROLE_CLIENT) return;

    struct error why;
    if (!runner->env->has_client(runner->env, job->member))
        (void)fail_revoked(&why);
    else
        error_set(&why, ERROR_WORLD_NOT_FOUND, "the world \"%s\" is no longer shared with you", runner->key);
    subscribers_end(runner, job->member, &why);
}

void completion_handle(struct commit *commit)
{
    const struct batch *batch = &commit->write.batch;
    struct runner *runner = commit->runner;
    runner->commits_in_flight--;
    if (runner->awaited == commit) runner->awaited = NULL;
    if (commit->kind == COMMIT_CHECKPOINT) {
        runner->checkpoint_in_flight = false;
        runner->sliced_ms = runner_wall_ms(runner);
    }

    if (!batch->failure && commit->kind == COMMIT_DELETION) {
        subscribers_end_with_world(runner);
        lifecycle_drop_world(runner);
    } else if (!batch->failure && commit->kind == COMMIT_CHANGES) {
        runner->has_new_events |= commit->seq > runner->committed_seq;
        runner->committed_seq = commit->seq;
        runner->committed_ms = commit->time_ms;
    }
    for (struct queue_link *link; (link = queue_pop(&commit->jobs));) {
        struct job *job = CONTAINER_OF(link, struct job, link);
        if (batch->failure)
            runner_fail_lost(runner, &job->error);
        else
            take_effect(job, runner);
        job->finish(job);
    }
    if (batch->failure) lifecycle_lose(runner, 0);
    commit_destroy(commit);
}
