/* The rules of docs/rules.md and its sister pages, as pure functions: one file each, with the rows in the
 * order of their tables. */
#pragma once

#include "base/dice.h"
#include "rules/actor.h"

/* An NPC considering another actor. */
struct encounter {
    const struct actor *npc, *other;
    const struct settings *settings;
    int64_t now_ms;
    double span;     /* in game units */
    double distance; /* in rule units */

    /* What the NPC remembers of the other, once the scan's memory step is done. */
    bool is_opponent;
    bool greeted;

    bool has_player_near; /* of the NPC; see senses_reach() */
};

/* An encounter in which the NPC remembers nothing. */
static inline struct encounter encounter_between(const struct actor *npc, const struct actor *other,
                                                 const struct settings *settings, int64_t now_ms)
{
    double span = vec3_span(actor_position(npc), actor_position(other));
    return (struct encounter){npc,   other, settings, now_ms, span, span * settings->scale,
                              false, false, false};
}

/* The same for two others, at the same time. */
static inline struct encounter encounter_beside(const struct encounter *encounter, const struct actor *npc,
                                                const struct actor *other)
{
    return encounter_between(npc, other, encounter->settings, encounter->now_ms);
}

/* In rule units. */
static inline double distance_between(struct vec3 a, struct vec3 b, const struct settings *settings)
{
    return vec3_span(a, b) * settings->scale;
}

/* walk.c: what the rules need to know of an NPC that npcd moves. */

static inline const struct walk *walk_of(const struct actor *npc)
{
    return actor_recall(npc, MEMORY_WALK);
}

/* When it is next steered for no other cause than that it or its target may have moved, or NEVER. */
int64_t walk_next_beat_ms(const struct actor *npc, int64_t now_ms);

/* Whether it set out for that place, and has got as near as it can. */
bool walk_has_ended(const struct actor *npc, struct vec3 place);

/* Whether it is after the other and has found no path; when it will give up for that, or NEVER; and whether
 * it has.
 */
bool walk_has_no_path(const struct actor *npc, const struct actor *other);
int64_t walk_give_up_ms(const struct actor *npc, const struct actor *other, const struct chase *chase,
                        enum action action);
bool walk_has_given_up_on(const struct actor *npc, const struct actor *other);

static inline bool actor_is_near(const struct actor *actor, struct vec3 place,
                                 const struct settings *settings)
{
    return distance_between(actor_position(actor), place, settings) <= METRES(2);
}

/* Whether the actor is near enough to a place to have arrived. */
static inline bool actor_is_at(const struct actor *actor, struct vec3 place, const struct settings *settings)
{
    return actor_is_near(actor, place, settings) || walk_has_ended(actor, place);
}

static inline bool encounter_in_range(const struct encounter *encounter)
{
    return encounter->distance <= encounter->settings->scan_range;
}

static inline int roll(const struct settings *settings, const struct actor *a, const struct actor *b,
                       int64_t n)
{
    if (settings->fixed_roll >= 0) return (int)settings->fixed_roll;
    return dice_roll((uint64_t)settings->seed, a->hash, b->hash, (uint64_t)n);
}

/* The named numbers that a weight goes by, for explanations. */
struct terms {
    struct term {
        const char *name;
        double number;
    } items[8];
    unsigned count;
};

/* senses.c */
#define HEARING_RANGE METRES(5)
#define TRACKING_FACTOR 1.25

/* How the other comes within the NPC's senses, or why not. Walls and rolls are apart. */
enum sense {
    SENSE_CLOSE_QUARTERS, /* these two need no roll */
    SENSE_TRACKED,
    SENSE_IN_VIEW,
    SENSE_HEARD,
    SENSE_ASLEEP, /* and from here on it is not sensed */
    SENSE_CONCEALED,
    SENSE_BEYOND_VIEW,
    SENSE_OUTSIDE_VIEW,
};
enum sense senses_check(const struct encounter *encounter);
/* A shortcut: true only if the actor sees all round as far as `scan_range`, and is seen from there. */
static inline bool senses_are_plain(const struct actor *actor, const struct settings *settings)
{
    _Static_assert(ACTOR_ASLEEP < 64, "the fields of the senses are in the first word");
    const uint64_t fields = (UINT64_C(2) << ACTOR_ASLEEP) - (UINT64_C(1) << ACTOR_VIEW_RANGE);
    return settings->has_plain_senses && !actor->is_overlay &&
           !(actor->remembers & (MEMORY_BIT(MEMORY_EFFECTS) | MEMORY_BIT(MEMORY_DOZING))) &&
           !((actor->own.words[0] | actor->base->given.words[0]) & fields);
}
/* In rule units: how far an NPC with that `view_range` sees one of that `visibility`; and how far it senses
 * outside its view. */
