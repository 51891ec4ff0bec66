#include "base/names.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

struct name {
    const char *key;
    size_t holders;
    char text[];
};

static const char no_name[] = "";

const char *names_hold(struct names *names, const char *text)
{
    if (!*text) return no_name;
    struct name *name = map_find(&names->by_text, text);
    if (!name) {
        map_reserve(&names->by_text);
        size_t size = strlen(text) + 1;
        name = memory_allocate(sizeof *name + size);
        name->key = memcpy(name->text, text, size);
        map_insert(&names->by_text, name);
    }
    name->holders++;
    return name->text;
}

void names_release(struct names *names, const char *name)
{
    if (!name || !*name) return;
    struct name *held = CONTAINER_OF(name, struct name, text);
    if (--held->holders > 0) return;
    map_remove(&names->by_text, held);
    free(held);
}

void names_free(struct names *names)
{
    map_free_all(&names->by_text);
}
