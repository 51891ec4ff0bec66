#include "base/lock.h"

#include <assert.h>

static _Thread_local struct lock *held;

void lock_take(struct lock *lock)
{
    assert(!held);
    pthread_mutex_lock(&lock->mutex);
    held = lock;
}

void lock_release(struct lock *lock)
{
    assert(held == lock);
    held = NULL;
    pthread_mutex_unlock(&lock->mutex);
}

struct lock *lock_held(void)
{
    return held;
}
