#include "api/json/encode.h"

#include "api/json/cursor.h"
#include "api/json/encode_roles.h"
#include "api/json/encode_update.h"
#include "rules/action.h"
#include "rules/day.h"
#include "sim/alerts.h"
#include "sim/fields.h"
#include "sim/mind.h"

static void encode_fields(struct buffer *out, const struct field_table *table, const void *object)
{
    FIELDS_EACH (field, *table) out_field(out, field, field_get(field, object), PRECISION_SHORT);
}

void encode_recording(struct buffer *out, const char *key, const struct runner *runner)
{
    struct stored_recording recording = recording_as_it_stands(&runner->recording, runner->world);
    out_object(out, key);
    out_seconds(out, "since", recording.since_ms);
    out_seconds(out, "until", recording.until_ms);
    out_whole(out, "bytes", recording.bytes);
    out_whole(out, "max_bytes", recording.max_bytes);
    out_flag(out, "full", recording.is_full);
    if (recording.is_rolling) out_flag(out, "rolling", true);
    if (recording.keep_ms) out_seconds(out, "keep_seconds", recording.keep_ms);
    out_object_end(out);
}

void encode_world(struct buffer *out, const char *id, const struct runner *runner)
{
    const struct world *world = runner->world;
    out_object(out, NULL);
    out_text(out, "id", id);
    out_text(out, "owner", runner->owner);
    out_seconds(out, "time", world->now_ms);
    out_number(out, "hour", day_hour(&world->settings, world->now_ms));
    cursor_encode(out, &world->log, world->log.newest);
    out_whole(out, "actor_count", world->actors.count);
    if (runner_is_held(runner)) out_flag(out, "held", true);
    if (runner->recording.stored.id) encode_recording(out, "recording", runner);
    encode_fields(out, &world_fields, &world->settings);
    out_object(out, "settings");
    encode_fields(out, &setting_fields, &world->settings);
    out_object_end(out);
    out_object_end(out);
}

void encode_name(struct buffer *out, const void *item)
{
    out_object(out, NULL);
    out_text(out, "name", *(const char *const *)item);
    out_object_end(out);
}

static void encode_fittings(struct buffer *out, const struct space *space, enum fitting_kind kind)
{
    const struct field *fields = fitting_forms[kind].fields.fields;
    if (space->fittings[kind].count == 0) return;
    out_array(out, fitting_forms[kind].key);
    for (uint32_t i = 0; i < space->fittings[kind].count; i++) {
        const void *fitting = terrain_fitting(space, kind, i);
        struct field_mask shown = fitting_shown_fields(kind, fitting);
        out_object(out, NULL);
        out_text(out, "id", *(const char *const *)fitting);
        MASK_EACH (index, shown)
            out_field(out, &fields[index], field_get(&fields[index], fitting), PRECISION_SHORT);
        out_object_end(out);
    }
    out_array_end(out);
}

void encode_space(struct buffer *out, const void *item)
{
    const struct space *space = item;
    out_object(out, NULL);
    out_text(out, "id", space->id);
    out_vector(out, "wind", space->wind, PRECISION_SHORT);
    if (space->level) out_text(out, "level", space->level->id);
    out_array(out, "boxes");
    for (uint32_t i = 0; i < space->boxes.count; i++)
        encode_box(out, &space->boxes.boxes[i], box_tree_yaw(&space->boxes, i), PRECISION_SHORT);
    out_array_end(out);
    FITTING_KINDS_EACH (kind) encode_fittings(out, space, kind);
    out_object_end(out);
}

int encode_decimals(struct frame frame)
{
    return (int)ceil(5 - log10(frame.units_per_metre));
}

