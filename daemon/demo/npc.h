/* The game's half of an NPC. npcd decides what it does and to whom; this carries that out. */
#pragma once

#include "demo/town.h"
#include "sim/event.h"

/* Takes in one event of the world. */
void npc_hear(struct town *town, const struct event *event);

/* Plays one frame. */
void npc_act(struct town *town, struct body *body);
