/* A mutex for a few lines of code. A thread holds one at a time, so there is no order to keep and no
 * deadlock. Running out of memory releases it (see memory.h). All zeroes is a lock that is free. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

struct lock {
    pthread_mutex_t mutex;
};

void lock_take(struct lock *lock);
void lock_release(struct lock *lock);

/* The one that this thread holds, or NULL. */
struct lock *lock_held(void);
