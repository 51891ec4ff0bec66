/* The routes of levels, but for uploading one. */
#include "api/routes/routes.h"

#include "api/json/encode.h"
#include "api/json/json_out.h"
#include "sim/levels.h"

/* Returns NULL on failure. */
static const struct named_level *find_level(struct request *request, const struct runner *runner)
{
    const struct named_level *named = levels_find(runner->world, request->id);
    if (!named)
        error_set(&request->job.error, ERROR_NOT_FOUND, "the world \"%s\" has no level \"%.128s\"",
                  request->job.world, request->id);
    return named;
}

bool present_level(struct request *request, struct runner *runner)
{
    const struct named_level *named = find_level(request, runner);
    if (named) encode_level(&request->reply, named);
    return named;
}

bool present_levels(struct request *request, struct runner *runner)
{
    return paging_reply(request, "levels", &runner->world->levels, NULL, encode_level);
}

static bool must_exist(struct request *request, const struct runner *runner)
{
    return find_level(request, runner);
}

bool delete_level(struct request *request)
{
    request->status = 204;
    request->precheck = must_exist;
    request->submission.update.level.id = request->id;
    return request_submit(request, JOB_UPDATE, NULL);
}

/* A navmesh is written as it is downloaded, in two passes over the polygons. Each has vertices of its own. */
struct download {
    struct level *level;
    uint64_t next; /* the polygon, counting on through the second pass */
    uint64_t next_vertex;
};

static bool hold_level(struct request *request, struct runner *runner)
{
    const struct named_level *named = find_level(request, runner);
    if (named) ((struct download *)request->details)->level = level_hold(named->level);
    return named;
}

static void release_level(struct request *request)
{
    level_release(((struct download *)request->details)->level);
}

static void write_vertices(struct buffer *out, const struct level *level, uint32_t polygon)
{
    struct vec3 corners[MAX_POLYGON_CORNERS];
    unsigned count = level_polygon(level, polygon, corners);
    int decimals = encode_decimals(level->frame);
    for (unsigned i = 0; i < count; i++)
        for (int axis = 0; axis < AXIS_COUNT; axis++)
            out_rounded(out, NULL, corners[i].along[axis], decimals);
}

static void write_indices(struct buffer *out, struct download *download, uint32_t polygon)
{
    struct vec3 corners[MAX_POLYGON_CORNERS];
    out_array(out, NULL);
    for (unsigned left = level_polygon(download->level, polygon, corners); left > 0; left--)
        out_whole(out, NULL, download->next_vertex++);
    out_array_end(out);
}

static bool produce_navmesh(struct request *request)
{
    struct download *download = request->details;
    struct buffer *out = &request->reply;
    uint64_t count = download->level->polygon_count;
    if (download->next == 2 * count) return true;
    uint64_t next = download->next++;
    if (next % count == 0)
        buffer_add_text(out, next == 0 ? "{\"vertices\":[" : "],\"polygons\":[");
    else if (out->length == 0)
        buffer_add_text(out, ", "); /* what came before has been sent, so the encoder can't see it */
    if (next < count)
        write_vertices(out, download->level, (uint32_t)next);
    else
        write_indices(out, download, (uint32_t)(next - count));
    if (download->next == 2 * count) buffer_add_text(out, "]}\n");
    return true;
}

bool get_navmesh(struct request *request)
{
    static const struct request_hooks hooks = {.release = release_level, .produce = produce_navmesh};
    request_keep(request, sizeof(struct download));
    request_set_hooks(request, &hooks);
    return submit_read(request, hold_level);
}
