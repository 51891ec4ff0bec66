#include "api/http/listener.h"

#include "base/text.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* A peer that acknowledges nothing for this long is dropped. Connections inherit it from the listener. */
#define ACK_TIMEOUT_MS 60000

union address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
};

static bool is_loopback(const union address *address)
{
    if (address->any.sa_family == AF_INET6) return IN6_IS_ADDR_LOOPBACK(&address->v6.sin6_addr);
    return ntohl(address->v4.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
}

/* Of a name's several addresses, an IPv4 one is taken if there is any. */
static bool resolve(const char *host, const char *port, union address *address, socklen_t *size,
                    struct error *error)
{
    char bare[256];
    size_t length = strlen(host);
    bool bracketed = host[0] == '[' && host[length - 1] == ']';
    snprintf(bare, sizeof bare, "%.*s", (int)(bracketed ? length - 2 : length), host + bracketed);

    struct addrinfo *found;
    int result = getaddrinfo(
        bare, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, &found);
    if (result != 0 || !found) return fail(error, ERROR_BAD_REQUEST, "%s", gai_strerror(result));
    const struct addrinfo *chosen = found;
    for (const struct addrinfo *each = found; each && chosen->ai_family != AF_INET; each = each->ai_next)
        if (each->ai_family == AF_INET) chosen = each;
    *size = chosen->ai_addrlen;
    memcpy(address, chosen->ai_addr, *size);
    freeaddrinfo(found);
    return true;
}

static bool bind_and_listen(struct listener *listener, union address *address, socklen_t size,
                            struct error *error)
{
    listener->socket = socket(address->any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener->socket >= 0 &&
        setsockopt(listener->socket, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        setsockopt(listener->socket, IPPROTO_TCP, TCP_USER_TIMEOUT, &(int){ACK_TIMEOUT_MS}, sizeof(int)) ==
            0 &&
        bind(listener->socket, &address->any, size) == 0 && listen(listener->socket, SOMAXCONN) == 0 &&
        getsockname(listener->socket, &address->any, &size) == 0) {
        listener->port =
            ntohs(address->any.sa_family == AF_INET6 ? address->v6.sin6_port : address->v4.sin_port);
        return true;
    }
    error_set(error, ERROR_BAD_REQUEST, "%s%s", strerror(errno),
              errno == EADDRINUSE ? "; choose another with --listen" : "");
    if (listener->socket >= 0) close(listener->socket);
    return false;
}

bool listener_open(struct listener *listener, const char *address, bool loopback_only, struct error *error)
{
    const char *colon = strrchr(address, ':');
    uint64_t port;
    if (!colon || colon == address || !text_to_whole(colon + 1, &port) || port > UINT16_MAX ||
        (address[0] != '[' && strchr(address, ':') != colon))
        return fail(error, ERROR_BAD_REQUEST, "--listen takes HOST:PORT, as in 127.0.0.1:7168 or [::1]:7168");
    snprintf(listener->host, sizeof listener->host, "%.*s", (int)(colon - address), address);

    union address resolved = {0};
    socklen_t size;
    if (!resolve(listener->host, colon + 1, &resolved, &size, error)) return false;
    if (loopback_only && !is_loopback(&resolved))
        return fail(
            error, ERROR_FORBIDDEN,
            "without an admin token, npcd listens only on a loopback address; give --admin-token-file");
    return bind_and_listen(listener, &resolved, size, error);
}
