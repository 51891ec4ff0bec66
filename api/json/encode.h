/* Worlds, spaces, templates and actors as JSON objects. */
#pragma once

#include "service/runner.h"

/* `id` is the name by which the caller reaches it. */
void encode_world(struct buffer *out, const char *id, const struct runner *runner);
void encode_recording(struct buffer *out, const char *key, const struct runner *runner);

/* For paging_encode_map(). */
void encode_space(struct buffer *out, const void *item);
void encode_template(struct buffer *out, const void *item);

/* This uses the world's room to work in, so it is not const. */
void encode_actor(struct buffer *out, struct world *world, const struct actor *actor);

enum state_key {
    STATE_ACTION,
    STATE_TARGET,
    STATE_WEIGHT,
    STATE_REASON,
    STATE_POINT,
    STATE_SINCE,
    STATE_NEXT_SCAN,
    STATE_SHIELDING,
    STATE_OPPONENTS,
    STATE_GREETED,
    STATE_AWARE_OF,
    STATE_OVERRIDES,
    STATE_KEY_COUNT
};
#define ALL_STATE_KEYS ((1U << STATE_KEY_COUNT) - 1)
extern const char *const state_key_names[STATE_KEY_COUNT + 1];

/* Some of an actor's keys, with one bit for each. */
struct actor_keys {
    struct field_mask fields;
    unsigned state;
};

static inline struct actor_keys all_actor_keys(void)
{
    return (struct actor_keys){mask_below(ACTOR_FIELD_COUNT), ALL_STATE_KEYS};
}

/* The actor's id, and those keys. */
void encode_actor_keys(struct buffer *out, struct world *world, const struct actor *actor,
                       struct actor_keys keys);

/* Writes the member "state". */
void encode_state(struct buffer *out, struct world *world, const struct actor *actor);
