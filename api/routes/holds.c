/* The routes that hold worlds still. */
#include "api/routes/routes.h"

#include "api/json/encode.h"

static bool check_name(struct request *request)
{
    return text_is_name(request->id) ||
           request_fail(request, ERROR_INVALID_VALUE,
                        "a hold is on a world's name without its owner, which is " NAME_RULE
                        ", unlike \"%.100s\"",
                        request->id);
}

static bool is_in_force(const void *hold)
{
    return ((const struct hold *)hold)->is_in_force;
}

bool list_holds(struct request *request)
{
    return paging_begin(request) &&
           paging_reply(request, "holds", &request->server->service->holds, is_in_force, encode_name);
}

bool get_hold(struct request *request)
{
    if (!check_name(request)) return false;
    encode_name(&request->reply, &request->id);
    return service_is_held(request->server->service, request->id) ||
           fail_not_held(&request->job.error, request->id);
}

static bool change_hold(struct request *request, bool deletes)
{
    return check_name(request) && service_is_ready(request->server->service, &request->job.error) &&
           request_submit_change(request,
                                 (struct admin_change){SUBJECT_HOLD, request->id, .deletes = deletes});
}

bool put_hold(struct request *request)
{
    encode_name(&request->reply, &request->id);
    return change_hold(request, false);
}

bool delete_hold(struct request *request)
{
    return change_hold(request, true);
}
