/* The value of a field, as a member of a JSON object that is open. */
#pragma once

#include "api/json/json_out.h"
#include "base/field.h"

enum precision {
    PRECISION_SHORT, /* as in replies */
    PRECISION_EXACT, /* to the bit */
};

void out_field(struct buffer *out, const struct field *field, union value value, enum precision precision);
