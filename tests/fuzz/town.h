/* The small world that inputs meet. It has every type of event and every kind of memory of the classic rules.
 * The stored cases name its actors by slot: guard 0, thief 1, wolf 2, clerk 3, rat 4 (removed), ghost 5. */
#pragma once

#include "sim/update.h"

#define TOWN_OWNER "game"
#define TOWN_NAME "town"
#define TOWN_EPOCH 1

/* Low enough for a short input to pass each, and for any step that is allowed to be quick. */
const struct limits *town_limits(void);

struct world *town_create(void);

/* Turns on the living rules, and adds actors that have their events. */
void town_bring_to_life(struct world *world);

/* Checks an update, and if it passes, applies it and works off all that follows. */
bool town_update(struct world *world, const struct update *update, struct error *error);

/* Explains and scans every NPC, lets time pass, and removes some actors. */
void town_play_on(struct world *world);
