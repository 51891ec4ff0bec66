/* The game's logic. The player follows the script, and each NPC carries out the action that npcd gave it. */
#pragma once

#include "demo/town.h"
#include "sim/event.h"

/* Applies one of the world's events to the town. */
void play_event(struct town *town, const struct event *event);

/* Moves the town on by FRAME_MS. */
void play_frame(struct town *town);