void encode_level(struct buffer *out, const void *item)
{
    const struct named_level *named = item;
    const struct level *level = named->level;
    out_object(out, NULL);
    out_text(out, "id", named->id);
    out_whole(out, "triangles", level->mesh.triangle_count);
    out_whole(out, "polygons", level->polygon_count);
    out_object(out, "bounds");
    out_vector(out, "min", level->bounds.min, PRECISION_SHORT);
    out_vector(out, "max", level->bounds.max, PRECISION_SHORT);
    out_object_end(out);
    out_number(out, "agent_radius", level->options.agent_radius);
    out_number(out, "agent_height", level->options.agent_height);
    out_number(out, "agent_climb", level->options.agent_climb);
    out_number(out, "agent_slope", level->options.agent_slope);
    out_number(out, "cell", level->options.cell);
    out_whole(out, "memory", level->bytes);
    out_whole(out, "space_count", named->space_count);
    out_object_end(out);
}

void encode_obstacle(struct buffer *out, const struct space *space, struct obstacle obstacle)
{
    static const char *const names[] = {
        [OBSTACLE_LEVEL] = "level", [OBSTACLE_BOX] = "box", [OBSTACLE_DOOR] = "door"};
    const char *name = names[obstacle.kind];
    out_text(out, "blocked_by", name);
    if (obstacle.kind == OBSTACLE_BOX)
        out_whole(out, name, obstacle.index);
    else
        out_text(out, name,
                 obstacle.kind == OBSTACLE_DOOR ? space->doors.items[obstacle.index].id : space->level->id);
}

void encode_template(struct buffer *out, const void *item)
{
    const struct actor_template *base = item;
    out_object(out, NULL);
    out_text(out, "id", base->id);
    MASK_EACH (index, base->given)
        out_field(out, actor_field(index), field_get(actor_field(index), &base->cells[index]),
                  PRECISION_SHORT);
    out_whole(out, "actor_count", base->actors.count);
    out_object_end(out);
}

void encode_behaviour(struct buffer *out, const void *item)
{
    const struct behaviour *behaviour = item;
    out_object(out, NULL);
    out_text(out, "id", behaviour->id);
    encode_fields(out, &behaviour_fields, behaviour);
    out_object_end(out);
}

/* The ids of the actors that a list in the memory is about, sorted. */
static void encode_remembered(struct buffer *out, const char *key, struct world *world,
                              const struct actor *actor, enum memory_tag tag)
{
    world->named.count = 0;
    for (uint32_t i = 0; i < actor_item_count(actor, tag); i++)
        if (mind_subject(world, actor, tag, i)) LIST_PUSH(world->named, mind_subject(world, actor, tag, i));
    LIST_SORT(world->named, actor_compare_ids);
    out_array(out, key);
    LIST_EACH (other, world->named) out_text(out, NULL, (*other)->id);
    out_array_end(out);
}

static void encode_overrides(struct buffer *out, const char *key, const struct actor *actor)
{
    if (!*actor->base->id) return;
    out_array(out, key);
    for (unsigned i = 0; i < ACTOR_FIELD_COUNT; i++)
        if (actor_owns(actor, i) && !(actor_field(i)->traits & NOT_IN_TEMPLATES))
            out_text(out, NULL, actor_field(i)->name);
    out_array_end(out);
}

static void encode_path(struct buffer *out, const char *key, const struct actor *actor)
{
    if (!actor_has_memory(actor, MEMORY_PATH)) return;
    const struct walk *walk = actor_recall(actor, MEMORY_WALK);
    out_object(out, key);
    out_seconds(out, "time", walk->since_ms);
    out_array(out, "points");
    MEMORY_EACH (struct vec3, point, actor, MEMORY_PATH) out_vector(out, NULL, *point, PRECISION_SHORT);
    out_array_end(out);
    out_number(out, "speed", walk->speed);
    if (walk->speed == 0) out_vector(out, "facing", actor->facing, PRECISION_SHORT);
    out_object_end(out);
}

