#include "api/json/queries.h"

#include "api/json/encode.h"
#include "api/json/json_out.h"
#include "base/thread_pool.h"
#include "sim/routes.h"

#include <jansson.h>

#define MAX_QUERIES 10000 /* of each kind */
#define MAX_REPLY_BYTES (64 * MIB)
#define RAYS_PER_BUNDLE 16

/* With fewer left than these, it does not pay to wake another thread. */
#define FEWEST_SHARED_PATHS 16
#define FEWEST_SHARED_RAYS 512

#define MOST_SHARED_RAYS 2048 /* in one step */

struct segment_query {
    struct vec3 from, to;
    const char *space;
};

struct query_list {
    const struct segment_query *items;
    uint32_t count, done;
};

struct queries {
    struct query_list paths, rays;
    int decimals;
    struct route route;

    /* What other threads have helped to find, for the queries of one step. */
    early_path_list early_paths;
    LIST(struct obstacle) obstacles;
};

struct queries *queries_create(struct arena *arena)
{
    return arena_allocate(arena, 1, sizeof(struct queries));
}

void queries_release(struct queries *queries)
{
    LIST_FREE(queries->route.points);
    early_path_list_free(&queries->early_paths);
    LIST_FREE(queries->obstacles);
}

static bool decode_query(struct decoder *decoder, json_t *json, void *item)
{
    enum { FROM, TO, SPACE, COUNT };
    static const char *const names[] = {"from", "to", "space", NULL};
    struct segment_query *query = item;
    struct member members[COUNT];
    if (!decode_members(decoder, json, &(struct shape){"a query", names, NULL}, members)) return false;
    for (int i = FROM; i <= TO; i++) {
        if (!decode_require(decoder, &members[i], "a query", names[i])) return false;
        if (!decode_vector(decoder, members[i].value, names[i], i == FROM ? &query->from : &query->to))
            return fail_in(decoder->error, members[i].key);
    }
    query->space = actor_field(ACTOR_SPACE)->initial.name;
    return !members[SPACE].value || decode_id(decoder, members[SPACE].value, "space", &query->space) ||
           fail_in(decoder->error, members[SPACE].key);
}

static bool decode_query_list(struct decoder *decoder, const struct member *member, const char *name,
                              struct query_list *list)
{
    if (!member->value) return true;
    if (json_array_size(member->value) > MAX_QUERIES)
        return fail_on(decoder->error, member->key, ERROR_LIMIT_EXCEEDED,
                       "%zu %s in a request is over the limit of %d; send them in several",
                       json_array_size(member->value), name, MAX_QUERIES);
    list->items = decode_items(decoder, member->value, name, sizeof *list->items, decode_query, &list->count);
    return list->items || fail_in(decoder->error, member->key);
}

bool queries_decode(struct decoder *decoder, json_t *json, void *item)
{
    static const char *const names[] = {"paths", "rays", NULL};
    struct queries *queries = item;
    struct member members[COUNT_OF(names)];
    return decode_members(decoder, json, &(struct shape){"a body of queries", names, NULL}, members) &&
           decode_query_list(decoder, &members[0], names[0], &queries->paths) &&
           decode_query_list(decoder, &members[1], names[1], &queries->rays);
}

static void write_point(struct buffer *out, const char *key, struct vec3 point, int decimals)
{
    out_array(out, key);
    for (int axis = 0; axis < AXIS_COUNT; axis++) out_rounded(out, NULL, point.along[axis], decimals);
    out_array_end(out);
}

static bool answer_path(struct buffer *out, struct queries *queries, struct world *world,
                        const struct early_path *early, struct error *error)
{
    const struct segment_query *query = &queries->paths.items[queries->paths.done++];
    struct space *space = space_find(world, query->space);
    routes_query(world, space, query->from, query->to, early, &queries->route);

    out_object(out, NULL);
    out_array(out, "points");
    LIST_EACH (point, queries->route.points) write_point(out, NULL, *point, queries->decimals);
    out_array_end(out);
    out_rounded(out, "length", queries->route.length, queries->decimals);
    out_flag(out, "complete", queries->route.is_complete);
    out_object_end(out);
    return out->length <= MAX_REPLY_BYTES ||
           fail(error, ERROR_LIMIT_EXCEEDED, "the paths would take over %s; ask for fewer at once",
                text_of_size(MAX_REPLY_BYTES).text);
}

