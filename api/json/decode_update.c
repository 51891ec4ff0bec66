#include "api/json/decode_update.h"

#include "api/json/decode_moves.h"
#include "api/json/decode_space.h"
#include "api/json/event_options.h"
#include "explain/what_if.h"
#include "rules/behaviour.h"
#include "sim/reports.h"

#include <inttypes.h>
#include <jansson.h>

/* The last name of each is what replies add, and is ignored when it is sent back. */
enum { ENTRY_ID, ENTRY_UNSET, ENTRY_FIELDS = 3 };
static const struct shape actor_shape = {"an actor", (const char *const[]){"id", "unset", "state", NULL},
                                         &actor_fields};
static const struct shape template_shape = {
    "a template", (const char *const[]){"id", "unset", "actor_count", NULL}, &actor_fields};

static bool check_shareable(struct decoder *decoder, const struct shape *shape, unsigned index)
{
    return shape != &template_shape || !(actor_field(index)->traits & NOT_IN_TEMPLATES) ||
           fail(decoder->error, ERROR_UNKNOWN_FIELD,
                "a template has no field \"%s\"; give that to each actor", actor_field(index)->name);
}

static bool decode_unset_name(struct decoder *decoder, json_t *json, const struct shape *shape,
                              struct actor_entry *entry)
{
    const char *name;
    if (!decode_text(decoder, json, "a name in unset", &name)) return false;
    int found = field_find(&actor_fields, name);
    if (found < 0)
        return fail(decoder->error, ERROR_UNKNOWN_FIELD, "%s has no field \"%.60s\"%s", shape->what, name,
                    shape_hint(&(struct shape){.table = &actor_fields}, name).text);
    unsigned index = (unsigned)found;
    if (!check_shareable(decoder, shape, index)) return false;
    if (index == ACTOR_POSITION)
        return fail(decoder->error, ERROR_INVALID_VALUE, "position has no default, and can't be unset");
    if (mask_has(entry->fields.given, index))
        return fail(decoder->error, ERROR_INVALID_VALUE, "%s is both given and unset; do one or the other",
                    actor_field(index)->name);
    entry->unset = mask_with(entry->unset, index);
    return true;
}

/* All but the id. */
static bool decode_entry(struct decoder *decoder, const struct member *members, const struct shape *shape,
                         struct actor_entry *entry)
{
    const struct member *unset = &members[ENTRY_UNSET];
    uint32_t count = 0;
    if (!decode_patch(decoder, members + ENTRY_FIELDS, &actor_fields, &entry->fields)) return false;
    MASK_EACH (index, entry->fields.given)
        if (!check_shareable(decoder, shape, index))
            return fail_in(decoder->error, members[ENTRY_FIELDS + index].key);
    if (unset->value && !decode_list(decoder, unset->value, "unset", &count))
        return fail_in(decoder->error, unset->key);
    for (uint32_t i = 0; i < count; i++)
        if (!decode_unset_name(decoder, json_array_get(unset->value, i), shape, entry))
            return fail_at(decoder->error, i) || fail_in(decoder->error, unset->key);
    return true;
}

static bool decode_named_entry(struct decoder *decoder, json_t *json, const struct shape *shape,
                               struct actor_entry *entry)
{
    struct member members[MAX_MEMBERS];
    return decode_members(decoder, json, shape, members) &&
           decode_entry_id(decoder, &members[ENTRY_ID], shape->what, &entry->id) &&
           decode_entry(decoder, members, shape, entry);
}

bool decode_actor_entry(struct decoder *decoder, json_t *json, void *item)
{
    return decode_named_entry(decoder, json, &actor_shape, item);
}

bool decode_template_entry(struct decoder *decoder, json_t *json, void *item)
{
    return decode_named_entry(decoder, json, &template_shape, item);
}

bool decode_behaviour_entry(struct decoder *decoder, json_t *json, void *item)
{
    static const char *const names[] = {"id", NULL};
    struct behaviour_entry *entry = item;
    struct member members[1 + BEHAVIOUR_FIELD_COUNT];
    if (!decode_members(decoder, json, &(struct shape){"a behaviour", names, &behaviour_fields}, members) ||
        !decode_entry_id(decoder, &members[0], "a behaviour", &entry->id) ||
        !decode_patch(decoder, members + 1, &behaviour_fields, &entry->fields))
        return false;
    const union value *when = patch_find(&entry->fields, BEHAVIOUR_WHEN);
    return !when || conditions_check(when->list, decoder->error) ||
           fail_in(decoder->error, members[1 + BEHAVIOUR_WHEN].key);
}

