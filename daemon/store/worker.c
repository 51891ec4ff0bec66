#include "store/worker.h"

#include <signal.h>
#include <string.h>

bool worker_start(struct worker *worker, void *(*work)(void *context), void *context, struct error *error)
{
    *worker = (struct worker){.mutex = PTHREAD_MUTEX_INITIALIZER,
                              .has_work = PTHREAD_COND_INITIALIZER,
                              .is_idle = PTHREAD_COND_INITIALIZER};
    /* Signals are the loop's business. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int result = pthread_create(&worker->thread, NULL, work, context);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    worker->started = result == 0;
    return worker->started ||
           fail(error, ERROR_STORAGE_UNAVAILABLE, "can't start a thread: %s", strerror(result));
}

void worker_stop(struct worker *worker)
{
    if (!worker->started) return;
    pthread_mutex_lock(&worker->mutex);
    worker->stopping = true;
    pthread_cond_signal(&worker->has_work);
    pthread_mutex_unlock(&worker->mutex);
    pthread_join(worker->thread, NULL);
    worker->started = false;
}
