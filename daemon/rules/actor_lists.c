#include "rules/actor_lists.h"

#include "rules/day.h"

#include <string.h>

#define AMOUNT(owner, member) MEMBER(struct owner, member), FIELD_NUMBER, .max = NUMBER_LIMIT

static const char *const aims[] = {"enemy", "ally", "self"};

static const struct field ability_keys[ABILITY_KEY_COUNT] = {
    [ABILITY_ID] = {MEMBER(struct ability, id), FIELD_NAME},
    [ABILITY_RANGE] = {AMOUNT(ability, range)},
    [ABILITY_MIN_RANGE] = {AMOUNT(ability, min_range)},
    [ABILITY_COOLDOWN] = {AMOUNT(ability, cooldown)},
    [ABILITY_DURATION] = {MEMBER(struct ability, duration), FIELD_NUMBER, .min = 0.05, .max = 3600},
    [ABILITY_ON] = {MEMBER(struct ability, on), CHOICES(aims)},
    [ABILITY_BELOW] = {MEMBER(struct ability, below), FIELD_NUMBER, .max = 1},
};

static bool settle_ability(void *item, struct error *error)
{
    const struct ability *ability = item;
    if (ability->on != ON_SELF && !item_has(item, ABILITY_RANGE))
        return fail_on(error, "range", ERROR_INVALID_VALUE,
                       "an ability needs \"range\", unless it is on self");
    return ability->min_range <= ability->range ||
           fail_on(error, "min_range", ERROR_INVALID_VALUE,
                   "min_range must be at most the range of %.15g, not %.15g", ability->range,
                   ability->min_range);
}

static bool are_same_ability(const void *a, const void *b)
{
    return strcmp(((const struct ability *)a)->id, ((const struct ability *)b)->id) == 0;
}

const struct item_form ability_form = {"an ability",
                                       sizeof(struct ability),
                                       {ability_keys, ABILITY_KEY_COUNT},
                                       ITEM_KEY(ABILITY_ID),
                                       MAX_ABILITIES,
                                       SPELT_AS_OBJECT,
                                       settle_ability,
                                       .clash = are_same_ability};

static const struct field point_key = {"a point of patrol", offsetof(struct patrol_point, point),
                                       .type = FIELD_VECTOR};

static const struct item_form patrol_point_form = {"a point",         sizeof(struct patrol_point),
                                                   {&point_key, 1},   ITEM_KEY(0),
                                                   MAX_PATROL_POINTS, .spelling = SPELT_AS_VALUE};

static const struct field routine_keys[ROUTINE_KEY_COUNT] = {
    [ROUTINE_FROM] = {MEMBER(struct routine_entry, from), FIELD_NUMBER, .max = 24},
    [ROUTINE_ACTIVITY] = {MEMBER(struct routine_entry, activity), FIELD_NAME},
    [ROUTINE_AT] = {MEMBER(struct routine_entry, at), FIELD_VECTOR},
    [ROUTINE_SPACE] = {MEMBER(struct routine_entry, space), FIELD_NAME, .initial.name = ""},
    [ROUTINE_WANDER] = {AMOUNT(routine_entry, wander)},
    [ROUTINE_PATROL] = {MEMBER(struct routine_entry, patrol), FIELD_LIST, .item = &patrol_point_form},
    [ROUTINE_ASLEEP] = {MEMBER(struct routine_entry, asleep), FIELD_FLAG},
};

static bool fail_both(struct error *error, const char *key, const char *other)
{
    return fail_on(error, key, ERROR_INVALID_VALUE, "an entry of a routine can't have both %s and %s", other,
                   key);
}

static bool settle_routine_entry(void *item, struct error *error)
{
    struct routine_entry *entry = item;
    bool has_place = item_has(item, ROUTINE_AT);
    bool patrols = item_list_count(entry->patrol) > 0;
    entry->from_time = day_time_of(entry->from);

    if (item_has(item, ROUTINE_PATROL) && !patrols && !has_place)
        return fail_on(error, "patrol", ERROR_INVALID_VALUE, "a patrol needs at least one point");
    if (patrols && has_place) return fail_both(error, "patrol", "at");
    if (patrols && entry->wander > 0) return fail_both(error, "wander", "patrol");
    if (entry->asleep && (patrols || entry->wander > 0))
        return fail_both(error, "asleep", patrols ? "patrol" : "wander");
    return !*entry->space || has_place || patrols ||
           fail_on(error, "space", ERROR_INVALID_VALUE,
                   "an entry with a space needs \"at\" or \"patrol\" in it");
}

static bool begin_together(const void *a, const void *b)
{
    return ((const struct routine_entry *)a)->from_time == ((const struct routine_entry *)b)->from_time;
}

const struct item_form routine_entry_form = {"an entry of a routine",
                                             sizeof(struct routine_entry),
                                             {routine_keys, ROUTINE_KEY_COUNT},
                                             ITEM_KEY(ROUTINE_FROM) | ITEM_KEY(ROUTINE_ACTIVITY),
                                             MAX_ROUTINE_ENTRIES,
                                             SPELT_AS_OBJECT,
                                             settle_routine_entry,
                                             .clash = begin_together};

static const struct field name_key = {"behaviour", offsetof(struct behaviour_name, id), .type = FIELD_NAME};

static bool settle_name(void *item, struct error *error)
{
    struct behaviour_name *name = item;
    (void)error;
    name->hash = map_hash(name->id);
    return true;
}

static bool are_same_name(const void *a, const void *b)
{
    return strcmp(((const struct behaviour_name *)a)->id, ((const struct behaviour_name *)b)->id) == 0;
}

const struct item_form behaviour_name_form = {"a behaviour's id", sizeof(struct behaviour_name),
                                              {&name_key, 1},     ITEM_KEY(0),
                                              MAX_OWN_BEHAVIOURS, SPELT_AS_VALUE,
                                              settle_name,        .clash = are_same_name};
