/* Events and actors as lines of text, exact to the bit, so that two worlds can be compared and the first
 * difference shown. Each function appends to `out`. */
#pragma once

#include "sim/world.h"

/* What an actor remembers, in a form that does not depend on how a world keeps it. */
struct portrait {
    const char *id, *target; /* "" for no target */
    enum action action;
    enum reason reason;
    double weight;
    bool shielding;
    int64_t since_ms, ready_ms, hit_ms, sight_deadline_ms;
    int64_t truce_left_ms; /* 0 or less where there is no truce */
    struct vec3 home;
    LIST(struct portrait_opponent {
        const char *id; /* first, for text_compare() */
        double threat;
        int64_t seen_ms;
        struct vec3 seen_at;
        enum part part;
        bool has_struck;
        bool in_frenzy;
    }) opponents;
    LIST(const char *) aware_of, greeted;
    bool woken, is_news;
    const struct chase *chase; /* or NULL */
    struct lead lead;
    const char *lead_target;
    LIST(struct portrait_note {
        const char *id;
        const char *kind;
        int detail;
        int64_t ms;
    }) notes; /* the items of its other lists */
    LIST(struct portrait_effect {
        unsigned field;
        double amount;
        int64_t until_ms;
        const char *source;
    }) effects;
    struct portrait_routine {
        const char *home_space; /* NULL until its first check */
        const char *activity;
        struct vec3 home, point, post;
        int64_t rest_left_ms;
        bool is_interrupted, has_arrived, is_asleep;
    } routine;
};

/* Notes something that lasts a while, unless it is over. */
void portrait_add_timer(struct portrait *portrait, const char *kind, const char *id, int64_t left_ms);

/* Also frees the portrait's lists. */
void describe_portrait(struct buffer *out, struct portrait *portrait);
void describe_event(struct buffer *out, const struct event *event);

/* The events after the place `seq`. */
void describe_events(struct buffer *out, const struct world *world, uint64_t seq);

/* What a portrait leaves out, because the reference keeps it in another way or not at all: looks, untold
 * crimes and walks. */
void describe_particulars(struct buffer *out, const struct world *world);

/* The time, and a portrait of each actor by id. */
void describe_state(struct buffer *out, const struct world *world);

/* Fails the test at the first line that differs. Otherwise empties both buffers. */
void describe_require_same(struct buffer *actual, struct buffer *expected, unsigned seed, unsigned turn);

/* Fail the test unless two values agree, or two objects in every field of the table. */
void describe_require_same_value(const struct field *field, union value actual, union value expected,
                                 const char *owner);
void describe_require_same_fields(const struct field_table *table, const void *actual, const void *expected,
                                  const char *owner);
