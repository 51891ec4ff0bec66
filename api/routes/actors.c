/* The routes of actors. */
#include "api/routes/routes.h"

#include "api/json/encode.h"
#include "api/json/filters.h"
#include "api/json/json_out.h"
#include "api/routes/actor_options.h"
#include "base/text.h"
#include "rules/action.h"
#include "service/runner.h"
#include "sim/listing.h"

const struct actor *find_actor(const struct world *world, const struct job *job, const char *id,
                               struct error *error)
{
    const struct actor *actor = world_find(world, id);
    if (!actor)
        error_set(error, ERROR_ACTOR_NOT_FOUND, "the world \"%s\" has no actor \"%.128s\"", job->world, id);
    return actor;
}

static bool must_exist(struct job *job, const struct runner *runner, struct error *error)
{
    return find_actor(runner->world, job, request_of(job)->id, error);
}

static bool note_if_new(struct job *job, const struct runner *runner, struct error *error)
{
    (void)error;
    if (!world_find(runner->world, request_of(job)->id)) request_of(job)->status = 201;
    return true;
}

static bool was_allowed(struct job *job, struct runner *runner, struct error *error)
{
    if (job->answer.denied.count == 0) return true;
    const struct actor *actor = world_find(runner->world, request_of(job)->id);
    return fail(error, ERROR_NOT_AUTHORITY, "only the client \"%s\" may write the actor \"%s\"",
                actor_name(actor, ACTOR_AUTHORITY), actor->id);
}

static bool present_actor(struct job *job, struct runner *runner, struct error *error)
{
    const struct actor *actor = find_actor(runner->world, job, request_of(job)->id, error);
    if (!actor || !was_allowed(job, runner, error)) return false;
    encode_actor(&request_of(job)->reply, runner->world, actor);
    return true;
}

bool get_actor(struct request *request, struct error *error)
{
    (void)error;
    return request_submit(request, JOB_READ, present_actor);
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
    struct decoder decoder = request_decoder(request);
    request->precheck = replaces ? note_if_new : must_exist;
    request->job.finish = finish_write;
    return parse_actor(&decoder, request->body.bytes, request->body.length, request->id, replaces,
                       &request->submission) &&
           request_submit(request, JOB_UPDATE, present_actor);
}

bool put_actor(struct request *request, struct error *error)
{
    const char *fault = text_id_fault(request->id);
    if (fault) return fail(error, ERROR_INVALID_VALUE, "the actor's id in the path %s", fault);
    return write_actor(request, true);
}

bool patch_actor(struct request *request, struct error *error)
{
    (void)error;
    return write_actor(request, false);
}

bool delete_actor(struct request *request, struct error *error)
{
    (void)error;
    request->status = 204;
    request->submission.update.remove = (struct texts){&request->id, 1};
    request->precheck = must_exist;
    return request_submit(request, JOB_UPDATE, was_allowed);
}

/* A filter with no values lets all through. */
struct actor_listing {
    struct paging paging;
    unsigned kinds, actions;          /* one bit for each */
    struct texts spaces, authorities; /* sorted */
    const char *box_text;             /* or NULL */
    struct box box;
    struct actor_keys keys;
};

static bool is_listed(const struct actor *actor, const void *context)
{
    const struct actor_listing *listing = context;
    if (listing->kinds && !(listing->kinds & 1U << actor->kind)) return false;
    if (listing->actions && (actor_is_player(actor) || !(listing->actions & 1U << actor->state.action)))
        return false;
    return texts_admit(listing->authorities, actor_name(actor, ACTOR_AUTHORITY));
}

static bool present_actors(struct job *job, struct runner *runner, struct error *error)
{
    (void)error;
    const struct actor_listing *listing = request_of(job)->details;
    struct buffer *out = &request_of(job)->reply;
    struct world *world = runner->world;
    uint32_t limit = listing->paging.limit;
    const actor_list *page = listing_page(world, &(struct listing){listing->paging.after, limit + 1,
                                                                   listing->box_text ? &listing->box : NULL,
                                                                   listing->spaces, is_listed, listing});

    out_object(out, NULL);
    out_array(out, "actors");
    for (uint32_t i = 0; i < page->count && i < limit; i++)
        encode_actor_keys(out, world, page->items[i], listing->keys);
    out_array_end(out);
    if (page->count > limit) paging_encode_next(out, page->items[limit - 1]->id);
    cursor_encode(out, &world->log, world->log.newest);
    out_object_end(out);
    return true;
}

bool list_actors(struct request *request, struct error *error)
{
    static const struct field action = {"action", CHOICES(actions)};
    struct decoder decoder = request_decoder(request);
    const struct query *query = &request->query;
    struct arena *arena = &request->arena;
    struct actor_listing *listing = request_keep(request, sizeof *listing);
    return paging_from_query(query, arena, &listing->paging, error) &&
           filter_of_choices(&decoder, actor_field(ACTOR_KIND), query_all(query, "kind", arena),
                             &listing->kinds) &&
           filter_of_choices(&decoder, &action, query_all(query, "action", arena), &listing->actions) &&
           filter_of_ids(&decoder, "space", query_all(query, "space", arena), &listing->spaces) &&
           filter_of_ids(&decoder, "authority", query_all(query, "authority", arena),
                         &listing->authorities) &&
           query_text(query, "box", &listing->box_text, error) &&
           (!listing->box_text || box_from_text(listing->box_text, &listing->box, error)) &&
           actor_keys_from_texts(query_all(query, "fields", arena), &listing->keys, error) &&
           request_submit(request, JOB_READ, present_actors);
}
