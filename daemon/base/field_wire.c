#include "base/field_wire.h"
#include "base/item_list.h"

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

/* Each item has its set of given fields, and then those. */
void field_write_list(struct buffer *out, const struct item_form *form, const struct item_list *list)
{
    wire_put_whole(out, item_list_count(list));
    for (uint32_t i = 0; i < item_list_count(list); i++) {
        const char *item = item_list_at(form, list, i);
        wire_put_whole(out, *(const unsigned *)(const void *)item);
        GIVEN_FIELDS_EACH (field, form, item) field_write(out, field, item + field->offset);
    }
}

static void read_item(struct wire_reader *in, const struct item_form *form, void *item, struct arena *arena)
{
    unsigned given = wire_get_below(in, ITEM_KEY(form->fields.count));
    for (unsigned i = 0; i < form->fields.count; i++) {
        if (!(given & ITEM_KEY(i))) continue;
        union value value = field_read(in, &form->fields.fields[i], arena);
        if (field_vet(in, &form->fields.fields[i], &value)) item_put(form, item, i, &value);
    }
    struct error ignored = {0};
    if (!in->failed && !item_finish(form, item, &ignored)) wire_fail(in);
}

static const struct item_list *read_list(struct wire_reader *in, const struct item_form *form,
                                         struct arena *arena)
{
    uint32_t count = wire_get_below(in, (uint64_t)form->limit + 1);
    if (count == 0) return NULL;
    char *items = arena_allocate(arena, count, form->size);
    for (uint32_t i = 0; i < count && !in->failed; i++) read_item(in, form, items + i * form->size, arena);
    struct item_list *list = arena_allocate(arena, 1, sizeof *list);
    *list = (struct item_list){count, .items = items};
    return in->failed ? NULL : list;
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
    case FIELD_LIST: return (union value){.list = read_list(in, field->item, arena)};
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
