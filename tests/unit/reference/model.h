/* A second, plain reading of docs/rules.md and its sister pages, to check the real simulation against: all
 * pairs, no index, and a clock that visits every millisecond. It borrows the daemon's structs and field
 * tables to hold data, and none of its logic. It leaves out the bounds of 256 opponents, noticed players,
 * guards and untold crimes, of 64 witnessed blows and of 1,000 crimes, which have tests of their own. */
#pragma once

#include "sim/update.h"
#include "tests/unit/reference/roles.h"
#include "tests/unit/reference/sheet.h"

typedef LIST(struct figure *) figures;

struct grudge {
    struct figure *against;
    double threat;
    int64_t seen_ms;
    struct vec3 seen_at;
    enum part part;
    bool has_struck, in_frenzy, is_marked;
    int64_t taunts_until_ms;
    struct turn place;
};

/* A lead; all zeroes for none. */
struct trail {
    enum action action;
    enum reason reason;
    struct figure *target;
    struct vec3 point, post;
    int64_t since_ms, until_ms;
};

/* The memory of having given up on someone. */
struct letdown {
    struct figure *of;
    int64_t ms;
    struct vec3 position;
    enum failure failure;
};

/* Oldest first. */
typedef LIST(struct date {
    struct figure *of;
    int64_t ms;
}) dates;

struct writ {
    struct figure *guard;
    bool is_violent;
};

struct deed {
    const char *crime;
    double bounty;
    struct figure *victim;
    struct vec3 scene;
    int64_t ms;
    figures witnesses;
};

struct glimpse {
    const struct figure *of;
    bool clear;
};

/* An actor. It outlives its removal, so pointers to it stay good. */
struct figure {
    const char *id;
    uint64_t hash;
    struct sheet told, is; /* by the game; and with its effects */
    struct field_mask own;
    const struct figure *root;
    const char *root_party;
    figures allies; /* by the root alone */
    bool frenzied, is_removed;

    /* As the update began. The space is NULL if it was not in play. */
    const char *old_space, *old_leader, *old_party;
    struct vec3 old_position;
    bool is_leaving; /* `remove` names it */

    enum action action;
    enum reason reason;
    struct figure *target;
    double weight;
    struct vec3 point;
    LIST(struct grudge) opponents, opponents_before; /* the second as its scan began, while that lasts */
    LIST(struct glimpse) sights;
    figures aware_of, greeted;
    bool shielding, prompted, answered, needs_home;
    int64_t since_ms, written_ms, truce_end_ms, ready_ms, attack_end_ms, hit_ms, asked_ms;

    bool woken, roused, was_roused, is_due, has_chase, has_place;
    struct chase chase;
    struct trail trail;
    LIST(struct letdown) letdowns;
    int64_t last_look_ms;
    dates looks, to_report;

    /* As a culprit, and as a body. */
    LIST(struct writ) wanted_by;
    LIST(struct deed) untold;
    bool is_news, has_just_died;
    figures finders;

    LIST(struct spell) spells;
    waits ability_waits, habit_waits;
    bool has_scanned;  /* since attacks were last made */
    double range;      /* of its last `action` event */
    const char *habit; /* the id of the one that it is doing, or NULL */
    int64_t habit_until_ms;
    struct rota rota;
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
    LIST(struct door) boxes, doors; /* a box is a door that has no id and never opens */
};

struct model {
    struct settings settings; /* but not its derived members */
    LIST(struct pair) fines;  /* the setting `crimes` */
    int64_t now_ms, elapsed_us;
    figures actors; /* by id */
    figures departed;
    unsigned witnesses; /* that last blows have engaged */
    LIST(struct region) regions;
    LIST(struct pattern) templates; /* which are never removed, as none in use can be */
    LIST(struct habit) habits;
    struct dial day;
    unsigned places_taken, turns_waited, turns_ended, uses[ON_SELF + 1],
        uses_at_peace; /* counts of what no event tells */
    struct value_store values;
    struct arena arena;
    struct buffer events; /* as describe_event() writes them */
};

/* An option, or a decision. */
struct choice {
    struct figure *other;
    enum action action;
    struct verdict verdict;
    bool perceived, is_lead, is_kept;
    struct vec3 point;
    const struct habit *habit;
    bool is_running;
};

