/* The parts of an explanation that are about behaviours, abilities, routines and effects. Each is left out
 * for an actor that has none. */
#pragma once

#include "explain/remedy.h"

struct explanation_writer {
    struct buffer *out;
    struct buffer *words; /* that are yet to be written out */
    struct arena *arena;
    const struct explanation *explanation;
};

/* Writes out the words as `detail`, and then the remedy if it exists. */
void encode_detail(struct explanation_writer *writer, const struct remedy *remedy);

/* With `other`, those that need a target, toward that candidate. Without, all. */
void encode_prospects(struct explanation_writer *writer, struct actor *other);
void encode_readiness(struct explanation_writer *writer);
void encode_day_plan(struct explanation_writer *writer);
void encode_affected_fields(struct buffer *out, const struct actor *actor);
