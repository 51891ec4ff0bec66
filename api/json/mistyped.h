/* Wording the refusal of a JSON value of the wrong type: what was wanted, what came, and how to mend it where
 * the cause is one that engines and shells are known for. */
#pragma once

#include "base/error.h"

typedef struct json_t json_t; /* jansson's */

enum wanted { WANT_NUMBER, WANT_FLAG, WANT_TEXT, WANT_VECTOR, WANT_LIST, WANT_OBJECT };

/* `expected` is as in "a number". Returns false. */
bool mistyped_fail(json_t *json, const char *name, enum wanted wanted, const char *expected,
                   struct error *error);

/* What to add to the refusal of a list that does not have so many numbers. May be empty. */
const char *mistyped_count_advice(json_t *list, size_t expected);
