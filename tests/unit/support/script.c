#include "tests/unit/support/script.h"

#include "rules/behaviour.h"
#include "sim/reports.h"
#include "tests/unit/support/runner.h"

struct field_values {
    struct field_mask given, unset;
    union value values[MAX_FIELDS];
};

struct parser {
    struct update *update;
    struct arena *arena;
    char *rest; /* of the command */
    struct field_values world, settings;
    struct space_entry *spaces;
    struct behaviour_entry *behaviours;
    struct actor_entry *templates, *actors;
    struct vec3 *positions, *facings;
    struct report *reports;
};

static bool is(const char *word, const char *wanted)
{
    return strcmp(word, wanted) == 0;
}

static char *optional_word(struct parser *parser)
{
    parser->rest += strspn(parser->rest, " \n");
    if (!*parser->rest) return NULL;
    char *start = parser->rest;
    parser->rest += strcspn(start, " \n");
    if (*parser->rest) *parser->rest++ = '\0';
    return start;
}

static char *word(struct parser *parser)
{
    char *next = optional_word(parser);
    REQUIRE(next, "a command ends too soon");
    return next;
}

static size_t count_of(const char *text, char character)
{
    size_t count = 0;
    for (; *text; text++) count += *text == character;
    return count;
}

static double parse_number(const char *text)
{
    char *end;
    double number = strtod(text, &end);
    REQUIRE(end != text && !*end, "\"%s\" is no number", text);
    return number;
}

static struct vec3 parse_vector(char *text)
{
    REQUIRE(count_of(text, ',') == 2, "\"%s\" is no vector", text);
    struct vec3 vector;
    for (int axis = 0; axis < AXIS_COUNT && text; axis++)
        vector.along[axis] = parse_number(strsep(&text, ","));
    return vector;
}

static const struct pairs *parse_pairs(struct parser *parser, char *text, const struct field *field)
{
    struct pairs *pairs = arena_allocate(parser->arena, 1, sizeof *pairs);
    struct pair *items = arena_allocate(parser->arena, count_of(text, ',') + 1, sizeof *items);
    pairs->items = items;
    while (text && *text) {
        char *value = strsep(&text, ",");
        const char *key = strsep(&value, ":");
        REQUIRE(value, "\"%s\" is no pair", key);
        struct pair *pair = &items[pairs->count++];
        *pair = (struct pair){key, field->type == FIELD_RATINGS ? "" : strsep(&value, ":"), 0};
        if (value)
            pair->number =
                field->type == FIELD_RATINGS ? parse_number(value) : field_find_choice(field, value);
    }
    return pairs;
}

static unsigned find_field(const struct field_table *table, const char *name)
{
    unsigned index = 0;
    while (index < table->count &&
           (*name != *table->fields[index].name || !is(name, table->fields[index].name)))
        index++;
    REQUIRE(index < table->count, "there is no field \"%s\"", name);
    return index;
}

static union value parse_value(struct parser *parser, const struct field *field, char *text);

static void parse_item(struct parser *parser, const struct item_form *form, void *item, char *text)
{
    struct error error = {0};
    for (unsigned place = 0; text; place++) {
        char *part = strsep(&text, "/");
        int index = form->spelling == SPELT_AS_OBJECT ? (int)find_field(&form->fields, strsep(&part, ":"))
                    : place == 2                      ? form->third_field(item, &error)
                                                      : (int)place;
        REQUIRE(index >= 0, "%s", error.detail);
        union value value = parse_value(parser, &form->fields.fields[index], part);
        REQUIRE(field_check(&form->fields.fields[index], &value, &error), "%s", error.detail);
        item_put(form, item, (unsigned)index, &value);
    }
    REQUIRE(item_finish(form, item, &error), "%s", error.detail);
}

