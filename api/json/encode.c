#include "api/json/encode.h"

#include "api/json/cursor.h"
#include "api/json/field_out.h"
#include "api/json/json_out.h"

static void encode_fields(struct buffer *out, const struct field_table *table, const void *object)
{
    for (const struct field *field = table->fields; field < table->fields + table->count; field++)
        out_field(out, field, field_get(field, object), PRECISION_SHORT);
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
    cursor_encode(out, &world->log, world->log.newest);
    out_whole(out, "actor_count", world->actors.count);
    if (runner->recording.stored.id) encode_recording(out, "recording", runner);
    encode_fields(out, &world_fields, &world->settings);
    out_object(out, "settings");
    encode_fields(out, &setting_fields, &world->settings);
    out_object_end(out);
    out_object_end(out);
}

void encode_space(struct buffer *out, const struct space *space)
{
    out_object(out, NULL);
    out_text(out, "id", space->id);
    out_vector(out, "wind", space->wind);
    out_array(out, "boxes");
    for (uint32_t i = 0; i < space->boxes.count; i++) {
        out_object(out, NULL);
        out_vector(out, "min", space->boxes.boxes[i].min);
        out_vector(out, "max", space->boxes.boxes[i].max);
        out_object_end(out);
    }
    out_array_end(out);
    out_object_end(out);
}

/* Writes the actors by id, and empties the list. */
static void encode_ids(struct buffer *out, const char *key, actor_list *actors)
{
    LIST_SORT(*actors, actor_compare_ids);
    out_array(out, key);
    LIST_EACH (actor, *actors) out_text(out, NULL, (*actor)->id);
    out_array_end(out);
    actors->count = 0;
}

static void encode_refs(struct buffer *out, const char *key, struct world *world, const actor_refs *refs)
{
    LIST_EACH (ref, *refs)
        if (world_resolve(world, *ref)) LIST_PUSH(world->named, world_resolve(world, *ref));
    encode_ids(out, key, &world->named);
}

const char *const state_key_names[STATE_KEY_COUNT + 1] = {"action",    "target",  "weight",    "reason",
                                                          "point",     "since",   "next_scan", "shielding",
                                                          "opponents", "greeted", "aware_of"};

static void encode_state_key(struct buffer *out, struct world *world, const struct actor *actor,
                             enum state_key key)
{
    const struct mind *mind = &actor->mind;
    const char *name = state_key_names[key];
    world->named.count = 0;
    switch (key) {
    case STATE_ACTION: out_text(out, name, action_names[mind->action]); break;
    case STATE_TARGET: out_text_if_any(out, name, mind->target ? mind->target->id : ""); break;
    case STATE_WEIGHT: out_number(out, name, mind->weight); break;
    case STATE_REASON: out_text_if_any(out, name, reason_names[mind->reason]); break;
    case STATE_POINT:
        if (mind->action == ACTION_SEARCH) out_vector(out, name, mind->search_point);
        break;
    case STATE_SINCE: out_seconds(out, name, mind->since_ms); break;
    case STATE_NEXT_SCAN:
        out_seconds(out, name, scan_schedule_next_ms_of(&world->schedule, actor, world->now_ms));
        break;
    case STATE_SHIELDING: out_flag(out, name, mind->shielding); break;
    case STATE_OPPONENTS:
        LIST_EACH (opponent, mind->opponents) LIST_PUSH(world->named, opponent->actor);
        encode_ids(out, name, &world->named);
        break;
    case STATE_GREETED: encode_refs(out, name, world, &mind->greeted); break;
    case STATE_AWARE_OF: encode_refs(out, name, world, &mind->aware_of); break;
    case STATE_KEY_COUNT: break;
    }
}

static void encode_state_keys(struct buffer *out, struct world *world, const struct actor *actor,
                              uint64_t keys)
{
    if (actor_is_player(actor)) keys &= 1U << STATE_SHIELDING | 1U << STATE_OPPONENTS;
    out_object(out, "state");
    while (keys) encode_state_key(out, world, actor, (enum state_key)field_set_pop(&keys));
    out_object_end(out);
}

void encode_state(struct buffer *out, struct world *world, const struct actor *actor)
{
    encode_state_keys(out, world, actor, ALL_STATE_KEYS);
}

void encode_actor_keys(struct buffer *out, struct world *world, const struct actor *actor,
                       struct actor_keys keys)
{
    out_object(out, NULL);
    out_text(out, "id", actor->id);
    while (keys.fields)
        encode_fields(out, &(struct field_table){&actor_fields.fields[field_set_pop(&keys.fields)], 1},
                      actor);
    if (keys.state) encode_state_keys(out, world, actor, keys.state);
    out_object_end(out);
}

void encode_actor(struct buffer *out, struct world *world, const struct actor *actor)
{
    encode_actor_keys(out, world, actor, all_actor_keys());
}
