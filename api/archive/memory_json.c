#include "api/archive/memory_json.h"

#include "api/json/json_out.h"
#include "base/field_wire.h"
#include "rules/mind.h"

#include <assert.h>
#include <jansson.h>

static union value blank_value(const struct memory_kind *kind, const struct field *member)
{
    if (member->traits & NAMES_AN_ACTOR) return (union value){.name = ""};
    return kind->blank ? memory_get(member, kind->blank) : (union value){.number = 0};
}

/* Members that are blank are left out of a record that has others, and optional ones out of an item. */
static void encode_members(struct buffer *out, const struct memory_kind *kind, struct wire_reader *memory)
{
    FIELDS_EACH (member, kind->members) {
        union value value = field_read(memory, member, NULL);
        bool is_optional = kind->blank ? kind->members.count > 1 : member->traits & OPTIONAL;
        if (!is_optional || !field_equal(member, value, blank_value(kind, member)))
            out_field(out, member, value, PRECISION_EXACT);
    }
}

static void encode_set(struct buffer *out, const char *key, uint32_t count, struct wire_reader *memory,
                       struct buffer *scratch)
{
    scratch->length = 0;
    struct texts ids = {(void *)buffer_reserve(scratch, count * sizeof *ids.items), count};
    for (uint32_t i = 0; i < count; i++) ids.items[i] = wire_get_text(memory);
    qsort(ids.items, count, sizeof *ids.items, text_compare);
    out_texts(out, key, ids);
}

void memory_encode(struct buffer *out, struct wire_reader memory, struct buffer *scratch)
{
    out_object(out, "memory");
    while (memory.left > 0) {
        const struct memory_kind *kind = &memory_kinds[wire_get_below(&memory, MEMORY_KIND_COUNT)];
        uint32_t count = wire_get_count(&memory);
        if (kind->blank) {
            encode_members(out, kind, &memory);
        } else if (kind->is_sequence && kind->members.count == 1) {
            out_array(out, kind->name);
            for (; count > 0; count--) out_vector(out, NULL, wire_get_vector(&memory), PRECISION_EXACT);
            out_array_end(out);
        } else if (kind->members.count == 1) {
            encode_set(out, kind->name, count, &memory, scratch);
        } else {
            out_array(out, kind->name);
            for (; count > 0; count--) {
                out_object(out, NULL);
                encode_members(out, kind, &memory);
                out_object_end(out);
            }
            out_array_end(out);
        }
    }
    out_object_end(out);
}

static bool decode_item(struct decoder *decoder, json_t *json, const struct memory_kind *kind,
                        struct buffer *memory)
{
    struct member given[MAX_MEMBERS];
    union value value;
    if (kind->members.count == 1) {
        if (!decode_value(decoder, json, kind->members.fields, &value)) return false;
        field_write(memory, kind->members.fields, &value);
        return true;
    }
    if (!decode_members(decoder, json, &(struct shape){kind->item_name, NULL, &kind->members}, given))
        return false;
    for (unsigned i = 0; i < kind->members.count; i++) {
        const struct field *member = &kind->members.fields[i];
        if (!given[i].value && member->traits & OPTIONAL)
            value = blank_value(kind, member);
        else if (!decode_required_value(decoder, &given[i], kind->item_name, member, &value))
            return false;
        field_write(memory, member, &value);
    }
    return true;
}

static bool decode_list_kind(struct decoder *decoder, json_t *json, enum memory_tag tag,
                             struct buffer *memory)
{
    const struct memory_kind *kind = &memory_kinds[tag];
    uint32_t count;
    if (!decode_list(decoder, json, kind->name, &count)) return false;
    if (count > kind->limit)
        return fail(decoder->error, ERROR_INVALID_VALUE, "%s has at most %u entries, not %u", kind->name,
                    kind->limit, count);
    if (count == 0) return true;
    wire_put_whole(memory, tag);
    wire_put_whole(memory, count);
    for (uint32_t i = 0; i < count; i++)
        if (!decode_item(decoder, json_array_get(json, i), kind, memory)) return fail_at(decoder->error, i);
    return true;
}

/* `given` has one for each of the kind's members. */
static bool decode_record_kind(struct decoder *decoder, const struct member *given, enum memory_tag tag,
                               struct buffer *memory)
{
    const struct memory_kind *kind = &memory_kinds[tag];
    bool has_any = false;
    for (unsigned i = 0; i < kind->members.count; i++) has_any |= given[i].value != NULL;
    if (!has_any) return true;
    wire_put_whole(memory, tag);
    wire_put_whole(memory, 1);
    FIELDS_EACH (member, kind->members) {
        union value value = blank_value(kind, member);
        bool is_required = member->type == FIELD_TIME && value.ms == NEVER; /* which only a blank can hold */
        if (is_required && !decode_require(decoder, given, "this memory", member->name)) return false;
        if (given->value && !decode_value(decoder, given->value, member, &value))
            return fail_in(decoder->error, given->key);
        field_write(memory, member, &value);
        given++;
    }
    return true;
}

static unsigned count_keys(const struct memory_kind *kind)
{
    if (kind->is_local || kind->members.count == 0) return 0;
    return kind->blank ? kind->members.count : 1;
}

bool memory_decode(struct decoder *decoder, json_t *json, struct buffer *memory)
{
    const char *keys[MAX_MEMBERS + 1];
    struct member members[MAX_MEMBERS];
    unsigned count = 0;
    if (!json) return true;
    for (const struct memory_kind *kind = memory_kinds; kind < memory_kinds + MEMORY_KIND_COUNT; kind++) {
        assert(count + count_keys(kind) <= MAX_MEMBERS);
        for (unsigned i = 0; i < count_keys(kind); i++)
            keys[count++] = kind->blank ? kind->members.fields[i].name : kind->name;
    }
    keys[count] = NULL;
    if (!decode_members(decoder, json, &(struct shape){"a memory", keys, NULL}, members)) return false;

    const struct member *given = members;
    for (enum memory_tag tag = 0; tag < MEMORY_KIND_COUNT; given += count_keys(&memory_kinds[tag++])) {
        if (count_keys(&memory_kinds[tag]) == 0) continue;
        if (memory_kinds[tag].blank) {
            if (!decode_record_kind(decoder, given, tag, memory)) return false;
        } else if (given->value && !decode_list_kind(decoder, given->value, tag, memory)) {
            return fail_in(decoder->error, given->key);
        }
    }
    return true;
}
