/* An actor's mind: all that it carries from one moment to the next, beside its fields.
 *
 * Each kind of memory is a struct here and a row in memory_kinds.c. The journal, checkpoints, exports,
 * what-if and the count of bytes all follow from that row. An actor has one record of a kind, or a list of
 * them; it takes no room for a kind that it lacks. */
#pragma once

#include "base/field.h"
#include "base/link.h"

#define NEVER INT64_MAX

#define MAX_OPPONENTS 256
#define MAX_SIGHT_REPORTS 64
#define MAX_AWARE_OF 256
#define MAX_LOOKS 16
#define MAX_GIVEN_UP 64
#define MAX_WANTED_BY 256
#define MAX_UNTOLD 256
#define MAX_TO_REPORT 16
#define MAX_FINDERS 32
#define MAX_PATH_POINTS 512
#define MAX_EFFECTS 256
#define MAX_COOLDOWNS 64

struct actor;

/* These numbers are the tags under which the kinds are stored: add new ones at the end. */
enum memory_tag {
    MEMORY_STATE,
    MEMORY_SEARCH,
    MEMORY_OPPONENTS,
    MEMORY_SIGHTS,
    MEMORY_AWARE_OF,
    MEMORY_GREETED,
    MEMORY_WRITTEN,
    MEMORY_TRUCE,
    MEMORY_ATTACK,
    MEMORY_HIT,
    MEMORY_SIGHT_WAIT,
    MEMORY_STAY,
    MEMORY_ATTACKERS,
    MEMORY_ALLEGIANCE,
    MEMORY_WOKEN,
    MEMORY_LAST_LOOK,
    MEMORY_LOOKS,
    MEMORY_LEAD,
    MEMORY_CHASE,
    MEMORY_GIVEN_UP,
    MEMORY_WANTED_BY,
    MEMORY_UNTOLD,
    MEMORY_TO_REPORT,
    MEMORY_BODY,
    MEMORY_FINDERS,
    MEMORY_WALK,
    MEMORY_PATH,
    MEMORY_STRIDE,
    MEMORY_TRAIL,
    MEMORY_ABROAD,
    MEMORY_EFFECTS,
    MEMORY_TAUNT,
    MEMORY_STRIKERS,
    MEMORY_RANGE,
    MEMORY_ABILITY_COOLDOWNS,
    MEMORY_BEHAVIOUR_COOLDOWNS,
    MEMORY_CUSTOM,
    MEMORY_ROUTINE,
    MEMORY_DOZING,
    MEMORY_KIND_COUNT
};

/* A bit for each kind. No stored format depends on its width. */
typedef uint64_t memory_mask;
#define MEMORY_BIT(tag) ((memory_mask)1 << (tag))
_Static_assert(MEMORY_KIND_COUNT < 8 * sizeof(memory_mask), "widen memory_mask");

/* A reference that lapses by itself: it holds while the actor in that slot still has that stamp. */
struct actor_ref {
    uint32_t slot, stamp;
};

/* MEMORY_STATE: the outcome of the last scan. Every actor has it, as a member. */
struct actor_state {
    struct actor *target;
    double weight;
    int64_t since_ms;
    uint8_t action, reason;
    bool shielding;
};

/* MEMORY_SEARCH, while the decision is about a place: a search, or a lead. */
struct search {
    struct vec3 point;
};

/* An actor's part in a fight. These numbers are stored. */
enum part {
    PART_NONE,      /* it answered the other, or nobody kept track */
    PART_STARTER,   /* it attacked first, and with cause */
    PART_AGGRESSOR, /* it attacked a peaceful person */
    PART_VICTIM,    /* the other is the aggressor */
};

/* MEMORY_OPPONENTS: all are in play and in the actor's space. */
struct opponent {
    struct actor *actor;
    double threat;
    int64_t seen_ms;
    struct vec3 seen_at;
    uint32_t place;  /* among the other's attackers */
    uint8_t part;    /* the actor's own */
    bool has_struck; /* the other has hit the actor */
    bool in_frenzy;  /* one of the two was frenzied when this began */
    bool is_marked;  /* by a threat, a taunt or a heal */
};

/* MEMORY_SIGHTS: what the game has said, oldest first. */
struct sight_report {
    struct actor_ref target;
    bool clear;
};

/* MEMORY_AWARE_OF, in the order of their slots, and MEMORY_GREETED are lists of `struct actor_ref`. */

