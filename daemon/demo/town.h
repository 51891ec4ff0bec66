/* The whole state of the stand-in game. It knows nothing of the daemon but the events that it is given. */
#pragma once

#include "base/text.h"
#include "demo/body.h"
#include "demo/script.h"

#define MAX_TOWN_REPORTS 64

struct town_report {
    const char *type, *actor;
    char target[ID_MAX_BYTES + 1]; /* empty in a truce */
    double damage;
};

struct town {
    int64_t now_ms; /* the world time that it has lived through */
    struct body bodies[CAST_SIZE];

    /* The player's. */
    const struct beat *beat;
    double bounty;
    bool is_resisting, has_robbed;

    /* What the next update has to tell, beside each body's news. */
    struct outbox {
        bool moves, space, scan;
        struct town_report reports[MAX_TOWN_REPORTS];
        unsigned report_count;
    } outbox;
};

/* Goes back to the start of the first round, with everything still to be told. */
void town_reset(struct town *town);

/* Plays one frame. */
void town_advance(struct town *town);

/* Returns NULL for a stranger: anyone may add actors to the world. */
struct body *town_find(struct town *town, const char *id);

/* Each has its effect in the game, and is reported in the next update. */
void town_strike(struct town *town, const struct body *attacker, const char *target);
void town_call_truce(struct town *town, const struct body *body);
