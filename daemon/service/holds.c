#include "service/holds.h"

#include "base/log.h"
#include "base/memory.h"
#include "service/runner.h"
#include "store/store.h"

static struct hold *hold_create(const char *name)
{
    struct hold *hold = memory_allocate(sizeof *hold);
    snprintf(hold->name_bytes, sizeof hold->name_bytes, "%s", name);
    hold->name = hold->name_bytes;
    return hold;
}

static bool take_hold(void *context, const char *name, struct error *error)
{
    struct service *service = context;
    if (!text_is_name(name) || holds_have(service, name)) return fail_damaged_table(error, "holds");
    map_insert(&service->holds, hold_create(name));
    return true;
}

bool holds_load(struct service *service, struct error *error)
{
    return store_each_hold(service->store, take_hold, service, error);
}

bool holds_fail(const char *name, struct error *error)
{
    return fail(
        error, ERROR_WORLD_HELD,
        "the admin is holding the name \"%s\" on this node, as for a move to another; try again shortly",
        name);
}

bool holds_check(const struct service *service, struct job *job)
{
    return job->kind == JOB_READ || job->passes_hold || !holds_have(service, job->world) ||
           holds_fail(job->world, &job->error);
}

struct preparation {
    struct service *service;
    struct hold_change *change;
};

/* All the memory is claimed now, so that nothing can fail once the commit is in. */
static void prepare(void *context)
{
    const struct preparation *preparation = context;
    struct hold_change *change = preparation->change;
    store_set_hold(change->name, change->holds, &change->batch);
    map_reserve(&preparation->service->holds);
    change->spare = hold_create(change->name);
}

static struct hold_change *current(const struct service *service)
{
    struct queue_link *first = service->hold_changes.first;
    return first ? CONTAINER_OF(first, struct hold_change, link) : NULL;
}

/* A change that fails here goes through the writer all the same, to be finished in its turn. */
static void start(struct service *service, struct hold_change *change)
{
    if (!memory_attempt(prepare, &(struct preparation){service, change})) {
        (void)fail_out_of_memory(&change->error);
        change->batch.commands.length = 0;
    }
    store_submit(service->store, &change->batch);
}

bool holds_submit(struct service *service, struct hold_change *change)
{
    if (!service_is_ready(service, &change->error)) return false;
    queue_push(&service->hold_changes, &change->link);
    if (current(service) == change) start(service, change);
    return true;
}

/* The time under the hold is not counted against those who hold actors, as they could not write. */
static void wake_worlds(struct service *service, const char *name)
{
    MAP_EACH (struct runner, runner, service->runners) {
        if (strcmp(runner->name, name) != 0) continue;
        runner->loaded_ms = service_wall_ms(service);
        service_schedule(service, runner);
    }
}

static void take_effect(struct service *service, struct hold_change *change)
{
    struct hold *hold = map_find(&service->holds, change->name);
    change->was_held = hold != NULL;
    if (change->was_held == change->holds) return;
    if (change->holds) {
        map_insert(&service->holds, change->spare);
        change->spare = NULL;
    } else {
        map_remove(&service->holds, hold);
        free(hold);
    }
    wake_worlds(service, change->name);
    log_info("the name \"%s\" is %s", change->name, change->holds ? "held" : "no longer held");
}

bool holds_claim(struct service *service, const struct batch *batch)
{
    struct hold_change *change = current(service);
    if (!change || batch != &change->batch) return false;
    if (batch->failure)
        service_is_ready(service, &change->error);
    else if (change->error.code == ERROR_NONE)
        take_effect(service, change);

    queue_pop(&service->hold_changes);
    buffer_free(&change->batch.commands);
    free(change->spare);
    if (current(service)) start(service, current(service));
    change->finish(change);
    return true;
}