bool decode_require_whole(struct decoder *decoder, const struct actor_entry *entry, const char *what)
{
    const union value *base = patch_find(&entry->fields, ACTOR_TEMPLATE);
    const struct member missing = {0};
    return (mask_has(entry->fields.given, ACTOR_KIND) || (base && *base->name) ||
            decode_require(decoder, &missing, what, "kind")) &&
           (mask_has(entry->fields.given, ACTOR_POSITION) ||
            decode_require(decoder, &missing, what, "position"));
}

static bool fail_report_key(struct decoder *decoder, const struct report_form *form, const char *name)
{
    const char *names[REPORT_KEY_COUNT + 1] = {0};
    for (unsigned key = 0, count = 0; key < REPORT_KEY_COUNT; key++)
        if ((form->required | form->optional) & REPORT_KEY(key))
            names[count++] = report_fields.fields[key].name;
    return fail(decoder->error, ERROR_UNKNOWN_FIELD, "%s has no field \"%s\"; it takes %s", form->what, name,
                text_list_choices(names).text);
}

static bool decode_report(struct decoder *decoder, json_t *json, void *item)
{
    const struct field *keys = report_fields.fields;
    struct member members[REPORT_KEY_COUNT];
    union value value;
    if (!decode_members(decoder, json, &(struct shape){"a report", NULL, &report_fields}, members) ||
        !decode_required_value(decoder, &members[REPORT_TYPE], "a report", &keys[REPORT_TYPE], &value))
        return false;

    struct report *report = item;
    *report = (struct report){value.choice, .given = REPORT_KEY(REPORT_TYPE)};
    const struct report_form *form = &report_forms[report->type];
    for (unsigned key = REPORT_TYPE + 1; key < REPORT_KEY_COUNT; key++)
        if (members[key].value && !((form->required | form->optional) & REPORT_KEY(key)))
            return fail_report_key(decoder, form, keys[key].name) ||
                   fail_in(decoder->error, members[key].key);
    for (unsigned key = REPORT_TYPE + 1; key < REPORT_KEY_COUNT; key++) {
        if (!members[key].value && !(form->required & REPORT_KEY(key))) continue;
        if (!decode_required_value(decoder, &members[key], form->what, &keys[key], &value)) return false;
        field_put(&keys[key], report, &value);
        report->given |= REPORT_KEY(key);
    }
    return !form->check || form->check(report, decoder->error) ||
           decode_hint_field(decoder->error, NULL, report->field);
}

static bool decode_settings(struct decoder *decoder, json_t *json, struct patch *settings)
{
    struct member members[MAX_MEMBERS];
    return decode_members(decoder, json, &(struct shape){"settings", NULL, &setting_fields}, members) &&
           decode_patch(decoder, members, &setting_fields, settings);
}

bool decode_check_key(const char *key, const struct limits *limits, struct error *error)
{
    if (!*key)
        return fail(error, ERROR_INVALID_VALUE, "key must not be empty; leave it out if there is none");
    return strlen(key) <= limits->key_bytes ||
           fail(error, ERROR_LIMIT_EXCEEDED,
                "a key of %zu bytes is over the limit of %" PRIu64 " (--max-key-bytes)", strlen(key),
                limits->key_bytes);
}

static bool decode_key(struct decoder *decoder, json_t *json, const char **key)
{
    const char *text;
    if (!decode_text(decoder, json, "key", &text) || !decode_check_key(text, decoder->limits, decoder->error))
        return false;
    *key = text;
    return true;
}

static const char *const error_policies[] = {"fail", "skip", NULL};

bool on_error_from_query(const struct query *query, bool *skips)
{
    int choice = 0;
    bool is_read = query_choice(query, "on_error", error_policies, &choice);
    *skips = choice;
    return is_read;
}

static bool decode_on_error(struct decoder *decoder, json_t *json, bool *skips)
{
    const char *text;
    if (!decode_text(decoder, json, "on_error", &text)) return false;
    int choice = text_find_loosely(error_policies, text);
    *skips = choice > 0;
    return choice >= 0 ||
           fail(decoder->error, ERROR_INVALID_VALUE, "on_error must be fail or skip, not \"%.60s\"", text);
}

static bool decode_lease(struct decoder *decoder, json_t *json, struct lease_entry *lease)
{
    static const char *const names[] = {"id", "ttl", NULL};
    static const struct field ttl = {"ttl", .type = FIELD_NUMBER, .min = 0.05, .max = NUMBER_LIMIT};
    struct member members[COUNT_OF(names)];
    union value value;
    if (!decode_members(decoder, json, &(struct shape){"a lease", names, NULL}, members)) return false;
    if (json_object_size(json) == 0) return true; /* as an engine may write "none" */
    if (!decode_entry_id(decoder, &members[0], "a lease", &lease->id) ||
        !decode_required_value(decoder, &members[1], "a lease", &ttl, &value))
        return false;
    lease->ttl = value.number;
    return true;
}

