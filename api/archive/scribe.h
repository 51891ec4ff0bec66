/* The lines of a recording that follow its export. */
#pragma once

#include "service/recording.h"

extern const struct scribe json_scribe;

/* The first of them, and the last. */
void scribe_write_start(struct buffer *out);
void scribe_write_end(struct buffer *out, const struct stored_recording *recording);
