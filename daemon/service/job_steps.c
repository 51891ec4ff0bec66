#include "service/job_steps.h"

#include "base/log.h"
#include "base/memory.h"
#include "service/access.h"
#include "service/clients.h"
#include "service/commit.h"
#include "service/holds.h"
#include "service/realtime.h"
#include "service/subscriber.h"

#include <inttypes.h>

static bool may_write(const struct service *service, struct error *error)
{
    if (store_failure(service->store)) return service_is_ready(service, error);
    if (!service_is_backlogged(service)) return true;
    return fail(error, ERROR_TOO_MANY_REQUESTS, "writes are coming faster than the database can take them");
}

static bool create_world(struct job *job, struct runner *runner)
{
    uint64_t limit = runner->service->limits.worlds;
    if (clients_find(runner->service, runner->owner)->worlds >= limit)
        return fail(&job->error, ERROR_LIMIT_EXCEEDED,
                    "this client has %" PRIu64 " worlds, which is the limit (--max-worlds)", limit);
    runner_create_world(runner, job->imported ? *job->imported : NULL);
    if (job->imported) *job->imported = NULL;
    job->created = true;
    return true;
}

static bool answer_again(struct job *job, const struct world *world, uint64_t fingerprint,
                         struct wire_reader record)
{
    if (fingerprint != update_fingerprint(job->update)) {
        error_set(&job->error, ERROR_KEY_REUSED,
                  "the key \"%.128s\" came before with other changes; give each update a key of its own",
                  job->key);
        return fail_in(&job->error, "key");
    }
    struct answer *answer = &job->answer;
    if (!answer_read(record, answer, &job->skipped.arena) || answer->to > world->log.newest)
        return fail(&job->error, ERROR_STORAGE_UNAVAILABLE, "the stored reply for this key is damaged");
    answer->duplicate = true;
    if (!event_log_reaches(&world->log, answer->from)) {
        answer->cursor_expired = true;
        answer->from = answer->to = world->log.newest;
    }
    return true;
}

/* Time in which a holder had no way to write, with the daemon down or paused or storage failing, is not held
 * against it. */
static bool has_lapsed(const struct author *author, const char *holder)
{
    const struct runner *runner = author->context;
    int64_t wall_ms = awake_ms(&runner->service->clock); /* which stands still during an update */
    int64_t deadline_ms = wall_ms - seconds_to_ms(runner->world->settings.authority_timeout);
    return members_written_ms(&runner->members, holder) <= deadline_ms && runner->loaded_ms <= deadline_ms &&
           runner->service->writable_since_ms <= deadline_ms;
}

static void apply(struct job *job, struct runner *runner, const struct update *update)
{
    bool is_owner = access_role(runner->service, job->client, runner->owner, runner->name) >= ROLE_OWNER;
    recording_note_events(runner);
    update_apply(runner->world, update, &(struct author){job->client, is_owner, has_lapsed, runner},
                 &job->skipped);
    recording_note_update(runner, &(struct recorded_update){runner->world->now_ms, job->client, is_owner,
                                                            id_set_texts(&job->skipped.lapsed), update});
}

static bool begin_update(struct job *job, struct runner *runner)
{
    if (!runner->world && !create_world(job, runner)) return false;
    struct world *world = runner->world;
    members_note_write(&runner->members, job->client, service_wall_ms(runner->service));

    if (job->key) {
        receipts_trim(&runner->receipts, service_wall_ms(runner->service), &runner->ledger,
                      commit_draft(runner));
        uint64_t fingerprint;
        struct wire_reader record;
        if (receipts_find(&runner->receipts, job->client, job->key, &fingerprint, &record))
            return answer_again(job, world, fingerprint, record);
    }
    /* Only now, so that a retry is still told that it was applied, which the next node would not know. */
    if (!holds_check(runner->service, job)) return false;
    if (!update_check(world, job->update, &runner->service->limits, &job->error) ||
        !quota_check(runner, job->update, job->key != NULL, job->created, &job->error)) {
        if (job->created) runner_drop_world(runner);
        return false;
    }
    job->answer.from = world->log.newest;
    runner->attacks_before = world->agenda.attacks_made;
    apply(job, runner, job->update);
    return true;
}

static bool begin_import(struct job *job, struct runner *runner)
{
    if (runner->world)
        return fail(&job->error, ERROR_WORLD_EXISTS,
                    "the world \"%s\" exists already; delete it, or import under another name", job->world);
    if (!create_world(job, runner)) return false;
    if (quota_check(runner, &(struct update){0}, false, true, &job->error)) return true;
    runner_drop_world(runner);
    return false;
}

static void conclude_recording(struct job *job, struct runner *runner)
{
    if (job->recording) {
        recording_start(runner, job->recording);
        return;
    }
    recording_discard(runner);
    commit_draft(runner)->may_use_reserve = runner->commits_in_flight == 0;
}

static bool add_member(struct job *job, struct runner *runner)
{
    const struct client *client = clients_find(runner->service, job->member);
    if (!client || client->is_unsettled)
        return fail(&job->error, ERROR_NOT_FOUND, "there is no client \"%.64s\"; the admin creates clients",
                    job->member);
    if (access_role(runner->service, job->member, runner->owner, runner->name) >= ROLE_OWNER)
        return fail(&job->error, ERROR_INVALID_VALUE, "\"%s\" may do everything in this world already",
                    job->member);
    job->created = members_role(&runner->members, job->member) == ROLE_CLIENT;
    members_set_role(&runner->members, job->member, job->member_role);
    ledger_set_member(&runner->ledger, job->member, role_names[job->member_role], commit_draft(runner));
    return true;
}

