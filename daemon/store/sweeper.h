/* A thread that copies SQLite's write-ahead log into the database file. Left to SQLite, the writer would do
 * that itself every 4 MiB, and every commit would wait while the disk was synced. */
#pragma once

#include "store/database.h"

struct sweeper;

/* A result that is none of SQLite's, and no failure: some of the log must stay, since a reader needs it. */
#define LOG_IN_USE (-1)

/* The database must outlast it. Call the rest from the thread that writes. Returns NULL
 * on failure. */
struct sweeper *sweeper_start(const struct database *database, struct error *error);

/* Takes NULL. */
void sweeper_stop(struct sweeper *sweeper);

/* Call this between transactions. It seldom blocks. */
void sweeper_review(struct sweeper *sweeper);

/* SQLITE_OK, or why a sweep has failed. Commits would not notice that, and the log would grow without end. */
int sweeper_result(struct sweeper *sweeper);

/* Sweeps now, between transactions. Returns SQLite's result, which sweeper_result() then gives, or
 * LOG_IN_USE. */
int sweeper_sweep(struct sweeper *sweeper);

/* The same, and then gives the log's space back to the file system. */
int sweeper_shorten_log(struct sweeper *sweeper);
