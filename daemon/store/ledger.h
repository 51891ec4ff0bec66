/* How much of one world the database has, and the statements that bring it up to date.
 *
 * Changes to actors, which are many, are appended to the journal, or saved as move_blocks.h has it. A
 * checkpoint later writes the pages of the changed actors, a few at a time while the world goes on, and then
 * drops the journal as it stood when the checkpoint began. Everything else goes straight into its table.
 *
 * A checkpoint also shows those actors in the table `actors`, which is for people. That costs several times
 * as much, so in a busy world each checkpoint shows only a share of them, going on from where the last one
 * stopped.
 *
 * A ledger takes each batch to be committed. If one is not, the world must be loaded again. */
#pragma once

#include "sim/world.h"
#include "store/batch.h"
#include "store/move_blocks.h"
#include "store/stored_levels.h"

struct ledger {
    int64_t number;           /* of the world, in the database */
    const char *owner, *name; /* not owned */

    int64_t saved_ms, saved_spare_us;
    uint64_t saved_seq, saved_event_bytes;
    uint32_t actors_saved; /* from the front of the world's list of the unsaved */
    bool has_row, has_parts, may_have_stray_parts;
    struct level_progress levels;
    struct move_blocks move_blocks;

    int64_t trimmed_entry, last_entry; /* the journal has those in between */
    uint64_t journal_bytes;            /* since the last checkpoint began */
    LIST(uint8_t) stale;               /* for each slot, how far behind its row in `actors` is */
    uint32_t stale_count;

    bool checkpointing;
    uint32_t next_slot;
    uint32_t shown_to;           /* the slot from which `actors` is next to be brought up to date */
    int64_t rows_allowed;        /* of that table, in the checkpoint under way */
    uint64_t folded_entry_bytes; /* on average */
    int64_t folded_entry;        /* the last that the checkpoint under way makes needless */
};

/* An update that came with a key. The strings are not owned. */
struct stored_receipt {
    const char *client, *key;
    int64_t number; /* rises, for each client */
    uint64_t fingerprint;
    struct wire_reader answer;
};

/* For a world that the database does not have yet. The strings must outlast the ledger. */
struct ledger ledger_for_new_world(int64_t number, const char *owner, const char *name);
void ledger_free(struct ledger *ledger);

/* Whether anything is unsaved, other than that time has passed. */
bool ledger_has_news(const struct ledger *ledger, const struct world *world);

/* Whether it has events, or parts, that ledger_save() has yet to make count. */
bool ledger_has_events(const struct ledger *ledger, const struct world *world);

uint32_t ledger_unsaved_actors(const struct ledger *ledger, const struct world *world);

/* Adds all that is unsaved to the batch, which may be nothing. The world's agenda must be done. */
void ledger_save(struct ledger *ledger, struct world *world, struct batch *batch);

/* Adds some of the unsaved actors and events, even in the middle of the world's agenda.
 * They count only once ledger_save() has been committed too. Saving long work in parts keeps each commit
 * short, lets the writer work alongside, and reads the actors while they are still in the cache. */
void ledger_save_part(struct ledger *ledger, struct world *world, struct batch *batch);

/* The same for some of the bytes of new levels, once the agenda is done. Returns whether those were the last.
 */
bool ledger_save_levels(struct ledger *ledger, const struct world *world, struct batch *batch);

/* The same for some of the levels, spaces, templates and actors of a world that has never been saved. If it
 * never is, they stay until ledger_delete_world() or the next start. Returns whether those were the last. */
bool ledger_save_imported(struct ledger *ledger, struct world *world, struct batch *batch);

/* It will write about that many rows of `actors` at most. */
void ledger_begin_checkpoint(struct ledger *ledger, int64_t rows_allowed);

/* Carries it on by `rows` rows' worth of work; `checkpointing` tells whether there is more to do. The world
 * must have no news. */
void ledger_checkpoint(struct ledger *ledger, const struct world *world, int64_t rows, struct batch *batch);

/* Drops the events before `oldest`, here and in the world. They must have been saved. */
void ledger_trim_events(struct ledger *ledger, struct world *world, uint64_t oldest, struct batch *batch);

void ledger_add_receipt(const struct ledger *ledger, const struct stored_receipt *receipt,
                        struct batch *batch);
void ledger_trim_receipts(const struct ledger *ledger, const char *client, int64_t last, struct batch *batch);

/* A NULL `role` removes the member. */
void ledger_set_member(const struct ledger *ledger, const char *client, const char *role,
                       struct batch *batch);

/* The world is gone with this batch, and the cleaner then deletes its rows. Only the ledger's number counts.
 */
void ledger_delete_world(const struct ledger *ledger, struct batch *batch);

/* Notes that a slot's row lacks some changes. */
void ledger_note_stale(struct ledger *ledger, const struct unsaved_actor *changes);
