/* The lines of a recording. */
#pragma once

#include "service/recording.h"

extern const struct scribe json_scribe;

/* The last line. */
void scribe_write_end(struct buffer *out, const struct stored_recording *recording);
