#include "service/baker.h"

#include "service/quota.h"

#include <sys/resource.h>

/* Not the lowest, since the loop may have to wait for a lock of the allocator's that a bake holds. */
#define NICENESS 10

static void *run(void *context)
{
    struct bake *bake = context;
    /* On Linux this is of the calling thread alone. */
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);
    struct mesh mesh = {0};
    bool is_read = mesh_read(bake->file.length ? bake->file.bytes : "", bake->file.length, &bake->source,
                             bake->frame, bake->memory, &mesh, &bake->error);
    buffer_free(&bake->file);
    if (is_read)
        bake->level = level_bake(&mesh, bake->frame, &bake->options,
                                 &(struct bake_budget){bake->memory, &bake->is_cancelled}, &bake->error);
    mesh_free(&mesh);
    bake->is_done = true;
    uv_async_send(&bake->baker->wake);
    return NULL;
}

static void finish(struct bake *bake)
{
    worker_stop(&bake->worker);
    if (bake->is_cancelled) {
        level_release(bake->level);
        bake->level = NULL;
        if (conditions_allow_writes(bake->baker->env->conditions(bake->baker->env), &bake->error))
            error_set(&bake->error, ERROR_BAD_REQUEST,
                      "the connection was closed before the level was baked; keep it open until the reply");
    }
    bake->finish(bake);
}

/* Returns NULL if the bake must wait. */
static struct bake **find_place(struct baker *baker, const struct bake *bake)
{
    struct bake **place = NULL;
    for (int i = 0; i < MAX_RUNNING_BAKES; i++) {
        if (!baker->running[i])
            place = &baker->running[i];
        else if (strcmp(baker->running[i]->owner, bake->owner) == 0)
            return NULL;
    }
    return place;
}

static void start(struct bake **place, struct bake *bake)
{
    bake->memory = quota_room(bake->baker->env, bake->owner);
    if (worker_start(&bake->worker, "npcd-bake", run, bake, &bake->error))
        *place = bake;
    else
        finish(bake);
}

static void attend(struct baker *baker)
{
    for (int i = 0; i < MAX_RUNNING_BAKES; i++) {
        struct bake *bake = baker->running[i];
        if (!bake || !bake->is_done) continue;
        baker->running[i] = NULL;
        finish(bake);
    }
    struct queue waiting = queue_take(&baker->waiting);
    for (struct queue_link *link; (link = queue_pop(&waiting));) {
        struct bake *bake = CONTAINER_OF(link, struct bake, link);
        struct bake **place = find_place(baker, bake);
        if (bake->is_cancelled)
            finish(bake);
        else if (place)
            start(place, bake);
        else
            queue_push(&baker->waiting, link);
    }
}

static void on_wake(uv_async_t *handle)
{
    attend(handle->data);
}

void baker_open(struct baker *baker, uv_loop_t *loop, struct environment *env)
{
    *baker = (struct baker){.env = env, .wake.data = baker};
    uv_async_init(loop, &baker->wake, on_wake);
}

void baker_submit(struct baker *baker, struct bake *bake)
{
    bake->baker = baker;
    queue_push(&baker->waiting, &bake->link);
    uv_async_send(&baker->wake);
}

void baker_cancel(struct bake *bake)
{
    bake->is_cancelled = true;
    uv_async_send(&bake->baker->wake);
}

void baker_stop(struct baker *baker)
{
    for (struct queue_link *link = baker->waiting.first; link; link = link->next)
        baker_cancel(CONTAINER_OF(link, struct bake, link));
    for (int i = 0; i < MAX_RUNNING_BAKES; i++)
        if (baker->running[i]) baker_cancel(baker->running[i]);
    for (int i = 0; i < MAX_RUNNING_BAKES; i++)
        if (baker->running[i]) worker_stop(&baker->running[i]->worker);
    attend(baker);
}

void baker_close(struct baker *baker)
{
    uv_close((uv_handle_t *)&baker->wake, NULL);
}
