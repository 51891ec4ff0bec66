/* Building a world from the lines of an export. */
#pragma once

#include "api/json/decode.h"
#include "sim/actor_copy.h"

/* All zeroes but for the epoch is ready for use. */
struct importer {
    uint64_t epoch;
    struct world *world; /* from the first line on; whoever takes it sets this to NULL */
    bool has_ended;

    struct restoration restoration;
    struct space *space; /* whose boxes are being gathered */
    LIST(struct box) boxes;
    uint32_t spaces;
};

bool importer_take(struct importer *importer, struct decoder *decoder, json_t *line);

/* After the last line. It may take a while, and needs nothing but the importer. */
bool importer_finish(struct importer *importer, struct error *error);

void importer_free(struct importer *importer);

/* For the `version` of a file of this kind, which may be no greater than `newest`. */
bool decode_version(struct decoder *decoder, const struct member *member, const char *kind, unsigned newest);
