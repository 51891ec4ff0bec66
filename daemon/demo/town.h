/* The stand-in game. It plays the player by the script, and keeps everyone's health. It
 * knows nothing of the daemon but the events and the hour that it is given. */
#pragma once

#include "demo/body.h"
#include "demo/player.h"
#include "sim/event.h"

#define MAX_TOWN_REPORTS 64

/* What does not apply to its type is empty, NULL or 0. */
struct town_report {
    const char *type, *actor, *crime;
    char target[ID_MAX_BYTES + 1];
    double damage, amount, value, range;
    struct vec3 position; /* of a noise, which has a range */
};

struct town {
    int64_t now_ms; /* the world time that has been played */
    struct body bodies[CAST_SIZE];
    struct player player;
    const struct scene *scene;
    double visibility;

    /* What the next update must send, beside what each body has `unsent`. */
    struct outbox {
        bool opening; /* the settings, the hour and the behaviours */
        bool moves, space, visibility;
        struct town_report reports[MAX_TOWN_REPORTS];
        unsigned report_count;
    } outbox;
};

/* Goes back to the start of the first round, with everything still to be sent. */
void town_reset(struct town *town);

void town_take_event(struct town *town, const struct event *event);

/* The light goes by the world's hour, which anyone may set. */
void town_take_hour(struct town *town, double hour);

/* Moves the town on by FRAME_MS. */
void town_play_frame(struct town *town);
