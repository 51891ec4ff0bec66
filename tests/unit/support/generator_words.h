/* What the parts of the generator draw and write with. */
#pragma once

#include "tests/unit/support/generator.h"

#define SAY(generator, ...) buffer_printf(&(generator)->text, __VA_ARGS__)

/* Lengths are in rule units, but for `origin`. */
struct layout {
    double origin;
    unsigned towns;
    double town_gap, town_radius;
    double grid; /* positions are multiples of it, which makes ties and exact thresholds; or 0 */
};

static inline bool chance(struct generator *generator, unsigned percent)
{
    return random_chance(&generator->random, percent);
}

static inline unsigned below(struct generator *generator, unsigned bound)
{
    return random_below(&generator->random, bound);
}

static inline unsigned anyone(struct generator *generator)
{
    return below(generator, generator->population);
}

/* An id keeps its kind, so that no update is refused. */
static inline const char *kind_of(unsigned number)
{
    return number % 6 == 0 ? "player" : number % 6 > 3 ? "creature" : "npc";
}

static inline void say_one_of(struct generator *generator, const char *row)
{
    const char *value = strchr(row, '=') + 1;
    SAY(generator, " %.*s", (int)(value - row), row);
    unsigned count = 1;
    for (const char *next = value; *next; next++) count += *next == '|';
    for (unsigned skipped = below(generator, count); skipped > 0; skipped--) value += strcspn(value, "|") + 1;
    buffer_add(&generator->text, value, strcspn(value, "|"));
}

static inline void say_vector(struct generator *generator, const char *before, struct vec3 vector)
{
    SAY(generator, "%s%.17g,%.17g,%.17g", before, vector.x, vector.y, vector.z);
}

static inline struct vec3 anywhere(struct generator *generator)
{
    const struct layout *layout = generator->layout;
    double town = below(generator, layout->towns) * layout->town_gap;
    struct vec3 point;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        bool is_up = axis == (generator->unit == 1 ? AXIS_Z : AXIS_Y);
        double offset = random_signed(&generator->random) * layout->town_radius / (is_up ? 4 : 1);
        if (layout->grid > 0) offset = round(offset / layout->grid) * layout->grid;
        point.along[axis] = layout->origin + ((axis == AXIS_X ? town : 0) + offset) * generator->unit;
    }
    return point;
}

static inline bool has_templates(const struct generator *generator)
{
    return generator->seed % 2 == 0;
}
