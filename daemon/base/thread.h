/* Starting a thread that takes no signals, which are the main thread's business. */
#pragma once

#include <pthread.h>

/* Returns 0, or the number of the error. The name is for `top` and debuggers. */
int thread_start(pthread_t *thread, const char *name, void *(*work)(void *context), void *context);
