#include "explain/figures.h"

#include "rules/settings.h"

#include <string.h>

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

struct phrase word_place(struct vec3 point)
{
    return phrase_printf("[%s,%s,%s]", FIGURE(point.x), FIGURE(point.y), FIGURE(point.z));
}
