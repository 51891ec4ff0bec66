/* The options `box` and `fields` of the list of actors. */
#pragma once

#include "api/http/query.h"
#include "api/json/encode.h"

/* Reads "x,y,z,x,y,z": the lowest corner, then the highest. */
bool box_from_text(const char *text, struct box *box, struct error *error);

/* Each value is a list of keys with commas between. With no values, all keys are chosen. */
bool actor_keys_from_texts(struct texts values, struct actor_keys *keys, struct error *error);
