#include "store/old_formats.h"

#include "base/field_wire.h"
#include "sim/fields.h"
#include "sim/mind_record.h"
#include "sim/roster.h"

enum { HAS_WRITTEN = 1, HAS_MIND = 2, IS_NEW = 4, FIRST_FIELD_BIT = 3 };

static void put_value(struct world *world, struct actor *actor, unsigned index, union value value)
{
    const struct field *field = actor_field(index);
    if (!(field->traits & NOT_A_STAT) &&
        field_equal(field, value, actor_field_default(index, &world->settings)))
        actor_drop(world, actor, index);
    else
        actor_put(world, actor, index, value);
}

/* 0 stands for NEVER. */
static int64_t read_time_or_never(struct wire_reader *in)
{
    int64_t time_ms = wire_get_time(in);
    return time_ms == 0 ? NEVER : time_ms - 1;
}

static void read_list(struct wire_reader *in, struct world *world, struct actor *actor, enum memory_tag tag,
                      unsigned members)
{
    mind_read_records(in, world, actor, tag, members, wire_get_count(in));
}

/* Returns whether it was sound. Its lists have the records of the first version of their kinds. */
static bool read_mind(struct wire_reader in, struct world *world, struct actor *actor)
{
    mind_read_records(&in, world, actor, MEMORY_STATE, 4, 1); /* action, reason, target and weight */
    actor->state.since_ms = wire_get_time(&in);
    mind_read_records(&in, world, actor, MEMORY_SEARCH, 1, actor->state.action == ACTION_SEARCH);
    actor->state.shielding = wire_get_whole(&in);
    uint32_t stay = wire_get_below(&in, UINT64_MAX);
    if (stay != mind_stay(actor))
        *(struct stay *)mind_revise(world, actor, MEMORY_STAY) = (struct stay){stay};
    mind_set_moment(world, actor, MEMORY_TRUCE, wire_get_time(&in));
    mind_read_records(&in, world, actor, MEMORY_ATTACK, 2, 1);
    const struct attack_times *attack = actor_recall(actor, MEMORY_ATTACK);
    if (attack->ready_ms == 0 && attack->end_ms == 0) mind_forget(world, actor, MEMORY_ATTACK);
    mind_set_moment(world, actor, MEMORY_HIT, read_time_or_never(&in));
    mind_set_moment(world, actor, MEMORY_SIGHT_WAIT, read_time_or_never(&in));
    read_list(&in, world, actor, MEMORY_OPPONENTS, 4);
    read_list(&in, world, actor, MEMORY_AWARE_OF, 1);
    read_list(&in, world, actor, MEMORY_GREETED, 1);
    read_list(&in, world, actor, MEMORY_SIGHTS, 2);
    return !in.failed && in.left == 0;
}

bool old_formats_read_row(struct row *row, struct world *world, uint32_t slot, struct arena *scratch)
{
    struct actor *actor = roster_fill_slot(world, slot, row_text(row));
    actor->serial = (uint32_t)row_integer(row);
    int64_t written_ms = row_integer(row);
    if (text_id_fault(actor->id) || written_ms < 0 || written_ms > WIRE_LATEST_MS ||
        !read_mind(row_blob(row), world, actor))
        return false;
    mind_set_moment(world, actor, MEMORY_WRITTEN, written_ms);
    for (unsigned i = 0; i < OLD_FIELD_COUNT; i++) {
        union value value;
        struct error ignored;
        if (!row_value(row, actor_field(i), &value, scratch, &ignored)) return false;
        put_value(world, actor, i, value);
    }
    return true;
}

void old_formats_read_record(struct wire_reader *in, struct world *world, uint32_t slot,
                             struct arena *scratch)
{
    uint64_t changes = wire_get_whole(in);
    struct field_mask fields = {{changes >> FIRST_FIELD_BIT}};
    const char *id = changes & IS_NEW ? wire_get_text(in) : NULL;
    if (mask_next(&fields, OLD_FIELD_COUNT) < MAX_FIELDS || (id && text_id_fault(id))) wire_fail(in);
    if (in->failed) return;

    /* As in record_read_actor(), the slot may have been vacated already. */
    struct actor *actor = changes && !id ? world_actor_in(world, slot) : NULL;
    if (!actor) actor = roster_fill_slot(world, slot, id ? id : "");
    if (id) actor->serial = wire_get_below(in, UINT64_MAX);
    MASK_EACH (index, fields) {
        union value value = field_read(in, actor_field(index), scratch);
        if (field_vet(in, actor_field(index), &value)) put_value(world, actor, index, value);
    }
    if (changes & HAS_WRITTEN) mind_set_moment(world, actor, MEMORY_WRITTEN, wire_get_time(in));
    if (changes & HAS_MIND && !read_mind(wire_get_bytes(in), world, actor)) wire_fail(in);
    if (!*actor->id) roster_fill_slot(world, slot, NULL);
}
