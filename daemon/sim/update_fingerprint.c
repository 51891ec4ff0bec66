#include "sim/update.h"

/* Fingerprints are stored with their keys, so changing this makes a retry across an upgrade look like a
 * reuse. */

static void add(uint64_t *sum, uint64_t word)
{
    *sum = hash_mix(*sum ^ word);
}

static void add_number(uint64_t *sum, double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    add(sum, bits);
}

static void add_vector(uint64_t *sum, struct vec3 vector)
{
    for (int axis = 0; axis < AXIS_COUNT; axis++) add_number(sum, vector.along[axis]);
}

static void add_text(uint64_t *sum, const char *text)
{
    add(sum, text ? hash_text(text) : 0);
}

static void add_texts(uint64_t *sum, struct texts texts)
{
    add(sum, texts.count);
    for (uint32_t i = 0; i < texts.count; i++) add_text(sum, texts.items[i]);
}

/* In any order, as an encoder may write an object's keys differently each time. */
static void add_pairs(uint64_t *sum, const struct pairs *pairs)
{
    uint64_t total = 0;
    for (uint32_t i = 0; i < pairs_count(pairs); i++) {
        uint64_t one = 0;
        add_text(&one, pairs->items[i].key);
        add_text(&one, pairs->items[i].text);
        add_number(&one, pairs->items[i].number);
        total += one;
    }
    add(sum, total);
}

static void add_patch(uint64_t *sum, const struct patch *patch, const struct field_table *table)
{
    add(sum, patch->given);
    const union value *value = patch->values;
    for (uint64_t left = patch->given; left; value++) {
        switch (table->fields[field_set_pop(&left)].type) {
        case FIELD_NUMBER:
        case FIELD_WHOLE: add_number(sum, value->number); break;
        case FIELD_FLAG: add(sum, value->flag); break;
        case FIELD_CHOICE: add(sum, value->choice); break;
        case FIELD_VECTOR:
        case FIELD_DIRECTION: add_vector(sum, value->vector); break;
        case FIELD_NAME: add_text(sum, value->name); break;
        case FIELD_RATINGS:
        case FIELD_PAIRS: add_pairs(sum, value->pairs); break;
        }
    }
}

static void add_space(uint64_t *sum, const struct space_entry *entry)
{
    add_text(sum, entry->id);
    add(sum, entry->has_wind);
    add_vector(sum, entry->wind);
    add(sum, entry->has_boxes);
    add(sum, entry->box_count);
    for (uint32_t i = 0; i < entry->box_count; i++) {
        add_vector(sum, entry->boxes[i].min);
        add_vector(sum, entry->boxes[i].max);
    }
}

static void add_moves(uint64_t *sum, const struct moves *moves)
{
    add_texts(sum, moves->ids);
    add(sum, moves->facings != NULL);
    for (uint32_t i = 0; i < moves->ids.count; i++) {
        add_vector(sum, moves->positions[i]);
        if (moves->facings) add_vector(sum, moves->facings[i]);
    }
}

static void add_report(uint64_t *sum, const struct report *report)
{
    add(sum, report->type);
    add_text(sum, report->actor);
    add_text(sum, report->target);
    add_number(sum, report->damage);
    add_number(sum, report->has_duration ? report->duration : -1);
    add(sum, report->clear);
}

uint64_t update_fingerprint(const struct update *update)
{
    uint64_t sum = 0;
    add_patch(&sum, &update->world, &world_fields);
    add_patch(&sum, &update->settings, &setting_fields);
    add(&sum, update->space_count);
    for (uint32_t i = 0; i < update->space_count; i++) add_space(&sum, &update->spaces[i]);
    add(&sum, update->actor_count);
    for (uint32_t i = 0; i < update->actor_count; i++) {
        add_text(&sum, update->actors[i].id);
        add(&sum, update->actors[i].replaces);
        add_patch(&sum, &update->actors[i].fields, &actor_fields);
    }
    add_moves(&sum, &update->moves);
    add_texts(&sum, update->remove);
    add_texts(&sum, update->remove_spaces);
    add(&sum, update->report_count);
    for (uint32_t i = 0; i < update->report_count; i++) add_report(&sum, &update->reports[i]);
    add_texts(&sum, update->scan);
    add(&sum, update->scan_all);
    add_number(&sum, update->has_step ? update->step : -1);
    return sum;
}