/* A kind that is only a time: MEMORY_WRITTEN, the last write or move of an actor that has a `ttl`;
 * MEMORY_TRUCE, when that ends; MEMORY_HIT, the last one taken; MEMORY_SIGHT_WAIT, when a scan stops
 * waiting for the game's answer; MEMORY_WOKEN, when one whose `asleep` is still set woke; MEMORY_LAST_LOOK,
 * when it began one; MEMORY_BODY, the death of one whose body is still news; MEMORY_DOZING, when one that
 * sleeps by its routine fell asleep. Without the record, all but the first two are NEVER. */
struct moment {
    int64_t ms;
};

/* MEMORY_ATTACK */
struct attack_times {
    int64_t ready_ms, end_ms;
};

/* MEMORY_STAY: a stamp that is renewed when the actor changes space. Until then its serial serves. */
struct stay {
    double stamp;
};

/* MEMORY_LOOKS: when it began each recent look at a player. MEMORY_TO_REPORT: when it last saw each culprit's
 * crime. */
struct dated_ref {
    struct actor_ref actor;
    int64_t ms;
};

/* MEMORY_LEAD: a place that the NPC means to look at, go to, or go back to. */
struct lead {
    uint8_t action, reason;  /* ACTION_NONE stands for having no lead */
    struct actor_ref target; /* may name nobody */
    struct vec3 point;
    struct vec3 post; /* where it goes back to afterwards */
    int64_t since_ms, until_ms;
};

/* MEMORY_CHASE: how its fight, flight, search or arrest is going. */
struct chase {
    int64_t blow_ms, gain_ms, seen_ms; /* its last blow, gain of ground, and sight of the target */
    struct vec3 seen_at;
    double mark;     /* the span that it must better to gain ground */
    bool is_closing; /* it has gained since the last blow, so the mark no longer rises */
    bool has_called;
};

/* Why an NPC gave up on someone. These numbers are stored. */
enum failure { FAILURE_OUT_OF_REACH, FAILURE_LOST, FAILURE_FLED, FAILURE_NO_PATH };

/* MEMORY_GIVEN_UP */
struct given_up {
    struct actor_ref actor;
    int64_t ms;
    struct vec3 position; /* where the other stood */
    uint8_t failure;
};

/* MEMORY_WANTED_BY, which the culprit has: the guards that know of its crimes. */
struct warrant {
    struct actor_ref guard;
    bool is_violent;
};

/* MEMORY_UNTOLD, which the culprit has: an item for each witness of each crime that no guard knows of. */
struct untold {
    struct actor_ref witness, victim;
    double number; /* the same for all witnesses of one crime, whose items follow each other */
    double crime;  /* its place in the setting `crimes` */
    double bounty;
    struct vec3 position;
    int64_t ms;
};

/* MEMORY_FINDERS, which a body has, is a list of `struct actor_ref`: the NPCs that know of the death. */

/* What a walker's path is for, and what follows at its end. These numbers are stored. */
enum purpose {
    PURPOSE_NONE,
    PURPOSE_HALTED, /* it was put out of action on its way */
    PURPOSE_APPROACH,
    PURPOSE_BACK_OFF,
    PURPOSE_FLEE,
    PURPOSE_VISIT,
    PURPOSE_LOOK_ABOUT,
    PURPOSE_GO_BACK,
    PURPOSE_ROUTINE,
};

enum leg {
    LEG_LAST,
    LEG_PART, /* of a way that has too many points for one path */
    LEG_TO_LINK,
    LEG_ON_LINK,
    LEG_ASIDE, /* to make room */
};

/* MEMORY_WALK, which an NPC has while npcd moves it. */
struct walk {
    int64_t since_ms; /* these two and MEMORY_PATH, a sequence of `struct vec3`, are its last `path` */
    double speed;
    uint8_t purpose, leg;
    struct actor_ref target; /* whom it approaches or flees */
    struct vec3 goal;        /* where that one was, or the place that it was to go to, when it last planned */
    int64_t planned_ms;
    struct vec3 lead; /* how far it then expected that one to go, and in how long */
    int64_t lead_ms;
    int64_t stopped_ms;      /* when it last came to stand */
    bool is_blocked;         /* no path reaches the goal */
    int64_t blocked_ms;      /* since when */
    bool has_arrived;        /* and said so */
    struct vec3 post_facing; /* the last that the game gave it */
};

/* MEMORY_STRIDE, while it is on its way: the stretch of its path that it is on. It is never stored. */
struct stride {
    const int64_t *now_ms; /* the world's */
    int64_t since_ms;
    double speed;
    double start, end; /* of the stretch, as distances along the path */
    struct vec3 from, to;
    uint32_t next;  /* the place of `to` in the path */
    int64_t due_ms; /* when the stretch ends, or the index must catch up */
};

static inline double stride_distance_at(const struct stride *stride, int64_t ms)
{
    return stride->speed * ((double)(ms - stride->since_ms) / 1000);
}