static bool locate_ends(void *context, uint32_t index, struct ground *ground, struct early_path *path)
{
    const struct query_list *paths = context;
    const struct segment_query *query = &paths->items[paths->done + index];
    return routes_locate_ends(ground, query->from, query->to, path) &&
           routes_may_be_direct(path->space, &path->from, &path->to);
}

static void answer_some_paths(struct buffer *out, struct queries *queries, struct world *world,
                              struct error *error)
{
    struct query_list *paths = &queries->paths;
    uint32_t count = MIN(paths->count - paths->done, early_paths_batch_size());
    /* The first is answered alone, as it may have to make the ground. */
    if (paths->done == 0 || count < FEWEST_SHARED_PATHS || !thread_pool_has_room()) {
        answer_path(out, queries, world, NULL, error);
        return;
    }
    early_path_list_reset(&queries->early_paths, count);
    for (uint32_t i = 0; i < count; i++)
        queries->early_paths.items[i].space = space_find(world, paths->items[paths->done + i].space);
    early_paths_find(&world->early_paths, &queries->early_paths, locate_ends, paths);
    LIST_EACH (early, queries->early_paths) {
        thread_pool_yield();
        if (!answer_path(out, queries, world, early, error)) return;
    }
}

struct casting {
    const struct world *world;
    struct queries *queries;
};

/* One ray is too little work to hand out by itself. */
static void cast_bundle(void *context, uint32_t bundle, unsigned seat)
{
    (void)seat;
    const struct casting *casting = context;
    struct queries *queries = casting->queries;
    uint32_t end = MIN((bundle + 1) * RAYS_PER_BUNDLE, queries->obstacles.count);
    for (uint32_t i = bundle * RAYS_PER_BUNDLE; i < end; i++) {
        thread_pool_yield();
        const struct segment_query *query = &queries->rays.items[queries->rays.done + i];
        const struct space *space = space_find(casting->world, query->space);
        queries->obstacles.items[i] =
            space ? terrain_cast(space, query->from, query->to) : (struct obstacle){0};
    }
}

static void answer_ray(struct buffer *out, struct queries *queries, const struct world *world,
                       struct obstacle obstacle)
{
    const struct segment_query *query = &queries->rays.items[queries->rays.done++];
    out_object(out, NULL);
    out_flag(out, "clear", obstacle.kind == OBSTACLE_NONE);
    if (obstacle.kind != OBSTACLE_NONE) {
        struct vec3 point = query->from;
        for (int axis = 0; axis < AXIS_COUNT; axis++)
            point.along[axis] += obstacle.share * (query->to.along[axis] - point.along[axis]);
        write_point(out, "point", point, queries->decimals);
        encode_obstacle(out, space_find(world, query->space), obstacle);
    }
    out_object_end(out);
}

static void answer_some_rays(struct buffer *out, struct queries *queries, const struct world *world)
{
    uint32_t left = queries->rays.count - queries->rays.done;
    bool shares = left >= FEWEST_SHARED_RAYS && thread_pool_has_room();
    uint32_t count = MIN(left, shares ? MOST_SHARED_RAYS : RAYS_PER_BUNDLE);
    LIST_RESERVE(queries->obstacles, count);
    queries->obstacles.count = count;
    thread_pool_share((count + RAYS_PER_BUNDLE - 1) / RAYS_PER_BUNDLE, cast_bundle,
                      &(struct casting){world, queries});
    LIST_EACH (obstacle, queries->obstacles) answer_ray(out, queries, world, *obstacle);
}

bool queries_answer_some(struct queries *queries, struct runner *runner, struct buffer *out,
                         struct error *error)
{
    if (out->length == 0) {
        queries->decimals = encode_decimals(world_frame(runner->world));
        out_object(out, NULL);
        out_array(out, "paths");
    }
    if (queries->paths.done < queries->paths.count) {
        answer_some_paths(out, queries, runner->world, error);
        return false;
    }
    if (queries->rays.done == 0) {
        out_array_end(out);
        out_array(out, "rays");
    }
    answer_some_rays(out, queries, runner->world);
    if (queries->rays.done < queries->rays.count) return false;
    out_array_end(out);
    out_object_end(out);
    return true;
}
