#include "sim/mind_record.h"

#include "base/field_wire.h"

#include <assert.h>

/* The members to write. Optional ones at the end that no record uses are left out, as in an earlier version.
 */
static struct field_table members_in_use(const struct memory_kind *kind, struct records records)
{
    struct field_table members = kind->members;
    for (const struct field *last; (last = &members.fields[members.count - 1])->traits & OPTIONAL;
         members.count--)
        for (uint32_t i = 0; i < records.count; i++)
            if (last->type == FIELD_NAME || records.items[i * kind->size + last->offset] != 0) return members;
    return members;
}

void mind_write(struct buffer *out, const struct actor *actor, enum memory_tag tag)
{
    const struct memory_kind *kind = &memory_kinds[tag];
    struct records records = mind_records(actor, tag);
    struct field_table members = members_in_use(kind, records);
    char *end = wire_store_whole(buffer_reserve(out, 2 * WIRE_WHOLE_ROOM), members.count);
    buffer_end_at(out, wire_store_whole(end, records.count));
    for (const unsigned char *record = records.items; records.count-- > 0; record += kind->size) {
        end = buffer_reserve(out, (size_t)members.count * FIELD_ROOM);
        FIELDS_EACH (member, members) {
            const void *at = record + member->offset;
            if (member->traits & BY_POINTER) {
                const struct actor *other = *(struct actor *const *)at;
                end = wire_store_whole(end, other ? other->slot + 1 : 0);
            } else if (member->traits & NAMES_AN_ACTOR) {
                end = wire_store_whole(end, ((const struct actor_ref *)at)->slot);
                end = wire_store_whole(end, ((const struct actor_ref *)at)->stamp);
            } else if (member->traits & IN_PLACE) {
                end = wire_store_text(end, at);
            } else {
                end = field_store(end, member, at);
            }
        }
        buffer_end_at(out, end);
    }
}

static void put_member(const struct field *member, void *record, const union value *value)
{
    if (member->traits & IN_PLACE)
        memcpy((char *)record + member->offset, value->name, strlen(value->name) + 1);
    else
        field_put(member, record, value);
}

void mind_read_records(struct wire_reader *in, struct world *world, struct actor *actor, enum memory_tag tag,
                       unsigned version, uint32_t count)
{
    const struct memory_kind *kind = &memory_kinds[tag];
    struct field_table members = {kind->members.fields, version};
    if (version == 0 || version > kind->members.count || count > (kind->blank ? 1 : kind->limit))
        wire_fail(in);
    if (in->failed) return;
    char *record = tag == MEMORY_STATE ? (void *)&actor->state : mind_resize(world, actor, tag, count);
    for (; count > 0; count--, record += kind->size) {
        if (kind->blank)
            memcpy(record, kind->blank, kind->size);
        else
            memset(record, 0, kind->size);
        FIELDS_EACH (member, members) {
            if (member->traits & BY_POINTER) {
                uint32_t number = wire_get_below(in, (1U << SLOT_BITS) + 1);
                if (!number && !kind->blank) wire_fail(in);
                mind_refer(member, record, number ? actor_array_reserve(&world->slots, number - 1) : NULL);
            } else if (member->traits & NAMES_AN_ACTOR) {
                struct actor_ref *ref = (void *)(record + member->offset);
                ref->slot = wire_get_below(in, UINT32_MAX);
                ref->stamp = wire_get_below(in, UINT64_MAX);
            } else {
                union value value = field_read(in, member, NULL);
                if (field_vet(in, member, &value)) put_member(member, record, &value);
            }
        }
    }
}

void mind_read(struct wire_reader *in, struct world *world, struct actor *actor, enum memory_tag tag)
{
    unsigned version = wire_get_below(in, UINT32_MAX);
    mind_read_records(in, world, actor, tag, version, wire_get_count(in));
}

