/* Behaviours, abilities, routines and effects in words, in the manner of wording.h. */
#pragma once

#include "explain/day_plan.h"
#include "explain/prospects.h"
#include "explain/readiness.h"
#include "explain/wording.h"

/* word_behaviours.c, word_abilities.c and word_routines.c: each says how the matter stands and what would
 * change it, and returns that remedy. */
struct remedy word_prospect(struct buffer *out, const struct prospect *prospect, struct arena *arena);
struct remedy word_readiness(struct buffer *out, const struct readiness *readiness, struct arena *arena);
/* In whole sentences. */
struct remedy word_day_plan(struct buffer *out, const struct day_plan *plan, struct arena *arena);

/* The first two without the remedy. The first is not for PROSPECT_NOT_PERCEIVED. */
void word_prospect_reason(struct buffer *out, const struct prospect *prospect);
void word_readiness_reason(struct buffer *out, const struct readiness *readiness);

/* word_effects.c: a whole sentence on what the actor's effects make of its fields, if it has any. */
void word_effects(struct buffer *out, const struct actor *actor);
