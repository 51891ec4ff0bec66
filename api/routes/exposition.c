#include "api/routes/exposition.h"

#include <stdio.h>

struct family family_begin(struct buffer *out, const char *type, const char *name, const char *help)
{
    buffer_printf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
    return (struct family){out, name};
}

static void add_sample(struct family family, const char *suffix, const char *labels, double value)
{
    buffer_printf(family.out, "%s%s%s%s%s %.15g\n", family.name, suffix, *labels ? "{" : "", labels,
                  *labels ? "}" : "", value);
}

void family_add(struct family family, const char *labels, double value)
{
    add_sample(family, "", labels, value);
}

void family_add_by(struct family family, const char *label, const char *label_value, double value)
{
    buffer_printf(family.out, "%s{%s=\"%s\"} %.15g\n", family.name, label, label_value, value);
}

void family_add_histogram(struct family family, const char *labels, const struct histogram *histogram)
{
    uint64_t count = 0;
    for (int i = 0; i <= HISTOGRAM_BOUNDS; i++) {
        char bound[16] = "+Inf";
        if (i < HISTOGRAM_BOUNDS) snprintf(bound, sizeof bound, "%g", histogram_bounds_us[i] / 1e6);
        count += histogram->buckets[i];
        buffer_printf(family.out, "%s_bucket{%s%sle=\"%s\"} %.15g\n", family.name, labels, *labels ? "," : "",
                      bound, (double)count);
    }
    add_sample(family, "_sum", labels, (double)histogram->sum_us / 1e6);
    add_sample(family, "_count", labels, (double)histogram->count);
}

void expose_gauge(struct buffer *out, const char *name, double value, const char *help)
{
    family_add(family_begin(out, "gauge", name, help), "", value);
}

void expose_counter(struct buffer *out, const char *name, double value, const char *help)
{
    family_add(family_begin(out, "counter", name, help), "", value);
}
