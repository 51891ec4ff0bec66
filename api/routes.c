#include "api/routes.h"

#include "api/event_options.h"

#define W "/v1/worlds/{world}"
#define OPTIONS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* clang-format off */
const struct route routes[] = {
    {"GET",    "/v1/worlds",             list_worlds,     OPTIONS(PAGING_OPTION_NAMES)},
    {"GET",    W,                        get_world,       NULL},
    {"PUT",    W,                        put_world,       NULL},
    {"PATCH",  W,                        patch_world,     NULL},
    {"DELETE", W,                        delete_world,    NULL},
    {"POST",   W "/updates",             post_update,     OPTIONS(EVENT_OPTION_NAMES, "wait")},
    {"GET",    W "/events",              get_events,      OPTIONS(EVENT_OPTION_NAMES, "wait")},
    {"GET",    W "/stream",              get_stream,      OPTIONS(EVENT_OPTION_NAMES, "wait")},
    {"GET",    W "/actors",              list_actors,     OPTIONS(PAGING_OPTION_NAMES, "kind", "space", "action")},
    {"GET",    W "/actors/{id}",         get_actor,       NULL},
    {"PUT",    W "/actors/{id}",         put_actor,       NULL},
    {"PATCH",  W "/actors/{id}",         patch_actor,     NULL},
    {"DELETE", W "/actors/{id}",         delete_actor,    NULL},
    {"GET",    W "/actors/{id}/explain", get_explanation, OPTIONS("limit", "format")},
    {"GET",    W "/spaces",              list_spaces,     OPTIONS(PAGING_OPTION_NAMES)},
    {"GET",    W "/spaces/{id}",         get_space,       NULL},
    {"GET",    "/healthz",               get_health,      NULL},
    {"GET",    "/readyz",                get_readiness,   NULL},
    {"GET",    "/v1/openapi.json",       get_openapi,     NULL},
    {0},
};
/* clang-format on */
