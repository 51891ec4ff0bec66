#include "api/json/mistyped.h"

#include "base/text.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DECIMAL_POINT "write a decimal point, by formatting numbers in the invariant (C) locale"

static const char *describe(json_t *json)
{
    switch (json_typeof(json)) {
    case JSON_OBJECT: return "an object";
    case JSON_ARRAY: return "a list";
    case JSON_STRING: return "a string";
    case JSON_INTEGER:
    case JSON_REAL: return "a number";
    case JSON_TRUE: return "true";
    case JSON_FALSE: return "false";
    case JSON_NULL: break;
    }
    return "null";
}

static const char *advise_on_quoted_number(const char *text)
{
    char *end;
    double number = strtod(text, &end);
    if (end == text) return "";
    if (*end == ',' && end[1] && !end[1 + strspn(end + 1, "0123456789")])
        return "; leave out the quotes, and " DECIMAL_POINT;
    if (*end) return "";
    return isfinite(number) ? "; leave out the quotes"
                            : "; JSON has no nan or infinity, so check the number before sending it";
}

static const char *advise_on_printed_structure(const char *text, enum wanted wanted)
{
    if (wanted != WANT_OBJECT && (*text == '(' || text_starts_with(text, "[(")))
        return "; that is how Godot and Unity print a Vector3, so send [v.x, v.y, v.z]";
    if (text_starts_with(text, "X="))
        return "; that is how Unreal prints an FVector, so send [V.X, V.Y, V.Z]";
    if (text_starts_with(text, "System.") || text_starts_with(text, "@{"))
        return "; PowerShell's ConvertTo-Json stopped short of it, so give that -Depth 10";
    if (*text == '{' || *text == '[')
        return "; it was turned into text and then encoded again, so encode the whole body once";
    if (wanted == WANT_VECTOR)
        return "; send the numbers themselves, not their text (in PowerShell, with ConvertTo-Json -Depth 10)";
    return wanted == WANT_LIST ? "; put even a single item in [ ]" : "";
}

static const char *advise_on_string(const char *text, enum wanted wanted)
{
    if (wanted == WANT_NUMBER) return advise_on_quoted_number(text);
    if (wanted != WANT_FLAG) return advise_on_printed_structure(text, wanted);
    if (strcmp(text, "true") == 0 || strcmp(text, "false") == 0) return "; leave out the quotes";
    bool is_flag = strcasecmp(text, "true") == 0 || strcasecmp(text, "false") == 0;
    return is_flag ? "; leave out the quotes, and write it in lower case" : "";
}

static const char *advise(json_t *json, enum wanted wanted)
{
    if (wanted == WANT_NUMBER && json_is_null(json))
        return "; many encoders write null for nan and infinity, so check the number before sending it";
    if (wanted != WANT_LIST) return "";
    if (json_object_get(json, "0") || json_object_get(json, "1") || json_object_get(json, "2"))
        return "; encoders write a list with gaps as an object, so close the gaps";
    return json_is_true(json) ? "" : "; put even a single item in [ ]";
}

bool mistyped_fail(json_t *json, const char *name, enum wanted wanted, const char *expected,
                   struct error *error)
{
    const char *text = json_string_value(json);
    if (text)
        return fail(error, ERROR_INVALID_VALUE, "%s must be %s, not the string \"%.60s\"%s", name, expected,
                    text, advise_on_string(text, wanted));
    if (wanted == WANT_TEXT && json_is_real(json))
        return fail(error, ERROR_INVALID_VALUE, "%s must be %s, not %.15g", name, expected,
                    json_real_value(json));
    return fail(error, ERROR_INVALID_VALUE, "%s must be %s, not %s%s", name, expected, describe(json),
                advise(json, wanted));
}

const char *mistyped_count_advice(json_t *list, size_t expected)
{
    /* A decimal comma makes two whole numbers of one. */
    size_t count = json_array_size(list);
    if (count <= expected || count > 2 * expected) return "";
    for (size_t i = 0; i < count; i++)
        if (!json_is_integer(json_array_get(list, i))) return "";
    return "; if some have a decimal comma, " DECIMAL_POINT;
}
