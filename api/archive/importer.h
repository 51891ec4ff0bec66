/* Building a world from the lines of an export. */
#pragma once

#include "api/json/decode.h"
#include "sim/actor_copy.h"

/* All zeroes but for the epoch is ready for use. */
struct importer {
    uint64_t epoch;
    struct world *world; /* from the first line on; whoever takes it sets this to NULL */
    bool has_ended;

    struct copy_loader loader;
    struct space *space; /* whose boxes are being gathered */
    LIST(struct box) boxes;
    uint32_t spaces;
};

/* Takes the next line into the importer. */
item_decoder importer_take;

/* After the last line. It may take a while, and needs nothing but the importer. */
bool importer_finish(struct importer *importer, struct error *error);

void importer_free(struct importer *importer);

/* Checks the object's `version`. `kind` is as in "an export". */
bool decode_version(struct decoder *decoder, json_t *json, const char *kind, unsigned newest);
