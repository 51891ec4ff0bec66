#include "demo/cue.h"

enum toggle cue_follow(struct cue *cue, bool is_on, bool is_wanted)
{
    bool is_ours = cue->is_ours && is_on;
    bool acts = is_wanted != cue->is_wanted && (is_wanted ? !is_on : is_ours);
    *cue = (struct cue){is_wanted, acts ? is_wanted : is_ours, acts ? is_wanted : is_on};
    if (!acts) return TOGGLE_NONE;
    return is_wanted ? TOGGLE_ON : TOGGLE_OFF;
}

void cue_watch(struct cue *cue, bool is_on)
{
    bool is_ours = is_on && (cue->is_ours || !cue->was_on);
    *cue = (struct cue){is_ours, is_ours, is_on};
}
