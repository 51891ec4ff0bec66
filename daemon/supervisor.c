#include "supervisor.h"

#include "base/log.h"
#include "base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

/* Several, so that one long turn of the loop does not make npcd miss the watchdog's timeout. */
#define PINGS_PER_TIMEOUT 4

bool supervisor_takes_log(void)
{
    const char *stream = getenv("JOURNAL_STREAM");
    struct stat status;
    if (!stream || fstat(STDERR_FILENO, &status) != 0) return false;
    struct phrase own = phrase_printf("%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    return strcmp(own.text, stream) == 0;
}

/* The socket stays open, so that a daemon that has run out of descriptors can still ping the watchdog. */
static int manager = -1;

static bool send_to(const char *path, const char *message)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    size_t length = strlen(path);
    errno = ENAMETOOLONG;
    if (length > sizeof address.sun_path) return false;
    memcpy(address.sun_path, path, length);
    if (*path == '@') *address.sun_path = '\0'; /* an abstract socket */

    if (manager < 0) manager = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    return manager >= 0 &&
           sendto(manager, message, strlen(message), MSG_NOSIGNAL, (struct sockaddr *)&address,
                  (socklen_t)(offsetof(struct sockaddr_un, sun_path) + length)) >= 0;
}

static void notify(const char *message)
{
    const char *path = getenv("NOTIFY_SOCKET");
    if (path && *path && !send_to(path, message))
        log_warning("can't send %s to the service manager at %s: %s", message, path, strerror(errno));
}

static void on_watchdog_due(uv_timer_t *handle)
{
    (void)handle;
    notify("WATCHDOG=1");
}

/* Returns `otherwise` if it is not set, or is no number. */
static uint64_t number_in(const char *variable, uint64_t otherwise)
{
    const char *text = getenv(variable);
    uint64_t number;
    return text && text_to_whole(text, &number) ? number : otherwise;
}

void supervisor_announce_start(uv_loop_t *loop, uv_timer_t *watchdog)
{
    notify("READY=1");
    uv_timer_init(loop, watchdog);
    uint64_t own_pid = (uint64_t)getpid();
    uint64_t interval_ms = number_in("WATCHDOG_USEC", 0) / 1000 / PINGS_PER_TIMEOUT;
    if (interval_ms > 0 && number_in("WATCHDOG_PID", own_pid) == own_pid)
        uv_timer_start(watchdog, on_watchdog_due, interval_ms, interval_ms);
}

void supervisor_announce_stop(uv_timer_t *watchdog)
{
    uv_close((uv_handle_t *)watchdog, NULL);
    notify("STOPPING=1");
}
