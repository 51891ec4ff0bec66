/* A request's target and its query, with the options of every route at once. */
#include "api/json/event_options.h"
#include "api/routes/paging.h"
#include "tests/fuzz/promise.h"
#include "tests/fuzz/target.h"
#include "tests/fuzz/town.h"

#define MAX_WAIT_SECONDS 60

/* Unescaping the slow way, to compare with. */
static void promise_unescaped(const char *text, const char *escaped, size_t length)
{
    static const char digits[] = "0123456789abcdef";
    for (size_t at = 0; at < length; at++, text++) {
        long byte = (unsigned char)escaped[at];
        if (byte == '%') {
            const char *high = at + 2 < length ? strchr(digits, escaped[at + 1] | ' ') : NULL;
            const char *low = high ? strchr(digits, escaped[at + 2] | ' ') : NULL;
            PROMISE(low, "a broken escape was let through");
            byte = 16 * (high - digits) + (low - digits);
            at += 2;
        }
        PROMISE(byte != 0 && (unsigned char)*text == byte, "byte %zu of \"%s\" was misread", at, escaped);
    }
    PROMISE(!*text, "\"%s\" grew when it was unescaped", escaped);
}

static bool read_target(struct decoder *decoder, const char *text)
{
    struct url_target target;
    if (!url_split_target(decoder->arena, text, &target, decoder->error)) return false;
    PROMISE(!target.authority ||
                (*target.authority && !strpbrk(target.authority, "/@") && *target.path == '/'),
            "\"%s\" was split in the wrong place", text);

    const char *path = target.path;
    struct texts segments;
    if (!url_split_path(decoder->arena, path, &segments, decoder->error)) return false;
    for (uint32_t i = 0; i < segments.count; i++) {
        PROMISE(*path == '/', "a path has too many segments");
        size_t length = strcspn(++path, "/");
        promise_unescaped(segments.items[i], path, length);
        path += length;
    }
    PROMISE(*path != '/', "a path has too few segments");
    return true;
}

static bool unescape(struct decoder *decoder, const char *escaped, const char **text)
{
    if (!url_unescape(decoder->arena, escaped, strlen(escaped), text, decoder->error)) return false;
    promise_unescaped(*text, escaped, strlen(escaped));
    return true;
}

/* In the daemon, libmicrohttpd does the splitting. */
static bool split_query(struct decoder *decoder, char *text, struct query *query)
{
    query->options = arena_allocate(decoder->arena, text ? strlen(text) + 1 : 0, sizeof *query->options);
    while (text) {
        char *value = strsep(&text, "&");
        const char *name = strsep(&value, "=");
        if (!*name) continue;
        struct query_option *option = &query->options[query->count++];
        if (!unescape(decoder, name, &option->name) || !unescape(decoder, value ? value : "", &option->value))
            return false;
    }
    return true;
}

static void promise_filter(struct texts filter)
{
    PROMISE(filter.count <= town_limits()->filter_values, "a filter is over its limit");
    for (uint32_t i = 0; i < filter.count; i++) {
        if (*filter.items[i]) promise_id(filter.items[i]);
        PROMISE(texts_admit(filter, filter.items[i]), "a filter stops its own value \"%s\"", filter.items[i]);
    }
}

static bool read_options(struct query *query)
{
    static const char *const allowed[] = {EVENT_OPTION_NAMES, "page", "wait", NULL};
    static const char *const common[] = {"_method", NULL};
    static const char *const methods[] = {"PUT", "PATCH", "DELETE", NULL};
    struct event_query events;
    struct paging paging;
    double wait = 0;
    int method = 0;
    if (!query_check(query, allowed, common) || !query_choice(query, "_method", methods, &method) ||
        !query_seconds(query, "wait", MAX_WAIT_SECONDS, &wait) || !event_options_from_query(query, &events) ||
        !paging_from_query(query, &paging))
        return false;

    PROMISE(method >= 0 && method < (int)COUNT_OF(methods) - 1, "the method %d was let through", method);
    PROMISE(wait >= 0 && wait <= MAX_WAIT_SECONDS, "a wait of %g was let through", wait);
    PROMISE(events.limit >= 1 && events.limit <= MAX_PAGE_LIMIT && paging.limit == events.limit,
            "a limit of %u was let through", events.limit);
    PROMISE(events.filter.types < 1U << EVENT_TYPE_COUNT, "an unknown type was let through");
    promise_filter(events.filter.actors);
    promise_filter(events.filter.spaces);
    promise_filter(events.filter.authorities);
    return true;
}

static bool accepts(const char *bytes, size_t length)
{
    struct arena arena = {0};
    struct error error = {0};
    struct decoder decoder = {&arena, town_limits(), &error};
    struct query query = {.decoder = &decoder};
    char *rest = arena_copy(&arena, bytes, length);
    const char *target = strsep(&rest, "?");
    bool accepted =
        read_target(&decoder, target) && split_query(&decoder, rest, &query) && read_options(&query);
    if (!accepted) promise_refusal(&error);

    /* As on a route that takes no options. */
    if (accepted && !query_check(&query, NULL, NULL)) promise_refusal(&error);
    arena_free(&arena);
    return accepted;
}

const struct target url_target = {"url", accepts, NULL};
