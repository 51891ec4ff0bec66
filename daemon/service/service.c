#include "service/service.h"

#include "base/log.h"
#include "base/memory.h"
#include "service/access.h"
#include "service/clients.h"
#include "service/commit.h"
#include "service/enrolment.h"
#include "service/holds.h"
#include "service/runner.h"
#include "service/turns.h"

#define MAX_BACKLOG (64 * MIB)
#define PROBE_INTERVAL_MS 500

/* How long the worlds may work before the loop looks at its sockets again. */
#define SLICE_NS 2000000

int64_t service_wall_ms(struct service *service)
{
    uv_update_time(service->loop);
    return awake_ms(&service->clock);
}

uint64_t service_draw_epoch(void)
{
    uint64_t random = 0;
    if (uv_random(NULL, NULL, &random, sizeof random, 0, NULL) != 0) random = hash_mix(uv_hrtime());
    return random >> 16;
}

bool service_is_backlogged(const struct service *service)
{
    return store_backlog(service->store) >= MAX_BACKLOG;
}

bool service_is_ready(const struct service *service, struct error *error)
{
    const char *failure = store_failure(service->store);
    if (failure) return fail(error, ERROR_STORAGE_UNAVAILABLE, "the database can't be written: %s", failure);
    return !service->stopping || fail(error, ERROR_STORAGE_UNAVAILABLE, "the daemon is shutting down");
}

/* Runners take turns: one that uses up the slice goes to the back. */
static void work_one_slice(struct service *service)
{
    uint64_t deadline_ns = uv_hrtime() + SLICE_NS;
    do {
        struct queue_link *link = queue_pop(&service->ready);
        if (!link) return;
        struct runner *runner = CONTAINER_OF(link, struct runner, ready);
        runner->is_ready = false;
        turns_work(runner, deadline_ns);
    } while (uv_hrtime() < deadline_ns);
}

static void on_idle(uv_idle_t *handle)
{
    struct service *service = handle->data;
    work_one_slice(service);
    if (!service->ready.first) uv_idle_stop(handle);
}

void service_schedule(struct service *service, struct runner *runner)
{
    if (runner->is_ready) return;
    runner->is_ready = true;
    queue_push(&service->ready, &runner->ready);
    uv_idle_start(&service->working, on_idle);
}

static void on_probe_due(uv_timer_t *handle)
{
    struct service *service = handle->data;
    if (service->probe_is_out) return;
    service->probe_is_out = true;
    store_submit(service->store, service->probe);
}

static void note_storage_state(struct service *service)
{
    const char *failure = store_failure(service->store);
    if (!failure == !uv_is_active((uv_handle_t *)&service->probing)) return;
    if (failure) {
        log_error("the database can't be written (%s); worlds stand still until it can", failure);
        uv_timer_start(&service->probing, on_probe_due, PROBE_INTERVAL_MS, PROBE_INTERVAL_MS);
    } else {
        log_info("the database can be written again");
        uv_timer_stop(&service->probing);
        service->writable_since_ms = service_wall_ms(service);
    }
}

static void collect_commits(struct service *service, bool wait)
{
    for (struct batch *batch; (batch = store_collect(service->store, wait));) {
        note_storage_state(service);
        service->counts.failed_commits += batch->failure && !batch->is_probe;
        if (batch->is_probe)
            service->probe_is_out = false;
        else if (!enrolment_claim(service, batch) && !holds_claim(service, batch))
            commit_finish(batch);
    }
}

static void on_committed(uv_async_t *handle)
{
    collect_commits(handle->data, false);
}

static void notify_committed(void *context)
{
    uv_async_send(context);
}

struct opening {
    struct service *service;
    struct error *error;
};

static bool load_runner(void *context, const char *owner, const char *name)
{
    const struct opening *opening = context;
    struct runner *runner = runner_create(opening->service, owner, name);
    service_schedule(opening->service, runner);
    return runner_load(runner, opening->error);
}

bool service_open(struct service *service, uv_loop_t *loop, const struct service_options *options,
                  struct error *error)
{
    *service = (struct service){
        .loop = loop, .limits = options->limits, .recording_writer = options->recording_writer};
    awake_start(&service->clock, loop);
    uv_idle_init(loop, &service->working);
    uv_async_init(loop, &service->committed, on_committed);
    uv_timer_init(loop, &service->probing);
    service->working.data = service->committed.data = service->probing.data = service;
    service->probe = memory_allocate(sizeof *service->probe);
    service->probe->is_probe = true;

    struct store_options store = {options->database, options->sync_full, notify_committed,
                                  &service->committed};
    service->store = store_open(&store, error);
    return service->store && clients_load(service, options->admin_token, error) &&
           holds_load(service, error) &&
           store_each_world(service->store, load_runner, &(struct opening){service, error}, error) &&
           store_start(service->store, error);
}

void service_drain(struct service *service)
{
    service->stopping = true;
    MAP_EACH (struct runner, runner, service->runners) service_schedule(service, runner);
    do {
        while (service->ready.first) work_one_slice(service);
        collect_commits(service, true);
    } while (service->ready.first);
}

void service_close(struct service *service)
{
    store_close(service->store);
    MAP_EACH (struct runner, runner, service->runners) runner_destroy(runner);
    map_free(&service->runners);
    map_free_all(&service->clients);
    map_free(&service->credentials);
    map_free_all(&service->holds);
    free(service->probe);
    awake_stop(&service->clock);
    uv_close((uv_handle_t *)&service->working, NULL);
    uv_close((uv_handle_t *)&service->committed, NULL);
    uv_close((uv_handle_t *)&service->probing, NULL);
}

bool service_submit(struct service *service, struct job *job)
{
    if (!access_check(service, job)) return false;
    bool needs_storage = job->kind != JOB_READ && !job_frees_space(job);
    if ((service->stopping || needs_storage) && !service_is_ready(service, &job->error)) return false;
    struct runner *runner = runner_find(service, job->owner, job->world);
    if (!runner && !job->may_create) return access_fail_no_world(service, job);
    if (!runner) runner = runner_create(service, job->owner, job->world);
    if (runner->is_lost && !job_frees_space(job)) return runner_fail_lost(runner, &job->error);
    queue_push(&runner->jobs, &job->link);
    service_schedule(service, runner);
    return true;
}

struct texts service_list_worlds(const struct service *service, const char *client, const char *owner,
                                 struct arena *arena)
{
    struct texts ids = {arena_allocate(arena, service->runners.count, sizeof *ids.items), 0};
    MAP_EACH (struct runner, runner, service->runners) {
        bool is_listed = owner ? strcmp(runner->owner, owner) == 0 &&
                                     access_role(service, client, owner, runner->name) != ROLE_CLIENT
                               : strcmp(runner->owner, client) == 0 ||
                                     members_committed_role(&runner->members, client) != ROLE_CLIENT;
        if (!is_listed) continue;
        struct world_id id = access_world_id(client, runner->owner, runner->name);
        ids.items[ids.count++] = arena_copy(arena, id.text, strlen(id.text));
    }
    return ids;
}
