/* The memory that a client's worlds take, and what happens at --max-memory.
 *
 * State (actors, spaces and levels) may fill the limit, and an update that would add more is refused. Events
 * have what is left, and the oldest give way. So that a full world can still be played, events, keys and
 * what reports add to NPCs' memory may each take an eighth of the limit whatever else there is.
 *
 * Old events give way only between jobs, and what an update's scans and attacks will add is not known in
 * advance. So that is counted as they run, and may take what is free and an eighth of the limit more. */
#pragma once

#include "service/runner.h"

/* Brings the owner's usage up to date with the runner. */
void quota_recount(struct runner *runner);

/* Whether there is room for an update, and for its key if it has one. `is_new` is for a world that the update
 * has just created. This and quota_check_what_if() also refuse doors that are over the limits on their
 * ground. */
bool quota_check(struct runner *runner, const struct update *update, bool has_key, bool is_new,
                 struct error *error);

/* Whether there is room so far for what the update under way has led to. */
bool quota_check_progress(struct runner *runner, const struct update *update, struct error *error);

/* Whether there is room so far for a world that is being imported, with `extra` bytes that go with it. */
bool quota_check_import(struct environment *env, const char *owner, const struct world *world, size_t extra,
                        struct error *error);

/* Whether there is room, while a what-if lasts, for the door sets that its update brings. */
bool quota_check_what_if(const struct runner *runner, const struct update *update, struct error *error);

/* What is left for the state of a client's worlds. */
uint64_t quota_room(struct environment *env, const char *owner);

/* How many bytes of events the world may keep, if it has `kept` now. For any thread. */
size_t quota_for_events(const struct runner *runner, uint64_t kept);
