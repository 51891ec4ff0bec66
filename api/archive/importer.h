/* Building a world from the lines of an export. */
#pragma once

#include "api/archive/level_lines.h"
#include "sim/actor_copy.h"

/* All zeroes but for the epoch is ready for use. */
struct importer {
    uint64_t epoch;
    struct world *world; /* from the first line on; whoever takes it sets this to NULL */
    bool has_ended;

    struct copy_loader loader;
    LIST(struct gathered_level) levels; /* which the world has only by name until the end */
    size_t level_bytes;
    struct space *space; /* whose lines are being read */
    LIST(struct box) boxes;
    LIST(double) yaws;
    uint32_t spaces;
};

/* Takes the next line into the importer. */
item_decoder importer_take;

/* What it holds beside its world, in bytes. */
static inline size_t importer_extra_bytes(const struct importer *importer)
{
    return importer->loader.memories.length + importer->level_bytes;
}

/* After the last line. It may take a while, and needs nothing but the importer. The levels and the door sets
 * may take `memory` bytes in all. */
bool importer_finish(struct importer *importer, uint64_t memory, struct error *error);

void importer_free(struct importer *importer);

/* Checks the object's `version`. `kind` is as in "an export". */
bool decode_version(struct decoder *decoder, json_t *json, const char *kind, unsigned newest);