double senses_view_range(double view_range, double visibility, const struct settings *settings);
double senses_hearing_range(const struct actor *npc);
/* The setting, which is wider for the target of a chase so that a step back and forth is no flicker. */
double senses_concealed_range(const struct encounter *encounter);
/* Whether the other is near enough to be sensed, whichever way the NPC faces. */
bool senses_reach(const struct encounter *encounter);
/* The angle between the NPC's facing and the other, from above, in degrees. No decision goes by this. */
double senses_bearing(const struct encounter *encounter);
/* In game units. */
double senses_noise_range(const struct actor *npc, double range, bool is_muffled);
/* Where an NPC takes a blow to have come from, if it does not perceive the other. */
struct vec3 senses_guess_origin(const struct encounter *encounter);
/* Whether a player whom it perceives, and would act on, is so far only a glimpse. */
bool senses_only_glimpse(const struct encounter *encounter);
/* Whether the other's body, in clear sight, would mean anything to the NPC and be within its senses. */
bool senses_body(const struct encounter *encounter);

/* alertness.c: an NPC's alert scans fall at one of a few phases, which its group gives. */
#define ALERT_GROUPS 5
static inline unsigned alertness_group(const struct actor *npc)
{
    return (unsigned)(npc->hash % ALERT_GROUPS);
}
bool alertness_is_busy(const struct actor *npc);
/* The group's first time after `now_ms`. Alert scans must be on. */
int64_t alertness_next_ms(const struct settings *settings, unsigned group, int64_t now_ms);

/* relations.c */
#define ANY_FACTION "@any"
#define PLAYER_FACTION "@player"
/* The entry of `relations` that applies, or NULL; and the stance, which `enemies` may give too. */
const struct pair *relation_find(const struct actor *npc, const struct actor *other,
                                 const struct settings *settings);
enum stance relation_stance(const struct actor *npc, const struct actor *other,
                            const struct settings *settings);
static inline bool relation_is(const struct encounter *encounter, enum stance stance)
{
    const struct settings *settings = encounter->settings;
    return (settings->relations || (stance == STANCE_ENEMY && settings->enemies)) &&
           relation_stance(encounter->npc, encounter->other, settings) == stance;
}

/* awareness.c */
struct awareness {
    double stealth, vigilance;
    int roll;
    double notice_chance;
    bool noticed;
};
struct awareness awareness_check(const struct encounter *encounter);
/* Whether another that is in range is within the NPC's senses, and is noticed or needs no roll. */
bool awareness_holds(const struct encounter *encounter);
/* When the NPC's rolls are next made anew. */
int64_t awareness_next_roll_ms(const struct encounter *encounter);

/* look.c */
struct verdict look_weight(const struct encounter *encounter);
/* False if it would begin a look at no NPC. */
bool look_could_begin(const struct encounter *alone);
/* Whether a look that began then still keeps the NPC from another. */
bool look_is_recent(int64_t began_ms, const struct settings *settings, int64_t now_ms);
double look_range(const struct actor *npc, const struct settings *settings);

/* greet.c */
struct verdict greet_weight(const struct encounter *encounter);
/* In rule units: how near the NPC greets, and how far away it forgets having done so. */
double greet_range(const struct actor *npc, const struct settings *settings);
double greet_memory_range(const struct encounter *encounter);
/* Whether a player in the NPC's space is far enough away to be greeted anew. */
bool greet_is_forgotten(const struct encounter *encounter);

/* fight.c */
struct terms fight_terms(const struct encounter *encounter);
struct verdict fight_weight(const struct encounter *encounter);
/* Whether the NPC would attack the other unprovoked, if they stood together. */
bool fight_is_hostile(const struct encounter *encounter);
/* Bounds on the NPC's urge against anyone but a werewolf, which may be infinite: the most that it can be from
 * a distance on; and a distance, perhaps negative, beyond which it is less than `weight`. */
double fight_ceiling(const struct actor *npc, const struct settings *settings, bool has_enemies,
                     double distance);
double fight_horizon(const struct actor *npc, const struct settings *settings, bool has_enemies,
                     double weight);