static const struct item_list *parse_list(struct parser *parser, const struct item_form *form, char *text)
{
    const char *separator = form->spelling == SPELT_AS_VALUE ? "+" : "&";
    struct item_list *list = arena_allocate(parser->arena, 1, sizeof *list);
    char *items = arena_allocate(parser->arena, count_of(text, *separator) + 1, form->size);
    list->items = items;
    while (text && *text)
        parse_item(parser, form, items + list->count++ * form->size, strsep(&text, separator));
    return list;
}

static union value parse_value(struct parser *parser, const struct field *field, char *text)
{
    if (field->type == FIELD_FLAG) return (union value){.flag = !text || parse_number(text) != 0};
    REQUIRE(text, "%s needs a value", field->name);
    switch (field->type) {
    case FIELD_CHOICE: return (union value){.choice = (uint8_t)field_find_choice(field, text)};
    case FIELD_VECTOR:
    case FIELD_DIRECTION: return (union value){.vector = parse_vector(text)};
    case FIELD_LIST: return (union value){.list = parse_list(parser, field->item, text)};
    case FIELD_NAME: return (union value){.name = text};
    case FIELD_RATINGS:
    case FIELD_RELATIONS:
    case FIELD_PAIRS: return (union value){.pairs = parse_pairs(parser, text, field)};
    default: return (union value){.number = parse_number(text)};
    }
}

static struct patch parse_fields(struct parser *parser, const struct field_table *table,
                                 struct field_values *fields)
{
    for (char *text; (text = optional_word(parser));) {
        bool unsets = *text == '-';
        text += unsets;
        unsigned index = find_field(table, strsep(&text, "="));
        fields->given = (unsets ? mask_without : mask_with)(fields->given, index);
        fields->unset = (unsets ? mask_with : mask_without)(fields->unset, index);
        if (unsets) continue;
        fields->values[index] = parse_value(parser, &table->fields[index], text);
        struct error error;
        REQUIRE(field_check(&table->fields[index], &fields->values[index], &error), "%s", error.detail);
    }
    union value *values = arena_allocate(parser->arena, mask_count(fields->given) + 1, sizeof *values);
    union value *next = values;
    MASK_EACH (index, fields->given) *next++ = fields->values[index];
    return (struct patch){fields->given, values};
}

static void parse_actor(struct parser *parser, const char *command)
{
    struct field_values fields = {0};
    int kind = field_find_choice(actor_field(ACTOR_KIND), command);
    if (kind >= 0) {
        fields.given = mask_with(mask_of(ACTOR_KIND), ACTOR_POSITION);
        fields.values[ACTOR_KIND].choice = (uint8_t)kind;
        fields.values[ACTOR_POSITION].vector = vec3(0, 0, 0);
    } else {
        REQUIRE(is(command, "actor") || is(command, "replace") || is(command, "template"),
                "there is no command \"%s\"", command);
    }
    struct actor_entry *entry = is(command, "template") ? &parser->templates[parser->update->template_count++]
                                                        : &parser->actors[parser->update->actor_count++];
    entry->id = word(parser);
    entry->replaces = is(command, "replace");
    entry->fields = parse_fields(parser, &actor_fields, &fields);
    entry->unset = fields.unset;
}

static void parse_behaviour(struct parser *parser)
{
    struct behaviour_entry *entry = &parser->behaviours[parser->update->behaviour_count++];
    entry->id = word(parser);
    entry->fields = parse_fields(parser, &behaviour_fields, &(struct field_values){0});
}

static void parse_wind(struct parser *parser)
{
    struct space_entry *entry = &parser->spaces[parser->update->space_count++];
    entry->id = word(parser);
    entry->has_wind = true;
    entry->wind = parse_vector(word(parser));
}

