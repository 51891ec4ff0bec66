#include "base/names.h"

/* Its text follows it. */
struct name {
    const char *key;
    size_t holders;
};

static const char no_name[] = "";

const char *names_hold(struct map *names, const char *text)
{
    if (!*text) return no_name;
    struct name *name = map_obtain(names, text, sizeof *name);
    name->holders++;
    return name->key;
}

void names_release(struct map *names, const char *name)
{
    if (!name || !*name) return;
    struct name *held = (struct name *)(void *)name - 1;
    if (--held->holders == 0) map_discard(names, held);
}
