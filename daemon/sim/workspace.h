/* The room in which scans and updates work. A world owns it, so that it is used again, and is freed even if
 * memory runs out in mid-change. All zeroes is ready for use. */
#pragma once

#include "nav/ground.h"
#include "rules/behaviour.h"
#include "rules/rules.h"

/* See scan.h. */
struct decision {
    enum action action;
    enum reason reason;
    struct actor *target;
    double weight;
    struct vec3 point;                 /* unless the action is `none` */
    bool perceived;                    /* its target */
    const struct behaviour *behaviour; /* if the action is `custom` */
    bool is_running;                   /* that behaviour, which so does not begin anew */
};

/* What a decision leaves the NPC with, beside its state. See decide.h. */
struct plan {
    struct lead lead;
    bool has_chase;
    struct chase chase;
    bool is_committed;   /* the decision is the last one, which still stands */
    enum action put_off; /* for that; a turn to a noise counts as `investigate` */

    struct actor *body;            /* that it finds */
    struct actor *culprit, *guard; /* whom it tells of, and whom it tells */

    enum reason retreat;    /* why it gives up just now, or REASON_NONE */
    struct actor *given_up; /* the target that it gives up on, or NULL */
    enum failure failure;   /* with that one */
    bool fights_on;         /* against another opponent */
};

struct kept_opponent {
    const struct opponent *opponent;
    bool perceived;
};

struct sighting {
    struct actor *player;
    double span;
};

struct scan {
    const struct world *world;
    const struct actor *npc;

    /* The results, good until the world changes. */
    bool idle; /* out of action: memory is left as it was, and nobody is perceived */
    LIST(struct kept_opponent) opponents; /* those not forgotten, in the order of the NPC's own list */
    LIST(struct sighting) players;        /* those perceived, allies too */
    bool has_player_near;                 /* worked out only while looks go by it */
    struct decision decision;
    bool has_plan; /* if not, `plan` is all zeroes */
    struct plan plan;

    double range; /* in rule units: it senses nobody from farther */
    struct option chosen;
    const struct behaviour *behaviour; /* if that is `custom` */
    bool is_running;                   /* that behaviour */
    struct option displaced;           /* by it */
    enum action sought;                /* by the search for the nearest that is under way */
    actor_list nearby;
    LIST(struct option) ranking;
};

static inline void scan_free(struct scan *scan)
{
    LIST_FREE(scan->opponents);
    LIST_FREE(scan->players);
    LIST_FREE(scan->nearby);
    LIST_FREE(scan->ranking);
}

/* See last_blows.h. */
struct last_blow {
    uint32_t report; /* its place among the update's */
    struct actor *attacker, *victim;
    const char *space; /* where the victim was struck; a name that the blow holds */
    struct vec3 position;
    bool attacker_is_gone, victim_is_gone;
    int crime;       /* see quarrel_crime() */
    bool is_repeat;  /* the update has had one between the same two, and one death is one crime */
    bool has_landed; /* no truce kept it from counting */
    uint32_t first_witness, witness_count; /* of a victim that is gone: its allies who hear it */
};

/* A hit's two actors, as they were when the update began. A space is NULL for one that was not in play. */
struct hit_start {
    uint32_t report;
    const char *attacker_space, *victim_space; /* names that it holds */
    struct vec3 victim_position;
    const char *attacker_leader, *attacker_party; /* likewise; NULL if there was no such actor */
    struct quarrel quarrel;
};

struct last_blows {
    LIST(struct hit_start) starts;
    LIST(struct last_blow) found; /* in the order of the reports */
    actor_list witnesses;
};

/* See routes.c and link_search.c. */

struct hop {
    struct space *space;
    const struct entrance *entrance;
    uint32_t other; /* the hop before it; and once the way is known, the hop after it */
    double cost;    /* of the way to its far end */
};

struct route_room {
    LIST(struct hop) hops;
    LIST(uint32_t) open_hops;
    uint64_t searches; /* so far */
    point_list way, leg, detour;
};
