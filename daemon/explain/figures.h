/* Numbers, times and places in the words of explanations. The macros are for "%s". */
#pragma once

#include "base/text.h"
#include "base/vec3.h"

/* To two decimals or, if it is small, to three digits. */
struct phrase word_figure(double number);
#define FIGURE(number) word_figure(number).text

/* With more digits where the usual would make it look equal to a threshold that it is not. */
struct phrase word_figure_beside(double number, double threshold);

/* A time or a duration, exactly. */
struct phrase word_seconds(int64_t ms);
#define SECONDS(ms) word_seconds(ms).text

struct phrase word_place(struct vec3 point);
#define PLACE(point) word_place(point).text
