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
    uint32_t count = pairs_count(before);
    for (uint32_t i = 0; i < count; i++) merged->items[i] = before->items[i];
    for (uint32_t i = 0; i < pairs_count(given); i++) {
        const struct pair *old = pairs_first(before, given->items[i].key);
        merged->items[old ? pairs_place_of(before, old) : count++] = given->items[i];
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

size_t vars_growth(const struct pairs *before, const struct pairs *given)
{
    size_t bytes = 0;
    for (uint32_t i = 0; i < pairs_count(given); i++)
        if (!pairs_first(before, given->items[i].key))
            bytes += pairs_size(&(struct pairs){1, .items = &given->items[i]}) - sizeof *given;
    return bytes > 0 && !before ? bytes + sizeof *given : bytes;
}
