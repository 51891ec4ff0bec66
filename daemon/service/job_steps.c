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

static bool create_world(struct job *job, struct host *host)
{
    uint64_t limit = host->service->limits.worlds;
    if (clients_find(host->service, host->owner)->worlds >= limit)
        return fail(&job->error, ERROR_LIMIT_EXCEEDED,
                    "this client has %" PRIu64 " worlds, which is the limit (--max-worlds)", limit);
    host_create_world(host, job->imported ? *job->imported : NULL);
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
    if (!answer_read(record, answer, &job->leftovers.arena) || answer->to > world->log.newest)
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
    const struct host *host = author->context;
    int64_t wall_ms = awake_ms(&host->service->clock); /* which stands still during an update */
    int64_t deadline_ms = wall_ms - seconds_to_ms(host->world->settings.authority_timeout);
    return members_written_ms(&host->members, holder) <= deadline_ms && host->loaded_ms <= deadline_ms &&
           host->service->writable_since_ms <= deadline_ms;
}

static void apply(struct job *job, struct host *host, const struct update *update)
{
    bool is_owner = access_role(host->service, job->client, host->owner, host->name) >= ROLE_OWNER;
    recording_note_events(host);
    update_apply(host->world, update, &(struct author){job->client, is_owner, has_lapsed, host},
                 &job->leftovers);
    recording_note_update(host, &(struct recorded_update){host->world->now_ms, job->client, is_owner,
                                                          id_set_texts(&job->leftovers.lapsed), update});
}

static bool begin_update(struct job *job, struct host *host)
{
    if (!host->world && !create_world(job, host)) return false;
    struct world *world = host->world;
    members_note_write(&host->members, job->client, service_wall_ms(host->service));

    if (job->key) {
        receipts_trim(&host->receipts, service_wall_ms(host->service), &host->ledger, commit_draft(host));
        uint64_t fingerprint;
        struct wire_reader record;
        if (receipts_find(&host->receipts, job->client, job->key, &fingerprint, &record))
            return answer_again(job, world, fingerprint, record);
    }
    /* Only now, so that a retry is still told that it was applied, which the next node would not know. */
    if (!holds_check(host->service, job)) return false;
    if (!update_check(world, job->update, &host->service->limits, &job->error) ||
        !quota_check(host, job->update, job->key != NULL, job->created, &job->error)) {
        if (job->created) host_drop_world(host);
        return false;
    }
    job->answer.from = world->log.newest;
    host->attacks_before = world->agenda.attacks_made;
    apply(job, host, job->update);
    return true;
}

static bool begin_import(struct job *job, struct host *host)
{
    if (host->world)
        return fail(&job->error, ERROR_WORLD_EXISTS,
                    "the world \"%s\" exists already; delete it, or import under another name", job->world);
    if (!create_world(job, host)) return false;
    if (quota_check(host, &(struct update){0}, false, true, &job->error)) return true;
    host_drop_world(host);
    return false;
}

static void conclude_recording(struct job *job, struct host *host)
{
    if (job->recording) {
        recording_start(host, job->recording);
        return;
    }
    recording_discard(host);
    commit_draft(host)->may_use_reserve = host->commits_in_flight == 0;
}

static bool add_member(struct job *job, struct host *host)
{
    const struct client *client = clients_find(host->service, job->member);
    if (!client || client->is_unsettled)
        return fail(&job->error, ERROR_NOT_FOUND, "there is no client \"%.64s\"; the admin creates clients",
                    job->member);
    if (access_role(host->service, job->member, host->owner, host->name) >= ROLE_OWNER)
        return fail(&job->error, ERROR_INVALID_VALUE, "\"%s\" may do everything in this world already",
                    job->member);
    job->created = members_role(&host->members, job->member) == ROLE_CLIENT;
    members_set_role(&host->members, job->member, job->member_role);
    ledger_set_member(&host->ledger, job->member, role_names[job->member_role], commit_draft(host));
    return true;
}

static bool remove_member(struct job *job, struct host *host)
{
    if (members_role(&host->members, job->member) == ROLE_CLIENT)
        return fail(&job->error, ERROR_NOT_FOUND, "\"%.64s\" is not a member of this world", job->member);
    members_set_role(&host->members, job->member, ROLE_CLIENT);
    ledger_set_member(&host->ledger, job->member, NULL, commit_draft(host));
    apply(job, host, &(struct update){.releases = job->member});
    return true;
}

static bool may_begin(struct job *job, const struct host *host)
{
    if (!access_check_in_turn(host->service, job)) return false;
    if (!host->world && !job->may_create) return access_fail_no_world(host->service, job);
    bool may_be_retry = host->world && job->kind == JOB_UPDATE; /* begin_update() finds out */
    if (!may_be_retry && !holds_check(host->service, job)) return false;
    return (job->kind == JOB_READ || job_frees_space(job) || may_write(host->service, &job->error)) &&
           (!job->vet || job->vet(job, host, &job->error));
}

