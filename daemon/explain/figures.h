/* Numbers, times, lengths and places in the words of explanations. The macros are for "%s". */
#pragma once

#include "base/text.h"
#include "base/vec3.h"
#include "rules/actor_fields.h"

/* To two decimals or, if it is small, to three digits. */
struct phrase word_figure(double number);
#define FIGURE(number) word_figure(number).text

/* With more digits where the usual would make it look equal to a threshold that it is not. */
struct phrase word_figure_beside(double number, double threshold);

/* A time or a duration, exactly. */
struct phrase word_seconds(int64_t ms);
#define SECONDS(ms) word_seconds(ms).text

/* Lengths and places are passed in game units. They are worded in those or in metres, whichever the calling
 * thread has last chosen. */
enum units { UNITS_GAME, UNITS_METRES };
void word_choose_units(enum units units, double units_per_metre);

/* Returns `in_game_units`, or else the length in metres, with enough digits to tell it from the `rival` that
 * it is compared with. */
struct phrase word_length(struct phrase in_game_units, double length, double rival);

/* "640" or "9.1 m". */
#define LENGTH_BESIDE(length, rival) word_length(word_figure(length), length, rival).text
#define LENGTH(length) LENGTH_BESIDE(length, length)

/* "640 units" or "9.1 m". */
#define SPAN_BESIDE(span, rival) word_length(phrase_printf("%s units", FIGURE(span)), span, rival).text
#define SPAN(span) SPAN_BESIDE(span, span)

/* The same, but in game units too it never looks equal to a range that it is not. */
struct phrase word_distance_beside(double distance, double range);
#define DISTANCE_BESIDE(distance, range) word_distance_beside(distance, range).text

/* How far a remedy moves someone. Metres are rounded up, so that it is far enough. */
struct phrase word_shift(double shift);

/* As word_length(), for a field of actors that may be a length or a speed. */
struct phrase word_stat(struct phrase in_game_units, enum actor_field field, double number, double rival);
#define STAT(field, number) word_stat(word_figure(number), field, number, number).text

/* The value that a remedy gives such a field. */
struct phrase word_exact_stat(enum actor_field field, double number);

struct phrase word_place(struct vec3 point);
#define PLACE(point) word_place(point).text
