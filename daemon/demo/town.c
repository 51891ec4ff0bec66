#include "demo/town.h"

#include "rules/day.h"
#include "sim/levels.h"
#include "sim/templates.h"

#define RETURN_AFTER_MS 15000
#define HIGHEST_BOUNTY 1e9

static bool is_player(const char *id)
{
    return strcmp(id, cast[PLAYER].id) == 0;
}

/* The `visibility` that the game last gave a template, or 0 if the template is not the game's. */
static double light_of(const struct actor_template *base)
{
    const struct pairs *vars = base ? base->cells[ACTOR_VARS].pairs : NULL;
    for (uint32_t i = 0; i < pairs_count(vars); i++)
        if (strcmp(vars->items[i].key, LIGHT_VAR) == 0) return vars->items[i].number;
    return 0;
}

/* Otherwise it is new, or an earlier release left it. */
static bool is_furnished(const struct world *world)
{
    for (int i = 0; world && i < ARCHETYPE_COUNT; i++)
        if (light_of(template_find(world, archetypes[i].id)) > 0) return true;
    return false;
}

static const struct space *find_space(const struct world *world)
{
    const struct space *space = space_find(world, TOWN_SPACE);
    return space && space->declared ? space : NULL;
}

static const struct door *find_gate(const struct space *space)
{
    LIST_EACH (door, space->doors)
        if (strcmp(door->id, TOWN_GATE) == 0) return door;
    return NULL;
}

/* A template whose `visibility` someone has set is left so. */
static void set_light(struct turn *turn, double hour)
{
    double light = script_visibility_at(hour);
    for (int i = 0; i < ARCHETYPE_COUNT; i++) {
        const struct actor_template *base = template_find(turn->world, archetypes[i].id);
        double last = light_of(base);
        if (last > 0 && last != light && base->cells[ACTOR_VISIBILITY].number == last) turn->light[i] = light;
    }
}

/* The space names the level, so it waits for a turn in which the world has that already. */
static void set_space_if_owed(struct town *town, struct turn *turn)
{
    turn->sets_space = town->owes_space && levels_find(turn->world, TOWN_LEVEL);
    town->owes_space &= !turn->sets_space;
}

/* The last run may have stopped in any scene. */
static void clear_stage(struct turn *turn, const struct space *space)
{
    if (find_gate(space)) turn->shut_gate = TOGGLE_OFF;
    if (vec3_equal(space->wind, storm_wind)) turn->storm = TOGGLE_OFF;
}

void town_begin(struct town *town, struct turn *turn)
{
    const struct world *world = turn->world;
    turn->sets_hour = true;
    turn->sets_rules = !is_furnished(world);
    for (int i = 0; i < CAST_SIZE; i++) turn->creates[i] = true;
    *town = (struct town){.player = player_at_home(),
                          .scene = script_scene_at(0),
                          .owes_space = turn->sets_rules || !find_space(world)};
    if (!world) return;

    town->began_ms = town->played_ms = world->now_ms;
    town->cursor = event_log_cursor(&world->log, world->log.newest);
    const struct actor_template *old = template_find(world, OLD_TEMPLATE);
    turn->removes_old_template = turn->sets_rules && old && old->actors.count == 0;
    if (!town->owes_space) clear_stage(turn, find_space(world));
    set_space_if_owed(town, turn);
    set_light(turn, FIRST_HOUR);
}

static bool is_healing(const struct actor *npc, const char *ability_id)
{
    ITEMS_EACH (struct ability, ability, actor_list_of(npc, ACTOR_ABILITIES))
        if (ability_id && strcmp(ability->id, ability_id) == 0) return ability->on != ON_ENEMY;
    return false;
}

static void carry_out_attack(struct turn *turn, const struct event *attack)
{
    const struct actor *npc = world_find(turn->world, attack->actor);
    if (npc) (is_healing(npc, attack->ability) ? turn_mend : turn_strike)(turn, npc, attack->target);
}

static void add_bounty(struct town *town, struct turn *turn, const struct event *crime)
{
    struct body *culprit = turn_body(turn, crime->target);
    if (!culprit || !actor_is_player(culprit->actor)) return;
    double fine = fmin(crime->bounty, HIGHEST_BOUNTY - culprit->bounty);
    culprit->bounty += fine;
    if (is_player(crime->target)) town->player.fines += fine;
}

static void heal_wounds(struct body *body)
{
    if (body && body_is_alive(body)) body_heal(body, body->wounds);
}

static void take_event(struct town *town, struct turn *turn, const struct event *event)
{
    switch (event->type) {
    case EVENT_ATTACK: carry_out_attack(turn, event); break;
    case EVENT_RESET: heal_wounds(turn_body(turn, event->actor)); break;
    case EVENT_CRIME: add_bounty(town, turn, event); break;
    case EVENT_ARRIVED:
        if (is_player(event->target)) player_note_arrest(&town->player, town->played_ms);
        break;
    default: break; /* the rest are for a game with something to draw */
    }
}

