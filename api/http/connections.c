#include "api/http/connections.h"

#include "api/http/problem.h"
#include "api/http/tcp_counts.h"
#include "base/log.h"

#include <errno.h>
#include <inttypes.h>
#include <microhttpd.h>
#include <sys/resource.h>
#include <unistd.h>

#define MAX_SURPLUS 16
#define SURPLUS_TIMEOUT_MS 2000

/* For the database, the loop, the surplus and lingering sockets. */
#define SPARE_DESCRIPTORS 80

/* For one turn of the loop, so that a rush of new connections does not hold up the old. */
#define ACCEPTS_PER_TURN 64
#define PAUSE_MS 100
#define CHECK_INTERVAL_MS 1000
#define COMPLAINT_INTERVAL_MS 60000

struct connection {
    uv_timer_t timer;
    enum awaited awaited;
    int64_t started_ms, moved_ms; /* when the clock was started, and when bytes were last seen to move */
    uint64_t moved_bytes;
    struct server *server;
    int socket;
    size_t progress; /* bytes since the clock was last started afresh */
    bool is_surplus;
    struct buffer problem; /* while a timeout is being answered */
};

/* Takes all the descriptors that the system allows, and returns how many connections that makes. */
static uint32_t claim_descriptors(void)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    if (setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max}) == 0)
        limit.rlim_cur = limit.rlim_max;
    if (limit.rlim_cur > INT32_MAX) return INT32_MAX;
    return (uint32_t)(limit.rlim_cur > 2 * (rlim_t)SPARE_DESCRIPTORS ? limit.rlim_cur - SPARE_DESCRIPTORS
                                                                     : limit.rlim_cur / 2);
}

static void complain(struct server *server, const char *why)
{
    int64_t wall_ms = awake_fresh_ms(&server->service->clock);
    if (wall_ms < server->connections.quiet_until_ms) return;
    server->connections.quiet_until_ms = wall_ms + COMPLAINT_INTERVAL_MS;
    log_warning("can't take more than the %" PRIu32 " connections that are open: %s",
                server->connections.count, why);
}

/* How many more may be let in, the surplus included. */
static int64_t room_left(const struct connections *connections)
{
    return (int64_t)connections->limit + MAX_SURPLUS - connections->count - connections->surplus;
}

static void on_pause_over(uv_timer_t *handle);

