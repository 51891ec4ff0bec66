/* Explanations in words. Each function appends a clause, with no capital and no full stop, unless it says
 * otherwise. Distances are in game units. */
#pragma once

#include "explain/remedy.h"

/* The numbers that a table's last rows go by, whether or not an earlier row has decided. Those of a sum add
 * up to the weight that those rows would give. */
struct terms word_terms(const struct appraisal *appraisal, enum action action);

/* Why the weight is what it is; and why the candidate is or is not perceived. */
void word_weight(struct buffer *out, const struct appraisal *appraisal, enum action action);
void word_perception(struct buffer *out, const struct appraisal *appraisal);

/* To follow either of those, if there is a remedy. `action` is ACTION_NONE for perception. */
void word_remedy(struct buffer *out, const struct remedy *remedy, const struct appraisal *appraisal,
                 enum action action);

/* Why an action was not chosen; and, for one with a weight, the name of that reason. */
void word_loss(struct buffer *out, const struct appraisal *appraisal, enum action action);
const char *word_loss_reason(const struct weighing *weighing);

/* Why the target is no candidate. */
void word_exclusion(struct buffer *out, const struct explanation *explanation);

/* The whole explanation in one sentence. With a target, it says what the NPC makes of that actor. */
void word_summary(struct buffer *out, const struct explanation *explanation);

/* For "%s": a number to two decimals or, if it is small, to three digits. */
struct phrase word_figure(double number);
#define FIGURE(number) word_figure(number).text
