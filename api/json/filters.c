#include "api/json/filters.h"

#include <inttypes.h>
#include <stdlib.h>

static bool check_count(struct decoder *decoder, const char *name, struct texts values)
{
    return values.count <= decoder->limits->filter_values ||
           fail(decoder->error, ERROR_LIMIT_EXCEEDED,
                "%" PRIu32 " values of the filter %s is over the limit of %" PRIu64 " (--max-filter-values)",
                values.count, name, decoder->limits->filter_values);
}

bool filter_of_choices(struct decoder *decoder, const struct field *field, struct texts values, unsigned *set)
{
    if (!check_count(decoder, field->name, values)) return false;
    *set = 0;
    for (uint32_t i = 0; i < values.count; i++) {
        int choice = field_find_choice(field, values.items[i]);
        if (choice < 0)
            return fail(decoder->error, ERROR_BAD_REQUEST,
                        "%s must be %s, not \"%.60s\"; repeat the filter to give several", field->name,
                        field_list_choices(field).text, values.items[i]);
        *set |= 1U << choice;
    }
    return true;
}

bool filter_of_ids(struct decoder *decoder, const char *name, struct texts values, struct texts *ids)
{
    if (!check_count(decoder, name, values)) return false;
    for (uint32_t i = 0; i < values.count; i++) {
        /* An empty authority picks the actors that have none. */
        if (!*values.items[i] && strcmp(name, "authority") == 0) continue;
        const char *fault = text_id_fault(values.items[i]);
        if (fault) return fail(decoder->error, ERROR_BAD_REQUEST, "a value of the filter %s %s", name, fault);
    }
    qsort(values.items, values.count, sizeof *values.items, text_compare);
    *ids = values;
    return true;
}
