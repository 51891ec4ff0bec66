#include "base/field_wire.h"

void field_write_pairs(struct buffer *out, const struct pairs *pairs)
{
    wire_put_whole(out, pairs_count(pairs));
    for (uint32_t i = 0; i < pairs_count(pairs); i++) {
        wire_put_text(out, pairs->items[i].key);
        wire_put_text(out, pairs->items[i].text);
        wire_put_number(out, pairs->items[i].number);
    }
}

static const struct pairs *read_pairs(struct wire_reader *in, struct arena *arena)
{
    uint32_t count = wire_get_count(in);
    if (count == 0) return NULL;
    struct pair *items = arena_allocate(arena, count, sizeof *items);
    for (uint32_t i = 0; i < count; i++) {
        items[i].key = wire_get_text(in);
        items[i].text = wire_get_text(in);
        items[i].number = wire_get_number(in);
    }
    struct pairs *pairs = arena_allocate(arena, 1, sizeof *pairs);
    *pairs = (struct pairs){.count = count, .items = items};
    return pairs;
}

static const char *read_name(struct wire_reader *in)
{
    const char *name = wire_get_text(in);
    if (!*name || in->next - name <= ID_MAX_BYTES + 1) return name;
    wire_fail(in);
    return "";
}

static struct packed_ids read_ids(struct wire_reader *in)
{
    struct wire_reader ids = wire_get_bytes(in);
    if (ids.left == 0 || ids.next[ids.left - 1] == '\0') return (struct packed_ids){ids.next, ids.left};
    wire_fail(in);
    return (struct packed_ids){0};
}

static struct packed_ids read_points(struct wire_reader *in)
{
    struct wire_reader points = wire_get_bytes(in);
    return (struct packed_ids){points.next, points.left};
}

union value field_read(struct wire_reader *in, const struct field *field, struct arena *arena)
{
    switch (field->type) {
    case FIELD_NUMBER:
    case FIELD_WHOLE: return (union value){.number = wire_get_finite(in)};
    case FIELD_FLAG: return (union value){.flag = wire_get_whole(in)};
    case FIELD_CHOICE: return (union value){.choice = (uint8_t)wire_get_below(in, field->choice_count)};
    case FIELD_VECTOR:
    case FIELD_DIRECTION: return (union value){.vector = wire_get_vector(in)};
    case FIELD_NAME: return (union value){.name = read_name(in)};
    case FIELD_RATINGS:
    case FIELD_RELATIONS:
    case FIELD_PAIRS: return (union value){.pairs = read_pairs(in, arena)};
    case FIELD_TIME: return (union value){.ms = wire_get_time(in)};
    case FIELD_POINTS: return (union value){.ids = read_points(in)};
    case FIELD_IDS: return (union value){.ids = read_ids(in)};
    }
    abort();
}

bool field_vet(struct wire_reader *in, const struct field *field, const union value *value)
{
    struct error ignored;
    ignored.pointer[0] = '\0';
    if (!field_check(field, value, &ignored)) wire_fail(in);
    return !in->failed;
}
