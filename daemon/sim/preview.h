/* What an update would make of actors' kinds, templates and spaces, worked out entry by entry without
 * changing the world, so that one which asks the impossible can be refused whole. */
#pragma once

#include "sim/update.h"

/* All zeroes but for the first four members is ready for use. */
struct preview {
    const struct world *world;
    const struct update *update;
    const struct author *author;
    struct error *error;

    uint64_t new_templates, new_actors, new_npcs;
    struct map templates, actors;                 /* those that differ from the world's */
    struct map removed_templates, removed_spaces; /* of the items of the update's lists */
    struct arena arena;
};

/* Call these in this order: the first once, the second for each entry of `actors`, and the last once. An
 * error's pointer is relative to the update's list, or for the second to the entry. */
bool preview_templates(struct preview *preview);
/* Sets `space` to one that the entry puts its actor in, or to NULL. */
bool preview_actor(struct preview *preview, const struct actor_entry *entry, const char **space);
bool preview_template_removals(struct preview *preview);

void preview_free(struct preview *preview);
