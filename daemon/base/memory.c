#include "base/memory.h"

#include "base/lock.h"
#include "base/log.h"

#include <setjmp.h>
#include <stdlib.h>

static _Thread_local jmp_buf *innermost_attempt;

_Noreturn void memory_exhausted(void)
{
    if (innermost_attempt) longjmp(*innermost_attempt, 1);
    log_error("out of memory");
    abort();
}

void *memory_allocate(size_t size)
{
    void *block = calloc(1, size ? size : 1);
    if (!block) memory_exhausted();
    return block;
}

void *memory_resize(void *block, size_t size)
{
    void *resized = realloc(block, size ? size : 1);
    if (!resized) memory_exhausted();
    return resized;
}

void *memory_grow(void *items, uint32_t *capacity, size_t wanted, size_t item_size)
{
    size_t grown = MAX((size_t)*capacity + *capacity / 2 + 2, wanted);
    if (grown > UINT32_MAX) memory_exhausted();
    items = memory_resize(items, grown * item_size);
    *capacity = (uint32_t)grown;
    return items;
}

bool memory_attempt(void (*work)(void *context), void *context)
{
    jmp_buf *outer = innermost_attempt;
    const struct lock *held_before = lock_held();
    jmp_buf attempt;
    if (setjmp(attempt)) {
        if (lock_held() != held_before) lock_release(lock_held());
        innermost_attempt = outer;
        return false;
    }
    innermost_attempt = &attempt;
    work(context);
    innermost_attempt = outer;
    return true;
}
