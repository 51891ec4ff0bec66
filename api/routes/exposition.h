/* Writing metrics in Prometheus's text format. Names and labels are the program's own words, and are not
 * escaped. `labels` is as in `a="b",c="d"`, or is empty. */
#pragma once

#include "base/buffer.h"
#include "base/histogram.h"

#define EXPOSITION_TYPE "text/plain; version=0.0.4; charset=utf-8"

struct family {
    struct buffer *out;
    const char *name;
};

/* Starts a family, whose samples must come next. */
struct family family_begin(struct buffer *out, const char *type, const char *name, const char *help);

void family_add(struct family family, const char *labels, double value);
void family_add_by(struct family family, const char *label, const char *label_value, double value);
void family_add_histogram(struct family family, const char *labels, const struct histogram *histogram);

/* A family of one sample. */
void expose_gauge(struct buffer *out, const char *name, double value, const char *help);
void expose_counter(struct buffer *out, const char *name, double value, const char *help);
