/* An actor's mind as bytes, for the journal and for `actors.mind`. Other actors are named by their slots. */
#pragma once

#include "sim/world.h"

void mind_record_write(struct buffer *record, const struct mind *mind);

/* Fills a blank mind, once every slot of the world has been filled. Returns whether the record was sound. */
bool mind_record_read(struct wire_reader record, struct mind *mind, const struct world *world);
