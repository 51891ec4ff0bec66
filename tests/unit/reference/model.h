/* A second, plain reading of docs/rules.md, to check the real simulation against: all pairs, no index, and a
 * clock that visits every millisecond. It borrows the daemon's structs and field tables to hold data, and
 * none of its logic. It leaves out the bounds of 256 opponents, 256 noticed players and 64 witnessed blows,
 * which have tests of their own. */
#pragma once

#include "sim/update.h"
#include "tests/unit/reference/sheet.h"

typedef LIST(struct figure *) figures;

struct grudge {
    struct figure *against;
    double threat;
    int64_t seen_ms;
    struct vec3 seen_at;
};

struct glimpse {
    const struct figure *of;
    bool clear;
};

/* An actor. It outlives its removal, so pointers to it stay good. */
struct figure {
    const char *id;
    uint64_t hash;
    struct sheet is;
    struct field_mask own;
    const struct figure *root;
    figures allies;

    /* As the update began. The space is NULL if it was not in play. */
    const char *old_space, *old_leader, *old_party;
    struct vec3 old_position;
    bool is_leaving; /* `remove` names it */

    enum action action;
    enum reason reason;
    struct figure *target;
    double weight;
    struct vec3 point;
    LIST(struct grudge) opponents;
    LIST(struct glimpse) sights;
    figures aware_of, greeted;
    bool shielding, prompted, answered, needs_home;
    int64_t since_ms, written_ms, truce_end_ms, ready_ms, attack_end_ms, hit_ms, asked_ms;
};

struct pattern {
    const char *id;
    struct sheet is, was; /* the second as the update began */
    struct field_mask given;
    bool gave_kind;
};

struct region {
    const char *id;
    struct vec3 wind;
    LIST(struct box) boxes;
};

struct model {
    struct settings settings; /* but not its derived members */
    int64_t now_ms, elapsed_us;
    figures actors; /* by id */
    figures departed;
    unsigned witnesses; /* that last blows have engaged */
    LIST(struct region) regions;
    LIST(struct pattern) templates; /* which are never removed, as none in use can be */
    struct value_store values;
    struct arena arena;
    struct buffer events; /* as describe_event() writes them */
};

/* model.c */
void model_init(struct model *model);
void model_free(struct model *model);
struct figure *model_find(const struct model *model, const char *id);
struct region *model_region(struct model *model, const char *id);
void model_emit(struct model *model, const struct figure *actor, struct event event);
/* The counterpart of describe_state(). */
void model_describe(struct buffer *out, const struct model *model);
bool figures_have(const figures *list, const struct figure *figure);
void figures_drop(figures *list, const struct figure *figure);
struct grudge *grudge_find(const struct figure *actor, const struct figure *other);
/* Returns whether `other` was an opponent. */
bool grudge_drop(struct figure *actor, const struct figure *other);
struct grudge *grudge_renew(const struct model *model, struct figure *actor, struct figure *other);
void grudges_lapse(const struct model *model, struct figure *actor);

/* terms.c */
uint64_t term_hash(const char *id);
int term_roll(const struct model *model, const struct figure *a, const struct figure *b, uint64_t n);
double term_span(struct vec3 a, struct vec3 b);
double term_dist(const struct model *model, const struct figure *a, const struct figure *b);
struct vec3 term_head(const struct model *model, const struct figure *actor);
void term_find_allies(struct model *model);
bool term_allies(const struct figure *a, const struct figure *b);
bool term_noticed(const struct model *model, const struct figure *npc, const struct figure *other);
bool term_sight_is_clear(struct model *model, const struct figure *npc, const struct figure *other);
bool term_shields(struct model *model, const struct figure *actor);
int64_t term_delay_ms(const struct model *model, const struct figure *npc);

static inline int64_t term_ms(double seconds)
{
    return (int64_t)floor(seconds * 1000 + 0.5);
}

static inline double term_scale(const struct model *model)
{
    return 70 / model->settings.units_per_metre;
}

static inline double term_ratio(double current, double maximum)
{
    return maximum == 0 ? 1 : fmax(0, fmin(1, current / maximum));
}

static inline bool term_player(const struct figure *actor)
{
    return actor->is.kind == KIND_PLAYER;
}

static inline bool term_dead(const struct figure *actor)
{
    return actor->is.dead || actor->is.health <= 0;
}

static inline bool term_in_play(const struct figure *actor)
{
    return !term_dead(actor) && !actor->is.suspended;
}

static inline bool term_concealed(const struct figure *actor)
{
    return actor->is.invisible || actor->is.chameleon >= 75;
}

static inline bool term_same_space(const struct figure *a, const struct figure *b)
{
    return a->is.space == b->is.space; /* names are pooled */
}

static inline bool term_either_in_truce(const struct model *model, const struct figure *a,
                                        const struct figure *b)
{
    return model->now_ms < a->truce_end_ms || model->now_ms < b->truce_end_ms;
}

/* An opponent that step 2 would not drop as an ally. A sight query comes before that step. */
static inline const struct grudge *term_opponent(const struct figure *npc, const struct figure *other)
{
    return term_allies(npc, other) ? NULL : grudge_find(npc, other);
}

/* weights.c */
struct verdict model_weigh(const struct model *model, enum action action, const struct figure *npc,
                           const struct figure *other);
double model_fear(const struct model *model, const struct figure *npc, const struct figure *other);

/* scan.c */
bool model_perceives(struct model *model, const struct figure *npc, const struct figure *other);
void model_scan(struct model *model, struct figure *npc);
/* Emits a sight query if there is anybody to ask about, and returns whether there was. */
bool model_ask(struct model *model, struct figure *npc);

/* update.c */
void model_update(struct model *model, const struct update *update, const char *client);
void model_remove(struct model *model, struct figure *actor, bool expired);

/* clock.c */
void model_finish_update(struct model *model);
void model_step(struct model *model, double seconds);
