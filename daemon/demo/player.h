/* The player, who follows the script in place of a keyboard. */
#pragma once

#include "demo/town.h"

void player_begin_beat(struct town *town);

/* Plays one frame. */
void player_act(struct town *town);

/* A guard has caught up with her. She resists or pays. */
void player_face_arrest(struct town *town);