/* What a scan comes upon, beside its decision. */
struct findings {
    figures aware_of;
    bool search_has_failed, stays_silent;
    struct figure *body, *told, *culprit;
    struct reset {
        enum reason reason;
        const struct figure *target;
    } reset;
};

/* model.c */
void model_init(struct model *model);
void model_free(struct model *model);
struct figure *model_find(const struct model *model, const char *id);
struct region *model_region(struct model *model, const char *id);
struct pattern *model_template(const struct model *model, const char *id);
/* A copy that lasts as long as the model; NULL for an empty list. */
const struct item_list *model_keep_list(struct model *model, const struct item_form *form,
                                        const struct item_list *list);
void model_emit(struct model *model, const struct figure *actor, struct event event);
/* It is "" for nobody, and for one who has been removed. */
const char *figure_id(const struct figure *figure);
bool figures_have(const figures *list, const struct figure *figure);
void figures_drop(figures *list, const struct figure *figure);
void figures_sort(figures *list);
/* Leaves them nearest first. */
void figures_keep_nearest(figures *list, struct vec3 point, uint32_t count);
struct packed_ids figures_pack(struct buffer *bytes, const figures *list, const figures *except);
void dates_drop(dates *list, const struct figure *figure);
void dates_renew(dates *list, struct figure *figure, int64_t ms, uint32_t limit);
bool wait_is_over(const struct model *model, const waits *list, const char *id);
void wait_begin(const struct model *model, waits *list, const char *id, double seconds);
struct grudge *grudge_find(const struct figure *actor, const struct figure *other);
/* As the scan under way began. */
const struct grudge *grudge_held(const struct figure *actor, const struct figure *other);
/* Returns whether `other` was an opponent. */
bool grudge_drop(struct figure *actor, const struct figure *other);
struct grudge *grudge_renew(const struct model *model, struct figure *actor, struct figure *other);
void grudges_lapse(const struct model *model, struct figure *actor);

/* portrait.c */
/* The counterpart of describe_state(). */
void model_describe(struct buffer *out, const struct model *model);

/* terms.c */
uint64_t term_hash(const char *id);
int term_roll(const struct model *model, const struct figure *a, const struct figure *b, uint64_t n);
double term_span(struct vec3 a, struct vec3 b);
double term_dist(const struct model *model, const struct figure *a, const struct figure *b);
struct vec3 term_head(const struct model *model, const struct figure *actor);
void term_find_allies(struct model *model);
bool term_allies(const struct figure *a, const struct figure *b);
bool term_on_one_side(const struct figure *a, const struct figure *b);
/* Whether it has an ally in play of that kind, by the root alone. */
bool term_sides_with(const struct figure *actor, enum kind kind);
/* `held`, which may be NULL, unless `other` is nearer to the NPC. */
struct figure *term_nearer(const struct figure *npc, struct figure *held, struct figure *other);
bool term_is_walled(struct model *model, const char *space, struct vec3 from, struct vec3 to);
/* The awareness roll. */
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

static inline double term_health(const struct figure *actor)
{
    return term_ratio(actor->is.health, actor->is.max_health);
}

/* The field, or the post of one that keeps a routine. */
static inline struct vec3 term_home(const struct figure *npc)
{
    if (!npc->rota.home_space) return npc->is.home;
    return npc->rota.has_post ? npc->rota.post : npc->is.position;
}

