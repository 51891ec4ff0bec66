/* The routes of spaces. */
#include "api/routes/routes.h"

#include "api/json/encode.h"
#include "api/json/json_out.h"
#include "base/memory.h"
#include "service/runner.h"

/* One space can have tens of thousands of boxes, so a page also ends when it has grown this large. */
#define FULL_PAGE_BYTES (4 * MIB)

static bool present_space(struct job *job, struct runner *runner, struct error *error)
{
    struct request *request = request_of(job);
    const struct space *space = space_find(runner->world, request->id);
    if (!space)
        return fail(error, ERROR_NOT_FOUND, "the space \"%.128s\" has not been declared and has no actors",
                    request->id);
    encode_space(&request->reply, space);
    return true;
}

bool get_space(struct request *request, struct error *error)
{
    (void)error;
    return request_submit(request, JOB_READ, present_space);
}

static bool present_spaces(struct job *job, struct runner *runner, struct error *error)
{
    (void)error;
    struct request *request = request_of(job);
    const struct paging *paging = request->details;
    const struct world *world = runner->world;
    struct texts ids = {arena_allocate(&request->arena, world->spaces.count, sizeof *ids.items), 0};
    MAP_EACH (struct space, space, world->spaces) ids.items[ids.count++] = space->id;
    bool has_more = paging_select(paging, &ids);

    struct buffer *out = &request->reply;
    uint32_t shown = 0;
    out_object(out, NULL);
    out_array(out, "spaces");
    while (shown < ids.count && out->length < FULL_PAGE_BYTES)
        encode_space(out, space_find(world, ids.items[shown++]));
    out_array_end(out);
    if (has_more || shown < ids.count) paging_encode_next(out, ids.items[shown - 1]);
    out_object_end(out);
    return true;
}

bool list_spaces(struct request *request, struct error *error)
{
    return paging_from_query(&request->query, &request->arena, request_keep(request, sizeof(struct paging)),
                             error) &&
           request_submit(request, JOB_READ, present_spaces);
}
