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

/* SQLITE_OK, or why a sweep has failed. Commits would not notice that, and the log would grow without end. */
int sweeper_result(struct sweeper *sweeper);

/* Sweeps now, between transactions, and makes that the result. */
int sweeper_retry(struct sweeper *sweeper);

/* The same, and then gives the log's space back to the file system, unless a reader is using it. */
int sweeper_shorten_log(struct sweeper *sweeper);
