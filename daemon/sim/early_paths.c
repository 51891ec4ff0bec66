#include "sim/early_paths.h"

#include "base/thread_pool.h"

#define PATHS_PER_SEAT 128
#define LARGEST_BATCH 1024

/* Of spaces with the same level and doors only one is ready at a time, so each takes a round. */
#define MOST_ROUNDS 4
#define FEWEST_PATHS 8 /* for a round */

/* A longer path is not kept, which bounds the memory of a batch. */
#define MOST_POINTS 1024

static void free_guesses(struct guesses *guesses)
{
    LIST_FREE(guesses->list);
    early_path_list_free(&guesses->paths);
}

void early_paths_free(struct early_paths *early)
{
    LIST_EACH (view, early->views) ground_view_destroy(*view);
    LIST_FREE(early->views);
    free_guesses(&early->present);
    free_guesses(&early->coming);
}

uint32_t early_paths_batch_size(void)
{
    return MIN(PATHS_PER_SEAT * thread_pool_width(), LARGEST_BATCH);
}

void early_path_list_reset(early_path_list *paths, uint32_t count)
{
    while (paths->count > count) free(paths->items[--paths->count].points.items);
    LIST_EACH (path, *paths) *path = (struct early_path){.points = path->points};
    while (paths->count < count) LIST_PUSH(*paths, (struct early_path){0});
}

void early_path_list_free(early_path_list *paths)
{
    early_path_list_reset(paths, 0);
    LIST_FREE(*paths);
}

struct batch {
    struct early_paths *early;
    early_path_list *paths;
    end_finder *find_ends;
    void *context;
};

static bool is_wanted(const struct early_path *path)
{
    return path->space && !path->is_tried && early_paths_serve(path->space);
}

static void find_path(void *context, uint32_t index, unsigned seat)
{
    const struct batch *batch = context;
    struct early_path *path = &batch->paths->items[index];
    if (!is_wanted(path) || !ground_is_ready(path->space->ground)) return;
    path->is_tried = true;
    struct ground *ground = ground_view_of(&batch->early->views.items[seat], path->space->ground);
    if (!batch->find_ends(batch->context, index, ground, path)) return;
    path->is_complete = ground_path(ground, &path->from, &path->to, &path->points);
    if (path->points.count <= MOST_POINTS)
        path->version = ground_version(ground);
    else
        LIST_FREE(path->points);
}

/* Returns how many paths are still wanted. */
static uint32_t make_grounds_ready(const early_path_list *paths)
{
    uint32_t wanted = 0;
    LIST_EACH (path, *paths) {
        if (!is_wanted(path)) continue;
        thread_pool_yield();
        ground_make_ready(path->space->ground);
        wanted++;
    }
    return wanted;
}

void early_paths_find(struct early_paths *early, early_path_list *paths, end_finder *find_ends, void *context)
{
    while (early->views.count < thread_pool_width()) LIST_PUSH(early->views, NULL);
    for (int round = 0; round < MOST_ROUNDS && make_grounds_ready(paths) >= FEWEST_PATHS; round++)
        thread_pool_share(paths->count, find_path, &(struct batch){early, paths, find_ends, context});
}

static bool is_same_place(const struct place *a, const struct place *b)
{
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): to the bit
    return a->polygon == b->polygon && memcmp(&a->point, &b->point, sizeof a->point) == 0;
}

bool early_paths_take(struct early_paths *early, const struct early_path *path, struct ground *ground,
                      const struct place *from, const struct place *to, point_list *points)
{
    if (!path || path->version != ground_version(ground) || !is_same_place(&path->from, from) ||
        !is_same_place(&path->to, to))
        return ground_path(ground, from, to, points);
    early->taken++;
    points->count = 0;
    LIST_EACH (point, path->points) LIST_PUSH(*points, *point);
    return path->is_complete;
}