/* The distance that aggression and fear go by: fliers and swimmers discount height. */
double fight_distance(const struct encounter *encounter);
/* What being that far apart adds to aggression, and to fear. */
double fight_distance_term(const struct settings *settings, double distance);

/* provocation.c: the rows of the fight table that calm passes over. REASON_NONE if none applies. */
enum reason provocation_find(const struct encounter *encounter);
/* Whether the other is the aggressor in a fight that the NPC, a guard, would stop. */
bool provocation_breaks_peace(const struct encounter *encounter);
/* Whether the NPC turns on the other, having seen it kill that victim. */
bool provocation_avenges(const struct encounter *encounter, const struct actor *victim);

/* quarrel.c: who is to blame for a fight. In an encounter here, `npc` is the attacker and may be a player. */
struct quarrel {
    bool attacks, is_attacked; /* the attacker has the other as an opponent; and the reverse */
    bool is_aggressor;         /* the attacker, in a fight between the two */
    bool has_struck;           /* the attacker, in that fight */
    bool other_is_outlaw; /* the aggressor in any fight; combat_quarrel() adds those whom the law is after */
};
static inline bool quarrels_are_tracked(const struct settings *settings)
{
    return settings->is_living || settings->relations;
}
/* Either may be NULL. */
struct quarrel quarrel_between(const struct actor *attacker, const struct actor *other);
/* The part of one who takes on the other by a blow, by an `engage` report, or out of aggression or frenzy. */
enum part quarrel_part(const struct encounter *encounter, const struct quarrel *quarrel);
bool quarrel_blow_is_stray(const struct encounter *encounter, const struct quarrel *quarrel);
/* CRIME_ASSAULT, CRIME_MURDER, or -1 for a blow that is no crime. */
int quarrel_crime(const struct encounter *encounter, const struct quarrel *quarrel, bool kills);

/* crime.c. In an encounter here, `other` is the culprit. */
#define TELLING_RANGE METRES(10)
#define MAX_WITNESSES 16
#define TESTIMONY_MS 120000
/* Whether the NPC is a witness if it perceives the culprit. `victim` may be NULL. */
bool crime_could_witness(const struct encounter *encounter, const struct actor *victim);
/* Whether the NPC is a guard that would act on crimes; and on those of that culprit. */
bool crime_is_enforcer(const struct actor *npc);
bool crime_would_enforce(const struct actor *npc, const struct actor *culprit);
bool crime_would_report(const struct actor *witness);
double crime_bounty(const struct settings *settings, unsigned crime, double value);

/* help.c: whether the NPC joins the fight with `other` when `caller` calls; and whether it comes to look. */
bool help_joins(const struct encounter *encounter, const struct actor *caller);
bool help_comes_to_look(const struct actor *npc, const struct actor *caller, const struct settings *settings);

/* lead.c */
#define NOISE_INVESTIGATORS 3
static inline const struct lead *lead_of(const struct actor *npc)
{
    return actor_recall(npc, MEMORY_LEAD);
}
/* The lead of an NPC that sets out now, having had `before`. `target` may be NULL. */
struct lead lead_begin(const struct actor *npc, const struct lead *before, enum action action,
                       enum reason reason, const struct actor *target, struct vec3 point,
                       const struct settings *settings, int64_t now_ms);
/* The way back to `post`, or no lead if it has no need of one. */
struct lead lead_back(const struct actor *npc, struct vec3 post, const struct settings *settings,
                      int64_t now_ms);
/* What has become of the NPC's lead by now. */
struct lead lead_go_on(const struct actor *npc, bool is_moot, const struct settings *settings,
                       int64_t now_ms);
bool lead_gives_way(const struct lead *lead, enum action action, enum reason reason,
                    const struct settings *settings, int64_t now_ms);
/* Whether the NPC has nothing more urgent than a lead; and whether it would walk to a noise there. */
bool lead_is_welcome(const struct actor *npc, const struct settings *settings, int64_t now_ms);
bool lead_would_walk(const struct actor *npc, struct vec3 point);
/* The same for a body that it finds, when so many know of it already. */
bool lead_would_go_to_body(const struct actor *npc, const struct actor *body, uint32_t knowing);

