#include "api/json/decode_space.h"

#include "sim/update.h"

/* A box has the fields of a door, up to `open`. */
static bool decode_box(struct decoder *decoder, json_t *json, void *item)
{
    const struct field_table table = {fitting_forms[FITTING_DOOR].fields.fields, DOOR_OPEN};
    struct member members[DOOR_OPEN];
    if (!decode_members(decoder, json, &(struct shape){"a box", NULL, &table}, members)) return false;
    for (unsigned i = 0; i < table.count; i++) {
        union value value;
        if (i >= REQUIRED_FITTING_FIELDS && !members[i].value) continue;
        if (!decode_required_value(decoder, &members[i], "a box", &table.fields[i], &value)) return false;
        field_put(&table.fields[i], item, &value);
    }
    return fitting_check_box(&((const struct door *)item)->box, "a box", decoder->error);
}

static bool decode_boxes(struct decoder *decoder, json_t *json, struct space_entry *entry)
{
    const struct door *given =
        decode_items(decoder, json, "boxes", sizeof *given, decode_box, &entry->box_count);
    if (!given) return false;
    struct box *boxes = arena_allocate(decoder->arena, entry->box_count, sizeof *boxes);
    double *yaws = arena_allocate(decoder->arena, entry->box_count, sizeof *yaws);
    for (uint32_t i = 0; i < entry->box_count; i++) {
        boxes[i] = given[i].box;
        yaws[i] = given[i].yaw;
    }
    entry->has_boxes = true;
    entry->boxes = boxes;
    entry->yaws = yaws;
    return true;
}

static bool decode_fitting(struct decoder *decoder, json_t *json, const struct fitting_form *form,
                           struct fitting_entry *entry)
{
    static const char *const names[] = {"id", NULL};
    struct member members[MAX_MEMBERS];
    return decode_members(decoder, json, &(struct shape){form->what, names, &form->fields}, members) &&
           decode_entry_id(decoder, &members[0], form->what, &entry->id) &&
           decode_patch(decoder, members + 1, &form->fields, &entry->fields);
}

static bool decode_door(struct decoder *decoder, json_t *json, void *item)
{
    return decode_fitting(decoder, json, &fitting_forms[FITTING_DOOR], item);
}

static bool decode_link(struct decoder *decoder, json_t *json, void *item)
{
    return decode_fitting(decoder, json, &fitting_forms[FITTING_LINK], item);
}

static bool decode_fittings(struct decoder *decoder, json_t *json, enum fitting_kind kind,
                            struct fitting_changes *changes)
{
    changes->entries = decode_items(decoder, json, fitting_forms[kind].key, sizeof *changes->entries,
                                    kind == FITTING_DOOR ? decode_door : decode_link, &changes->count);
    return changes->entries;
}

enum space_key { ID, WIND, BOXES, LEVEL, DOORS, LINKS, REMOVE_DOORS, REMOVE_LINKS, KEY_COUNT };

static const char *const keys[] = {"id",    "wind",         "boxes",        "level", "doors",
                                   "links", "remove_doors", "remove_links", NULL};

static bool decode_key(struct decoder *decoder, enum space_key key, json_t *json, struct space_entry *entry)
{
    switch (key) {
    case WIND: entry->has_wind = true; return decode_vector(decoder, json, keys[key], &entry->wind);
    case BOXES: return decode_boxes(decoder, json, entry);
    case LEVEL:
        return decode_text(decoder, json, keys[key], &entry->level) &&
               (!*entry->level || decode_id(decoder, json, keys[key], &entry->level));
    case DOORS: return decode_fittings(decoder, json, FITTING_DOOR, &entry->fittings[FITTING_DOOR]);
    case LINKS: return decode_fittings(decoder, json, FITTING_LINK, &entry->fittings[FITTING_LINK]);
    default: return decode_ids(decoder, json, keys[key], &entry->fittings[key - REMOVE_DOORS].remove);
    }
}

bool decode_space(struct decoder *decoder, json_t *json, void *item)
{
    struct space_entry *entry = item;
    struct member members[KEY_COUNT];
    if (!decode_members(decoder, json, &(struct shape){"a space", keys, NULL}, members) ||
        !decode_entry_id(decoder, &members[ID], "a space", &entry->id))
        return false;
    for (enum space_key key = WIND; key < KEY_COUNT; key++)
        if (members[key].value && !decode_key(decoder, key, members[key].value, entry))
            return fail_in(decoder->error, members[key].key);
    return true;
}
