/* An actor as the game has it: its position and health, and the last action that npcd gave it. */
#pragma once

#include "base/box.h"
#include "demo/script.h"
#include "rules/verdict.h"

/* The game moves on in frames of this much world time. */
#define FRAME_MS 50

/* Near enough to strike or to arrest, and within an actor's default `reach`. */
#define ARMS_LENGTH 100

/* The one obstacle, between the town and the wilds. npcd uses it for sight, but paths are the game's. */
extern const struct box town_wall;

/* What the next update must say of a body: nothing, its health and flags, or all that creates it. */
enum unsent { UNSENT_NOTHING, UNSENT_STATUS, UNSENT_ALL };

struct body {
    const struct character *character;
    struct vec3 position, facing;
    double health;
    bool is_removed;   /* from the world, by someone else */
    int64_t return_ms; /* when it comes back, if it is dead or removed */
    enum unsent unsent;

    enum action action;
    struct body *target; /* NULL if there is none, or it is not of the cast */
    struct vec3 point;

    unsigned stops_made;
    struct vec3 next_stop;
    int64_t busy_until_ms;
};

/* Puts it at its home, in full health. */
void body_spawn(struct body *body);

/* Makes its home the next stop. */
void body_restart_route(struct body *body);

static inline bool body_is_alive(const struct body *body)
{
    return body->health > 0;
}

void body_set_health(struct body *body, double health, int64_t now_ms);
void body_heal(struct body *body, int64_t now_ms);
void body_note_change(struct body *body);
void body_face(struct body *body, struct vec3 point);

/* Turns on the spot for one frame. */
void body_look_about(struct body *body);

/* Moves for one frame, round the wall. Returns whether it is within `gap` of the goal or can't get nearer. */
bool body_approach(struct body *body, struct vec3 goal, double gap, double speed);

/* Runs for one frame, but not off the map. */
void body_run_from(struct body *body, struct vec3 danger);
