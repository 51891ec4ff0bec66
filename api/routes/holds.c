/* The routes that hold worlds still. */
#include "api/routes/routes.h"

#include "api/json/json_out.h"
#include "service/holds.h"

static bool check_name(const struct request *request, struct error *error)
{
    return text_is_name(request->id) ||
           fail(error, ERROR_INVALID_VALUE,
                "a hold is on a world's name without its owner, which is " NAME_RULE ", unlike \"%.100s\"",
                request->id);
}

static bool fail_not_held(const struct request *request, struct error *error)
{
    return fail(error, ERROR_NOT_FOUND, "the name \"%s\" is not held", request->id);
}

bool list_holds(struct request *request, struct error *error)
{
    const struct map *holds = &request->server->service->holds;
    struct paging paging;
    if (!paging_from_query(&request->query, &request->arena, &paging, error)) return false;
    struct texts names = {arena_allocate(&request->arena, holds->count, sizeof *names.items), 0};
    MAP_EACH (struct hold, hold, *holds) names.items[names.count++] = hold->name;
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
    return holds_have(request->server->service, request->id) || fail_not_held(request, error);
}

struct pending {
    struct hold_change change;
    struct request *request;
};

static void finish_change(struct hold_change *change)
{
    struct request *request = CONTAINER_OF(change, struct pending, change)->request;
    if (change->error.code != ERROR_NONE)
        request->job.error = change->error;
    else if (change->holds)
        request->status = change->was_held ? 200 : 201;
    else if (change->was_held)
        request->status = 204;
    else
        fail_not_held(request, &request->job.error);
    request_finish(request);
}

static bool change_hold(struct request *request, bool holds, struct error *error)
{
    struct pending *pending = request_keep(request, sizeof *pending);
    *pending = (struct pending){{.name = request->id, .holds = holds, .finish = finish_change}, request};
    if (!holds_submit(request->server->service, &pending->change)) {
        *error = pending->change.error;
        return false;
    }
    request_defer(request);
    return true;
}

bool put_hold(struct request *request, struct error *error)
{
    encode_hold(request);
    return check_name(request, error) && change_hold(request, true, error);
}

bool delete_hold(struct request *request, struct error *error)
{
    return check_name(request, error) && change_hold(request, false, error);
}
