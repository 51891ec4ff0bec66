/* The routes of behaviours. */
#include "api/routes/routes.h"

#include "api/json/encode.h"

bool present_behaviour(struct request *request, struct runner *runner)
{
    const struct behaviour *behaviour = map_find(&runner->world->behaviours, request->id);
    if (!behaviour)
        return request_fail(request, ERROR_NOT_FOUND, "the world \"%s\" has no behaviour \"%.128s\"",
                            request->job.world, request->id);
    encode_behaviour(&request->reply, behaviour);
    return true;
}

bool present_behaviours(struct request *request, struct runner *runner)
{
    return paging_reply(request, "behaviours", &runner->world->behaviours, NULL, encode_behaviour);
}
