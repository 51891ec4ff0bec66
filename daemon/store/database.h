/* Opening the database file: claiming it, recognising it and bringing its schema up to date. */
#pragma once

#include "base/error.h"

#include <sqlite3.h>

struct database {
    int lock;          /* a descriptor of the file, which keeps other daemons off it */
    sqlite3 *writing;  /* for the writer thread */
    sqlite3 *sweeping; /* see sweeper.h */
    sqlite3 *reading;  /* for the loop */
};

/* A file that is in use, is not npcd's, or is from a newer npcd is refused untouched. On failure there is
 * nothing to close. */
bool database_open(struct database *database, const char *path, bool sync_full, struct error *error);
void database_close(struct database *database);

/* The `user_version` that this program writes: how many migrations it has. */
int database_version(void);
