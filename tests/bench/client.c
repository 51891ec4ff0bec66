#include "client.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/time.h>
#include <time.h>

#define READ_BYTES 65536

void die(const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s: %s\n", program_invocation_short_name, message);
    _Exit(1);
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory) die("out of memory");
    return memory;
}

double number_argument(const char *text)
{
    char *end;
    double number = strtod(text, &end);
    if (end == text || *end || !(number >= 0 && number <= 1e9)) die("\"%s\" is not from 0 to 1e9", text);
    return number;
}

static double seconds_on(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

double now_seconds(void)
{
    return seconds_on(CLOCK_MONOTONIC);
}

double cpu_seconds(void)
{
    return seconds_on(CLOCK_PROCESS_CPUTIME_ID);
}

static void read_exactly(FILE *file, void *bytes, size_t length)
{
    if (fread(bytes, 1, length, file) != length) die("the script is cut short");
}

struct script script_read(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file) die("%s: %s", path, strerror(errno));
    struct script script;
    read_exactly(file, &script.count, sizeof script.count);
    if (script.count == 0) die("%s has no requests", path);
    script.requests = allocate(script.count, sizeof *script.requests);
    for (uint32_t i = 0; i < script.count; i++) {
        struct request *request = &script.requests[i];
        read_exactly(file, &request->length, sizeof request->length);
        read_exactly(file, &request->replies, sizeof request->replies);
        request->bytes = allocate(request->length, 1);
        read_exactly(file, request->bytes, request->length);
    }
    fclose(file);
    return script;
}

void script_free(struct script *script)
{
    for (uint32_t i = 0; i < script->count; i++) free(script->requests[i].bytes);
    free(script->requests);
}

int connection_open(int port, int poller, uint32_t tag)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons((uint16_t)port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    struct timeval patience = {.tv_sec = PATIENCE_MS / 1000};
    /* Closing with a reset keeps tens of thousands of ports out of TIME_WAIT. */
    struct linger reset = {.l_onoff = 1};
    struct epoll_event interest = {.events = EPOLLIN, .data.u32 = tag};
    int on = 1;

    int fd = socket(AF_INET, SOCK_STREAM, 0);
    if (fd < 0 || setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) ||
        setsockopt(fd, SOL_SOCKET, SO_LINGER, &reset, sizeof reset) ||
        setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) ||
        setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) ||
        connect(fd, (struct sockaddr *)&address, sizeof address) ||
        epoll_ctl(poller, EPOLL_CTL_ADD, fd, &interest))
        die("connection %u to port %d: %s", tag, port, strerror(errno));
    return fd;
}

void connection_send(int socket, const struct request *request)
{
    if (send(socket, request->bytes, request->length, MSG_NOSIGNAL) != (ssize_t)request->length)
        die("send: %s", strerror(errno));
}

/* Each of these returns where the reply at `start` ends, or NULL if it is not all there. `end` is at a NUL.
 */

static const char *http_reply_end(const char *start, const char *end, const char *expected)
{
    static const char length_header[] = "\r\nContent-Length:";
    const char *body = strstr(start, "\r\n\r\n");
    if (!body) return NULL;
    body += 4;
    const char *header = memmem(start, (size_t)(body - start), length_header, strlen(length_header));
    if (!header) die("a reply has no length: %s", start);
    size_t length = strtoul(header + strlen(length_header), NULL, 10);
    if ((size_t)(end - body) < length) return NULL;
    if (strncmp(start, "HTTP/1.1 2", 10) != 0) die("a request was refused: %s", start);
    if (!memmem(body, length, expected, strlen(expected))) die("a reply lacks %s: %s", expected, body);
    return body + length;
}

static const char *redis_reply_end(const char *start, const char *end, long *number)
{
    const char *next = memchr(start, '\n', (size_t)(end - start));
    if (!next) return NULL;
    next++;
    *number = strtol(start + 1, NULL, 10);
    if (*number < 0 || !strchr(":$*", *start)) die("Redis answered %.*s", (int)(next - start), start);
    if (*start == '$') return end - next >= *number + 2 ? next + *number + 2 : NULL;
    if (*start == '*')
        for (long i = 0, inner; next && i < *number; i++) next = redis_reply_end(next, end, &inner);
    return next;
}

uint32_t inbox_receive(struct inbox *inbox, int socket, enum protocol protocol, const char *expected)
{
    if (inbox->room - inbox->length <= READ_BYTES) {
        inbox->room = 2 * (inbox->room + READ_BYTES);
        char *bytes = realloc(inbox->bytes, inbox->room);
        if (!bytes) die("out of memory");
        inbox->bytes = bytes;
    }
    ssize_t got = recv(socket, inbox->bytes + inbox->length, inbox->room - inbox->length - 1, 0);
    if (got <= 0) die("no reply: %s", got ? strerror(errno) : "the server hung up");
    char *end = inbox->bytes + inbox->length + got;
    *end = 0;

    uint32_t replies = 0;
    const char *start = inbox->bytes;
    for (;; replies++) {
        long number = 0;
        const char *next = protocol == PROTOCOL_HTTP ? http_reply_end(start, end, expected)
                                                     : redis_reply_end(start, end, &number);
        if (!next) break;
        inbox->tally += (uint64_t)number;
        start = next;
    }
    inbox->length = (size_t)(end - start);
    memmove(inbox->bytes, start, inbox->length);
    return replies;
}
