/* The trap that a test sets in a running daemon, through a file that both have mapped. TRAP_FILE names it,
 * and tests/e2e/faults.py is the other side. */
#pragma once

#include <stdbool.h>

enum point {
    POINT_ALLOCATION = 1 << 0,
    POINT_READ = 1 << 1,
    POINT_LOG_WRITE = 1 << 2,  /* to the write-ahead log or a rollback journal */
    POINT_FILE_WRITE = 1 << 3, /* to the database file itself */
    POINT_GROWTH = 1 << 4,     /* a write that makes either longer */
    POINT_SYNC = 1 << 5,
    POINT_ACTOR_ROW = 1 << 6, /* which only a checkpoint writes */
    POINT_WORLD_ROW = 1 << 7, /* which the last commit of an update writes */
};

/* Whether the operation at this point is to fail. If the trap is one that kills, it does not return true. */
bool trap_springs(enum point point);
