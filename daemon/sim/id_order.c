#include "sim/id_order.h"

/* Each page sorts the newcomers again, so they are kept to a small share of the world. */
#define ACTORS_PER_CHANGE 32
#define LEAST_CHANGES 64

void id_order_free(struct id_order *order)
{
    LIST_FREE(order->settled);
    LIST_FREE(order->newcomers);
    *order = (struct id_order){0};
}

static void count_change(struct id_order *order)
{
    if (order->is_kept && ++order->changes > order->settled.count / ACTORS_PER_CHANGE + LEAST_CHANGES)
        id_order_free(order);
}

void id_order_remove(struct id_order *order)
{
    count_change(order);
}

void id_order_add(struct id_order *order, const struct actor *actor)
{
    if (order->is_kept) LIST_PUSH(order->newcomers, ref_to(actor));
    count_change(order);
}

static int compare_ids(const void *left, const void *right, void *actors)
{
    thread_pool_yield();
    return strcmp(actor_array_get(actors, ((const struct actor_ref *)left)->slot)->id,
                  actor_array_get(actors, ((const struct actor_ref *)right)->slot)->id);
}

static void sort(ref_list *refs, const struct actor_array *actors)
{
    uint32_t kept = 0;
    LIST_EACH (ref, *refs)
        if (actor_array_resolve(actors, *ref)) refs->items[kept++] = *ref;
    refs->count = kept;
    if (kept > 1) qsort_r(refs->items, kept, sizeof *refs->items, compare_ids, (void *)actors);
}

static void bring_up_to_date(struct id_order *order, const struct actor_array *actors)
{
    if (!order->is_kept) {
        order->settled.count = 0;
        LIST_RESERVE(order->settled, actors->count);
        ACTORS_EACH (actor, *actors) LIST_PUSH(order->settled, ref_to(actor));
        sort(&order->settled, actors);
        order->is_kept = true;
    }
    if (order->changes_sorted != order->changes) sort(&order->newcomers, actors);
    order->changes_sorted = order->changes;
}

/* A place in a sorted list. */
struct place_in_list {
    const struct actor_array *actors;
    const ref_list *refs;
    uint32_t next;
};

/* Moves past those who have gone. Returns NULL at the end. */
static struct actor *peek(struct place_in_list *place)
{
    enum { AHEAD = 8 };
    for (; place->next < place->refs->count; place->next++) {
        if (place->next + AHEAD < place->refs->count)
            actor_array_prefetch(place->actors, place->refs->items[place->next + AHEAD].slot);
        struct actor *actor = actor_array_resolve(place->actors, place->refs->items[place->next]);
        if (actor) return actor;
    }
    return NULL;
}

static struct place_in_list seek(const struct actor_array *actors, const ref_list *refs, const char *after)
{
    uint32_t low = 0;
    for (uint32_t high = refs->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        struct place_in_list place = {actors, refs, middle};
        const struct actor *actor = peek(&place);
        if (actor && strcmp(actor->id, after) <= 0)
            low = place.next + 1;
        else
            high = middle;
    }
    return (struct place_in_list){actors, refs, low};
}

void id_order_visit(struct id_order *order, const struct actor_array *actors, const char *after,
                    actor_visitor *visit, void *context)
{
    bring_up_to_date(order, actors);
    struct place_in_list settled = seek(actors, &order->settled, after);
    struct place_in_list newcomers = seek(actors, &order->newcomers, after);
    for (;;) {
        thread_pool_yield();
        struct actor *old = peek(&settled);
        struct actor *newcomer = peek(&newcomers);
        bool takes_old = old && (!newcomer || strcmp(old->id, newcomer->id) < 0);
        (takes_old ? &settled : &newcomers)->next++;
        struct actor *actor = takes_old ? old : newcomer;
        if (!actor || !visit(actor, context)) return;
    }
}
