/* The values of a filter, which may be given any number of times. */
#pragma once

#include "api/json/decode.h"

/* Makes a set with one bit for each choice. */
bool filter_of_choices(struct decoder *decoder, const struct field *field, struct texts values,
                       unsigned *set);

/* Sorts the values, for texts_admit(). */
bool filter_of_ids(struct decoder *decoder, const char *name, struct texts values, struct texts *ids);
