/* A thread that copies SQLite's write-ahead log into the database file. Left to SQLite, the writer would do
 * that itself every 4 MiB, and every commit would wait while the disk was synced. */
#pragma once

#include "store/database.h"

struct sweeper;

/* The database must outlast it. Call the rest from the thread that writes. Returns NULL
 * on failure. */
struct sweeper *sweeper_start(const struct database *database, struct error *error);

/* Takes NULL. */
void sweeper_stop(struct sweeper *sweeper);

/* Call this between transactions. It seldom blocks. */
void sweeper_review(struct sweeper *sweeper);
