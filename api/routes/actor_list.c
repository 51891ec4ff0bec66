/* GET W/actors: a page of actors, with its filters and its choice of keys. */
#include "api/routes/routes.h"

#include "api/json/encode.h"
#include "api/json/json_out.h"
#include "rules/action.h"

#define STATE_PREFIX "state."

/* Reads a decimal number that `ending` follows, and moves past both. */
static bool read_coordinate(const char **text, char ending, double *coordinate)
{
    size_t length = strspn(*text, "0123456789+-.eE");
    char *end;
    *coordinate = strtod(*text, &end);
    if (length == 0 || end != *text + length || *end != ending || !isfinite(*coordinate)) return false;
    *text = end + 1;
    return true;
}

/* Reads "x,y,z,x,y,z": the lowest corner, then the highest. */
static bool box_from_text(const char *text, struct box *box, struct error *error)
{
    const char *next = text;
    for (int i = 0; i < 2 * AXIS_COUNT; i++) {
        struct vec3 *corner = i < AXIS_COUNT ? &box->min : &box->max;
        if (!read_coordinate(&next, i + 1 < 2 * AXIS_COUNT ? ',' : '\0', &corner->along[i % AXIS_COUNT]))
            return fail(error, ERROR_BAD_REQUEST,
                        "box must be six numbers, the lowest x,y,z and then the highest, not \"%.100s\"",
                        text);
    }
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        if (box->min.along[axis] > box->max.along[axis])
            return fail(error, ERROR_BAD_REQUEST,
                        "box must give its lowest corner first, but its %c goes from %.15g down to %.15g",
                        'x' + axis, box->min.along[axis], box->max.along[axis]);
    return true;
}

static bool choose_key(const char *name, struct actor_keys *keys, struct error *error)
{
    if (text_equal_loosely(name, "id")) return true;
    if (text_equal_loosely(name, "state")) {
        keys->state = ALL_STATE_KEYS;
        return true;
    }
    if (strncasecmp(name, STATE_PREFIX, strlen(STATE_PREFIX)) == 0) {
        int key = text_find_loosely(state_key_names, name + strlen(STATE_PREFIX));
        if (key >= 0) keys->state |= 1U << key;
        return key >= 0 ||
               fail(error, ERROR_BAD_REQUEST, "in fields, \"" STATE_PREFIX "\" must go before %s, not \"%s\"",
                    text_list_choices(state_key_names).text, name + strlen(STATE_PREFIX));
    }
    int index = field_find(&actor_fields, name);
    if (index >= 0) {
        keys->fields = mask_with(keys->fields, (unsigned)index);
        return true;
    }

    if (!*name) return fail(error, ERROR_BAD_REQUEST, "fields has an empty name; write it as kind,position");
    const struct shape shape = {"an actor", (const char *const[]){"id", "state", NULL}, &actor_fields};
    return fail(error, ERROR_BAD_REQUEST, "fields names \"%s\", which no actor has%s", name,
                shape_hint(&shape, name).text);
}

/* Each value is a list of keys with commas between. With no values, all keys are chosen. */
static bool actor_keys_from_texts(struct texts values, struct actor_keys *keys, struct error *error)
{
    *keys = values.count ? (struct actor_keys){0} : all_actor_keys();
    for (uint32_t i = 0; i < values.count; i++) {
        const char *next = values.items[i];
        do {
            char name[64]; /* longer than any key */
            size_t length = strcspn(next, ",");
            snprintf(name, sizeof name, "%.*s", (int)length, next);
            if (!choose_key(name, keys, error)) return false;
            next += length;
        } while (*next++);
    }
    return true;
}

/* A filter with no values lets all through. */
struct actor_listing {
    struct paging paging;
    unsigned kinds, actions;          /* one bit for each */
    struct texts spaces, authorities; /* sorted */
    const char *box_text;             /* or NULL */
    struct box box;
    struct actor_keys keys;

    /* While the page is being gathered. */
    actor_list *found;
    const char *last; /* no id after this can be on the page; or NULL */
};

static bool is_listed(const struct actor_listing *listing, const struct actor *actor)
{
    if (listing->kinds && !(listing->kinds & 1U << actor->kind)) return false;
    if (listing->actions && (actor_is_player(actor) || !(listing->actions & 1U << actor->state.action)))
        return false;
    if (listing->box_text && !box_holds(&listing->box, actor_position(actor))) return false;
    return texts_admit(listing->spaces, actor->space->id) &&
           texts_admit(listing->authorities, actor_name(actor, ACTOR_AUTHORITY));
}