void job_begin(struct job *job, struct host *host)
{
    if (!may_begin(job, host)) return;
    if (job->kind == JOB_UPDATE) begin_update(job, host);
    if (job->kind == JOB_IMPORT) begin_import(job, host);
    if (job->kind == JOB_SET_MEMBER)
        job->has_set_member = (job->member_role == ROLE_CLIENT ? remove_member : add_member)(job, host);
}

bool job_check_progress(struct job *job, struct host *host)
{
    if (job->kind != JOB_UPDATE || job->error.code != ERROR_NONE || job->answer.duplicate) return true;
    uint64_t attacks = host->world->agenda.attacks_made - host->attacks_before;
    return update_check_attacks(host->world, job->update, attacks, &host->service->limits, &job->error) &&
           quota_check_progress(host, job->update, &job->error);
}

static void make_answer(struct job *job, const struct world *world)
{
    struct answer *answer = &job->answer;
    answer->time_ms = world->now_ms;
    answer->to = world->log.newest;
    answer->unknown = id_set_texts(&job->leftovers.unknown);
    answer->denied = id_set_texts(&job->leftovers.denied);
    if (job->query) {
        struct error expiry;
        answer->limit = job->query->limit;
        answer->filter = job->query->filter;
        answer->cursor_expired = !feed_locate(&world->log, job->query, answer->from, &answer->from, &expiry);
    }
    if (!job->query || answer->cursor_expired) answer->from = answer->to;
}

static void keep_receipt(const struct job *job, struct host *host)
{
    struct buffer *record = &host->world->scratch;
    record->length = 0;
    answer_write(record, &job->answer);
    struct stored_receipt receipt = {job->client, job->key, .fingerprint = update_fingerprint(job->update),
                                     .answer = wire_reader(record->bytes, record->length)};
    receipts_add(&host->receipts, receipt, service_wall_ms(host->service), &host->ledger, commit_draft(host));
}

struct presentation {
    struct job *job;
    struct host *host;
};

static void present(void *context)
{
    const struct presentation *presentation = context;
    presentation->job->present(presentation->job, presentation->host, &presentation->job->error);
}

bool job_work(struct job *job, const struct host *host)
{
    return !job->work || job->error.code != ERROR_NONE || job->work(job, host);
}

void job_conclude(struct job *job, struct host *host)
{
    if (!host->world) return;
    /* A token may have been revoked since the job began, and a subscriber attached now would outlive it. */
    bool refused =
        job->error.code != ERROR_NONE || (job->kind == JOB_READ && !access_check_in_turn(host->service, job));
    if (!refused && job->kind == JOB_UPDATE && !job->answer.duplicate) {
        make_answer(job, host->world);
        if (job->key) keep_receipt(job, host);
        host->service->counts.updates++;
        host->service->counts.moves += job->update->moves.ids.count;
    }
    if (!refused && job->kind == JOB_RECORD) conclude_recording(job, host);
    if (!refused && job->kind == JOB_DELETE) {
        commit_deletion(host, host->ledger.number, COMMIT_DELETION);
        return;
    }
    commit_changes(host);
    quota_recount(host);
    realtime_review(host, service_wall_ms(host->service));

    /* Presenting changes nothing, so running out of memory in it costs only this job. */
    if (!refused && job->present && !memory_attempt(present, &(struct presentation){job, host}))
        error_set(&job->error, ERROR_STORAGE_UNAVAILABLE, "the daemon ran out of memory");
}

static void log_outcome(const struct job *job, const struct host *host)
{
    if (job->error.code != ERROR_NONE) return;
    if (job->has_set_member)
        log_info("%s made %s %s of the world %s", job->client, job->member,
                 job->member_role == ROLE_CLIENT   ? "no member"
                 : job->member_role == ROLE_WRITER ? "a writer"
                                                   : "a reader",
                 host->key);
    else if (job->kind == JOB_DELETE)
        log_info("%s deleted the world %s", job->client, host->key);
    else if (job->created)
        log_info("%s %s the world %s", job->client, job->kind == JOB_IMPORT ? "imported" : "created",
                 host->key);
}

void job_take_effect(const struct job *job, struct host *host)
{
    log_outcome(job, host);
    if (!job->has_set_member) return;
    members_commit_role(&host->members, job->member, job->member_role);
    if (job->member_role != ROLE_CLIENT) return;

    struct error why;
    const struct client *client = clients_find(host->service, job->member);
    if (!client || client->is_unsettled)
        access_fail_revoked(&why);
    else
        error_set(&why, ERROR_WORLD_NOT_FOUND, "the world \"%s\" is no longer shared with you", host->key);
    subscribers_end(host, job->member, &why);
}
