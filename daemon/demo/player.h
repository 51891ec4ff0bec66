/* The player, who is all that the game moves. Her script keeps her clear of the walls. */
#pragma once

#include "demo/script.h"

/* The game moves on in frames of this much world time. */
#define FRAME_MS 50

struct player {
    struct vec3 position, facing;
    double bounty;
    int64_t fine_ms; /* when she pays the guard who has stopped her, or 0 */
};

void player_face(struct player *player, struct vec3 point);

/* For one frame, goes straight toward the scene's goal, or looks about if she is there. */
void player_play_frame(struct player *player, const struct scene *scene);