static inline bool term_casual(enum action action)
{
    return action == ACTION_NONE || action == ACTION_LOOK_AT || action == ACTION_GREET;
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

static inline bool term_living(const struct model *model)
{
    return model->settings.rules == RULES_LIVING;
}

static inline bool term_guard(const struct figure *actor)
{
    return actor->is.kind == KIND_NPC && actor->is.guard;
}

static inline double term_flee_rating(const struct figure *npc)
{
    return npc->is.flee + npc->is.demoralize - npc->is.rally;
}

static inline bool term_asleep(const struct figure *actor)
{
    return (actor->is.asleep && !actor->woken) || actor->rota.sleeps;
}

static inline bool term_in_action(const struct figure *actor)
{
    return term_in_play(actor) && !actor->is.incapacitated && !term_asleep(actor);
}

/* Whether the other is in play in the NPC's space. */
static inline bool term_present(const struct figure *npc, const struct figure *other)
{
    return other && !other->is_removed && term_in_play(other) && term_same_space(npc, other);
}

static inline bool term_same_faction(const struct figure *a, const struct figure *b)
{
    return *a->is.faction && a->is.faction == b->is.faction;
}

static inline bool term_pursuit(enum action action)
{
    return action == ACTION_FIGHT || action == ACTION_FLEE || action == ACTION_UPHOLD_LAW ||
           action == ACTION_SEARCH;
}

static inline bool term_busy(const struct model *model, const struct figure *npc)
{
    LIST_EACH (other, model->actors)
        LIST_EACH (grudge, (*other)->opponents)
            if (grudge->against == npc) return true;
    return npc->opponents.count > 0 || npc->trail.action != ACTION_NONE ||
           (!term_casual(npc->action) && npc->action != ACTION_CUSTOM);
}

static inline bool term_at(const struct model *model, const struct figure *actor, struct vec3 place)
{
    return term_span(actor->is.position, place) * term_scale(model) <= 140;
}

static inline bool term_within_leash(const struct figure *npc, struct vec3 place)
{
    return npc->is.leash == 0 || term_span(place, term_home(npc)) <= npc->is.leash;
}

static inline bool term_hit_within(const struct model *model, const struct figure *actor, int64_t ms)
{
    return actor->hit_ms != NEVER && model->now_ms - actor->hit_ms < ms;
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
/* Without the cases that follow the table. */
struct verdict model_law_table(const struct model *model, const struct figure *npc,
                               const struct figure *other, bool is_concealed);
bool model_is_hostile(const struct model *model, const struct figure *npc, const struct figure *other);
bool model_is_afraid(const struct model *model, const struct figure *npc, const struct figure *other);
bool model_is_far_enough(const struct model *model, const struct figure *npc, const struct figure *other);
bool model_has_escaped(struct model *model, const struct figure *npc, const struct figure *other,
                       int64_t seen_ms);

/* senses.c: each of the first three asks more than the one before. */
bool model_senses(const struct model *model, const struct figure *npc, const struct figure *other);
bool model_notices(const struct model *model, const struct figure *npc, const struct figure *other);
bool model_perceives(struct model *model, const struct figure *npc, const struct figure *other);
bool model_has_player_near(const struct model *model, const struct figure *npc);
bool model_only_glimpses(const struct model *model, const struct figure *npc, const struct figure *other);
struct vec3 model_guess(const struct model *model, const struct figure *npc, const struct figure *other);
/* Returns whether it was asleep. */
bool model_wake(struct model *model, struct figure *npc, enum reason reason);
bool model_look_is_recent(const struct model *model, int64_t began_ms);

/* relations.c */
enum cause { FORCED, WITH_CAUSE, UNPROVOKED };
enum stance model_stance(const struct model *model, const struct figure *npc, const struct figure *other);
bool model_notes_parts(const struct model *model);
bool model_is_outlaw(const struct model *model, const struct figure *actor);
bool model_is_aggressor(const struct figure *actor, const struct figure *other);
/* Whether an unprovoked attack would make the actor the aggressor. */
bool model_wrongs(const struct model *model, const struct figure *actor, const struct figure *other,
                  bool other_is_outlaw);
/* Makes the other an opponent, seen now. */
struct grudge *model_oppose(const struct model *model, struct figure *actor, struct figure *other,
                            enum cause cause);
bool model_attacks_a_ward(const struct model *model, const struct figure *npc, const struct figure *other);
bool model_breaks_peace(const struct model *model, const struct figure *guard, const struct figure *other);

/* leads.c */
bool trail_gives_way(const struct model *model, const struct figure *npc, enum action action,
                     enum reason reason);
bool trail_is_free(const struct model *model, const struct figure *npc, enum action action,
                   enum reason reason);
void trail_take(const struct model *model, struct figure *npc, enum action action, enum reason reason,
                struct figure *target, struct vec3 point);
void trail_go_back(const struct model *model, struct figure *npc, struct vec3 post);
void trail_age(const struct model *model, struct figure *npc);
void model_noise(struct model *model, const struct report *noise);

/* bodies.c */
void body_fall(struct model *model, struct figure *body);
void body_forget(struct figure *body);
void body_make_known(struct figure *body, struct figure *npc);
figures body_onlookers(struct model *model, const struct figure *body);
bool body_matters(const struct figure *npc, const struct figure *body);
void bodies_witness(struct model *model);
struct figure *body_nearest(struct model *model, const struct figure *npc, bool needs_sight);

/* crimes.c */
struct writ *model_writ(const struct figure *guard, const struct figure *culprit);
bool model_would_enforce(const struct figure *npc, const struct figure *culprit);
bool model_wants(const struct model *model, const struct figure *guard, const struct figure *other);
void crime_commit(struct model *model, struct figure *culprit, struct figure *victim, const char *crime,
                  double value);
struct figure *crime_to_report(const struct model *model, const struct figure *witness);
void crime_tell(struct model *model, struct figure *witness, struct figure *guard, struct figure *culprit);
void crimes_lapse(const struct model *model, struct figure *witness);
bool model_would_report(const struct figure *witness);
void crimes_hush(struct figure *witness);
void crimes_forgive(struct figure *culprit);

/* patience.c */
bool model_has_strayed(const struct model *model, const struct figure *npc);
bool model_is_retreating(const struct model *model, const struct figure *npc);
void letdown_renew(const struct model *model, struct figure *npc, const struct figure *other, bool perceived);
void letdown_drop(struct figure *npc, const struct figure *other);
void letdowns_lapse(const struct model *model, struct figure *npc);
bool model_leaves_alone(const struct model *model, const struct figure *npc, const struct figure *other);
bool model_is_past_caring(const struct model *model, const struct figure *npc, const struct figure *other,
                          bool perceived);
bool model_evades(const struct model *model, const struct figure *npc, const struct figure *other,
                  bool perceived);
/* Drops and remembers all opponents, and the target if there is one. */
void model_give_up(struct model *model, struct figure *npc, struct figure *target, bool has_fled);
void hunt_begin(const struct model *model, struct figure *npc, const struct figure *target);
void hunt_note_blow(const struct model *model, struct figure *npc);
void model_try_patience(struct model *model, struct figure *npc, struct choice *choice,
                        struct findings *findings);
void model_reset(struct model *model, const struct figure *npc, struct reset reset);

/* errands.c */
struct choice trail_choice(const struct figure *npc);
bool body_draws(const struct figure *npc, const struct figure *body, uint32_t knowing);
void model_run_errands(struct model *model, struct figure *npc, struct choice *choice,
                       struct findings *findings);
void model_keep_commitment(struct model *model, const struct figure *npc, struct choice *choice);

/* calls.c */
void model_call(struct model *model, const struct figure *caller, const struct figure *foe);

/* reports.c: a report that may turn out to be a last blow. */
struct blow {
    bool was_ordered, is_repeat; /* by an earlier `engage` of the update; of an earlier last blow */
    /* As the update began. */
    struct feud {
        bool is_on, is_aggressor, has_struck, target_is_outlaw;
    } feud;
    figures allies; /* of the target */

    /* NULL unless it is one. */
    struct figure *actor, *target;
    const char *space, *crime;
    struct vec3 position;
};
/* The first is for the start of the update, and the second for just before its removals. */
struct blow blow_foresee(const struct model *model, const struct report *report);
void blow_place(const struct model *model, const struct report *report, struct blow *blow);
void blows_relate(const struct model *model, const struct update *update, struct blow *blows);
void model_report(struct model *model, const struct report *report, const struct blow *blow);

/* scan.c */
void model_scan(struct model *model, struct figure *npc);
/* Emits a sight query if there is anybody to ask about, and returns whether there was. */
bool model_ask(struct model *model, struct figure *npc);

/* update.c */
void model_update(struct model *model, const struct update *update, const char *client);
/* All that follows once the actor `is` something else, but for a change of space. */
void model_follow_change(struct model *model, struct figure *actor, const struct sheet *was);
void model_remove(struct model *model, struct figure *actor, bool expired);

/* clock.c */
void model_finish_update(struct model *model);
void model_step(struct model *model, double seconds);
