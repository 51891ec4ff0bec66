/* Reading a world back: its tables, then the journal on top of them, then the indexes. */
#pragma once

#include "store/store.h"

#include <sqlite3.h>

bool load_world(sqlite3 *connection, struct loading *loading, struct error *error);
