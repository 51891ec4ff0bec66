/* The player, who is all that the game moves. She keeps to the script unless someone is playing her. */
#pragma once

#include "demo/cue.h"
#include "demo/script.h"

/* The game moves on in frames of this much world time. */
#define FRAME_MS 50

/* What the game remembers of her. Times are the world's. */
struct player {
    struct vec3 position, facing; /* as the last turn left them, to tell when someone else has set them */
    double bounty;                /* likewise */
    double fines;                 /* the part of that which her crimes have added */
    int64_t fine_ms;              /* when she pays the guard who has stopped her, or 0 */
    int64_t waits_until_ms;       /* having been put somewhere */
    struct cue sneaking, weapon_drawn;
};

/* As she is when she has just been created. */
struct player player_at_home(void);

/* Someone plays her by keeping her var `played_until` ahead of the world's time. */
bool player_is_played(const struct body *body, int64_t now_ms);

/* The first and the last thing in a turn. */
void player_notice_changes(struct player *player, const struct body *body, int64_t now_ms);
void player_remember(struct player *player, const struct body *body);

void player_note_arrest(struct player *player, int64_t now_ms);

/* One frame of the script. `is_new` for the first of a scene. */
void player_play_frame(struct player *player, struct turn *turn, struct body *body, const struct scene *scene,
                       bool is_new, int64_t now_ms);

/* Has her sneak and draw her bow as the scene asks. */
void player_take_cues(struct player *player, struct body *body, const struct scene *scene, bool is_played);
