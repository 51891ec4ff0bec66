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
    int64_t now_ms; /* the world time that has been played */
    struct body bodies[CAST_SIZE];

    /* The player's. */
    const struct scene *scene;
    double bounty;
    bool is_resisting, has_robbed;

    /* What the next update must send, beside what each body has `unsent`. */
    struct outbox {
        bool moves, space, scan;
        struct town_report reports[MAX_TOWN_REPORTS];
        unsigned report_count;
    } outbox;
};

/* Goes back to the start of the first round, with everything still to be sent. */
void town_reset(struct town *town);

/* Returns NULL for an id outside the cast: anyone may add actors to the world. */
struct body *town_find(struct town *town, const char *id);

/* Each has its effect in the game, and is reported in the next update. */
void town_strike(struct town *town, const struct body *attacker, const char *target);
void town_call_truce(struct town *town, const struct body *body);
