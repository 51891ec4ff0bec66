#include "sim/nearest.h"

static bool comes_before(const struct nearest *nearest, const struct actor *actor, double span,
                         uint32_t place)
{
    double theirs = nearest->spans[place];
    return span != theirs ? span < theirs : strcmp(actor->id, nearest->actors[place]->id) < 0;
}

void nearest_offer(struct nearest *nearest, struct actor *actor, double span)
{
    bool is_full = nearest->count == nearest->limit;
    if (is_full && !comes_before(nearest, actor, span, nearest->count - 1)) return;
    if (!nearest->passes(actor, nearest->context)) return;

    uint32_t place = is_full ? nearest->count - 1 : nearest->count++;
    for (; place > 0 && comes_before(nearest, actor, span, place - 1); place--) {
        nearest->actors[place] = nearest->actors[place - 1];
        nearest->spans[place] = nearest->spans[place - 1];
    }
    nearest->actors[place] = actor;
    nearest->spans[place] = span;
}

static void visit(struct tree_search *search, struct tree_spot *spot)
{
    struct nearest *nearest = search->context;
    struct actor *actor = space_actor_at(spot);
    nearest_offer(nearest, actor, vec3_span(search->centre, actor_position(actor)));
    if (nearest->count < nearest->limit) return;
    search->radius = nearest->spans[nearest->count - 1];
    search->last_name = nearest->actors[nearest->count - 1]->id;
}

void nearest_search(struct nearest *nearest, const struct actor *centre, double radius, uint64_t tags)
{
    struct tree_search search = space_search_around(centre, radius, tags);
    search.near_first = true;
    search.visit = visit;
    search.context = nearest;
    point_tree_search(&centre->space->index, &search);
}

struct actor *nearest_one(const struct actor *centre, double radius, uint64_t tags, actor_test *passes,
                          const void *context)
{
    if (!point_tree_may_have(&centre->space->index, tags)) return NULL;
    struct nearest nearest;
    nearest_init(&nearest, 1, passes, context);
    nearest_search(&nearest, centre, radius, tags);
    return nearest.count > 0 ? nearest.actors[0] : NULL;
}
