#include "rules/vars.h"

double actor_var(const struct actor *actor, const char *key)
{
    const struct pairs *own = actor_cell(actor, ACTOR_VARS)->pairs;
    const struct pairs *inherited = actor->base->cells[ACTOR_VARS].pairs;
    const struct pair *var = own ? pairs_first(own, key) : NULL;
    if (!var && inherited != own) var = pairs_first(inherited, key);
    return var ? var->number : 0;
}

const struct pairs *vars_merge(struct merged_vars *merged, const struct pairs *before,
                               const struct pairs *given)
{
    /* By the places in `sorted`, so that no key is sought from end to end. */
    const struct pair *newer[MAX_VARS];
    uint32_t kept = pairs_count(before);
    uint32_t count = kept;
    for (uint32_t i = 0; i < kept; i++) newer[i] = NULL;
    for (uint32_t i = 0; i < pairs_count(given); i++) {
        const struct pair *old = pairs_first(before, given->items[i].key);
        if (old)
            newer[old - before->sorted] = &given->items[i];
        else
            merged->items[count++] = given->items[i];
    }
    for (uint32_t i = 0; i < kept; i++) {
        const struct pair *var = newer[pairs_first(before, before->items[i].key) - before->sorted];
        merged->items[i] = var ? *var : before->items[i];
    }
    merged->pairs = (struct pairs){count, .items = merged->items};
    return &merged->pairs;
}

const struct pairs *vars_of(struct merged_vars *merged, const struct actor *actor)
{
    const struct pairs *own = actor_cell(actor, ACTOR_VARS)->pairs;
    const struct pairs *inherited = actor->base->cells[ACTOR_VARS].pairs;
    return inherited && inherited != own ? vars_merge(merged, inherited, own) : own;
}
