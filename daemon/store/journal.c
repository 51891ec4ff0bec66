#include "store/journal.h"

#include "sim/roster.h"
#include "store/mind_record.h"
#include "store/statements.h"

static void put_pairs(struct buffer *entry, const struct pairs *pairs)
{
    wire_put_whole(entry, pairs_count(pairs));
    for (uint32_t i = 0; i < pairs_count(pairs); i++) {
        wire_put_text(entry, pairs->items[i].key);
        wire_put_text(entry, pairs->items[i].text);
        wire_put_number(entry, pairs->items[i].number);
    }
}

static const struct pairs *get_pairs(struct wire_reader *entry, struct arena *scratch)
{
    uint32_t count = wire_get_count(entry);
    if (count == 0) return NULL;
    struct pair *items = arena_allocate(scratch, count, sizeof *items);
    for (uint32_t i = 0; i < count; i++) {
        items[i].key = wire_get_text(entry);
        items[i].text = wire_get_text(entry);
        items[i].number = wire_get_number(entry);
    }
    struct pairs *pairs = arena_allocate(scratch, 1, sizeof *pairs);
    *pairs = (struct pairs){.count = count, .items = items};
    return pairs;
}

static void put_value(struct buffer *entry, const struct field *field, union value value)
{
    switch (field->type) {
    case FIELD_NUMBER:
    case FIELD_WHOLE: wire_put_number(entry, value.number); break;
    case FIELD_FLAG: wire_put_whole(entry, value.flag); break;
    case FIELD_CHOICE: wire_put_whole(entry, value.choice); break;
    case FIELD_VECTOR:
    case FIELD_DIRECTION: wire_put_vector(entry, value.vector); break;
    case FIELD_NAME: wire_put_text(entry, value.name); break;
    case FIELD_RATINGS:
    case FIELD_PAIRS: put_pairs(entry, value.pairs); break;
    }
}

static union value get_value(struct wire_reader *entry, const struct field *field, struct arena *scratch)
{
    switch (field->type) {
    case FIELD_NUMBER:
    case FIELD_WHOLE: return (union value){.number = wire_get_number(entry)};
    case FIELD_FLAG: return (union value){.flag = wire_get_whole(entry)};
    case FIELD_CHOICE: return (union value){.choice = (uint8_t)wire_get_below(entry, UINT8_MAX)};
    case FIELD_VECTOR:
    case FIELD_DIRECTION: return (union value){.vector = wire_get_vector(entry)};
    case FIELD_NAME: return (union value){.name = wire_get_text(entry)};
    case FIELD_RATINGS:
    case FIELD_PAIRS: return (union value){.pairs = get_pairs(entry, scratch)};
    }
    abort();
}

void journal_write(struct buffer *entry, uint32_t slot, const struct actor *actor, struct buffer *scratch)
{
    uint64_t changes = actor ? actor->filing.unsaved : 0;
    wire_put_whole(entry, slot);
    wire_put_whole(entry, changes << 3 | changes >> 61);
    if (!actor) return;

    if (changes & UNSAVED_CREATED) {
        wire_put_text(entry, actor->id);
        wire_put_whole(entry, actor->serial);
    }
    for (uint64_t left = changes & field_table_all(&actor_fields); left;) {
        const struct field *field = &actor_fields.fields[field_set_pop(&left)];
        put_value(entry, field, field_get(field, actor));
    }
    if (changes & UNSAVED_WRITTEN) wire_put_whole(entry, (uint64_t)actor->written_ms);
    if (changes & UNSAVED_MIND) {
        scratch->length = 0;
        mind_record_write(scratch, &actor->mind);
        wire_put_bytes(entry, scratch->bytes, scratch->length);
    }
}

static bool fail_damaged(struct error *error)
{
    return fail(error, ERROR_STORAGE_UNAVAILABLE, "its journal is damaged");
}

bool journal_replay(struct wire_reader *entry, struct world *world, struct journal_record *record,
                    struct arena *scratch, struct error *error)
{
    uint32_t slot = wire_get_below(entry, 1U << SLOT_BITS);
    uint64_t turned = wire_get_whole(entry);
    uint64_t changes = turned >> 3 | turned << 61;
    uint64_t fields = changes & ~(UNSAVED_CREATED | UNSAVED_MIND | UNSAVED_WRITTEN);
    if (entry->failed || (fields & ~field_table_all(&actor_fields))) return fail_damaged(error);
    *record = (struct journal_record){.slot = slot, .changes = changes};

    if (changes == 0) roster_fill_slot(world, slot, NULL);
    if (changes & UNSAVED_CREATED) {
        const char *id = wire_get_text(entry);
        if (text_id_fault(id)) return fail_damaged(error);
        struct actor *created = roster_fill_slot(world, slot, id);
        created->serial = wire_get_below(entry, UINT64_MAX);
        /* A record from before some field existed leaves that field out. */
        actor_reset(created, ~fields, &world->settings, &world->names);
    }

    /* A checkpoint may have got ahead of this record and emptied its slot. A later record then does the same.
     */
    struct actor *actor = world_actor_in(world, slot);
    while (fields) {
        const struct field *field = &actor_fields.fields[field_set_pop(&fields)];
        union value value = get_value(entry, field, scratch);
        if (entry->failed || !field_check(field, value, error)) return fail_damaged(error);
        if (actor) field_set(field, actor, value, &world->names);
    }
    if (changes & UNSAVED_WRITTEN) {
        int64_t written_ms = wire_get_time(entry);
        if (actor) actor->written_ms = written_ms;
    }
    if (changes & UNSAVED_MIND) record->mind = wire_get_bytes(entry);
    return !entry->failed || fail_damaged(error);
}
