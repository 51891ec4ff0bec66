/* A condition of a behaviour, such as ["other.vars.gold", ">=", 100]. See docs/behaviours.md. */
#pragma once

#include "rules/rules.h"

#define MAX_CONDITIONS 32

/* The numbers of these two enumerations are stored. */
enum comparator { IS_EQUAL, IS_UNEQUAL, IS_LESS, IS_AT_MOST, IS_GREATER, IS_AT_LEAST };
enum condition_key {
    CONDITION_SUBJECT,
    CONDITION_COMPARISON,
    CONDITION_NUMBER,
    CONDITION_FLAG,
    CONDITION_TEXT,
    CONDITION_KEY_COUNT
};

/* What a subject reads. */
enum quantity {
    QUANTITY_DISTANCE,
    QUANTITY_HOUR,
    QUANTITY_FIELD, /* this and the rest are of an actor */
    QUANTITY_VAR,
    QUANTITY_ID,
    QUANTITY_HEALTH_RATIO,
    QUANTITY_FATIGUE_RATIO,
    QUANTITY_ACTION,
    QUANTITY_ACTIVITY,
};

struct condition {
    unsigned given;
    uint8_t comparison;
    bool flag;
    const char *subject, *text;
    double number; /* also stands for a flag or a choice, by its number */

    /* These follow from the subject. */
    uint8_t quantity;
    uint8_t field;  /* for QUANTITY_FIELD */
    uint8_t key_at; /* for QUANTITY_VAR: where in the subject its key begins */
    bool needs_other;
    bool is_text; /* it is compared as text, which a choice is not */
    bool is_stat; /* a field that is a number */
};

extern const struct item_form condition_form;

/* Fails if the list has a slip that keeps a condition from ever being of use. */
bool conditions_check(const struct item_list *when, struct error *error);

/* The words that may follow "self." and "other.", beside the fields. The list ends with NULL. */
extern const char *const condition_words[];

/* What follows the first dot of its subject, or "". */
const char *condition_part(const struct condition *condition);

/* A row that describes the subject's values, by its `type` and its `choices`. */
const struct field *condition_type(const struct condition *condition);

/* Whom its subject is of. */
static inline const struct actor *condition_actor(const struct condition *condition,
                                                  const struct encounter *encounter)
{
    return condition->needs_other ? encounter->other : encounter->npc;
}

/* Each takes an encounter whose `other` may be NULL, unless the condition needs one. The first is for a
 * subject that is not text, and the second for one that is. */
double condition_number(const struct condition *condition, const struct encounter *encounter);
const char *condition_text(const struct condition *condition, const struct encounter *encounter);

/* This is inline, as a scan may ask it for each behaviour toward each neighbour. */
static inline bool condition_holds(const struct condition *condition, const struct encounter *encounter)
{
    /* For a value that is under, at and over the constant. */
    static const bool holds[][3] = {
        [IS_EQUAL] = {false, true, false},   [IS_UNEQUAL] = {true, false, true},
        [IS_LESS] = {true, false, false},    [IS_AT_MOST] = {true, true, false},
        [IS_GREATER] = {false, false, true}, [IS_AT_LEAST] = {false, true, true},
    };
    if (condition->is_text)
        return holds[condition->comparison]
                    [strcmp(condition_text(condition, encounter), condition->text) == 0];
    double value = condition->is_stat ? actor_number(condition_actor(condition, encounter), condition->field)
                                      : condition_number(condition, encounter);
    return holds[condition->comparison][(value >= condition->number) + (value > condition->number)];
}
