/* The routes of templates. */
#include "api/routes/routes.h"

#include "api/json/encode.h"

bool present_template(struct request *request, struct runner *runner)
{
    const struct actor_template *base = map_find(&runner->world->templates, request->id);
    if (!base)
        return request_fail(request, ERROR_NOT_FOUND, "the world \"%s\" has no template \"%.128s\"",
                            request->job.world, request->id);
    encode_template(&request->reply, base);
    return true;
}

bool present_templates(struct request *request, struct runner *runner)
{
    return paging_reply(request, "templates", &runner->world->templates, NULL, encode_template);
}
