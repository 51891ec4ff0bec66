/* Crimes: who witnesses one, and how word of it reaches a guard. What is known of a crime is kept on the
 * culprit, so that a truce can settle all of it at once. */
#pragma once

#include "sim/scan.h"

/* `crime` is a place in the setting `crimes`, and `victim` may be NULL. */
void crimes_commit(struct world *world, struct actor *culprit, const struct actor *victim, unsigned crime,
                   double value);

/* The same for what quarrel_crime() has made of a blow. */
void crimes_commit_by_blow(struct world *world, struct actor *culprit, const struct actor *victim, int crime);

/* The first culprit of whom the witness has anything left to tell, or NULL. */
struct actor *crimes_culprit_to_report(const struct world *world, const struct actor *witness);

/* Has the witness tell the guard all that it has seen of the culprit. */
void crimes_tell(struct world *world, struct actor *witness, struct actor *culprit, struct actor *guard);

/* Drops from a witness's memory the culprits of whom it has nothing left to tell. */
void crimes_tidy(struct world *world, struct actor *witness);

/* The witness will tell nobody. */
void crimes_silence(struct world *world, struct actor *witness);

/* All the culprit's crimes are settled, known or not. */
void crimes_settle(struct world *world, struct actor *culprit);

/* The first item of the culprit's that the witness can still tell of, or NULL. */
const struct untold *crimes_first_to_tell(const struct world *world, const struct actor *witness,
                                          const struct actor *culprit);
