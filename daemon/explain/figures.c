#include "explain/figures.h"

#include "rules/settings.h"

#include <string.h>

#define MOST_EXTRA_DIGITS 8

/* In game units; or 0 while lengths are worded in those. */
static _Thread_local double metre;

struct phrase word_figure(double number)
{
    return fabs(number) < 1 ? phrase_printf("%.3g", number + 0.0)
                            : phrase_printf("%.15g", round(number * 100) / 100);
}

struct phrase word_figure_beside(double number, double threshold)
{
    bool looks_equal = number != threshold && strcmp(FIGURE(number), FIGURE(threshold)) == 0;
    return looks_equal ? phrase_printf("%.15g", number) : word_figure(number);
}

struct phrase word_seconds(int64_t ms)
{
    return phrase_printf("%.15g", ms_to_seconds(ms));
}

void word_choose_units(enum units units, double units_per_metre)
{
    metre = units == UNITS_METRES ? units_per_metre : 0;
}

static double round_to(double number, double decimals)
{
    return round(number * pow(10, decimals)) / pow(10, decimals) + 0.0;
}

/* To one decimal or, under a metre, to two digits; and then to so many more. */
static double round_metres(double length, int extra_digits)
{
    double metres = length / metre;
    double size = fmin(fmax(fabs(metres), 1e-3), 1);
    return round_to(metres, 1 - floor(log10(size)) + extra_digits);
}

static struct phrase word_metres(double length, double rival, const char *unit)
{
    int extra = 0;
    while (extra <= MOST_EXTRA_DIGITS && round_metres(length, extra) == round_metres(rival, extra)) extra++;
    return phrase_printf("%.15g %s", round_metres(length, extra <= MOST_EXTRA_DIGITS ? extra : 0), unit);
}

struct phrase word_length(struct phrase in_game_units, double length, double rival)
{
    return metre > 0 ? word_metres(length, rival, "m") : in_game_units;
}

struct phrase word_distance_beside(double distance, double range)
{
    return word_length(phrase_printf("%s units", word_figure_beside(distance, range).text), distance, range);
}

struct phrase word_shift(double shift)
{
    if (metre > 0) return phrase_printf("%.15g m", fmax(ceil(100 * shift / metre - 1e-7), 1) / 100);
    return phrase_printf("%s unit%s", FIGURE(shift), strcmp(FIGURE(shift), "1") == 0 ? "" : "s");
}

/* NULL for a field that is worded as it is. */
static const char *unit_of(enum actor_field field)
{
    if (metre == 0) return NULL;
    switch (field) {
    case ACTOR_HEIGHT:
    case ACTOR_REACH:
    case ACTOR_LEASH:
    case ACTOR_VIEW_RANGE:
    case ACTOR_HELP_RANGE:
    case ACTOR_SAFE_DISTANCE: return "m";
    case ACTOR_SPEED:
    case ACTOR_RUN_SPEED: return "m/s";
    default: return NULL;
    }
}

struct phrase word_stat(struct phrase in_game_units, enum actor_field field, double number, double rival)
{
    return unit_of(field) ? word_metres(number, rival, unit_of(field)) : in_game_units;
}

struct phrase word_exact_stat(enum actor_field field, double number)
{
    return unit_of(field) ? phrase_printf("%.15g %s", round_to(number / metre, 6), unit_of(field))
                          : phrase_printf("%.15g", number);
}

struct phrase word_place(struct vec3 point)
{
    if (metre == 0) return phrase_printf("[%s,%s,%s]", FIGURE(point.x), FIGURE(point.y), FIGURE(point.z));
    return phrase_printf("[%.15g, %.15g, %.15g] m", round_to(point.x / metre, 1),
                         round_to(point.y / metre, 1), round_to(point.z / metre, 1));
}
