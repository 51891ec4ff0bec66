#include "api/routes/routes.h"

#include "api/json/event_options.h"

bool read_world(struct request *request)
{
    return submit_read(request, request->route->present);
}

bool read_page(struct request *request)
{
    return paging_begin(request) && read_world(request);
}

#define W "/v1/worlds/{world}"
#define OPTIONS(...) .options = ((const char *const[]){__VA_ARGS__, NULL})
#define NO_OPTIONS .options = NULL

#define AT "at"
#define PAGED PAGING_OPTION_NAMES
#define QUESTION AT, "limit", "format", "target", "units"
#define ACTORS AT, "kind", "space", "action", "authority", "box", "fields"
#define BAKE "format", "up", "scale", "agent_radius", "agent_height", "agent_climb", "agent_slope", "cell"
#define EVENTS EVENT_OPTION_NAMES
#define FOLLOW EVENTS, "wait", "snapshot", "near", "radius"

/* clang-format off */
const struct route routes[] = {
    {"GET",    "/v1/worlds",             list_worlds,     ROLE_CLIENT, OPTIONS(PAGED, "owner")},
    {"GET",    W,                        read_world,      ROLE_READER, OPTIONS(AT), present_world},
    {"PUT",    W,                        put_world,       ROLE_OWNER,  NO_OPTIONS},
    {"PATCH",  W,                        patch_world,     ROLE_OWNER,  NO_OPTIONS},
    {"DELETE", W,                        delete_world,    ROLE_OWNER,  OPTIONS("force")},
    {"POST",   W "/updates",             post_update,     ROLE_WRITER, OPTIONS(EVENTS, "key", "on_error")},
    {"POST",   W "/moves",               post_moves,      ROLE_WRITER, OPTIONS(EVENTS, "key", "on_error")},
    {"GET",    W "/events",              get_events,      ROLE_READER, OPTIONS(FOLLOW)},
    {"GET",    W "/stream",              get_stream,      ROLE_READER, OPTIONS(FOLLOW, "token")},
    {"GET",    W "/socket",              get_socket,      ROLE_READER, OPTIONS(FOLLOW, "token", "on_error")},
    {"GET",    W "/actors",              list_actors,     ROLE_READER, OPTIONS(PAGED, ACTORS)},
    {"GET",    W "/actors/{id}",         read_world,      ROLE_READER, OPTIONS(AT), present_actor},
    {"PUT",    W "/actors/{id}",         put_actor,       ROLE_WRITER, NO_OPTIONS},
    {"PATCH",  W "/actors/{id}",         patch_actor,     ROLE_WRITER, NO_OPTIONS},
    {"DELETE", W "/actors/{id}",         delete_actor,    ROLE_WRITER, NO_OPTIONS},
    {"GET",    W "/actors/{id}/explain", get_explanation, ROLE_READER, OPTIONS(QUESTION)},
    {"POST",   W "/actors/{id}/explain", post_what_if,    ROLE_READER, OPTIONS(QUESTION)},
    {"GET",    W "/actors/{id}/watchers", get_watchers,   ROLE_READER, OPTIONS(AT, "limit")},
    {"GET",    W "/spaces",              read_page,       ROLE_READER, OPTIONS(AT, PAGED), present_spaces},
    {"GET",    W "/spaces/{id}",         read_world,      ROLE_READER, OPTIONS(AT), present_space},
    {"GET",    W "/levels",              read_page,       ROLE_READER, OPTIONS(AT, PAGED), present_levels},
    {"GET",    W "/levels/{id}",         read_world,      ROLE_READER, OPTIONS(AT), present_level},
    {"PUT",    W "/levels/{id}",         put_level,       ROLE_WRITER, OPTIONS(BAKE)},
    {"DELETE", W "/levels/{id}",         delete_level,    ROLE_WRITER, NO_OPTIONS},
    {"GET",    W "/levels/{id}/navmesh", get_navmesh,     ROLE_READER, OPTIONS(AT)},
    {"POST",   W "/queries",             post_queries,    ROLE_READER, OPTIONS(AT)},
    {"GET",    W "/templates",           read_page,       ROLE_READER, OPTIONS(AT, PAGED), present_templates},
    {"GET",    W "/templates/{id}",      read_world,      ROLE_READER, OPTIONS(AT), present_template},
    {"GET",    W "/behaviours",          read_page,       ROLE_READER, OPTIONS(AT, PAGED), present_behaviours},
    {"GET",    W "/behaviours/{id}",     read_world,      ROLE_READER, OPTIONS(AT), present_behaviour},
    {"GET",    W "/noises",              read_world,      ROLE_READER, OPTIONS(AT), present_noises},
    {"GET",    W "/export",              get_export,      ROLE_READER, NO_OPTIONS},
    {"POST",   W "/import",              post_import,     ROLE_OWNER,  OPTIONS("force")},
    {"GET",    W "/recording",           get_recording,   ROLE_OWNER,  NO_OPTIONS},
    {"PUT",    W "/recording",           put_recording,   ROLE_OWNER,  NO_OPTIONS},
    {"DELETE", W "/recording",           delete_recording, ROLE_OWNER, NO_OPTIONS},
    {"GET",    W "/members",             read_page,       ROLE_READER, OPTIONS(PAGED), present_members},
    {"PUT",    W "/members/{id}",        put_member,      ROLE_OWNER,  OPTIONS("force")},
    {"DELETE", W "/members/{id}",        delete_member,   ROLE_OWNER,  OPTIONS("force")},
    {"GET",    W "/role",                read_world,      ROLE_READER, NO_OPTIONS, present_role},
    {"GET",    "/v1/clients",            list_clients,    ROLE_ADMIN,  OPTIONS(PAGED)},
    {"PUT",    "/v1/clients/{id}",       put_client,      ROLE_ADMIN,  NO_OPTIONS},
    {"DELETE", "/v1/clients/{id}",       delete_client,   ROLE_ADMIN,  NO_OPTIONS},
    {"GET",    "/v1/holds",              list_holds,      ROLE_ADMIN,  OPTIONS(PAGED)},
    {"GET",    "/v1/holds/{id}",         get_hold,        ROLE_ADMIN,  NO_OPTIONS},
    {"PUT",    "/v1/holds/{id}",         put_hold,        ROLE_ADMIN,  NO_OPTIONS},
    {"DELETE", "/v1/holds/{id}",         delete_hold,     ROLE_ADMIN,  NO_OPTIONS},
    {"GET",    "/v1/limits",             get_limits,      ROLE_CLIENT, NO_OPTIONS},
    {"GET",    "/healthz",               get_health,      ROLE_ANYONE, NO_OPTIONS},
    {"GET",    "/readyz",                get_readiness,   ROLE_ANYONE, NO_OPTIONS},
    {"GET",    "/metrics",               get_metrics,     ROLE_ADMIN,  NO_OPTIONS},
    {"GET",    "/v1/openapi.json",       get_openapi,     ROLE_ANYONE, NO_OPTIONS},
    {"GET",    "/",                      get_inspector,   ROLE_ANYONE, NO_OPTIONS},
    {"GET",    "/inspector/{id}",        get_inspector_file, ROLE_ANYONE, NO_OPTIONS},
    {"GET",    "/inspector/{folder}/{id}", get_inspector_file, ROLE_ANYONE, NO_OPTIONS},
    {0},
};
/* clang-format on */

_Static_assert(COUNT_OF(routes) <= MAX_ROUTES, "raise MAX_ROUTES");
