/* Wording the refusal of a body that is not JSON: where it goes wrong, what probably happened, and the way
 * out. This knows the slips that engines, shells and editors make. Each function returns false. */
#pragma once

#include "base/error.h"

#include <jansson.h>

bool malformed_fail(const char *bytes, size_t length, const json_error_t *fault, struct error *error);

/* `nul` is the first NUL among the bytes. */
bool malformed_fail_nul(const char *bytes, size_t length, const char *nul, struct error *error);
