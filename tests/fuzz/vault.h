/* A database in memory, written and read by the store's own code. Between inputs it holds just the town. */
#pragma once

#include "tests/fuzz/target.h"
#include "tests/fuzz/town.h"

#include <sqlite3.h>

sqlite3 *vault_connection(void);

/* Hands over the first column of each row of a query. */
void vault_sample(const char *sql, sample_taker *take, void *context);

/* A world that has never been saved must load as it is: from the journal, and again after a checkpoint. */
void vault_promise_round_trip(struct world *world);

/* Damages the stored town with SQL whose ?1 is the bytes, and returns whether it still loads. If it does, it
 * must make valid replies, play on, and come back the same once it has been saved. */
bool vault_survives(const char *sql, const char *bytes, size_t length);

/* To go before other SQL: has the actors read from their columns, as in the old formats, each with a blank
 * mind. */
#define AS_OLD_ROWS "DELETE FROM actor_pages; UPDATE actors SET mind = x'00000000000004000000000000000000';"