/* If some have left the history, it goes on from the oldest that is kept. */
static void take_events(struct town *town, struct turn *turn)
{
    const struct event_log *log = &turn->world->log;
    uint64_t seq = event_log_accepts(log, town->cursor) ? town->cursor.seq : log->oldest - 1;
    while (seq < log->newest) {
        struct event event;
        event_log_read(log, ++seq, &event);
        take_event(town, turn, &event);
    }
    town->cursor = event_log_cursor(log, seq);
}

/* The player always comes back. Anyone else does if it was blows that killed it, and not a designer. */
static void tend_fallen(struct turn *turn, const struct actor *actor)
{
    struct body seen = body_read(actor);
    bool is_fallen = !body_is_alive(&seen) && (seen.wounds > 0 || is_player(actor->id));
    struct body *body = is_fallen || seen.returns_at != 0 ? turn_body(turn, actor->id) : NULL;
    if (!body) return;

    double now = (double)turn->world->now_ms / 1000;
    if (!is_fallen) {
        body->returns_at = 0;
    } else if (seen.returns_at == 0) {
        body->returns_at = now + RETURN_AFTER_MS / 1000.0;
    } else if (now >= seen.returns_at) {
        body_revive(body);
        if (actor_is_player(actor))
            turn_report(turn, (struct turn_report){.type = "truce", .actor = actor->id});
    }
}

/* The cast, and whoever else has one of their templates. */
static void tend_everyone(struct town *town, struct turn *turn)
{
    for (int i = 0; i < ARCHETYPE_COUNT; i++) {
        const struct actor_template *base = template_find(turn->world, archetypes[i].id);
        for (uint32_t k = 0; base && k < base->actors.count; k++)
            if (!cast_has(base->actors.items[k]->id)) tend_fallen(turn, base->actors.items[k]);
    }
    for (int i = 0; i < CAST_SIZE; i++) {
        const struct actor *actor = world_find(turn->world, cast[i].id);
        if (actor) tend_fallen(turn, actor);
        if (!actor && !town->return_ms[i]) town->return_ms[i] = town->played_ms + RETURN_AFTER_MS;
        turn->creates[i] = !actor && turn->world->now_ms >= town->return_ms[i];
        if (actor || turn->creates[i]) town->return_ms[i] = 0;
        /* It may have been removed along with its space. */
        if (turn->creates[i] && !find_space(turn->world)) town->owes_space = true;
    }
    if (turn->creates[PLAYER]) town->player = player_at_home();
}

/* `wren` is NULL while the script has nobody to move. */
static void play_frames(struct town *town, struct turn *turn, struct body *wren)
{
    /* Whole rounds of a long step are left out, so that it can't hold up the daemon. */
    int64_t behind_ms = turn->world->now_ms - town->played_ms;
    town->played_ms += behind_ms > 2 * (int64_t)ROUND_MS ? (behind_ms / ROUND_MS - 1) * ROUND_MS : 0;
    while (town->played_ms + FRAME_MS <= turn->world->now_ms) {
        town->played_ms += FRAME_MS;
        const struct scene *scene = script_scene_at(town->played_ms - town->began_ms);
        if (wren) player_play_frame(&town->player, turn, wren, scene, scene != town->scene, town->played_ms);
        town->scene = scene;
    }
}

static void take_stage_cues(struct town *town, struct turn *turn, const struct space *space, bool is_played)
{
    const struct door *gate = find_gate(space);
    if (gate && is_played) cue_watch(&town->shut_gate, !gate->is_open);
    if (gate && !is_played)
        turn->shut_gate = cue_follow(&town->shut_gate, !gate->is_open, town->scene->gate_is_shut);

    town->storm.is_ours &= vec3_equal(space->wind, storm_wind);
    turn->storm = cue_follow(&town->storm, vec3_length(space->wind) > 0, town->scene->stormy && !is_played);
}

void town_play(struct town *town, struct turn *turn)
{
    const struct world *world = turn->world;
    struct body *wren = turn_body(turn, cast[PLAYER].id);
    /* This goes by the time before a step, so that a long one does not take her from a page that is open. */
    bool is_played = wren && player_is_played(wren, town->played_ms);
    if (wren) player_notice_changes(&town->player, wren, town->played_ms);

    take_events(town, turn);
    tend_everyone(town, turn);
    play_frames(town, turn, is_played ? NULL : wren);
    if (wren) {
        player_take_cues(&town->player, wren, town->scene, is_played);
        player_remember(&town->player, wren);
    }

    set_space_if_owed(town, turn);
    if (find_space(world)) take_stage_cues(town, turn, find_space(world), is_played);
    set_light(turn, day_hour(&world->settings, world->now_ms));
}

bool town_has_impostor(const struct world *world)
{
    for (int i = 0; i < CAST_SIZE; i++) {
        const struct actor *actor = world_find(world, cast[i].id);
        const struct actor_template *base = template_find(world, archetypes[cast[i].archetype].id);
        if (actor && base && template_kind(base) >= 0 && actor->kind != template_kind(base)) return true;
    }
    return false;
}
