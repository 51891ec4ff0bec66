/* The allocator of the whole process, its libraries included, with a trap in front of it. */
#include "trap.h"

#include <dlfcn.h>
#include <errno.h>
#include <stddef.h>

void *malloc(size_t size);
void *calloc(size_t count, size_t size);
void *realloc(void *block, size_t size);

static void *(*next_malloc)(size_t size);
static void *(*next_calloc)(size_t count, size_t size);
static void *(*next_realloc)(void *block, size_t size);

/* The first call comes before there are threads. dlsym() may itself allocate, and copes with a refusal. */
static bool may_allocate(void)
{
    static volatile bool has_looked;
    if (!has_looked) {
        has_looked = true;
        next_malloc = dlsym(RTLD_NEXT, "malloc");
        next_calloc = dlsym(RTLD_NEXT, "calloc");
        next_realloc = dlsym(RTLD_NEXT, "realloc");
    }
    if (next_realloc && !trap_springs(POINT_ALLOCATION)) return true;
    errno = ENOMEM;
    return false;
}

void *malloc(size_t size)
{
    return may_allocate() ? next_malloc(size) : NULL;
}

void *calloc(size_t count, size_t size)
{
    return may_allocate() ? next_calloc(count, size) : NULL;
}

void *realloc(void *block, size_t size)
{
    return may_allocate() ? next_realloc(block, size) : NULL;
}
