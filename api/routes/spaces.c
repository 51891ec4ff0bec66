/* The routes of spaces. */
#include "api/routes/routes.h"

#include "api/json/encode.h"

bool present_space(struct request *request, struct runner *runner)
{
    const struct space *space = space_find(runner->world, request->id);
    if (!space)
        return request_fail(request, ERROR_NOT_FOUND,
                            "the space \"%.128s\" has not been declared and has no actors", request->id);
    encode_space(&request->reply, space);
    return true;
}

bool present_spaces(struct request *request, struct runner *runner)
{
    return paging_reply(request, "spaces", &runner->world->spaces, NULL, encode_space);
}
