#include "sim/update.h"

bool id_set_add(struct id_set *set, const char *id, struct arena *arena)
{
    if (map_find(&set->index, id)) return false;
    const char **item = arena_allocate(arena, 1, sizeof *item);
    *item = arena_text(arena, id);
    LIST_PUSH(set->ids, *item);
    map_insert(&set->index, item);
    return true;
}

void id_set_free(struct id_set *set)
{
    LIST_FREE(set->ids);
    map_free(&set->index);
}

void skipped_free(struct skipped *skipped)
{
    id_set_free(&skipped->unknown);
    id_set_free(&skipped->denied);
    id_set_free(&skipped->lapsed);
    arena_free(&skipped->arena);
}
