#include "api/http/guards.h"

#include "api/http/cors.h"
#include "api/json/parse.h"

#include <arpa/inet.h>
#include <microhttpd.h>

bool guard_body_length(uint64_t length, struct error *error)
{
    return length <= MAX_BODY_BYTES ||
           fail(error, ERROR_TOO_LARGE, "the body is over 4 MiB; split it into several requests");
}

struct framing {
    const char *length, *encoding;
    bool conflicts;
};

static enum MHD_Result note_framing(void *context, enum MHD_ValueKind kind, const char *name,
                                    const char *value)
{
    (void)kind;
    struct framing *framing = context;
    if (strcasecmp(name, "Content-Length") == 0) {
        framing->conflicts |= framing->length && strcmp(framing->length, value) != 0;
        framing->length = value;
    } else if (strcasecmp(name, "Transfer-Encoding") == 0) {
        framing->conflicts |= framing->encoding != NULL;
        framing->encoding = value;
    }
    return MHD_YES;
}

bool guard_framing(struct request *request, uint64_t *length)
{
    struct framing framing = {0};
    MHD_get_connection_values(request->connection, MHD_HEADER_KIND, note_framing, &framing);
    if (framing.conflicts || (framing.length && framing.encoding))
        return request_fail(request, ERROR_BAD_REQUEST,
                            "the headers give the body's length in two ways; send one Content-Length or one "
                            "Transfer-Encoding");
    if (framing.encoding && strcasecmp(framing.encoding, "chunked") != 0)
        return request_fail(request, ERROR_BAD_REQUEST, "the only Transfer-Encoding understood is chunked");
    *length = framing.length ? strtoull(framing.length, NULL, 10) : 0;
    return true;
}

/* `authority` is a host with or without a port. Sets `port` to its port, or to 80. */
static bool names_loopback(const char *authority, uint64_t *port)
{
    size_t length = authority[0] == '[' ? strcspn(authority, "]") + 1 : strcspn(authority, ":");
    char host[INET6_ADDRSTRLEN + 2];
    if (length >= sizeof host || length > strlen(authority)) return false;
    *port = 80;
    if (authority[length] && (authority[length] != ':' || !text_to_whole(authority + length + 1, port)))
        return false;

    bool bracketed = authority[0] == '[';
    snprintf(host, sizeof host, "%.*s", (int)(bracketed ? length - 2 : length), authority + bracketed);
    struct in_addr v4;
    struct in6_addr v6;
    if (bracketed) return inet_pton(AF_INET6, host, &v6) == 1 && IN6_IS_ADDR_LOOPBACK(&v6);
    if (inet_pton(AF_INET, host, &v4) == 1) return ntohl(v4.s_addr) >> 24 == IN_LOOPBACKNET;
    return strcasecmp(host, "localhost") == 0;
}

/* Through a tunnel the page's port is not the one we listen on, but it is then the one in Host. */
static bool is_own_origin(const struct request *request, const char *origin, const char *host)
{
    static const char scheme[] = "http://";
    if (strncasecmp(origin, scheme, strlen(scheme)) != 0) return false;
    const char *authority = origin + strlen(scheme);
    uint64_t port;
    return names_loopback(authority, &port) &&
           (port == request->server->port || (host && strcasecmp(authority, host) == 0));
}

bool guard_local(struct request *request, const char *host)
{
    const char *origin = request_header(request, "Origin");
    uint64_t port;
    if (host && !names_loopback(host, &port))
        return request_fail(
            request, ERROR_FORBIDDEN,
            "without an admin token, npcd answers only to a loopback Host such as localhost, not to "
            "\"%.100s\"",
            host);
    if (origin && !is_own_origin(request, origin, host) && !cors_allows(request->server->origins, origin))
        return request_fail(
            request, ERROR_FORBIDDEN,
            "without an admin token, npcd takes no requests from pages at another Origin, such as "
            "\"%.100s\", unless --allow-origin names it",
            origin);
    return true;
}
