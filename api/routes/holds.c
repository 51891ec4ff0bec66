/* The routes that hold worlds still. */
#include "api/routes/routes.h"

#include "api/json/json_out.h"

static bool check_name(const struct request *request, struct error *error)
{
    return text_is_name(request->id) ||
           fail(error, ERROR_INVALID_VALUE,
                "a hold is on a world's name without its owner, which is " NAME_RULE ", unlike \"%.100s\"",
                request->id);
}

bool list_holds(struct request *request, struct error *error)
{
    const struct map *holds = &request->server->service->holds;
    struct paging paging;
    if (!paging_from_query(&request->query, &request->arena, &paging, error)) return false;
    struct texts names = {arena_allocate(&request->arena, holds->count, sizeof *names.items), 0};
    MAP_EACH (struct hold, hold, *holds)
        if (hold->is_in_force) names.items[names.count++] = hold->name;
    paging_encode_names(&request->reply, "holds", &paging, names);
    return true;
}

static void encode_hold(struct request *request)
{
    out_object(&request->reply, NULL);
    out_text(&request->reply, "name", request->id);
    out_object_end(&request->reply);
}

bool get_hold(struct request *request, struct error *error)
{
    if (!check_name(request, error)) return false;
    encode_hold(request);
    return service_is_held(request->server->service, request->id) || fail_not_held(error, request->id);
}

static bool change_hold(struct request *request, bool deletes, struct error *error)
{
    return check_name(request, error) && service_is_ready(request->server->service, error) &&
           request_submit_change(request,
                                 (struct admin_change){SUBJECT_HOLD, request->id, .deletes = deletes});
}

bool put_hold(struct request *request, struct error *error)
{
    encode_hold(request);
    return change_hold(request, false, error);
}

bool delete_hold(struct request *request, struct error *error)
{
    return change_hold(request, true, error);
}
