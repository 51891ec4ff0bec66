/* The lines of a recording. */
#pragma once

#include "service/recording.h"

extern const struct recording_writer json_recording_writer;

/* The last line. */
void recording_writer_write_end(struct buffer *out, const struct stored_recording *recording);
