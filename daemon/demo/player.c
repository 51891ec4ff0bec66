#include "demo/player.h"

#define TURN_PER_FRAME 0.04 /* in radians, nearly */

/* In units a second. */
static const double speeds[] = {[GAIT_WALK] = 180, [GAIT_SNEAK] = 100, [GAIT_RUN] = 400};

void player_face(struct player *player, struct vec3 point)
{
    struct vec3 way = vec3_minus(point, player->position);
    if (vec3_length(way) > 1e-6) player->facing = vec3_unit(way);
}

void player_play_frame(struct player *player, const struct scene *scene)
{
    double left = vec3_span(player->position, scene->goal);
    double stride = speeds[scene->gait] * FRAME_MS / 1000;
    if (left == 0) {
        struct vec3 way = player->facing;
        player->facing = vec3_unit(vec3_plus(way, vec3(-way.y, way.x, 0), TURN_PER_FRAME));
        return;
    }
    player_face(player, scene->goal);
    player->position = left <= stride ? scene->goal : vec3_plus(player->position, player->facing, stride);
}