const char *const state_key_names[STATE_KEY_COUNT + 1] = {
    "action",    "target",    "weight",  "reason",   "point",     "since",   "next_scan",
    "shielding", "opponents", "greeted", "aware_of", "overrides", "woken",   "wanted_by",
    "path",      "behaviour", "range",   "taunt",    "cooldowns", "effects", "routine"};

static void encode_state_key(struct buffer *out, struct world *world, const struct actor *actor,
                             enum state_key key)
{
    const struct actor_state *state = &actor->state;
    const char *name = state_key_names[key];
    switch (key) {
    case STATE_ACTION: out_text(out, name, actions[state->action].name); break;
    case STATE_TARGET: out_text_if_any(out, name, state->target ? state->target->id : ""); break;
    case STATE_WEIGHT: out_number(out, name, state->weight); break;
    case STATE_REASON: out_text_if_any(out, name, reasons[state->reason].name); break;
    case STATE_POINT:
        if (state->action == ACTION_SEARCH || actor_has_memory(actor, MEMORY_SEARCH))
            out_vector(out, name, actor_search_point(actor), PRECISION_SHORT);
        break;
    case STATE_SINCE: out_seconds(out, name, state->since_ms); break;
    case STATE_NEXT_SCAN: out_seconds(out, name, alerts_next_scan_ms(world, actor)); break;
    case STATE_SHIELDING: out_flag(out, name, state->shielding); break;
    case STATE_OPPONENTS: encode_remembered(out, name, world, actor, MEMORY_OPPONENTS); break;
    case STATE_GREETED: encode_remembered(out, name, world, actor, MEMORY_GREETED); break;
    case STATE_AWARE_OF: encode_remembered(out, name, world, actor, MEMORY_AWARE_OF); break;
    case STATE_OVERRIDES: encode_overrides(out, name, actor); break;
    case STATE_WOKEN:
        if (actor_has_memory(actor, MEMORY_WOKEN)) out_flag(out, name, true);
        break;
    case STATE_WANTED_BY:
        if (actor_has_memory(actor, MEMORY_WANTED_BY))
            encode_remembered(out, name, world, actor, MEMORY_WANTED_BY);
        break;
    case STATE_PATH: encode_path(out, name, actor); break;
    case STATE_BEHAVIOUR: out_text_if_any(out, name, actor_behaviour(actor)); break;
    case STATE_RANGE:
        if (actor_has_memory(actor, MEMORY_RANGE)) out_number(out, name, actor_kept_range(actor));
        break;
    case STATE_TAUNT: encode_taunt(out, name, world, actor); break;
    case STATE_COOLDOWNS: encode_cooldowns(out, name, world, actor); break;
    case STATE_EFFECTS: encode_effects(out, name, world, actor); break;
    case STATE_ROUTINE: encode_routine(out, name, actor); break;
    case STATE_KEY_COUNT: break;
    }
}

void encode_state_keys(struct buffer *out, struct world *world, const struct actor *actor, unsigned keys)
{
    if (actor_is_player(actor))
        keys &= 1U << STATE_SHIELDING | 1U << STATE_OPPONENTS | 1U << STATE_OVERRIDES |
                1U << STATE_WANTED_BY | 1U << STATE_EFFECTS;
    for (enum state_key key = 0; key < STATE_KEY_COUNT; key++)
        if (keys & 1U << key) encode_state_key(out, world, actor, key);
}

void encode_state(struct buffer *out, struct world *world, const struct actor *actor, unsigned keys)
{
    out_object(out, "state");
    encode_state_keys(out, world, actor, keys);
    out_object_end(out);
}

void encode_actor(struct buffer *out, struct world *world, const struct actor *actor, struct actor_keys keys)
{
    out_object(out, NULL);
    out_text(out, "id", actor->id);
    struct merged_vars room;
    MASK_EACH (index, keys.fields)
        out_field(out, actor_field(index), actor_get_shown(actor, index, &room), PRECISION_SHORT);
    if (keys.state) encode_state(out, world, actor, keys.state);
    out_object_end(out);
}
