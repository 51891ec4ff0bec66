/* An update's entry for a space. */
#pragma once

#include "api/json/decode.h"

/* Fills in a `struct space_entry` that is zeroed. */
item_decoder decode_space;