static bool remove_member(struct job *job, struct runner *runner)
{
    if (members_role(&runner->members, job->member) == ROLE_CLIENT)
        return fail(&job->error, ERROR_NOT_FOUND, "\"%.64s\" is not a member of this world", job->member);
    members_set_role(&runner->members, job->member, ROLE_CLIENT);
    ledger_set_member(&runner->ledger, job->member, NULL, commit_draft(runner));
    apply(job, runner, &(struct update){.releases = job->member});
    return true;
}

static bool may_begin(struct job *job, const struct runner *runner)
{
    if (!access_check_in_turn(runner->service, job)) return false;
    if (!runner->world && !job->may_create) return access_fail_no_world(runner->service, job);
    bool may_be_retry = runner->world && job->kind == JOB_UPDATE; /* begin_update() finds out */
    if (!may_be_retry && !holds_check(runner->service, job)) return false;
    return (job->kind == JOB_READ || job_frees_space(job) || may_write(runner->service, &job->error)) &&
           (!job->vet || job->vet(job, runner, &job->error));
}

void job_begin(struct job *job, struct runner *runner)
{
    if (!may_begin(job, runner)) return;
    if (job->kind == JOB_UPDATE) begin_update(job, runner);
    if (job->kind == JOB_IMPORT) begin_import(job, runner);
    if (job->kind == JOB_SET_MEMBER)
        job->has_set_member = (job->member_role == ROLE_CLIENT ? remove_member : add_member)(job, runner);
}

bool job_check_progress(struct job *job, struct runner *runner)
{
    if (job->kind != JOB_UPDATE || job->error.code != ERROR_NONE || job->answer.duplicate) return true;
    uint64_t attacks = runner->world->agenda.attacks_made - runner->attacks_before;
    return update_check_attacks(runner->world, job->update, attacks, &runner->service->limits, &job->error) &&
           quota_check_progress(runner, job->update, &job->error);
}

static void make_answer(struct job *job, const struct world *world)
{
    struct answer *answer = &job->answer;
    answer->time_ms = world->now_ms;
    answer->to = world->log.newest;
    answer->unknown = id_set_texts(&job->skipped.unknown);
    answer->denied = id_set_texts(&job->skipped.denied);
    if (job->query) {
        struct error expiry;
        answer->limit = job->query->limit;
        answer->filter = job->query->filter;
        answer->cursor_expired = !feed_locate(&world->log, job->query, answer->from, &answer->from, &expiry);
    }
    if (!job->query || answer->cursor_expired) answer->from = answer->to;
}

static void keep_receipt(const struct job *job, struct runner *runner)
{
    struct buffer *record = &runner->world->scratch;
    record->length = 0;
    answer_write(record, &job->answer);
    struct stored_receipt receipt = {job->client, job->key, .fingerprint = update_fingerprint(job->update),
                                     .answer = wire_reader(record->bytes, record->length)};
    receipts_add(&runner->receipts, receipt, service_wall_ms(runner->service), &runner->ledger,
                 commit_draft(runner));
}

struct presentation {
    struct job *job;
    struct runner *runner;
};

static void present(void *context)
{
    const struct presentation *presentation = context;
    presentation->job->present(presentation->job, presentation->runner, &presentation->job->error);
}

bool job_work(struct job *job, const struct runner *runner)
{
    return !job->work || job->error.code != ERROR_NONE || job->work(job, runner);
}

void job_conclude(struct job *job, struct runner *runner)
{
    if (!runner->world) return;
    /* A token may have been revoked since the job began, and a subscriber attached now would outlive it. */
    bool refused = job->error.code != ERROR_NONE ||
                   (job->kind == JOB_READ && !access_check_in_turn(runner->service, job));
    if (!refused && job->kind == JOB_UPDATE && !job->answer.duplicate) {
        make_answer(job, runner->world);
        if (job->key) keep_receipt(job, runner);
        runner->service->counts.updates++;
        runner->service->counts.moves += job->update->moves.ids.count;
    }
    if (!refused && job->kind == JOB_RECORD) conclude_recording(job, runner);
    if (!refused && job->kind == JOB_DELETE) {
        commit_deletion(runner, runner->ledger.number, COMMIT_DELETION);
        return;
    }
    commit_changes(runner);
    quota_recount(runner);
    realtime_review(runner, service_wall_ms(runner->service));

    /* Presenting changes nothing, so running out of memory in it costs only this job. */
    if (!refused && job->present && !memory_attempt(present, &(struct presentation){job, runner}))
        error_set(&job->error, ERROR_STORAGE_UNAVAILABLE, "the daemon ran out of memory");
}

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

void job_take_effect(const struct job *job, struct runner *runner)
{
    log_outcome(job, runner);
    if (!job->has_set_member) return;
    members_commit_role(&runner->members, job->member, job->member_role);
    if (job->member_role != ROLE_CLIENT) return;

    struct error why;
    const struct client *client = clients_find(runner->service, job->member);
    if (!client || client->is_unsettled)
        access_fail_revoked(&why);
    else
        error_set(&why, ERROR_WORLD_NOT_FOUND, "the world \"%s\" is no longer shared with you", runner->key);
    subscribers_end(runner, job->member, &why);
}