static void parse_boxes(struct parser *parser, bool are_turned)
{
    struct box *boxes = arena_allocate(parser->arena, count_of(parser->rest, ' ') + 1, sizeof *boxes);
    double *yaws = arena_allocate(parser->arena, count_of(parser->rest, ' ') + 1, sizeof *yaws);
    struct space_entry *entry = &parser->spaces[parser->update->space_count++];
    *entry = (struct space_entry){.id = word(parser), .has_boxes = true, .boxes = boxes, .yaws = yaws};
    for (char *corner; (corner = optional_word(parser)); entry->box_count++) {
        boxes[entry->box_count] = (struct box){parse_vector(corner), parse_vector(word(parser))};
        if (are_turned) yaws[entry->box_count] = parse_number(word(parser));
    }
}

static void parse_door(struct parser *parser, bool removes)
{
    struct space_entry *entry = &parser->spaces[parser->update->space_count++];
    struct fitting_entry *door = arena_allocate(parser->arena, 1, sizeof *door);
    entry->id = word(parser);
    door->id = word(parser);
    door->fields = parse_fields(parser, &fitting_forms[FITTING_DOOR].fields, &(struct field_values){0});
    entry->fittings[FITTING_DOOR] = (struct fitting_changes){door, !removes, {&door->id, removes}};
}

static void add_text(struct texts *texts, const char *text)
{
    texts->items[texts->count++] = text;
}

/* Either every move of an update has a facing, or none has. */
static void parse_move(struct parser *parser)
{
    struct moves *moves = &parser->update->moves;
    uint32_t index = moves->ids.count;
    add_text(&moves->ids, word(parser));
    parser->positions[index] = parse_vector(word(parser));
    char *facing = optional_word(parser);
    if (!facing) return;
    parser->facings[index] = parse_vector(facing);
    moves->facings = parser->facings;
}

static void parse_report(struct parser *parser, enum report_type type)
{
    struct report *report = &parser->reports[parser->update->report_count++];
    report->type = (uint8_t)type;
    report->actor = word(parser);
    if (type != REPORT_TRUCE) report->target = word(parser);
    if (type == REPORT_HIT) report->damage = parse_number(word(parser));
    if (type == REPORT_THREAT || type == REPORT_HEAL) report->amount = parse_number(word(parser));
    if (type == REPORT_SIGHT) report->clear = is(word(parser), "clear");
    const char *duration = optional_word(parser);
    report->given = REPORT_KEY(REPORT_TYPE) | report_forms[type].required |
                    (duration || type == REPORT_HIT ? report_forms[type].optional : 0);
    if (duration) report->duration = parse_number(duration);
}

/* Returns NULL for a key that is left out, or passed over with a dash. */
static const char *optional_key(struct parser *parser, struct report *report, enum report_key key)
{
    const char *text = optional_word(parser);
    if (!text || is(text, "-")) return NULL;
    report->given |= REPORT_KEY(key);
    return text;
}

static void parse_disturbance(struct parser *parser, enum report_type type)
{
    struct report *report = &parser->reports[parser->update->report_count++];
    report->type = (uint8_t)type;
    report->given = REPORT_KEY(REPORT_TYPE) | report_forms[type].required;
    if (type == REPORT_NOISE) {
        report->position = parse_vector(word(parser));
        report->range = parse_number(word(parser));
        report->actor = optional_key(parser, report, REPORT_ACTOR);
        report->space = optional_key(parser, report, REPORT_SPACE);
        return;
    }
    report->actor = word(parser);
    report->crime = word(parser);
    report->target = optional_key(parser, report, REPORT_TARGET);
    const char *value = optional_key(parser, report, REPORT_VALUE);
    if (value) report->value = parse_number(value);
}

static void parse_effect(struct parser *parser)
{
    struct report *report = &parser->reports[parser->update->report_count++];
    report->type = REPORT_EFFECT;
    report->given = REPORT_KEY(REPORT_TYPE) | report_forms[REPORT_EFFECT].required;
    report->target = word(parser);
    report->field = word(parser);
    report->duration = parse_number(word(parser));
    const char *amount = optional_key(parser, report, REPORT_AMOUNT);
    if (amount) report->amount = parse_number(amount);
    report->actor = optional_key(parser, report, REPORT_ACTOR);
}

