#include "sim/update.h"

bool id_set_add(struct id_set *set, const char *id, struct arena *arena)
{
    if (map_find(&set->index, id)) return false;
    const char **item = arena_allocate(arena, 1, sizeof *item);
    *item = arena_copy(arena, id, strlen(id));
    LIST_PUSH(set->ids, *item);
    map_insert(&set->index, item);
    return true;
}

void id_set_free(struct id_set *set)
{
    LIST_FREE(set->ids);
    map_free(&set->index);
}

void leftovers_free(struct leftovers *leftovers)
{
    id_set_free(&leftovers->unknown);
    id_set_free(&leftovers->denied);
    id_set_free(&leftovers->lapsed);
    arena_free(&leftovers->arena);
}
