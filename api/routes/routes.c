#include "api/routes/routes.h"

#include "api/json/event_options.h"

#define W "/v1/worlds/{world}"
#define OPTIONS(...) ((const char *const[]){__VA_ARGS__, NULL})

#define PAGED PAGING_OPTION_NAMES
#define QUESTION "limit", "format", "target"
#define ACTORS "kind", "space", "action", "authority", "box", "fields"
#define EVENTS EVENT_OPTION_NAMES, "wait"

/* clang-format off */
const struct route routes[] = {
    {"GET",    "/v1/worlds",             list_worlds,     ROLE_CLIENT, OPTIONS(PAGED, "owner")},
    {"GET",    W,                        get_world,       ROLE_READER, NULL},
    {"PUT",    W,                        put_world,       ROLE_OWNER,  NULL},
    {"PATCH",  W,                        patch_world,     ROLE_OWNER,  NULL},
    {"DELETE", W,                        delete_world,    ROLE_OWNER,  OPTIONS("force")},
    {"POST",   W "/updates",             post_update,     ROLE_WRITER, OPTIONS(EVENTS, "key")},
    {"POST",   W "/moves",               post_moves,      ROLE_WRITER, OPTIONS(EVENTS, "key")},
    {"GET",    W "/events",              get_events,      ROLE_READER, OPTIONS(EVENTS)},
    {"GET",    W "/stream",              get_stream,      ROLE_READER, OPTIONS(EVENTS, "token")},
    {"GET",    W "/socket",              get_socket,      ROLE_READER, OPTIONS(EVENTS, "token")},
    {"GET",    W "/actors",              list_actors,     ROLE_READER, OPTIONS(PAGED, ACTORS)},
    {"GET",    W "/actors/{id}",         get_actor,       ROLE_READER, NULL},
    {"PUT",    W "/actors/{id}",         put_actor,       ROLE_WRITER, NULL},
    {"PATCH",  W "/actors/{id}",         patch_actor,     ROLE_WRITER, NULL},
    {"DELETE", W "/actors/{id}",         delete_actor,    ROLE_WRITER, NULL},
    {"GET",    W "/actors/{id}/explain", get_explanation, ROLE_READER, OPTIONS(QUESTION)},
    {"POST",   W "/actors/{id}/explain", post_what_if,    ROLE_READER, OPTIONS(QUESTION)},
    {"GET",    W "/actors/{id}/watchers", get_watchers,   ROLE_READER, OPTIONS("limit")},
    {"GET",    W "/spaces",              list_spaces,     ROLE_READER, OPTIONS(PAGED)},
    {"GET",    W "/spaces/{id}",         get_space,       ROLE_READER, NULL},
    {"GET",    W "/templates",           list_templates,  ROLE_READER, OPTIONS(PAGED)},
    {"GET",    W "/templates/{id}",      get_template,    ROLE_READER, NULL},
    {"GET",    W "/export",              get_export,      ROLE_READER, NULL},
    {"POST",   W "/import",              post_import,     ROLE_OWNER,  OPTIONS("force")},
    {"GET",    W "/recording",           get_recording,   ROLE_OWNER,  NULL},
    {"PUT",    W "/recording",           put_recording,   ROLE_OWNER,  NULL},
    {"DELETE", W "/recording",           delete_recording, ROLE_OWNER, NULL},
    {"GET",    W "/members",             list_members,    ROLE_READER, OPTIONS(PAGED)},
    {"PUT",    W "/members/{id}",        put_member,      ROLE_OWNER,  OPTIONS("force")},
    {"DELETE", W "/members/{id}",        delete_member,   ROLE_OWNER,  OPTIONS("force")},
    {"GET",    W "/role",                get_role,        ROLE_READER, NULL},
    {"GET",    "/v1/clients",            list_clients,    ROLE_ADMIN,  OPTIONS(PAGED)},
    {"PUT",    "/v1/clients/{id}",       put_client,      ROLE_ADMIN,  NULL},
    {"DELETE", "/v1/clients/{id}",       delete_client,   ROLE_ADMIN,  NULL},
    {"GET",    "/v1/holds",              list_holds,      ROLE_ADMIN,  OPTIONS(PAGED)},
    {"GET",    "/v1/holds/{id}",         get_hold,        ROLE_ADMIN,  NULL},
    {"PUT",    "/v1/holds/{id}",         put_hold,        ROLE_ADMIN,  NULL},
    {"DELETE", "/v1/holds/{id}",         delete_hold,     ROLE_ADMIN,  NULL},
    {"GET",    "/v1/limits",             get_limits,      ROLE_CLIENT, NULL},
    {"GET",    "/healthz",               get_health,      ROLE_ANYONE, NULL},
    {"GET",    "/readyz",                get_readiness,   ROLE_ANYONE, NULL},
    {"GET",    "/metrics",               get_metrics,     ROLE_ADMIN,  NULL},
    {"GET",    "/v1/openapi.json",       get_openapi,     ROLE_ANYONE, NULL},
    {"GET",    "/",                      get_inspector,   ROLE_ANYONE, NULL},
    {"GET",    "/inspector/{id}",        get_inspector_file, ROLE_ANYONE, NULL},
    {0},
};
/* clang-format on */

_Static_assert(COUNT_OF(routes) <= MAX_ROUTES, "raise MAX_ROUTES");
