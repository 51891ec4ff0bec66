/* POST W/queries: paths and rays, answered a few at a time so that other worlds go on. */
#include "api/routes/routes.h"

#include "api/http/offload.h"
#include "api/json/encode.h"
#include "api/json/json_out.h"
#include "service/quota.h"
#include "sim/routes.h"
#include "sim/terrain.h"

#include <jansson.h>

#define MAX_QUERIES 10000 /* of each kind */
#define MAX_REPLY_BYTES (64 * MIB)
#define RAYS_PER_STEP 16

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
};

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

static bool decode_queries(struct decoder *decoder, json_t *json, void *item)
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

/* A space's ground is made when it is first needed, which may be for a query. */
static bool prepare_ground(struct runner *runner, struct space *space, struct error *error)
{
    if (!space || space->has_ground) return true;
    space_ground(runner->world, space);
    if (quota_check_query(runner, error)) return true;
    space_drop_ground(runner->world, space);
    return false;
}

static void answer_path(struct request *request, struct runner *runner)
{
    struct queries *queries = request->details;
    const struct segment_query *query = &queries->paths.items[queries->paths.done++];
    struct space *space = space_find(runner->world, query->space);
    if (!prepare_ground(runner, space, &request->job.error)) return;
    routes_query(runner->world, space, query->from, query->to, &queries->route);

    struct buffer *out = &request->reply;
    out_object(out, NULL);
    out_array(out, "points");
    LIST_EACH (point, queries->route.points) write_point(out, NULL, *point, queries->decimals);
    out_array_end(out);
    out_rounded(out, "length", queries->route.length, queries->decimals);
    out_flag(out, "complete", queries->route.is_complete);
    out_object_end(out);
    if (out->length > MAX_REPLY_BYTES)
        error_set(&request->job.error, ERROR_LIMIT_EXCEEDED,
                  "the paths would take over %s; ask for fewer at once", text_of_size(MAX_REPLY_BYTES).text);
}

static void answer_ray(struct buffer *out, struct queries *queries, const struct world *world)
{
    const struct segment_query *query = &queries->rays.items[queries->rays.done++];
    const struct space *space = space_find(world, query->space);
    struct obstacle obstacle = space ? terrain_cast(space, query->from, query->to) : (struct obstacle){0};
    out_object(out, NULL);
    out_flag(out, "clear", obstacle.kind == OBSTACLE_NONE);
    if (obstacle.kind != OBSTACLE_NONE) {
        struct vec3 point = query->from;
        for (int axis = 0; axis < AXIS_COUNT; axis++)
            point.along[axis] += obstacle.share * (query->to.along[axis] - point.along[axis]);
        write_point(out, "point", point, queries->decimals);
        encode_obstacle(out, space, obstacle);
    }
    out_object_end(out);
}

static bool answer_some(struct job *job, struct runner *runner)
{
    struct request *request = request_of(job);
    struct queries *queries = request->details;
    struct buffer *out = &request->reply;
    if (out->length == 0) {
        queries->decimals = encode_decimals(world_frame(runner->world));
        out_object(out, NULL);
        out_array(out, "paths");
    }
    if (queries->paths.done < queries->paths.count) {
        answer_path(request, runner);
        return false;
    }
    if (queries->rays.done == 0) {
        out_array_end(out);
        out_array(out, "rays");
    }
    for (int i = 0; i < RAYS_PER_STEP && queries->rays.done < queries->rays.count; i++)
        answer_ray(out, queries, runner->world);
    if (queries->rays.done < queries->rays.count) return false;
    out_array_end(out);
    out_object_end(out);
    return true;
}

static bool read_queries(struct request *request)
{
    return request_parse_body(request, decode_queries, request->details);
}

static bool submit_queries(struct request *request)
{
    request->job.work = answer_some;
    return request_submit(request, JOB_READ, NULL);
}

static void finish_queries(struct job *job)
{
    LIST_FREE(((struct queries *)request_of(job)->details)->route.points);
    request_finish(request_of(job));
}

bool post_queries(struct request *request)
{
    request_keep(request, sizeof(struct queries));
    request->job.finish = finish_queries;
    return offload_if_long(request, read_queries, submit_queries);
}