static void on_acceptable(uv_poll_t *handle, int status, int events)
{
    (void)status;
    (void)events;
    struct server *server = handle->data;
    struct connections *connections = &server->connections;

    /* The counts may not rise in this loop: from 1.0 the library opens connections at its next run. */
    int64_t room = room_left(connections);
    if (room <= 0) uv_poll_stop(handle); /* until one closes */
    for (int i = 0; i < ACCEPTS_PER_TURN && i < room; i++) {
        struct sockaddr_storage peer;
        socklen_t size = sizeof peer;
        int socket = accept4(connections->socket, (void *)&peer, &size, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (socket >= 0) {
            MHD_add_connection(server->daemon, socket, (void *)&peer, size); /* which closes it on failure */
            server->must_run = true;
        } else if (errno == EAGAIN) {
            return;
        } else if (errno == EMFILE || errno == ENFILE || errno == ENOBUFS || errno == ENOMEM) {
            complain(server, strerror(errno));
            uv_poll_stop(handle); /* the socket stays readable, and the loop would spin */
            uv_timer_start(&connections->pause, on_pause_over, PAUSE_MS, 0);
            return;
        }
    }
}

static void go_on_accepting(struct server *server)
{
    if (!server->stopping && !uv_is_active((uv_handle_t *)&server->connections.poll))
        uv_poll_start(&server->connections.poll, UV_READABLE, on_acceptable);
}

static void on_pause_over(uv_timer_t *handle)
{
    go_on_accepting(handle->data);
}

void connections_start(struct server *server, int socket)
{
    struct connections *connections = &server->connections;
    uint32_t possible = claim_descriptors();
    uint64_t *limit = &server->service->limits.connections;
    if (*limit > possible) *limit = possible;
    connections->limit = (uint32_t)*limit;
    connections->socket = socket;
    uv_poll_init_socket(server->service->loop, &connections->poll, socket);
    uv_timer_init(server->service->loop, &connections->pause);
    connections->poll.data = connections->pause.data = server;
    go_on_accepting(server);
}

void connections_stop(struct server *server)
{
    uv_close((uv_handle_t *)&server->connections.poll, NULL);
    uv_close((uv_handle_t *)&server->connections.pause, NULL);
    close(server->connections.socket);
}

/* The library can't reply in the middle of a request, so this goes straight to the socket. */
static void send_timeout_reply(void *context)
{
    struct connection *connection = context;
    struct error error;
    error_set(&error, ERROR_REQUEST_TIMEOUT,
              "the request had not arrived whole after %" PRIu64 " s (--request-timeout); check that "
              "Content-Length is the body's length in bytes",
              connection->server->service->limits.request_timeout);
    connection->server->refusals[error.code]++;
    problem_encode(&connection->problem, &error);
    dprintf(connection->socket,
            "HTTP/1.1 408 Request Timeout\r\nConnection: close\r\nContent-Type: " PROBLEM_TYPE
            "\r\nContent-Length: %zu\r\n\r\n%s\n",
            connection->problem.length + 1, buffer_text(&connection->problem));
}

static int64_t now_ms(const struct connection *connection)
{
    return awake_ms(&connection->server->service->clock);
}

static int64_t timeout_ms(const struct connection *connection, enum awaited awaited)
{
    const struct limits *limits = &connection->server->service->limits;
    if (connection->is_surplus) return SURPLUS_TIMEOUT_MS;
    return 1000 * (int64_t)(awaited == AWAIT_REST ? limits->request_timeout : limits->idle_timeout);
}

/* A reply may take any time, so long as it moves. */
static bool is_overdue(const struct connection *connection)
{
    return connection->awaited != AWAIT_READER &&
           now_ms(connection) >= connection->started_ms + timeout_ms(connection, connection->awaited);
}

/* The library does not tell how far a reply has got, but the kernel does. */
static bool has_stalled(struct connection *connection)
{
    if (connection->awaited == AWAIT_REQUEST) return false;
    struct tcp_counts counts = tcp_counts_of(connection->socket);
    uint64_t bytes = connection->awaited == AWAIT_READER ? counts.delivered : counts.received;
    if (bytes != connection->moved_bytes) connection->moved_ms = now_ms(connection);
    connection->moved_bytes = bytes;
    return now_ms(connection) >= connection->moved_ms + timeout_ms(connection, AWAIT_REQUEST);
}

/* The library finds the socket shut, and closes the connection. */
static void on_deadline(uv_timer_t *handle)
{
    struct connection *connection = handle->data;
    if (connection->awaited == AWAIT_REST && is_overdue(connection) && !connection->is_surplus)
        memory_attempt(send_timeout_reply, connection);
    buffer_free(&connection->problem);
    shutdown(connection->socket, SHUT_RDWR);
}

/* The library misses a hang-up that comes together with the last bytes before it. A client that has only
 * finished sending may still read its reply. */
static bool has_hung_up(const struct connection *connection)
{
    char byte;
    return connection->awaited != AWAIT_READER &&
           recv(connection->socket, &byte, 1, MSG_PEEK | MSG_DONTWAIT) == 0;
}

static void on_check(uv_timer_t *handle)
{
    struct connection *connection = handle->data;
    if (has_hung_up(connection))
        shutdown(connection->socket, SHUT_RDWR);
    else if (is_overdue(connection) || has_stalled(connection))
        uv_timer_start(handle, on_deadline, 1, 0); /* what came while the loop was busy gets one more turn */
}

static void start_clock(struct connection *connection, enum awaited awaited)
{
    connection->awaited = awaited;
    connection->started_ms = connection->moved_ms = now_ms(connection);
    int64_t first_check_ms = awaited == AWAIT_REQUEST ? timeout_ms(connection, awaited) : CHECK_INTERVAL_MS;
    uv_timer_start(&connection->timer, on_check, (uint64_t)first_check_ms, CHECK_INTERVAL_MS);
}

/* With no memory, it shuts the socket. */
struct connection *connection_open(struct server *server, struct MHD_Connection *library_connection)
{
    int socket = MHD_get_connection_info(library_connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    struct connections *connections = &server->connections;
    struct connection *connection = malloc(sizeof *connection);
    if (!connection) {
        shutdown(socket, SHUT_RDWR);
        return NULL;
    }
    *connection = (struct connection){
        .server = server, .socket = socket, .is_surplus = connections->count >= connections->limit};
    ++*(connection->is_surplus ? &connections->surplus : &connections->count);
    if (connection->is_surplus) complain(server, "that is the limit (--max-connections)");
    uv_timer_init(server->service->loop, &connection->timer);
    connection->timer.data = connection;
    start_clock(connection, AWAIT_REQUEST);
    return connection;
}

static void on_closed(uv_handle_t *handle)
{
    free(handle->data);
}

void connection_close(struct connection *connection)
{
    if (!connection) return;
    struct connections *connections = &connection->server->connections;
    --*(connection->is_surplus ? &connections->surplus : &connections->count);
    go_on_accepting(connection->server);
    uv_close((uv_handle_t *)&connection->timer, on_closed);
}

static struct connection *ours(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

void connection_await(struct MHD_Connection *library_connection, enum awaited awaited)
{
    struct connection *connection = ours(library_connection);
    if (connection && awaited == AWAIT_NOTHING)
        uv_timer_stop(&connection->timer);
    else if (connection)
        start_clock(connection, awaited);
}

void connection_note_progress(struct MHD_Connection *connection, size_t bytes)
{
    struct connection *own = ours(connection);
    if (!own || (own->progress += bytes) < MIB) return;
    own->progress = 0;
    start_clock(own, AWAIT_REST);
}

bool connection_is_surplus(struct MHD_Connection *connection)
{
    return !ours(connection) || ours(connection)->is_surplus;
}