/* MEMORY_TRAIL: one whom it follows into another space, to fight or else to arrest. */
struct trailing {
    struct actor_ref target;
    bool is_fight;
};

/* MEMORY_ABROAD: the home that it left by a link. */
struct abroad {
    char space[ID_MAX_BYTES + 1];
    struct vec3 home;
};

/* MEMORY_EFFECTS, in the order in which they came. */
struct effect {
    uint8_t field;
    double amount; /* 0 for a flag */
    int64_t until_ms;
    struct actor_ref source; /* may name nobody */
};

/* MEMORY_TAUNT: one of its opponents. */
struct taunt {
    struct actor_ref by;
    int64_t until_ms;
};

/* MEMORY_STRIKERS, which a target has: those of its attackers that have taken a place to strike it in melee.
 */
struct striker {
    struct actor_ref actor;
    int64_t since_ms;
    int64_t end_ms, until_ms; /* of its last attack; and of its place, if it fights on */
};

/* MEMORY_RANGE: the distance to keep that its last `fight` event gave. */
struct kept_range {
    double range;
};

/* MEMORY_CUSTOM: the behaviour that it is doing, and until when. MEMORY_ABILITY_COOLDOWNS and
 * MEMORY_BEHAVIOUR_COOLDOWNS: when each is ready again, in the order of their use. */
struct dated_name {
    int64_t until_ms;
    char id[ID_MAX_BYTES + 1];
};

/* MEMORY_ROUTINE, from its first check on. */
struct routine_state {
    double entry; /* the place in its routine of the one that it last began, from 1; or 0 */
    double leg;   /* of a patrol: the place of `point` */
    struct vec3 point;
    int64_t rest_ms; /* when its rest ends */
    bool is_interrupted;
    bool has_arrived;  /* since its last `activity` event */
    bool has_lingered; /* at `point`, as one who wanders does */
    bool has_post;
    struct vec3 post;
    struct vec3 home;
    char home_space[ID_MAX_BYTES + 1];
};

/* MEMORY_ATTACKERS is a list of `struct actor *`: those that have the actor as an opponent. */

/* Actors that are allies of each other. */
struct side {
    struct link *members;
    uint32_t size;
    uint32_t players_in_play;
    uint32_t people_in_play; /* members that are not creatures */
    bool is_party;

    /* What its members' tags in the index go by. */
    bool is_tagged_with_player;
    uint8_t lane; /* see sim/sides.h */
};

/* MEMORY_ALLEGIANCE, once the actor has had a leader, a party or a follower. */
struct allegiance {
    struct actor *follows;       /* the actor that `leader` names, if it exists */
    struct followers *followers; /* of that leader, among which it is */
    struct actor *self;
    struct link following, siding;
    struct side own_side; /* of those whose root it is, unless it has a party */
};

/* The traits of a member that names another actor. Its row is a FIELD_NAME, as that is what an export has. */
enum {
    BY_POINTER = 1 << 0, /* struct actor *, which roster_remove() must clear when that actor goes */
    BY_SERIAL = 1 << 1,  /* struct actor_ref, which lapses when that actor goes */
    BY_STAY = 1 << 2,    /* struct actor_ref, which also lapses when it changes space */
    NAMES_AN_ACTOR = BY_POINTER | BY_SERIAL | BY_STAY,
    ONLY_PLAYERS = 1 << 3,
    OPTIONAL = 1 << 4, /* of a flag, a choice or an actor in a list's items: left out where it is blank */
    IN_PLACE = 1 << 5, /* of a FIELD_NAME that names no actor: an array, rather than a pointer */
};

struct memory_kind {
    size_t size;
    const void *blank; /* the record of an actor that has none; NULL for a list */

    /* Members are only ever added at the end, so their count is the kind's version: one that a stored record
     * lacks is blank. A kind with none is an index that the world keeps up, and is never stored. */
    struct field_table members;

    /* Of a list. Unless it is a sequence, its first member names an actor, and with no other it is a set. */
    const char *name, *item_name;
    uint32_t limit;
    bool is_sequence;
    bool has_repeats; /* several items may be about one actor */

    bool is_local; /* it means nothing in another world, and so is not exported */
};

extern const struct memory_kind memory_kinds[MEMORY_KIND_COUNT];

static inline bool memory_is_about_actors(const struct memory_kind *kind)
{
    return !kind->blank && !kind->is_sequence;
}

/* For a member that names no actor. */
static inline union value memory_get(const struct field *member, const void *record)
{
    if (member->traits & IN_PLACE) return (union value){.name = (const char *)record + member->offset};
    return field_get(member, record);
}
