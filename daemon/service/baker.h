/* Reading and baking levels, on threads that give way to all the others. A few bakes run at once, but only
 * one for each owner: so that it can have all the memory that its owner has left, and nobody waits for more
 * than a share of another's. */
#pragma once

#include "nav/level.h"
#include "service/environment.h"
#include "store/worker.h"

#include <uv.h>

/* Its caller owns it, but may only cancel it from baker_submit() until `finish`. */
struct bake {
    const char *owner;  /* of the world */
    struct buffer file; /* which is freed as soon as it has been read */
    struct mesh_source source;
    struct frame frame;
    struct bake_options options;
    void (*finish)(struct bake *bake); /* called on the loop, and never from within baker_submit() */

    struct level *level; /* with a reference that is the caller's; or NULL, with an error */
    struct error error;

    struct baker *baker;
    struct queue_link link;
    struct worker worker;
    uint64_t memory;
    atomic_bool is_cancelled, is_done;
};

#define MAX_RUNNING_BAKES 4

struct baker {
    struct environment *env;
    struct queue waiting;
    struct bake *running[MAX_RUNNING_BAKES];
    uv_async_t wake;
};

void baker_open(struct baker *baker, uv_loop_t *loop, struct environment *env);
void baker_submit(struct baker *baker, struct bake *bake);

/* It then finishes soon, with an error. */
void baker_cancel(struct bake *bake);

/* Cancels and finishes every bake. Blocks. */
void baker_stop(struct baker *baker);
void baker_close(struct baker *baker);
