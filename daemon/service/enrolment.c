#include "service/enrolment.h"

#include "base/log.h"
#include "base/memory.h"
#include "service/access.h"
#include "service/clients.h"
#include "service/subscriber.h"
#include "store/store.h"

#include <inttypes.h>

/* Taking a client that is being deleted out of one world. */
struct departure {
    struct job job;
    struct enrolment *enrolment;
};

static void start(struct enrolment *enrolment);

static struct enrolment *current(const struct service *service)
{
    struct queue_link *first = service->enrolments.first;
    return first ? CONTAINER_OF(first, struct enrolment, link) : NULL;
}

static void conclude(struct enrolment *enrolment)
{
    struct service *service = enrolment->service;
    struct client *client = clients_find(service, enrolment->name);
    if (client) client->is_unsettled = false;
    if (client && enrolment->created && enrolment->error.code != ERROR_NONE) clients_remove(service, client);

    queue_pop(&service->enrolments);
    buffer_free(&enrolment->batch.commands);
    arena_free(&enrolment->arena);
    struct enrolment *next = current(service);
    enrolment->finish(enrolment);
    if (next) start(next);
}

static void count_off(struct enrolment *enrolment)
{
    if (--enrolment->outstanding > 0) return;
    if (enrolment->error.code == ERROR_NONE)
        store_submit(enrolment->service->store, &enrolment->batch);
    else
        conclude(enrolment);
}

static void finish_departure(struct job *job)
{
    struct enrolment *enrolment = CONTAINER_OF(job, struct departure, job)->enrolment;
    enum error_code code = job->error.code;
    if (code != ERROR_NONE && code != ERROR_NOT_FOUND && code != ERROR_WORLD_NOT_FOUND)
        enrolment->error = job->error;
    job_reset(job);
    count_off(enrolment);
}

static void depart_from(struct enrolment *enrolment, const struct runner *runner)
{
    struct arena *arena = &enrolment->arena;
    struct departure *departure = arena_allocate(arena, 1, sizeof *departure);
    departure->enrolment = enrolment;
    departure->job = (struct job){
        .kind = JOB_SET_MEMBER,
        .client = ADMIN_CLIENT,
        .owner = arena_copy(arena, runner->owner, strlen(runner->owner)),
        .world = arena_copy(arena, runner->name, strlen(runner->name)),
        .member = enrolment->name,
        .member_role = ROLE_CLIENT,
        .finish = finish_departure,
    };
    bool submitted = service_submit(enrolment->service, &departure->job);
    enrolment->outstanding++;
    if (!submitted) finish_departure(&departure->job);
}

static bool prepare_deletion(struct enrolment *enrolment, struct client *client)
{
    if (!client)
        return fail(&enrolment->error, ERROR_NOT_FOUND, "there is no client \"%.64s\"", enrolment->name);
    if (client->worlds > 0)
        return fail(&enrolment->error, ERROR_CLIENT_OWNS_WORLDS,
                    "\"%s\" still owns worlds (%" PRIu64
                    "); GET /v1/worlds?owner=%s lists them, to be deleted first",
                    client->name, client->worlds, client->name);
    client->is_unsettled = true;
    store_delete_client(client->name, &enrolment->batch);

    /* What a lost world holds is not known, so it is asked too, and fails the deletion for now. */
    MAP_EACH (struct runner, runner, enrolment->service->runners)
        if (runner->is_lost || members_role(&runner->members, client->name) != ROLE_CLIENT)
            depart_from(enrolment, runner);
    return true;
}

static bool prepare_token(struct enrolment *enrolment, struct client *client)
{
    struct service *service = enrolment->service;
    const struct client *twin = clients_find_by_hash(service, &enrolment->hash);
    if (twin && twin != client) {
        error_set(&enrolment->error, ERROR_INVALID_VALUE, "another client has this token");
        return fail_in(&enrolment->error, "token");
    }
    store_put_client(enrolment->name, enrolment->hash.bytes, sizeof enrolment->hash.bytes, &enrolment->batch);

    /* All the memory is claimed now, so that nothing can fail once the commit is in. */
    map_reserve(&service->credentials);
    if (client) return true;
    clients_add(service, enrolment->name)->is_unsettled = true;
    enrolment->created = true;
    return true;
}

static void prepare(void *context)
{
    struct enrolment *enrolment = context;
    if (strcmp(enrolment->name, ADMIN_CLIENT) == 0)
        error_set(&enrolment->error, ERROR_INVALID_VALUE,
                  "\"" ADMIN_CLIENT "\" is the admin, whose token is the one in --admin-token-file");
    else if (service_is_ready(enrolment->service, &enrolment->error))
        (enrolment->deletes ? prepare_deletion
                            : prepare_token)(enrolment, clients_find(enrolment->service, enrolment->name));
}

static void start(struct enrolment *enrolment)
{
    enrolment->outstanding = 1;
    if (!memory_attempt(prepare, enrolment)) (void)fail_out_of_memory(&enrolment->error);
    count_off(enrolment);
}

void enrolment_submit(struct service *service, struct enrolment *enrolment)
{
    enrolment->service = service;
    queue_push(&service->enrolments, &enrolment->link);
    if (current(service) == enrolment) start(enrolment);
}

static void take_effect(struct service *service, const struct enrolment *enrolment)
{
    struct client *client = clients_find(service, enrolment->name);
    if (!enrolment->deletes && clients_find_by_hash(service, &enrolment->hash) == client) return;
    log_info("the client %s has %s", client->name,
             enrolment->deletes   ? "been deleted"
             : enrolment->created ? "been created"
                                  : "a new token");

    struct error revoked;
    access_fail_revoked(&revoked);
    if (client->subscriptions > 0)
        MAP_EACH (struct runner, runner, service->runners) subscribers_end(runner, client->name, &revoked);
    if (enrolment->deletes)
        clients_remove(service, client);
    else
        clients_set_token(service, client, &enrolment->hash);
}

bool enrolment_claim(struct service *service, const struct batch *batch)
{
    struct enrolment *enrolment = current(service);
    if (!enrolment || batch != &enrolment->batch) return false;
    if (batch->failure)
        service_is_ready(service, &enrolment->error);
    else
        take_effect(service, enrolment);
    conclude(enrolment);
    return true;
}