static void parse_hour(struct parser *parser)
{
    parser->update->has_hour = true;
    parser->update->hour = parse_number(word(parser));
}

static void parse_scan(struct parser *parser)
{
    const char *id = word(parser);
    if (is(id, "*"))
        parser->update->scan_all = true;
    else
        add_text(&parser->update->scan, id);
}

static void parse_step(struct parser *parser)
{
    parser->update->has_step = true;
    parser->update->step = parse_number(word(parser));
}

static void parse_command(struct parser *parser, const char *command)
{
    static const char *const reports[] = {"hit",    "engage", "truce", "sight", "noise", "crime",
                                          "effect", "threat", "taunt", "heal",  NULL};
    struct update *update = parser->update;
    int report = text_find_loosely(reports, command);
    if (report == REPORT_EFFECT)
        parse_effect(parser);
    else if (report == REPORT_NOISE || report == REPORT_CRIME)
        parse_disturbance(parser, (enum report_type)report);
    else if (report >= 0)
        parse_report(parser, (enum report_type)report);
    else if (is(command, "world"))
        update->world = parse_fields(parser, &world_fields, &parser->world);
    else if (is(command, "set"))
        update->settings = parse_fields(parser, &setting_fields, &parser->settings);
    else if (is(command, "wind"))
        parse_wind(parser);
    else if (is(command, "boxes") || is(command, "turned"))
        parse_boxes(parser, is(command, "turned"));
    else if (is(command, "door") || is(command, "remove_door"))
        parse_door(parser, is(command, "remove_door"));
    else if (is(command, "move"))
        parse_move(parser);
    else if (is(command, "remove"))
        add_text(&update->remove, word(parser));
    else if (is(command, "remove_space"))
        add_text(&update->remove_spaces, word(parser));
    else if (is(command, "remove_template"))
        add_text(&update->remove_templates, word(parser));
    else if (is(command, "behaviour"))
        parse_behaviour(parser);
    else if (is(command, "remove_behaviour"))
        add_text(&update->remove_behaviours, word(parser));
    else if (is(command, "hour"))
        parse_hour(parser);
    else if (is(command, "scan"))
        parse_scan(parser);
    else if (is(command, "step"))
        parse_step(parser);
    else
        parse_actor(parser, command);
}

void script_parse(struct script *script, const char *text)
{
    *script = (struct script){0};
    struct update *update = &script->update;
    struct arena *arena = &script->arena;
    struct parser parser = {.update = update, .arena = arena};

    size_t most = count_of(text, ';') + 1;
    update->spaces = parser.spaces = arena_allocate(arena, most, sizeof *parser.spaces);
    update->behaviours = parser.behaviours = arena_allocate(arena, most, sizeof *parser.behaviours);
    update->templates = parser.templates = arena_allocate(arena, most, sizeof *parser.templates);
    update->actors = parser.actors = arena_allocate(arena, most, sizeof *parser.actors);
    update->reports = parser.reports = arena_allocate(arena, most, sizeof *parser.reports);
    update->moves.positions = parser.positions = arena_allocate(arena, most, sizeof *parser.positions);
    parser.facings = arena_allocate(arena, most, sizeof *parser.facings);
    struct texts *lists[] = {&update->moves.ids,         &update->remove,
                             &update->remove_spaces,     &update->remove_templates,
                             &update->remove_behaviours, &update->scan};
    ROW_EACH (list, lists) (*list)->items = arena_allocate(arena, most, sizeof(const char *));

    for (char *left = arena_copy(arena, text, strlen(text)); left;) {
        parser.rest = strsep(&left, ";");
        const char *command = optional_word(&parser);
        if (command) parse_command(&parser, command);
    }
}

void script_free(struct script *script)
{
    arena_free(&script->arena);
}