void mind_write_portable(struct buffer *out, const struct world *world, const struct actor *actor)
{
    for (enum memory_tag tag = 0; tag < MEMORY_KIND_COUNT; tag++) {
        const struct memory_kind *kind = &memory_kinds[tag];
        if (kind->members.count == 0 || kind->is_local) continue;
        struct records records = mind_records(actor, tag);
        uint32_t count = 0;
        for (uint32_t i = 0; i < records.count; i++)
            count += !memory_is_about_actors(kind) || mind_subject(world, actor, tag, i);
        if (count == 0) continue;

        wire_put_whole(out, tag);
        wire_put_whole(out, count);
        for (uint32_t i = 0; i < records.count; i++) {
            const unsigned char *record = records.items + i * kind->size;
            if (memory_is_about_actors(kind) && !mind_subject(world, actor, tag, i)) continue;
            FIELDS_EACH (member, kind->members) {
                const struct actor *other =
                    member->traits & NAMES_AN_ACTOR ? mind_resolve(world, member, record) : NULL;
                union value value = member->traits & NAMES_AN_ACTOR
                                        ? (union value){.name = other ? other->id : ""}
                                        : memory_get(member, record);
                field_write(out, member, &value);
            }
        }
    }
}

/* The last item goes if it is about nobody, and otherwise takes the place of one about the same actor. */
static void settle_last_item(struct world *world, struct actor *actor, enum memory_tag tag)
{
    struct records records = mind_records(actor, tag);
    uint32_t last = records.count - 1;
    const struct actor *other = mind_subject(world, actor, tag, last);
    /* sort_set() refuses twins in a set. */
    uint32_t i = other && memory_kinds[tag].members.count > 1 && !memory_kinds[tag].has_repeats ? 0 : last;
    while (i < last && mind_subject(world, actor, tag, i) != other) i++;
    if (i < last || !other) mind_remove(world, actor, tag, records.items + i * memory_kinds[tag].size);
}

static int compare_slots(const void *a, const void *b)
{
    return COMPARE(((const struct actor_ref *)a)->slot, ((const struct actor_ref *)b)->slot);
}

static bool sort_set(struct world *world, struct actor *actor, enum memory_tag tag, struct error *error)
{
    assert(memory_kinds[tag].size == sizeof(struct actor_ref));
    struct actor_ref *refs = actor_items(actor, tag);
    uint32_t count = actor_item_count(actor, tag);
    if (count > 1) qsort(refs, count, sizeof *refs, compare_slots);
    for (uint32_t i = 1; i < count; i++)
        if (refs[i].slot == refs[i - 1].slot)
            return mind_fail(error, actor, memory_kinds[tag].name, world_actor_in(world, refs[i].slot)->id,
                             "and then again");
    return true;
}

bool mind_read_portable(struct wire_reader in, struct world *world, struct actor *actor, bool is_partial,
                        struct error *error)
{
    while (in.left > 0) {
        enum memory_tag tag = wire_get_below(&in, MEMORY_KIND_COUNT);
        const struct memory_kind *kind = &memory_kinds[tag];
        for (uint32_t count = wire_get_count(&in); count > 0; count--) {
            void *record = kind->blank ? mind_revise(world, actor, tag) : mind_append(world, actor, tag);
            FIELDS_EACH (member, kind->members) {
                union value value = field_read(&in, member, NULL);
                if (!(member->traits & NAMES_AN_ACTOR)) {
                    put_member(member, record, &value);
                    continue;
                }
                struct actor *other = world_find(world, value.name);
                if (!other && *value.name && !is_partial)
                    return mind_fail(error, actor, kind->name ? kind->name : member->name, value.name,
                                     "which is not there");
                mind_refer(member, record, other);
            }
            if (memory_is_about_actors(kind)) settle_last_item(world, actor, tag);
        }
        if (memory_is_about_actors(kind) && kind->members.count == 1 && !sort_set(world, actor, tag, error))
            return false;
    }
    assert(!in.failed);
    return true;
}
