/* Times messages from their sending to their arrival at the last of some Server-Sent Events subscribers.
 *
 *     fanout PORT SCRIPT SUBSCRIBERS MESSAGES
 *
 * The script's first request subscribes. The others are sent in turn, and each must cause exactly one event,
 * whose data is a JSON object. It prints "SECONDS CPU_SECONDS", then the seconds that each message took. */
#include "client.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

#define PUBLISHER_TAG UINT32_MAX
#define EVENTS_PER_WAIT 1024
#define EVENT_END ('}' << 16 | '\n' << 8 | '\n')

/* Each message finds the server at rest. */
#define PAUSE_US 500

struct subscriber {
    int socket;
    uint32_t last_bytes, events;
};

struct audience {
    int poller, publisher;
    struct inbox inbox;
    struct subscriber *subscribers;
    uint32_t count, published;
};

static void subscribe(struct audience *audience, int port, const struct request *request)
{
    for (uint32_t i = 0; i < audience->count; i++) {
        int socket = audience->subscribers[i].socket = connection_open(port, audience->poller, i);
        connection_send(socket, request);
        char head[1024] = "";
        if (recv(socket, head, sizeof head - 1, 0) <= 0 || strncmp(head, "HTTP/1.1 200", 12) != 0)
            die("subscriber %u was refused: %s", i, head);
    }
}

/* Returns how many events arrived. */
static uint32_t hear(struct subscriber *subscriber, uint32_t published)
{
    unsigned char bytes[4096];
    ssize_t length = recv(subscriber->socket, bytes, sizeof bytes, 0);
    if (length <= 0) die("a subscriber was cut off");
    uint32_t before = subscriber->events;
    for (ssize_t i = 0; i < length; i++) {
        subscriber->last_bytes = (subscriber->last_bytes << 8 | bytes[i]) & 0xFFFFFF;
        subscriber->events += subscriber->last_bytes == EVENT_END;
    }
    if (subscriber->events > published) die("a message caused more than one event");
    return subscriber->events - before;
}

static double publish(struct audience *audience, const struct request *request)
{
    audience->published++;
    double sent = now_seconds(), arrived = sent;
    connection_send(audience->publisher, request);
    for (uint32_t heard = 0, replies = 0; heard < audience->count || replies == 0;) {
        struct epoll_event events[EVENTS_PER_WAIT];
        int count = epoll_wait(audience->poller, events, EVENTS_PER_WAIT, PATIENCE_MS);
        if (count <= 0) die("only %u of %u subscribers got the event", heard, audience->count);
        for (int i = 0; i < count; i++) {
            uint32_t tag = events[i].data.u32;
            if (tag == PUBLISHER_TAG)
                replies += inbox_receive(&audience->inbox, audience->publisher, PROTOCOL_HTTP, "");
            else if (hear(&audience->subscribers[tag], audience->published) && ++heard == audience->count)
                arrived = now_seconds();
        }
    }
    return arrived - sent;
}

int main(int count, char **arguments)
{
    if (count != 5) die("usage: fanout PORT SCRIPT SUBSCRIBERS MESSAGES");
    int port = (int)number_argument(arguments[1]);
    struct script script = script_read(arguments[2]);
    if (script.count < 2) die("the script has nothing to publish");
    struct audience audience = {.poller = epoll_create1(0), .count = (uint32_t)number_argument(arguments[3])};
    uint32_t messages = (uint32_t)number_argument(arguments[4]);
    double *delays = allocate(messages, sizeof *delays);
    audience.subscribers = allocate(audience.count, sizeof *audience.subscribers);
    subscribe(&audience, port, &script.requests[0]);
    audience.publisher = connection_open(port, audience.poller, PUBLISHER_TAG);

    double start = now_seconds(), cpu_before = cpu_seconds();
    for (uint32_t i = 0; i < messages; i++) {
        usleep(PAUSE_US);
        delays[i] = publish(&audience, &script.requests[1 + i % (script.count - 1)]);
    }
    printf("%.6f %.6f\n", now_seconds() - start, cpu_seconds() - cpu_before);
    for (uint32_t i = 0; i < messages; i++) printf("%.9f\n", delays[i]);

    free(delays);
    free(audience.subscribers);
    free(audience.inbox.bytes);
    script_free(&script);
    return 0;
}
