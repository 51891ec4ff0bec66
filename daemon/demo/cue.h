/* A switch that the script works, but that anyone else may work too: her sneaking, her weapon, the shut gate
 * or the storm. The script acts only when its wish changes, and turns off only what it turned on. */
#pragma once

#include "demo/turn.h"

struct cue {
    bool is_wanted, is_ours, was_on;
};

/* What to do with a switch that `is_on`, now that the script wants it so. */
enum toggle cue_follow(struct cue *cue, bool is_on, bool is_wanted);

/* While someone plays: what they turn on is the script's to turn off afterwards. */
void cue_watch(struct cue *cue, bool is_on);
