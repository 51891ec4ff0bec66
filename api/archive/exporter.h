/* Writing a snapshot as the lines of an export. */
#pragma once

#include "sim/snapshot.h"

/* All zeroes is ready for use. */
struct exporter {
    struct snapshot snapshot;
    bool has_header, has_ended;
    uint32_t templates_done, spaces_done, boxes_done, actors_done;
};

/* Appends the next line. Returns false, having appended nothing, after the last or if the snapshot has yet to
 * take the next actor. */
bool exporter_write_line(struct exporter *exporter, struct buffer *out);
