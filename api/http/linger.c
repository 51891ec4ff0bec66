#include "api/http/linger.h"

#include "api/http/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define LINGER_MS 5000
#define MAX_LINGERING 32

struct lingerer {
    struct link link;
    int socket;
    struct watch *watch;
};

static void stop(void *context)
{
    struct lingerer *lingerer = context;
    link_leave(&lingerer->link);
    watch_stop(lingerer->watch);
    close(lingerer->socket);
    free(lingerer);
}

static void discard_input(void *context, int events)
{
    (void)events;
    const struct lingerer *lingerer = context;
    char bytes[64 * KIB];
    ssize_t count = read(lingerer->socket, bytes, sizeof bytes);
    if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)) stop(context);
}

void linger_start(struct server *server, int socket)
{
    unsigned count = 0;
    LINK_EACH (link, server->lingering) count++;
    struct lingerer *lingerer = count < MAX_LINGERING ? calloc(1, sizeof *lingerer) : NULL;
    if (!lingerer) return;

    link_join(&server->lingering, &lingerer->link);
    lingerer->socket = fcntl(socket, F_DUPFD_CLOEXEC, 0);
    lingerer->watch = watch_start(&server->service->clock, lingerer->socket, discard_input, stop, lingerer);
    if (!lingerer->watch) {
        stop(lingerer);
        return;
    }
    watch_for(lingerer->watch, UV_READABLE);
    watch_every(lingerer->watch, LINGER_MS);
}

void linger_stop_all(struct server *server)
{
    LINK_EACH (link, server->lingering) stop(CONTAINER_OF(link, struct lingerer, link));
}
