/* An explanation in one plain sentence. */
#pragma once

#include "explain/wording.h"

/* Where the focus has a target, the sentence says what the NPC makes of that actor. */
void summary_write(struct buffer *out, const struct explanation *explanation, const struct focus *focus);
