/* The routes of spaces. */
#include "api/routes/routes.h"

#include "api/json/encode.h"
#include "service/runner.h"
#include "sim/spaces.h"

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
    paging_encode_map(&request->reply, "spaces", request->details, &runner->world->spaces, encode_space,
                      &request->arena);
    return true;
}

bool list_spaces(struct request *request, struct error *error)
{
    return paging_from_query(&request->query, &request->arena, request_keep(request, sizeof(struct paging)),
                             error) &&
           request_submit(request, JOB_READ, present_spaces);
}
