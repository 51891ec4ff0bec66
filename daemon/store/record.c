#include "store/record.h"

#include "base/field_wire.h"
#include "sim/behaviours.h"
#include "sim/fields.h"
#include "sim/mind_record.h"
#include "sim/roster.h"
#include "sim/templates.h"

enum item { ITEM_SLOT, ITEM_VALUE, ITEM_UNSET, ITEM_MEMORY, ITEM_TYPES };
enum { END = 0, CREATED = ITEM_TYPES, VACATED = 2 * ITEM_TYPES };

static void write_tag(struct buffer *out, enum item type, unsigned number)
{
    wire_put_whole(out, (uint64_t)number * ITEM_TYPES + type);
}

static struct unsaved_actor all_of(const struct actor *actor)
{
    struct unsaved_actor all = {actor->own,
                                .memory = UNSAVED_CREATION | MEMORY_BIT(MEMORY_STATE) | actor->remembers};
    static const enum actor_field always[] = {ACTOR_POSITION, ACTOR_FACING, ACTOR_KIND, ACTOR_SPACE,
                                              ACTOR_HOME};
    for (size_t i = 0; i < COUNT_OF(always); i++) all.fields = mask_with(all.fields, always[i]);
    if (*actor->base->id) all.fields = mask_with(all.fields, ACTOR_TEMPLATE);
    return all;
}

void record_write_actor(struct buffer *out, const struct actor *actor, const struct unsaved_actor *unsaved)
{
    if (!actor) {
        wire_put_whole(out, VACATED);
        wire_put_whole(out, END);
        return;
    }
    struct unsaved_actor changes = !unsaved || unsaved->memory & UNSAVED_CREATION ? all_of(actor) : *unsaved;
    if (changes.memory & UNSAVED_CREATION) {
        wire_put_whole(out, CREATED);
        wire_put_text(out, actor->id);
        wire_put_whole(out, actor->serial);
    }
    if (mask_has(changes.fields, ACTOR_POSITION)) { /* by far the commonest change */
        char *end = buffer_reserve(out, WIRE_WHOLE_ROOM + WIRE_VECTOR_ROOM);
        end = wire_store_whole(end, ACTOR_POSITION * ITEM_TYPES + ITEM_VALUE);
        buffer_end_at(out, wire_store_vector(end, actor_position(actor)));
        changes.fields = mask_without(changes.fields, ACTOR_POSITION);
    }
    MASK_EACH (index, changes.fields) {
        bool is_own = actor_owns(actor, index);
        if (is_own || index == ACTOR_KIND) {
            write_tag(out, ITEM_VALUE, index);
            union value value = actor_get(actor, index);
            field_write(out, actor_field(index), &value);
        }
        if (!is_own) write_tag(out, ITEM_UNSET, index);
    }
    for (memory_mask left = changes.memory & ~UNSAVED_CREATION; left; left &= left - 1) {
        enum memory_tag tag = (enum memory_tag)__builtin_ctzll(left);
        if (memory_kinds[tag].members.count == 0) continue;
        write_tag(out, ITEM_MEMORY, tag);
        mind_write(out, actor, tag);
    }
    wire_put_whole(out, END);
}

/* Returns whether the item is sound. */
static bool read_item(struct wire_reader *in, struct world *world, uint32_t tag, struct actor *actor,
                      struct unsaved_actor *changes, struct arena *scratch)
{
    unsigned number = tag / ITEM_TYPES;
    if (tag % ITEM_TYPES == ITEM_MEMORY && number < MEMORY_KIND_COUNT) {
        changes->memory |= MEMORY_BIT(number);
        mind_read(in, world, actor, number);
        return true;
    }
    if (tag % ITEM_TYPES == ITEM_SLOT || tag % ITEM_TYPES == ITEM_MEMORY || number >= ACTOR_FIELD_COUNT)
        return false;
    changes->fields = mask_with(changes->fields, number);
    if (tag % ITEM_TYPES == ITEM_UNSET) {
        actor_drop(world, actor, number);
        return true;
    }
    union value value = field_read(in, actor_field(number), scratch);
    if (field_vet(in, actor_field(number), &value)) actor_put(world, actor, number, value);
    return true;
}

struct unsaved_actor record_read_actor(struct wire_reader *in, struct world *world, uint32_t slot,
                                       struct arena *scratch)
{
    thread_pool_yield();
    struct unsaved_actor changes = {.slot = slot};
    uint32_t tag = wire_get_below(in, UINT32_MAX);
    if (tag == CREATED || tag == VACATED) {
        const char *id = tag == CREATED ? wire_get_text(in) : NULL;
        if (id && text_id_fault(id)) wire_fail(in);
        struct actor *created = roster_fill_slot(world, slot, in->failed ? NULL : id);
        if (created) created->serial = wire_get_below(in, UINT64_MAX);
        changes.memory = UNSAVED_CREATION;
        tag = wire_get_below(in, UINT32_MAX);
    }
    if (tag == END) return changes;

    /* A checkpoint may have got ahead of this record and vacated its slot. A later record then does the same.
     */
    bool is_gone = !world_actor_in(world, slot);
    struct actor *actor = is_gone ? roster_fill_slot(world, slot, "") : world_actor_in(world, slot);
    for (; tag != END; tag = wire_get_below(in, UINT32_MAX))
        if (!read_item(in, world, tag, actor, &changes, scratch)) wire_fail(in);
    if (is_gone) roster_fill_slot(world, slot, NULL);
    return changes;
}

void record_write_template(struct buffer *out, const struct actor_template *base)
{
    MASK_EACH (index, base->given) {
        write_tag(out, ITEM_VALUE, index);
        field_write(out, actor_field(index), &base->cells[index]);
    }
    wire_put_whole(out, END);
}

void record_read_template(struct wire_reader *in, struct world *world, const char *id, struct arena *scratch)
{
    templates_write(world, &(struct actor_entry){.id = id}, 1);
    for (uint32_t tag; (tag = wire_get_below(in, (uint64_t)ACTOR_FIELD_COUNT * ITEM_TYPES)) != END;) {
        const struct field *field = actor_field(tag / ITEM_TYPES);
        if (tag % ITEM_TYPES != ITEM_VALUE || field->traits & NOT_IN_TEMPLATES) wire_fail(in);
        union value value = field_read(in, field, scratch);
        if (field_vet(in, field, &value))
            templates_write(world, &(struct actor_entry){id, .fields = {mask_of(tag / ITEM_TYPES), &value}},
                            1);
    }
}

void record_write_behaviour(struct buffer *out, const struct behaviour *behaviour)
{
    wire_put_whole(out, BEHAVIOUR_FIELD_COUNT);
    FIELDS_EACH (field, behaviour_fields) field_write(out, field, (const char *)behaviour + field->offset);
}

void record_read_behaviour(struct wire_reader *in, struct world *world, const char *id, struct arena *scratch)
{
    union value values[BEHAVIOUR_FIELD_COUNT];
    uint32_t count = wire_get_below(in, BEHAVIOUR_FIELD_COUNT + 1);
    for (uint32_t i = 0; i < count; i++) {
        values[i] = field_read(in, &behaviour_fields.fields[i], scratch);
        field_vet(in, &behaviour_fields.fields[i], &values[i]);
    }
    if (!in->failed) behaviour_write(world, &(struct behaviour_entry){id, {mask_below(count), values}});
}