/* The parts come first, by their own numbers. */
enum update_key {
    KEY = PART_COUNT,
    ON_ERROR,
    LEASE,
    WAIT,
    FIRST_OPTION,
    KEY_COUNT = FIRST_OPTION + OPTION_COUNT
};

static const char *const update_keys[] = {UPDATE_PART_NAMES,  "key", "on_error", "lease", "wait",
                                          EVENT_OPTION_NAMES, NULL};

static bool decode_option(struct decoder *decoder, enum update_key key, json_t *json,
                          struct submission *submission)
{
    switch (key) {
    case KEY: return decode_key(decoder, json, &submission->key);
    case ON_ERROR: return decode_on_error(decoder, json, &submission->update.skips);
    case LEASE: return decode_lease(decoder, json, &submission->update.lease);
    case WAIT:
        return fail(decoder->error, ERROR_BAD_REQUEST, "an update does not take wait; GET events does");
    default: return event_option_from_json(decoder, key - FIRST_OPTION, json, &submission->query);
    }
}

/* A part of an update, while it is being decoded. */
struct part_reader {
    struct decoder *decoder;
    struct update *update;
    enum update_part number;
    const struct member *member;
};

/* For a bad entry, whose error is relative to the part. */
static bool skip_entry(void *context, uint32_t index)
{
    const struct part_reader *part = context;
    struct error *error = part->decoder->error;
    if (!part->update->skips) return false;
    error_prefix_key(error, part->member->key);
    return refusals_add(&part->update->refused, (struct entry_place){part->number, index}, error,
                        part->decoder->arena);
}

static void *decode_entries(struct part_reader *part, size_t entry_size, item_decoder *decode,
                            uint32_t *count)
{
    return decode_good_items(part->decoder, part->member->value, update_keys[part->number], entry_size,
                             decode, count, &(struct item_skipper){skip_entry, part});
}

static bool decode_id_entries(struct part_reader *part, struct texts *ids)
{
    return decode_good_ids(part->decoder, part->member->value, update_keys[part->number], ids,
                           &(struct item_skipper){skip_entry, part});
}

static bool decode_part(struct part_reader *part)
{
    struct decoder *decoder = part->decoder;
    struct update *update = part->update;
    json_t *json = part->member->value;
    const char *name = update_keys[part->number];
    switch (part->number) {
    case PART_SETTINGS:
        if (decode_settings(decoder, json, &update->settings)) return true;
        update->settings = (struct patch){0};
        return skip_entry(part, 0);
    case PART_HOUR:
        update->has_hour = decode_number(decoder, json, name, 0, 24, &update->hour);
        return update->has_hour || skip_entry(part, 0);
    case PART_SPACES:
        update->spaces = decode_entries(part, sizeof *update->spaces, decode_space, &update->space_count);
        return update->spaces;
    case PART_BEHAVIOURS:
        update->behaviours = decode_entries(part, sizeof *update->behaviours, decode_behaviour_entry,
                                            &update->behaviour_count);
        return update->behaviours;
    case PART_TEMPLATES:
        update->templates =
            decode_entries(part, sizeof *update->templates, decode_template_entry, &update->template_count);
        return update->templates;
    case PART_ACTORS:
        update->actors =
            decode_entries(part, sizeof *update->actors, decode_actor_entry, &update->actor_count);
        return update->actors;
    case PART_MOVES:
        return decode_moves(decoder, json, &update->moves, &(struct item_skipper){skip_entry, part});
    case PART_REMOVE: return decode_id_entries(part, &update->remove);
    case PART_REMOVE_SPACES: return decode_id_entries(part, &update->remove_spaces);
    case PART_REMOVE_TEMPLATES: return decode_id_entries(part, &update->remove_templates);
    case PART_REMOVE_BEHAVIOURS: return decode_id_entries(part, &update->remove_behaviours);
    case PART_REPORTS:
        update->reports = decode_entries(part, sizeof *update->reports, decode_report, &update->report_count);
        return update->reports;
    case PART_SCAN:
        update->scan_all = json_is_true(json);
        return update->scan_all || decode_id_entries(part, &update->scan);
    default:
        update->has_step = decode_number(decoder, json, name, 0, MAX_STEP_SECONDS, &update->step);
        return update->has_step || skip_entry(part, 0);
    }
}