/* patience.c */
#define LEAST_RESPITE_MS 5000
#define LONGEST_RETREAT_MS 60000
static inline const struct chase *chase_of(const struct actor *npc)
{
    return actor_recall(npc, MEMORY_CHASE);
}
struct chase chase_begin(const struct encounter *encounter);
/* The NPC's chase after a scan that has decided on that action toward the other. */
struct chase chase_go_on(const struct encounter *encounter, enum action action, bool perceived);
void chase_note_blow(struct chase *chase, int64_t now_ms);
/* How long an NPC that has `patience` goes on without a blow, at most. */
int64_t patience_longest_ms(const struct actor *npc, const struct settings *settings);
/* When the NPC will give up unless something changes, or NEVER. */
int64_t patience_end_ms(const struct actor *npc, const struct chase *chase, enum action action,
                        const struct settings *settings);
/* Whether the NPC is on its way home, and takes no opponent meanwhile. */
bool patience_is_retreating(const struct actor *npc, const struct settings *settings, int64_t now_ms);
/* Whether it goes on retreating when the other strikes it. */
bool patience_retreats_from(const struct encounter *encounter);
/* In rule units: how far the other must move to be a new case; and whether they are one now. */
double patience_least_move(const struct encounter *encounter, const struct given_up *given_up);
bool patience_is_restored(const struct encounter *encounter, const struct given_up *given_up);
/* Whether the NPC leaves alone another that it perceives; and whether it does so even after a blow. */
bool patience_leaves_alone(const struct encounter *encounter);
bool patience_ignores_blow(const struct encounter *encounter, bool perceived);

/* commitment.c: whether the NPC keeps to its action toward `other`, its target, rather than turn to one of
 * that urgency. */
bool commitment_holds(const struct encounter *encounter, int urgency, bool perceived);

/* law.c */
/* Whether the NPC would arrest the other if it found them. */
bool law_has_grounds(const struct encounter *encounter);
struct verdict law_weight(const struct encounter *encounter);
struct terms law_terms(const struct encounter *encounter);

/* fear.c */
#define FEAR_WEIGHT 1000.0
double flee_rating(const struct actor *npc);
double fear_rating(const struct encounter *encounter);
/* The rating at which the NPC flees. */
double fear_threshold(const struct actor *npc, const struct settings *settings);
/* Whether it would flee rather than fight, by its rating or by a relation. */
bool fear_prevails(const struct encounter *encounter);
/* The span from which it is too far off for a flight to begin, or to go on; and whether it is. */
double fear_safe_span(const struct encounter *encounter);
bool fear_is_far_enough(const struct encounter *encounter);
/* Whether a fleeing NPC has got away from one that it last saw then. */
bool fear_has_escaped(const struct encounter *encounter, bool perceived, int64_t seen_ms);
struct verdict flee_weight(const struct encounter *encounter);

/* leash.c */
/* How far from home the NPC may be just now, in game units. */
double leash_slack(const struct actor *npc, const struct settings *settings, int64_t now_ms);
bool leash_has_strayed(const struct actor *npc, const struct settings *settings, int64_t now_ms);
bool leash_allows(const struct actor *npc, struct vec3 place);
bool leash_forbids(const struct encounter *encounter, enum action action);

/* attack.c */
int64_t attack_delay_ms(const struct actor *npc, const struct settings *settings, int64_t now_ms);

/* storm.c */
bool storm_shields(const struct actor *actor, struct vec3 wind, const struct settings *settings);

/* selection.c */
struct option {
    struct actor *other;
    enum action action; /* ACTION_NONE, with a weight of 0, stands for having no option */
    struct verdict verdict;
    bool perceived, is_opponent;
    double threat, span;
};
/* `best`: each of these breaks the ties of the one before. */
enum criterion {
    BY_RUNNING_FIGHT,
    BY_WEIGHT,
    BY_URGENCY,
    BY_PERCEPTION,
    BY_THREAT,
    BY_PLAYER,
    BY_TARGET,
    BY_DISTANCE,
    BY_ID
};
struct ranking {
    bool first_wins;
    enum criterion criterion;
};
/* `target` is the NPC's, or NULL. */
struct ranking selection_rank(const struct option *a, const struct option *b, const struct actor *target);
double selection_felt_threat(const struct option *option, const struct actor *target);
static inline bool selection_prefers(const struct option *a, const struct option *b,
                                     const struct actor *target)
{
    return selection_rank(a, b, target).first_wins;
}
/* `first`: whether an option takes the place of the one taken so far. */
bool selection_displaces(const struct option *option, const struct option *taken);
