/* The allocator of the whole process, its libraries included, with a trap in front of it. */
#include "trap.h"

#include <dlfcn.h>
#include <errno.h>
#include <stddef.h>
#include <sys/types.h>

void *malloc(size_t size);
void *calloc(size_t count, size_t size);
void *realloc(void *block, size_t size);
int pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes);

static void *(*next_malloc)(size_t size);
static void *(*next_calloc)(size_t count, size_t size);
static void *(*next_realloc)(void *block, size_t size);

/* Set while this thread's allocations bypass the trap. "initial-exec" keeps reading it from allocating. */
static _Thread_local bool is_exempt __attribute__((tls_model("initial-exec")));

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
    if (next_realloc && (is_exempt || !trap_springs(POINT_ALLOCATION))) return true;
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

/* AddressSanitizer calls this as a thread starts, and aborts if it can't allocate. On a busy machine, a
 * thread may first run after a test has set the trap. */
int pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes)
{
    is_exempt = true;
    int (*next)(pthread_t, pthread_attr_t *) = dlsym(RTLD_NEXT, "pthread_getattr_np");
    int result = next(thread, attributes);
    is_exempt = false;
    return result;
}
