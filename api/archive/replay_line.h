/* What one line of a recording or a scenario asks of a replay. */
#pragma once

#include "api/archive/flat_event.h"
#include "api/json/decode_update.h"

/* All that it points to is in the decoder's arena. */
struct replay_line {
    enum { LINE_NONE, LINE_WORLD, LINE_UPDATE, LINE_EVENT, LINE_END } kind;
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
bool replay_line_from_start(struct replay_line *parsed, struct decoder *decoder, json_t *line);
bool replay_line_from_recording(struct replay_line *parsed, struct decoder *decoder, json_t *line);
bool replay_line_from_scenario(struct replay_line *parsed, struct decoder *decoder, json_t *line,
                               bool is_first);
