#include "service/host.h"

#include "base/memory.h"
#include "service/clients.h"
#include "service/commit.h"
#include "service/upkeep.h"
#include "store/store.h"

struct host *host_find(const struct service *service, const char *owner, const char *name)
{
    char key[sizeof((struct host *)NULL)->key_bytes];
    if (snprintf(key, sizeof key, "%s:%s", owner, name) >= (int)sizeof key) return NULL;
    return map_find(&service->hosts, key);
}

struct host *host_create(struct service *service, const char *owner, const char *name)
{
    clients_add(service, owner);
    map_reserve(&service->hosts);
    struct host *host = memory_allocate(sizeof *host);
    snprintf(host->owner, sizeof host->owner, "%s", owner);
    snprintf(host->name, sizeof host->name, "%s", name);
    snprintf(host->key_bytes, sizeof host->key_bytes, "%s:%s", host->owner, host->name);
    host->key = host->key_bytes;
    host->service = service;
    uv_timer_init(service->loop, &host->timer);
    host->timer.data = host;
    map_insert(&service->hosts, host);
    return host;
}

static void on_closed(uv_handle_t *handle)
{
    free(handle->data);
}

void host_destroy(struct host *host)
{
    host_drop_world(host);
    uv_close((uv_handle_t *)&host->timer, on_closed);
}

void host_drop_world(struct host *host)
{
    if (host->ledger.number) clients_find(host->service, host->owner)->worlds--;
    world_destroy(host->world);
    host->world = NULL;
    ledger_free(&host->ledger);
    receipts_free(&host->receipts);
    members_free(&host->members);
    recording_free(host);
    quota_recount(host);
    commit_discard_draft(host);
    upkeep_reset(host);
    host->clock_is_running = host->is_being_deleted = false;
    host->committed_seq = 0;
    host->committed_ms = 0;
}

static void adopt_ledger(struct host *host, struct ledger ledger)
{
    host->ledger = ledger;
    host->loaded_ms = service_wall_ms(host->service);
    clients_find(host->service, host->owner)->worlds++;
}

void host_create_world(struct host *host, struct world *imported)
{
    host_drop_world(host);
    adopt_ledger(host,
                 ledger_for_new_world(store_new_world_number(host->service->store), host->owner, host->name));
    host->world = imported;
    if (!imported) world_create(&host->world, service_draw_epoch());
    host->world->tally = &host->service->counts.tally;
}

static void restore_receipt(void *context, const struct stored_receipt *receipt)
{
    struct host *host = context;
    if (host->stage == STAGE_UNDOING) return; /* which keeps those that it has */
    receipts_restore(&host->receipts, receipt, awake_ms(&host->service->clock));
}

static void restore_member(void *context, const char *client, const char *role)
{
    struct host *host = context;
    clients_add(host->service, client);
    enum role stored = strcmp(role, role_names[ROLE_WRITER]) == 0 ? ROLE_WRITER : ROLE_READER;
    members_set_role(&host->members, client, stored);
    members_commit_role(&host->members, client, stored);
}

bool host_load(struct host *host, struct error *error)
{
    host_drop_world(host);
    struct loading loading = {host->owner,     host->name,      service_draw_epoch(),
                              restore_receipt, .context = host, .take_member = restore_member};
    struct error cause;
    if (!store_load(host->service->store, &loading, &cause))
        return fail(error, cause.code, "the world \"%s\" can't be loaded: %.300s", host->key, cause.detail);
    host->is_lost = false;
    if (!loading.world) return true;

    host->world = loading.world;
    host->world->tally = &host->service->counts.tally;
    adopt_ledger(host, loading.ledger);
    host->recording = (struct recording){loading.recording, .seq = host->world->log.newest};
    host->committed_seq = host->world->log.newest;
    host->committed_ms = host->world->now_ms;
    quota_recount(host);
    return true;
}

void host_lose(struct host *host, int64_t delay_ms)
{
    host->is_lost = true;
    host->reload_ms = service_wall_ms(host->service) + delay_ms;
    host->stage = STAGE_BETWEEN_JOBS;
    recording_put_off_rolling(host);
    struct queue jobs = queue_take(&host->jobs);
    for (struct queue_link *link; (link = queue_pop(&jobs));) {
        struct job *job = CONTAINER_OF(link, struct job, link);
        /* Else a game that keeps writing to a full disk would keep its world from being deleted. */
        if (delay_ms == 0 && job_frees_space(job)) {
            queue_push(&host->jobs, link);
            continue;
        }
        host_fail_lost(host, &job->error);
        job->finish(job);
    }
    service_schedule(host->service, host);
}

bool host_fail_lost(const struct host *host, struct error *error)
{
    if (!service_is_ready(host->service, error)) return false;
    return fail(error, ERROR_STORAGE_UNAVAILABLE, "the world is being loaded again after a failure");
}
