/* What the load generators share: prepared requests, loopback connections and the framing of replies.
 * Any failure ends the program with a message. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A server that is silent for this long has failed. */
#define PATIENCE_MS 60000

void die(const char *format, ...) __attribute__((noreturn, format(printf, 1, 2)));
void *allocate(size_t count, size_t size);
double number_argument(const char *text);

/* On the clock of Python's time.monotonic(). */
double now_seconds(void);
double cpu_seconds(void);

/* Bytes to send at once, which draw so many replies. */
struct request {
    char *bytes;
    uint32_t length, replies;
};

struct script {
    struct request *requests;
    uint32_t count;
};

/* The file, in native byte order: a u32 count; then for each request its u32 length, u32 replies and bytes.
 */
struct script script_read(const char *path);
void script_free(struct script *script);

/* A blocking socket to 127.0.0.1, which `poller` reports as `tag` when it is readable. */
int connection_open(int port, int poller, uint32_t tag);
void connection_send(int socket, const struct request *request);

enum protocol { PROTOCOL_HTTP, PROTOCOL_REDIS };

/* Replies on their way in. */
struct inbox {
    char *bytes;
    size_t length, room;
    uint64_t tally; /* the sum of Redis's integer replies and array lengths */
};

/* Reads once, and returns how many replies that completed. An HTTP reply must be a 2xx with `expected` in its
 * body, and a Redis reply no error. */
uint32_t inbox_receive(struct inbox *inbox, int socket, enum protocol protocol, const char *expected);
