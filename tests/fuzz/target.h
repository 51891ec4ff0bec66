/* The fuzz targets. Each tries one input on a decoder and on the code that trusts that decoder, and aborts if
 * a promise is broken. entry.c hands them to libFuzzer; replay.c plays their cases under any compiler. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef void sample_taker(void *context, const char *bytes, size_t length);

struct target {
    const char *name;                                  /* its cases are in cases/NAME.txt */
    bool (*accepts)(const char *bytes, size_t length); /* false if the input was refused, as it may well be */
    void (*samples)(sample_taker *take, void *context); /* sound inputs from the real encoder; may be NULL */
};

extern const struct target behaviour_target, move_block_target, cursor_target, events_target, import_target,
    journal_target, old_journal_target, old_mind_target, page_target, template_target, moves_target,
    receipt_target, rows_target, updates_target, url_target, obj_target, glb_target, json_mesh_target,
    level_target;

/* Ends with NULL. */
extern const struct target *const targets[];
