/* The routes of templates. */
#include "api/routes/routes.h"

#include "api/json/encode.h"
#include "service/runner.h"

static bool present_template(struct job *job, struct runner *runner, struct error *error)
{
    struct request *request = request_of(job);
    const struct actor_template *base = map_find(&runner->world->templates, request->id);
    if (!base)
        return fail(error, ERROR_NOT_FOUND, "the world \"%s\" has no template \"%.128s\"", job->world,
                    request->id);
    encode_template(&request->reply, base);
    return true;
}

bool get_template(struct request *request, struct error *error)
{
    (void)error;
    return request_submit(request, JOB_READ, present_template);
}

static bool present_templates(struct job *job, struct runner *runner, struct error *error)
{
    (void)error;
    struct request *request = request_of(job);
    paging_encode_map(&request->reply, "templates", request->details, &runner->world->templates,
                      encode_template, &request->arena);
    return true;
}

bool list_templates(struct request *request, struct error *error)
{
    return paging_from_query(&request->query, &request->arena, request_keep(request, sizeof(struct paging)),
                             error) &&
           request_submit(request, JOB_READ, present_templates);
}
