/* Sends a script's requests round and round for some seconds, or until SIGTERM.
 *
 *     load PORT http|redis SCRIPT FIRST CONNECTIONS SECONDS INTERVAL EXPECTED
 *
 * It starts at request FIRST. One falls due every INTERVAL seconds, or with 0 whenever a connection is free.
 * It prints "SECONDS CPU_SECONDS TALLY", then for each request "DUE SENT ANSWERED". */
#include "client.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/timerfd.h>

#define MAX_CONNECTIONS 64
#define MAX_REQUESTS 2000000
#define TIMER_TAG MAX_CONNECTIONS

struct timing {
    double due, sent, answered;
};

struct connection {
    int socket;
    struct inbox inbox;
    const struct request *request; /* NULL while it is free */
    struct timing *timing;
    uint32_t bytes_sent, replies;
    bool waits_for_room;
};

struct load {
    enum protocol protocol;
    const char *expected;
    struct script script;
    double start, seconds, interval;
    int poller, timer;
    struct connection connections[MAX_CONNECTIONS];
    uint32_t connection_count, first, issued, answered;
    struct timing *timings;
};

static volatile sig_atomic_t stopping;

static void on_stop(int signal_number)
{
    (void)signal_number;
    stopping = 1;
}

static void send_more(struct load *load, uint32_t index)
{
    struct connection *connection = &load->connections[index];
    const struct request *request = connection->request;
    ssize_t sent = send(connection->socket, request->bytes + connection->bytes_sent,
                        request->length - connection->bytes_sent, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent < 0 && errno != EAGAIN) die("send: %s", strerror(errno));
    if (sent > 0) connection->bytes_sent += (uint32_t)sent;

    bool has_more = connection->bytes_sent < request->length;
    if (has_more == connection->waits_for_room) return;
    connection->waits_for_room = has_more;
    struct epoll_event interest = {.events = has_more ? EPOLLIN | EPOLLOUT : EPOLLIN, .data.u32 = index};
    if (epoll_ctl(load->poller, EPOLL_CTL_MOD, connection->socket, &interest))
        die("epoll_ctl: %s", strerror(errno));
}

static void wake_at(const struct load *load, double time)
{
    time_t whole = (time_t)time;
    struct itimerspec setting = {.it_value = {whole, (long)((time - (double)whole) * 1e9)}};
    if (timerfd_settime(load->timer, TFD_TIMER_ABSTIME, &setting, NULL)) die("timer: %s", strerror(errno));
}

/* Gives the free connections what is due. Returns whether more is to come. */
static bool issue(struct load *load)
{
    for (uint32_t i = 0; i < load->connection_count; i++) {
        double now = now_seconds();
        if (stopping || now >= load->start + load->seconds || load->issued == MAX_REQUESTS) return false;
        struct connection *connection = &load->connections[i];
        if (connection->request) continue;
        double due = load->interval > 0 ? load->start + load->interval * load->issued : now;
        if (due > now) {
            wake_at(load, due);
            break;
        }
        connection->request = &load->script.requests[(load->first + load->issued) % load->script.count];
        connection->timing = &load->timings[load->issued++];
        *connection->timing = (struct timing){.due = due, .sent = now};
        connection->bytes_sent = connection->replies = 0;
        send_more(load, i);
    }
    return true;
}

static void serve(struct load *load, uint32_t index, uint32_t events)
{
    struct connection *connection = &load->connections[index];
    if (!connection->request) die("the server hung up, or spoke unasked");
    if (events & EPOLLOUT) send_more(load, index);
    if (events == EPOLLOUT) return;
    connection->replies +=
        inbox_receive(&connection->inbox, connection->socket, load->protocol, load->expected);
    if (connection->replies < connection->request->replies) return;
    connection->timing->answered = now_seconds();
    connection->request = NULL;
    load->answered++;
}

static void run(struct load *load)
{
    while (issue(load) || load->answered < load->issued) {
        struct epoll_event events[MAX_CONNECTIONS + 1];
        int count = epoll_wait(load->poller, events, MAX_CONNECTIONS + 1, PATIENCE_MS);
        if (count == 0) die("the server stopped answering");
        if (count < 0 && errno != EINTR) die("epoll_wait: %s", strerror(errno));
        for (int i = 0; i < count; i++)
            if (events[i].data.u32 != TIMER_TAG) serve(load, events[i].data.u32, events[i].events);
    }
}

int main(int count, char **arguments)
{
    if (count != 9) die("usage: load PORT http|redis SCRIPT FIRST CONNECTIONS SECONDS INTERVAL EXPECTED");
    signal(SIGTERM, on_stop);
    struct load load = {
        .protocol = strcmp(arguments[2], "redis") == 0 ? PROTOCOL_REDIS : PROTOCOL_HTTP,
        .script = script_read(arguments[3]),
        .first = (uint32_t)number_argument(arguments[4]),
        .connection_count = (uint32_t)number_argument(arguments[5]),
        .seconds = number_argument(arguments[6]),
        .interval = number_argument(arguments[7]),
        .expected = arguments[8],
        .poller = epoll_create1(0),
        .timer = timerfd_create(CLOCK_MONOTONIC, 0),
        .timings = allocate(MAX_REQUESTS, sizeof(struct timing)),
    };
    if (load.connection_count < 1 || load.connection_count > MAX_CONNECTIONS)
        die("CONNECTIONS must be from 1 to %d", MAX_CONNECTIONS);
    struct epoll_event interest = {.events = EPOLLIN | EPOLLET, .data.u32 = TIMER_TAG};
    if (epoll_ctl(load.poller, EPOLL_CTL_ADD, load.timer, &interest)) die("timer: %s", strerror(errno));
    for (uint32_t i = 0; i < load.connection_count; i++)
        load.connections[i].socket = connection_open((int)number_argument(arguments[1]), load.poller, i);

    double cpu_before = cpu_seconds();
    load.start = now_seconds();
    run(&load);
    double seconds = now_seconds() - load.start, cpu = cpu_seconds() - cpu_before;

    uint64_t tally = 0;
    for (uint32_t i = 0; i < load.connection_count; i++) {
        tally += load.connections[i].inbox.tally;
        free(load.connections[i].inbox.bytes);
    }
    printf("%.6f %.6f %" PRIu64 "\n", seconds, cpu, tally);
    for (uint32_t i = 0; i < load.issued; i++)
        printf("%.6f %.6f %.6f\n", load.timings[i].due, load.timings[i].sent, load.timings[i].answered);
    free(load.timings);
    script_free(&load.script);
    return 0;
}
