#include "service/runner.h"

#include "base/memory.h"
#include "service/clients.h"
#include "service/commit.h"
#include "service/maintenance.h"
#include "store/store.h"

struct runner *runner_find(const struct service *service, const char *owner, const char *name)
{
    char key[sizeof((struct runner *)NULL)->key_bytes];
    if (snprintf(key, sizeof key, "%s:%s", owner, name) >= (int)sizeof key) return NULL;
    return map_find(&service->runners, key);
}

struct runner *runner_create(struct service *service, const char *owner, const char *name)
{
    clients_add(service, owner);
    map_reserve(&service->runners);
    struct runner *runner = memory_allocate(sizeof *runner);
    snprintf(runner->owner, sizeof runner->owner, "%s", owner);
    snprintf(runner->name, sizeof runner->name, "%s", name);
    snprintf(runner->key_bytes, sizeof runner->key_bytes, "%s:%s", runner->owner, runner->name);
    runner->key = runner->key_bytes;
    runner->service = service;
    uv_timer_init(service->loop, &runner->timer);
    runner->timer.data = runner;
    map_insert(&service->runners, runner);
    return runner;
}

static void on_closed(uv_handle_t *handle)
{
    free(handle->data);
}

void runner_destroy(struct runner *runner)
{
    runner_drop_world(runner);
    uv_close((uv_handle_t *)&runner->timer, on_closed);
}

void runner_drop_world(struct runner *runner)
{
    if (runner->ledger.number) clients_find(runner->service, runner->owner)->worlds--;
    world_destroy(runner->world);
    runner->world = NULL;
    ledger_free(&runner->ledger);
    receipts_free(&runner->receipts);
    members_free(&runner->members);
    recording_free(runner);
    quota_recount(runner);
    commit_discard_draft(runner);
    maintenance_reset(runner);
    runner->clock_is_running = runner->is_being_deleted = false;
    runner->committed_seq = 0;
    runner->committed_ms = 0;
}

static void adopt_ledger(struct runner *runner, struct ledger ledger)
{
    runner->ledger = ledger;
    runner->loaded_ms = service_wall_ms(runner->service);
    clients_find(runner->service, runner->owner)->worlds++;
}

void runner_create_world(struct runner *runner, struct world *imported)
{
    runner_drop_world(runner);
    adopt_ledger(runner, ledger_for_new_world(store_new_world_number(runner->service->store), runner->owner,
                                              runner->name));
    runner->world = imported;
    if (!imported) world_create(&runner->world, service_draw_epoch());
    runner->world->tally = &runner->service->counts.tally;
}

static void restore_receipt(void *context, const struct stored_receipt *receipt)
{
    struct runner *runner = context;
    if (runner->stage == STAGE_UNDOING) return; /* which keeps those that it has */
    receipts_restore(&runner->receipts, receipt, awake_ms(&runner->service->clock));
}

static void restore_member(void *context, const char *client, const char *role)
{
    struct runner *runner = context;
    clients_add(runner->service, client);
    enum role stored = strcmp(role, role_names[ROLE_WRITER]) == 0 ? ROLE_WRITER : ROLE_READER;
    members_set_role(&runner->members, client, stored);
    members_commit_role(&runner->members, client, stored);
}

bool runner_load(struct runner *runner, struct error *error)
{
    runner_drop_world(runner);
    struct loading loading = {runner->owner,   runner->name,      service_draw_epoch(),
                              restore_receipt, .context = runner, .take_member = restore_member};
    struct error cause;
    if (!store_load(runner->service->store, &loading, &cause))
        return fail(error, cause.code, "the world \"%s\" can't be loaded: %.300s", runner->key, cause.detail);
    runner->is_lost = false;
    if (!loading.world) return true;

    runner->world = loading.world;
    runner->world->tally = &runner->service->counts.tally;
    adopt_ledger(runner, loading.ledger);
    runner->recording = (struct recording){loading.recording, .seq = runner->world->log.newest};
    runner->committed_seq = runner->world->log.newest;
    runner->committed_ms = runner->world->now_ms;
    quota_recount(runner);
    return true;
}

void runner_lose(struct runner *runner, int64_t delay_ms)
{
    runner->is_lost = true;
    runner->reload_ms = service_wall_ms(runner->service) + delay_ms;
    runner->stage = STAGE_BETWEEN_JOBS;
    recording_put_off_rolling(runner);
    struct queue jobs = queue_take(&runner->jobs);
    for (struct queue_link *link; (link = queue_pop(&jobs));) {
        struct job *job = CONTAINER_OF(link, struct job, link);
        /* Else a game that keeps writing to a full disk would keep its world from being deleted. */
        if (delay_ms == 0 && job_frees_space(job)) {
            queue_push(&runner->jobs, link);
            continue;
        }
        runner_fail_lost(runner, &job->error);
        job->finish(job);
    }
    service_schedule(runner->service, runner);
}

bool runner_fail_lost(const struct runner *runner, struct error *error)
{
    if (!service_is_ready(runner->service, error)) return false;
    return fail(error, ERROR_STORAGE_UNAVAILABLE, "the world is being loaded again after a failure");
}
