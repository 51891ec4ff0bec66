#include "demo/player.h"

#include "rules/vars.h"
#include "sim/terrain.h"

#define TURN_PER_FRAME 0.04 /* in radians, nearly */
#define ROUNDING 1e-6
#define AT_GOAL (0.01 * METRE)

#define ARREST_MS 2000
#define WAIT_MS 10000

#define THROW_RANGE (30 * METRE)
#define STONE_RANGE (17 * METRE)
#define STEAL_RANGE (4 * METRE)
#define BOW_RANGE (25 * METRE)
#define LOOT_VALUE 30

/* In units a second. */
static const double speeds[] = {[GAIT_WALK] = 180, [GAIT_SNEAK] = 100, [GAIT_RUN] = 400};

struct player player_at_home(void)
{
    return (struct player){.position = cast[PLAYER].home, .facing = cast[PLAYER].facing};
}

bool player_is_played(const struct body *body, int64_t now_ms)
{
    return (double)now_ms < 1000 * actor_var(body->actor, "played_until");
}

void player_notice_changes(struct player *player, const struct body *body, int64_t now_ms)
{
    if (body->bounty != player->bounty) player->fines = 0;
    if (player_is_played(body, now_ms))
        player->waits_until_ms = 0;
    else if (vec3_span(body->position, player->position) > ROUNDING ||
             vec3_span(body->facing, player->facing) > ROUNDING)
        player->waits_until_ms = now_ms + WAIT_MS;
}

void player_remember(struct player *player, const struct body *body)
{
    player->position = body->position;
    player->facing = body->facing;
    player->bounty = body->bounty;
}

void player_note_arrest(struct player *player, int64_t now_ms)
{
    if (!player->fine_ms) player->fine_ms = now_ms + ARREST_MS;
}

/* A bounty that someone else has set is no fine of hers, and stays. */
static void pay_fines(struct player *player, struct turn *turn, struct body *body)
{
    if (player->fines > 0 || actor_has_memory(body->actor, MEMORY_WANTED_BY))
        turn_report(turn, (struct turn_report){.type = "truce", .actor = body->actor->id});
    body->bounty = fmax(body->bounty - player->fines, 0);
    player->fines = 0;
    player->fine_ms = 0;
}

static void face(struct body *body, struct vec3 way)
{
    way.z = 0;
    if (vec3_length(way) > ROUNDING) body->facing = vec3_unit(way);
}

/* She may be anywhere by now, and so may her victim. */
static bool can_reach(const struct turn *turn, const struct body *body, const struct actor *victim,
                      double range)
{
    if (!victim || !victim->in_play || victim->space != body->actor->space) return false;
    struct vec3 head = body->position;
    head.z += actor_number(body->actor, ACTOR_HEIGHT);
    return vec3_span(body->position, actor_position(victim)) <= range &&
           !terrain_blocks(victim->space, head, actor_head(victim, &turn->world->settings));
}

static void do_deed(struct turn *turn, struct body *body, const struct scene *scene)
{
    const char *id = body->actor->id;
    if (scene->deed == DEED_THROW && vec3_span(body->position, scene->landing) <= THROW_RANGE)
        turn_report(turn,
                    (struct turn_report){"noise", id, .range = STONE_RANGE, .position = scene->landing});
    if (!scene->victim) return;

    const struct actor *victim = world_find(turn->world, scene->victim);
    if (!can_reach(turn, body, victim, scene->deed == DEED_STEAL ? STEAL_RANGE : BOW_RANGE)) return;
    face(body, vec3_minus(actor_position(victim), body->position));
    if (scene->deed == DEED_STEAL)
        turn_report(turn, (struct turn_report){"crime", id, victim->id, "theft", .value = LOOT_VALUE});
    else
        turn_strike(turn, body->actor, victim->id);
}

/* Goes along a path to the scene's goal, or looks about if she is as near as she can get. */
static void walk(struct turn *turn, struct body *body, const struct scene *scene)
{
    struct route *route = turn->route;
    routes_query(turn->world, body->actor->space, body->position, scene->goal, NULL, route);
    if (route->length < AT_GOAL) {
        face(body, vec3_plus(body->facing, vec3(-body->facing.y, body->facing.x, 0), TURN_PER_FRAME));
        return;
    }
    double stride = speeds[scene->gait] * FRAME_MS / 1000;
    const struct vec3 *points = route->points.items;
    for (uint32_t i = 1; i < route->points.count && stride > 0; i++) {
        double length = vec3_span(points[i - 1], points[i]);
        face(body, vec3_minus(points[i], points[i - 1]));
        body->position =
            length <= stride ? points[i] : vec3_between(points[i - 1], points[i], stride / length);
        stride -= length;
    }
}

void player_play_frame(struct player *player, struct turn *turn, struct body *body, const struct scene *scene,
                       bool is_new, int64_t now_ms)
{
    if (!body_is_alive(body) || !actor_is_in_action(body->actor)) return;
    if (player->fine_ms && now_ms >= player->fine_ms) pay_fines(player, turn, body);
    if (is_new && scene->start_ms == 0) body_heal(body, body->wounds);
    if (now_ms < player->waits_until_ms || strcmp(actor_space_id(body->actor), TOWN_SPACE) != 0) return;
    if (is_new) do_deed(turn, body, scene);
    walk(turn, body, scene);
}

static void take_cue(struct cue *cue, bool *flag, bool is_wanted)
{
    enum toggle toggle = cue_follow(cue, *flag, is_wanted);
    if (toggle != TOGGLE_NONE) *flag = toggle == TOGGLE_ON;
}

void player_take_cues(struct player *player, struct body *body, const struct scene *scene, bool is_played)
{
    take_cue(&player->weapon_drawn, &body->weapon_drawn, scene->deed == DEED_SHOOT && !is_played);
    if (is_played)
        cue_watch(&player->sneaking, body->sneaking);
    else
        take_cue(&player->sneaking, &body->sneaking, scene->gait == GAIT_SNEAK);
}
