/* Playing a recording or a scenario file again, with no server, and comparing its events with the file's. */
#pragma once

#include "api/archive/comparison.h"
#include "api/archive/importer.h"
#include "api/archive/lines.h"

enum replay_stage { REPLAY_UNOPENED, REPLAY_EXPORT, REPLAY_RECORDING, REPLAY_ENDED, REPLAY_SCENARIO };

struct replay {
    struct line_reader reader; /* feed the file to this */
    struct comparison comparison;
    void (*show_progress)(struct replay *replay); /* called often; may be NULL */
    struct world *world;                          /* or NULL */
    uint64_t updates;
    bool was_full;         /* the recording had reached its size limit */
    bool leaves_out_steps; /* for a caller that moves the clock by the times of the lines */

    enum replay_stage stage;
    struct importer importer;
    struct gathered_level level; /* for the next update to put */
    struct limits limits;
    struct patch overrides;
    uint64_t compared_seq;
    int64_t expected_ms; /* the time of the last event in the file */
    char name[200], heading[256];
};

/* `overrides` replace the file's settings. Differences are printed to `out`. */
void replay_init(struct replay *replay, struct patch overrides, FILE *out);

/* Drops the events that have been made so far, and compares them with nothing. */
void replay_forget_events(struct replay *replay);

/* After the last of the file. */
bool replay_finish(struct replay *replay, struct error *error);

void replay_free(struct replay *replay);
