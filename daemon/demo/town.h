/* The stand-in game. It plays the player by the script, turns attacks into wounds and crimes into bounties,
 * and brings back the fallen. It goes by what the world holds, and undoes only what it has done itself. */
#pragma once

#include "demo/player.h"

/* All that the game remembers from one turn to the next. Times are the world's. */
struct town {
    int64_t began_ms, played_ms;
    struct cursor cursor; /* after the last event taken */
    struct player player;
    const struct scene *scene;
    struct cue shut_gate, storm;
    int64_t return_ms[CAST_SIZE]; /* for one who has been removed, or 0 */
    bool owes_space;
};

/* Begins the first round, in a world that has none of the cast. It keeps a designer's work on the rest. */
void town_begin(struct town *town, struct turn *turn);

/* Takes the world's new events, and plays up to its time. */
void town_play(struct town *town, struct turn *turn);

/* Whether the id of one of the cast has been given to an actor of another kind. */
bool town_has_impostor(const struct world *world);
