/* A still scene for the pure rules: two actors, "npc" and "other", and whatever else a script adds. No scan
 * has run in it, so the actors remember only what the script's reports told them. */
#pragma once

#include "tests/unit/support/stage.h"

struct pose {
    const char *npc;   /* its fields; it is an npc at 0,0,0 that faces along y */
    const char *other; /* its fields; it is a player at 0,100,0 */
    const char *rest;  /* further commands */
};

#define POSE_FORMAT "npc {%s}, other {%s}, %s"
#define POSE_TEXTS(pose) (pose).npc, (pose).other, (pose).rest

/* Puts a new world in `*world`, for the caller to destroy. */
struct encounter pose_strike(struct world **world, struct pose pose);
