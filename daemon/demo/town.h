/* The stand-in game. The player follows the script, and each NPC carries out the action that npcd gave it. It
 * knows nothing of the daemon but the events that it is given. */
#pragma once

#include "demo/body.h"
#include "sim/event.h"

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

void town_take_event(struct town *town, const struct event *event);

/* Moves the town on by FRAME_MS. */
void town_play_frame(struct town *town);