/* Keeps the page, and one actor more to show that another page follows. */
static void trim(struct actor_listing *listing)
{
    LIST_SORT(*listing->found, actor_compare_ids);
    if (listing->found->count <= listing->paging.limit) return;
    listing->found->count = listing->paging.limit + 1;
    listing->last = listing->found->items[listing->paging.limit]->id;
}

/* Trimming at twice the page spares sorting the whole world. */
static void gather(struct tree_spot *spot, void *context)
{
    struct actor_listing *listing = context;
    struct actor *actor = space_actor_at(spot);
    thread_pool_yield();
    if (strcmp(actor->id, listing->paging.after) <= 0) return;
    if ((listing->last && strcmp(actor->id, listing->last) > 0) || !is_listed(listing, actor)) return;
    LIST_PUSH(*listing->found, actor);
    if (listing->found->count > 2 * listing->paging.limit) trim(listing);
}

/* The index may have a walker some way from where it is. */
static struct box box_to_search(const struct space *space, const struct actor_listing *listing)
{
    return (struct box){vec3_plus(listing->box.min, vec3(1, 1, 1), -space->index.slack),
                        vec3_plus(listing->box.max, vec3(1, 1, 1), space->index.slack)};
}

static void gather_all(struct world *world, struct actor_listing *listing)
{
    if (listing->box_text) {
        MAP_EACH (struct space, space, world->spaces) {
            struct box box = box_to_search(space, listing);
            if (texts_admit(listing->spaces, space->id))
                point_tree_visit_box(&space->index, &box, gather, listing);
        }
    } else {
        ACTORS_EACH (actor, world->slots) gather(&actor->spot, listing);
    }
    trim(listing);
}

/* Whether going through the box for each of its pages costs no more than going through the world a few times.
 */
static bool has_small_box(const struct world *world, const struct actor_listing *listing)
{
    if (!listing->box_text) return false;
    uint32_t most = (uint32_t)(2 * sqrt((double)world->slots.count * listing->paging.limit));
    uint32_t count = 0;
    MAP_EACH (struct space, space, world->spaces) {
        struct box box = box_to_search(space, listing);
        if (texts_admit(listing->spaces, space->id)) count += point_tree_count_box(&space->index, &box, most);
        if (count >= most) return false;
    }
    return true;
}

static bool take_next(struct actor *actor, void *context)
{
    struct actor_listing *listing = context;
    if (is_listed(listing, actor)) LIST_PUSH(*listing->found, actor);
    return listing->found->count <= listing->paging.limit;
}

static bool present_actors(struct request *request, struct runner *runner)
{
    struct actor_listing *listing = request->details;
    struct buffer *out = &request->reply;
    struct world *world = runner->world;
    uint32_t limit = listing->paging.limit;
    actor_list *page = listing->found = &world->found;
    page->count = 0;
    /* Many callers want only a first page, for which one look at each actor costs less than sorting them. */
    if (*listing->paging.after && !has_small_box(world, listing))
        id_order_visit(&world->id_order, &world->slots, listing->paging.after, take_next, listing);
    else
        gather_all(world, listing);

    out_object(out, NULL);
    out_array(out, "actors");
    for (uint32_t i = 0; i < page->count && i < limit; i++) {
        encode_actor(out, world, page->items[i], listing->keys);
        thread_pool_yield();
    }
    out_array_end(out);
    if (page->count > limit) paging_encode_next(out, page->items[limit - 1]->id);
    cursor_encode(out, &world->log, world->log.newest);
    out_object_end(out);
    return true;
}

bool list_actors(struct request *request)
{
    static const struct field action = {"action", CHOICES(actions)};
    const struct query *query = &request->query;
    struct decoder *decoder = &request->decoder;
    struct actor_listing *listing = request_keep(request, sizeof *listing);
    request->job.is_heavy = true; /* an actor may inherit far more than it holds */
    return paging_from_query(query, &listing->paging) &&
           filter_of_choices(decoder, actor_field(ACTOR_KIND), query_all(query, "kind"), &listing->kinds) &&
           filter_of_choices(decoder, &action, query_all(query, "action"), &listing->actions) &&
           filter_of_ids(decoder, "space", query_all(query, "space"), &listing->spaces) &&
           filter_of_ids(decoder, "authority", query_all(query, "authority"), &listing->authorities) &&
           query_text(query, "box", &listing->box_text) &&
           (!listing->box_text || box_from_text(listing->box_text, &listing->box, decoder->error)) &&
           actor_keys_from_texts(query_all(query, "fields"), &listing->keys, decoder->error) &&
           submit_read(request, present_actors);
}