/* `members` has one for each part from `first` up to `end`. */
static bool decode_parts(struct decoder *decoder, const struct member *members, enum update_part first,
                         enum update_part end, struct update *update)
{
    for (enum update_part number = first; number < end; number++, members++)
        if (members->value && !decode_part(&(struct part_reader){decoder, update, number, members}))
            return fail_in(decoder->error, members->key);
    return true;
}

/* The options come first, as they say what to do about a bad entry. */
static bool decode_keys(struct decoder *decoder, const struct member *members, struct submission *submission)
{
    for (enum update_key key = KEY; key < KEY_COUNT; key++)
        if (members[key].value && !decode_option(decoder, key, members[key].value, submission))
            return fail_in(decoder->error, members[key].key);
    return decode_parts(decoder, members, 0, PART_COUNT, &submission->update);
}

bool decode_update(struct decoder *decoder, json_t *json, void *item)
{
    struct submission *submission = item;
    struct member members[COUNT_OF(update_keys)];
    if (decode_members(decoder, json, &(struct shape){"an update", update_keys, NULL}, members))
        return decode_keys(decoder, members, submission);

    /* A refusal on a socket still quotes the update's `key`. */
    struct decoder quiet = {decoder->arena, decoder->limits, &(struct error){0}};
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at))
        if (text_equal_loosely(json_object_iter_key(at), "key"))
            decode_key(&quiet, json_object_iter_value(at), &submission->key);
    return false;
}

static bool check_reports_of_what_if(struct decoder *decoder, const struct update *update)
{
    for (uint32_t i = 0; i < update->report_count; i++) {
        if (what_if_takes(update->reports[i].type)) continue;
        error_set(decoder->error, ERROR_INVALID_VALUE,
                  "a what-if takes only reports of the types effect, threat, taunt, heal, noise and crime");
        return fail_in(decoder->error, "type") || fail_at(decoder->error, i);
    }
    return true;
}

bool decode_what_if(struct decoder *decoder, json_t *json, void *item)
{
    static const char *const names[] = {"settings", "hour",  "spaces",  "behaviours", "templates",
                                        "actors",   "moves", "reports", NULL};
    struct submission *submission = item;
    struct member members[COUNT_OF(names)];
    const struct member *reports = &members[PART_MOVES + 1];
    return decode_members(decoder, json, &(struct shape){"a what-if", names, NULL}, members) &&
           decode_parts(decoder, members, PART_SETTINGS, PART_MOVES + 1, &submission->update) &&
           decode_parts(decoder, reports, PART_REPORTS, PART_REPORTS + 1, &submission->update) &&
           (check_reports_of_what_if(decoder, &submission->update) || fail_in(decoder->error, reports->key));
}

bool decode_world(struct decoder *decoder, json_t *json, void *item)
{
    /* All but the first two are what replies add, and are ignored when they are sent back. */
    static const char *const names[] = {"settings", "hour",        "id",        "owner", "time",
                                        "cursor",   "actor_count", "recording", "held",  NULL};
    struct submission *submission = item;
    struct member members[MAX_MEMBERS];
    return decode_members(decoder, json, &(struct shape){"a world", names, &world_fields}, members) &&
           decode_patch(decoder, members + COUNT_OF(names) - 1, &world_fields, &submission->update.world) &&
           decode_parts(decoder, members, PART_SETTINGS, PART_HOUR + 1, &submission->update);
}

static bool check_own_id(struct decoder *decoder, json_t *json, const char *path_id)
{
    const char *id;
    return decode_id(decoder, json, "id", &id) &&
           (strcmp(id, path_id) == 0 ||
            fail(decoder->error, ERROR_INVALID_VALUE, "the id is \"%s\" in the body but \"%s\" in the path",
                 id, path_id));
}

/* The entry already has the id from the path. */
static bool decode_actor_body(struct decoder *decoder, json_t *json, void *item)
{
    struct actor_entry *entry = item;
    struct member members[MAX_MEMBERS];
    const struct member *id = &members[ENTRY_ID];
    return decode_members(decoder, json, &actor_shape, members) &&
           (!id->value || check_own_id(decoder, id->value, entry->id) || fail_in(decoder->error, id->key)) &&
           decode_entry(decoder, members, &actor_shape, entry) &&
           (!entry->replaces || decode_require_whole(decoder, entry, "PUT of an actor"));
}

bool parse_actor(struct decoder *decoder, const char *bytes, size_t length, const char *id, bool replaces,
                 struct submission *submission)
{
    struct actor_entry *entry = arena_allocate(decoder->arena, 1, sizeof *entry);
    *entry = (struct actor_entry){.id = id, .replaces = replaces};
    submission->update = (struct update){.actors = entry, .actor_count = 1};
    return parse_json(decoder, bytes, length, decode_actor_body, entry);
}
