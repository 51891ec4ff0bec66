/* What one line of a recording or a scenario asks of a replay. */
#pragma once

#include "api/archive/flat_event.h"
#include "api/decode_update.h"

/* All that it points to is in the decoder's arena. */
struct cue {
    enum { CUE_NONE, CUE_WORLD, CUE_UPDATE, CUE_EVENT, CUE_END } kind;
    int64_t time_ms;  /* in a recording */
    const char *name; /* of a scenario's world */
    struct submission submission;
    struct author author;
    struct texts lapsed;
    const struct flat_event *events;
    uint32_t event_count;
    bool is_full;
};

/* For the line that follows a recording's export; for those after it; and for a scenario's. Each changes only
 * what the line gives. */
bool cue_from_start(struct cue *cue, struct decoder *decoder, json_t *line);
bool cue_from_recording(struct cue *cue, struct decoder *decoder, json_t *line);
bool cue_from_scenario(struct cue *cue, struct decoder *decoder, json_t *line, bool is_first);
