/* Explanations in words. Each function appends a clause, with no capital and no full stop, unless it says
 * otherwise. Lengths and places go through figures.h. */
#pragma once

#include "explain/figures.h"
#include "explain/remedy.h"

/* wording.c */
/* The numbers that a table's last rows go by, whether or not an earlier row has decided. Those of a sum add
 * up to the weight that those rows would give. */
struct terms word_terms(const struct appraisal *appraisal, enum action action);
/* Why the weight is what it is. */
void word_weight(struct buffer *out, const struct appraisal *appraisal, enum action action);
/* Which entry of the settings gives the NPC its stance toward the other, if any does. */
void word_relation(struct buffer *out, const struct actor *npc, const struct actor *other,
                   const struct settings *settings);

/* word_senses.c */
/* Why the candidate is or is not perceived; and why the target is no candidate. */
void word_perception(struct buffer *out, const struct appraisal *appraisal);
void word_exclusion(struct buffer *out, const struct explanation *explanation);
/* What blocks the NPC's sight of the other. */
void word_obstacle(struct buffer *out, const struct encounter *encounter);
/* For the weights of those reasons. */
void word_concealment(struct buffer *out, const struct actor *actor);
void word_glimpse(struct buffer *out, const struct encounter *encounter, enum action action);

/* word_law.c */
void word_breach_of_peace(struct buffer *out, const struct encounter *encounter);
/* To follow the reason of a weight: why a guard lets a fight or a crime pass, if it does. */
void word_forbearance(struct buffer *out, const struct appraisal *appraisal, enum action action);

/* word_losses.c */
/* To follow a weight or a perception, if there is a remedy. `action` is ACTION_NONE for perception. */
void word_remedy(struct buffer *out, const struct remedy *remedy, const struct appraisal *appraisal,
                 enum action action);
/* The part of that which follows the verb: what the remedy changes, and what would still be in the way. */
void word_means(struct buffer *out, const struct remedy *remedy, const struct actor *npc,
                const struct actor *other);
/* Why anything lost that did so in a way that is not about its target. */
void word_common_loss(struct buffer *out, const struct scan *scan, enum fate fate);
/* Why an action was not chosen; and, for one with a weight, the name of that reason. */
void word_loss(struct buffer *out, const struct appraisal *appraisal, enum action action);
const char *word_loss_reason(const struct weighing *weighing);

/* word_plans.c */
/* The decision, to follow "would". */
void word_deed(struct buffer *out, const struct scan *scan);
/* The cause of an errand, a commitment, a retreat, a giving up, a behaviour, or a fight with a taunter. */
void word_motive(struct buffer *out, const struct scan *scan);
/* Why it does not go to the body that it finds. */
void word_aloofness(struct buffer *out, const struct scan *scan);
/* Whole sentences, if there is anything to say: where its lead goes, how long its patience lasts, and so on.
 */
void word_outlook(struct buffer *out, const struct scan *scan);

/* word_behaviours.c */
/* Why the scan has taken its behaviour; and why rather than something of that weight, with the words for a
 * tie. */
void word_behaviour_motive(struct buffer *out, const struct scan *scan);
void word_behaviour_over(struct buffer *out, const struct scan *scan, double weight, const char *tie);

/* word_abilities.c */
void word_cooldown(struct buffer *out, int64_t until_ms, int64_t now_ms);
/* Each ends a sentence that has begun with "It ", about one who has decided to fight. */
void word_range_to_keep(struct buffer *out, const struct scan *scan);
void word_wait_for_place(struct buffer *out, const struct scan *scan);

/* word_routines.c */
/* What the place is called that its leash counts from. */
const char *word_home(const struct actor *npc);

/* word_effects.c */
/* To follow a field's value, if an effect has changed it. */
void word_effect_on(struct buffer *out, const struct actor *actor, enum actor_field field);
/* To follow a weight, or a perception for ACTION_NONE, if it holds only as long as an effect does. */
void word_dependence(struct buffer *out, const struct appraisal *appraisal, enum action action);
/* To follow "is": how an NPC is out of action. */
void word_idleness(struct buffer *out, const struct scan *scan);

/* summary.c */
/* The whole explanation in one sentence. With a target, it says what the NPC makes of that actor. */
void word_summary(struct buffer *out, const struct explanation *explanation);
