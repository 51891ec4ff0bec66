/* A whole world at one instant, as copies. It is taken a little at a time while the world stands still, and
 * then read at leisure while the world goes on. */
#pragma once

#include "base/queue.h"
#include "sim/actor_copy.h"

/* All zeroes is ready for use. */
struct snapshot {
    struct update settings;
    int64_t now_ms, spare_us;
    struct space_entry *spaces;    /* the declared ones, by id */
    struct actor_entry *templates; /* by id */
    uint32_t template_count, space_count, actor_count;

    struct arena arena;
    struct buffer scratch;
    struct queue pages;
    uint32_t next_slot;
    bool has_begun;
};

/* Returns whether it has the whole world. Until then the world must not change. */
bool snapshot_take_more(struct snapshot *snapshot, const struct world *world);

/* The next actor, or NULL after the last that has been taken. Frees those before it. */
const struct actor_copy *snapshot_next(struct snapshot *snapshot);

void snapshot_free(struct snapshot *snapshot);
