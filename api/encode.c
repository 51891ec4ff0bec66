#include "api/encode.h"

#include "api/cursor.h"
#include "api/json_out.h"

static void encode_ratings(struct buffer *out, const char *key, const struct pairs *pairs)
{
    out_object(out, key);
    for (uint32_t i = 0; i < pairs_count(pairs); i++)
        out_number(out, pairs->items[i].key, pairs->items[i].number);
    out_object_end(out);
}

static void encode_pairs(struct buffer *out, const char *key, const struct pairs *pairs)
{
    out_array(out, key);
    for (uint32_t i = 0; i < pairs_count(pairs); i++)
        out_texts(out, NULL, (struct texts){(const char *[]){pairs->items[i].key, pairs->items[i].text}, 2});
    out_array_end(out);
}

static void encode_fields(struct buffer *out, const struct field_table *table, const void *object)
{
    for (const struct field *field = table->fields; field < table->fields + table->count; field++) {
        union value value = field_get(field, object);
        switch (field->type) {
        case FIELD_NUMBER:
        case FIELD_WHOLE: out_number(out, field->name, value.number); break;
        case FIELD_FLAG: out_flag(out, field->name, value.flag); break;
        case FIELD_CHOICE: out_text(out, field->name, field->choices[value.choice]); break;
        case FIELD_VECTOR:
        case FIELD_DIRECTION: out_vector(out, field->name, value.vector); break;
        case FIELD_NAME: out_text(out, field->name, value.name); break;
        case FIELD_RATINGS: encode_ratings(out, field->name, value.pairs); break;
        case FIELD_PAIRS: encode_pairs(out, field->name, value.pairs); break;
        }
    }
}

void encode_recording(struct buffer *out, const char *key, const struct host *host)
{
    struct stored_recording recording = recording_as_it_stands(host);
    out_object(out, key);
    out_seconds(out, "since", recording.since_ms);
    out_seconds(out, "until", recording.until_ms);
    out_whole(out, "bytes", recording.bytes);
    out_whole(out, "max_bytes", recording.max_bytes);
    out_flag(out, "full", recording.is_full);
    out_object_end(out);
}

void encode_world(struct buffer *out, const char *id, const struct host *host)
{
    const struct world *world = host->world;
    out_object(out, NULL);
    out_text(out, "id", id);
    out_text(out, "owner", host->owner);
    out_seconds(out, "time", world->now_ms);
    cursor_encode(out, &world->log, world->log.newest);
    out_whole(out, "actor_count", world->actors.count);
    if (host->recording.stored.id) encode_recording(out, "recording", host);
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

void encode_state(struct buffer *out, struct world *world, const struct actor *actor)
{
    const struct mind *mind = &actor->mind;
    out_object(out, "state");
    if (!actor_is_player(actor)) {
        out_text(out, "action", action_names[mind->action]);
        if (mind->target) out_text(out, "target", mind->target->id);
        out_number(out, "weight", mind->weight);
        out_text_if_any(out, "reason", reason_names[mind->reason]);
        out_seconds(out, "since", mind->since_ms);
        out_seconds(out, "next_scan", rhythm_next_ms_of(&world->rhythm, actor, world->now_ms));
    }
    out_flag(out, "shielding", mind->shielding);

    world->named.count = 0;
    LIST_EACH (opponent, mind->opponents) LIST_PUSH(world->named, opponent->actor);
    encode_ids(out, "opponents", &world->named);
    if (!actor_is_player(actor)) {
        encode_refs(out, "greeted", world, &mind->greeted);
        encode_refs(out, "aware_of", world, &mind->aware_of);
    }
    out_object_end(out);
}

void encode_actor(struct buffer *out, struct world *world, const struct actor *actor)
{
    out_object(out, NULL);
    out_text(out, "id", actor->id);
    encode_fields(out, &actor_fields, actor);
    encode_state(out, world, actor);
    out_object_end(out);
}
