/* The routes of one actor. */
#include "api/routes/routes.h"

#include "api/json/encode.h"

struct actor *find_actor(struct request *request, const struct world *world, const char *id)
{
    struct actor *actor = world_find(world, id);
    if (!actor)
        error_set(&request->job.error, ERROR_ACTOR_NOT_FOUND, "the world \"%s\" has no actor \"%.128s\"",
                  request->job.world, id);
    return actor;
}

static bool must_exist(struct request *request, const struct runner *runner)
{
    return find_actor(request, runner->world, request->id);
}

static bool note_if_new(struct request *request, const struct runner *runner)
{
    if (!world_find(runner->world, request->id)) request->status = 201;
    return true;
}

static bool was_allowed(struct request *request, struct runner *runner)
{
    if (request->job.result.denied.count == 0) return true;
    const struct actor *actor = world_find(runner->world, request->id);
    return request_fail(request, ERROR_NOT_AUTHORITY, "only the client \"%s\" may write the actor \"%s\"",
                        actor_name(actor, ACTOR_AUTHORITY), actor->id);
}

bool present_actor(struct request *request, struct runner *runner)
{
    const struct actor *actor = find_actor(request, runner->world, request->id);
    if (!actor || !was_allowed(request, runner)) return false;
    encode_actor(&request->reply, runner->world, actor, all_actor_keys());
    return true;
}

/* The body was the update's one entry, so a pointer into the update loses its first steps. */
static void finish_write(struct job *job)
{
    static const char entry[] = "/actors/0";
    char *pointer = job->error.pointer;
    if (text_starts_with(pointer, entry))
        memmove(pointer, pointer + strlen(entry), strlen(pointer) - strlen(entry) + 1);
    request_finish(request_of(job));
}

static bool write_actor(struct request *request, bool replaces)
{
    request->precheck = replaces ? note_if_new : must_exist;
    request->job.finish = finish_write;
    return parse_actor(&request->decoder, request->body.bytes, request->body.length, request->id, replaces,
                       &request->submission) &&
           request_submit(request, JOB_UPDATE, present_actor);
}

bool put_actor(struct request *request)
{
    const char *fault = text_id_fault(request->id);
    if (fault) return request_fail(request, ERROR_INVALID_VALUE, "the actor's id in the path %s", fault);
    return write_actor(request, true);
}

bool patch_actor(struct request *request)
{
    return write_actor(request, false);
}

bool delete_actor(struct request *request)
{
    request->status = 204;
    request->submission.update.remove = (struct texts){&request->id, 1};
    request->precheck = must_exist;
    return request_submit(request, JOB_UPDATE, was_allowed);
}
