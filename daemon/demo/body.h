/* An actor as the game has it: where it stands, how it fares, and the last thing that npcd told it to do. */
#pragma once

#include "demo/cast.h"
#include "rules/verdict.h"

/* The game moves on in frames of this much world time. */
#define FRAME_MS 50

/* Near enough to strike or to arrest, and within an actor's default `reach`. */
#define ARMS_LENGTH 100

/* How much of a body the next update has to tell. */
enum news { NEWS_NONE, NEWS_CONDITION, NEWS_ARRIVAL };

struct body {
    const struct part *part;
    struct vec3 position, facing;
    double health;
    bool is_removed;   /* from the world, by someone else */
    int64_t return_ms; /* when it comes back, if it is dead or removed */
    enum news news;

    enum action action;
    struct body *target; /* NULL if there is none, or it is not of the cast */
    struct vec3 point;

    unsigned stops_made;
    struct vec3 next_stop;
    int64_t busy_until_ms;
};

/* Puts it at its home, in full health. */
void body_spawn(struct body *body);

static inline bool body_is_alive(const struct body *body)
{
    return body->health > 0;
}

void body_set_health(struct body *body, double health, int64_t now_ms);
void body_note_change(struct body *body);
void body_face(struct body *body, struct vec3 point);

/* Goes one frame's way, round the wall. Returns whether it is within `gap` of the goal, or as near as can be.
 */
bool body_approach(struct body *body, struct vec3 goal, double gap, double speed);
