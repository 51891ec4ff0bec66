/* Paths that are found on threads that are free, before they are asked for.
 *
 * A ground's path follows from its doors and the two ends. So the code that decides stays on one thread and
 * in its order, and takes an early path only if that has the very ends that it asks about. One that was found
 * in vain costs time and nothing else: it makes no ground, and counts as no effort. */
#pragma once

#include "nav/ground_view.h"
#include "sim/space.h"

struct early_path {
    const struct space *space; /* NULL if it is not wanted; not used once the path has been tried */
    bool is_tried, is_complete;
    uint64_t version; /* of the ground that it was found on, or 0 if it has not been */
    struct place from, to;
    point_list points;
};

typedef LIST(struct early_path) early_path_list;

/* Where a walker is likely to head; see walk_guess.h. */
struct guess {
    struct actor *npc;
    struct vec3 from, to;
    const struct actor *quarry; /* who is there, or NULL */
};

struct guesses {
    LIST(struct guess) list;
    early_path_list paths; /* one for each */
};

/* A world's. All zeroes is ready for use. */
struct early_paths {
    LIST(struct ground_view *) views; /* for each seat; NULL until it is taken */
    uint64_t taken;                   /* so far; for tests */

    struct guesses present; /* in the order of the agenda's steerings */
    uint32_t steerings_seen, guesses_used;
    struct guesses coming; /* for routines, by the NPCs' addresses */
    int64_t foreseen_until_ms;
};

void early_paths_free(struct early_paths *early);

/* Whether the space has made its ground, and paths on that cost anything. */
static inline bool early_paths_serve(const struct space *space)
{
    return space->has_ground && (space->level || space->doors.count > 0);
}

/* How many to find at a time. */
uint32_t early_paths_batch_size(void);

/* Gives the list that many paths, of which none is wanted yet. */
void early_path_list_reset(early_path_list *paths, uint32_t count);
void early_path_list_free(early_path_list *paths);

/* Fills in the ends of a path and returns true, or else gives it up. It runs on any thread, so it must change
 * nothing else, and ask no ground but the one that it is given. It may work in the path's `points`. */
typedef bool end_finder(void *context, uint32_t index, struct ground *ground, struct early_path *path);

/* Finds those that are wanted, or most of them. */
void early_paths_find(struct early_paths *early, early_path_list *paths, end_finder *find_ends,
                      void *context);

/* As ground_path(), but takes `path` if that is the one. It may be NULL. */
bool early_paths_take(struct early_paths *early, const struct early_path *path, struct ground *ground,
                      const struct place *from, const struct place *to, point_list *points);
