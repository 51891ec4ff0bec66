#include "api/http/problem.h"

#include "api/json/json_out.h"

const struct problem problems[ERROR_CODE_COUNT] = {
    [ERROR_MALFORMED_JSON] = {400, "malformed_json", "Malformed JSON"},
    [ERROR_BAD_REQUEST] = {400, "bad_request", "Bad request"},
    [ERROR_MALFORMED_MOVES] = {400, "malformed_moves", "Malformed moves"},
    [ERROR_UNAUTHORIZED] = {401, "unauthorized", "Unauthorized"},
    [ERROR_FORBIDDEN] = {403, "forbidden", "Forbidden"},
    [ERROR_WORLD_NOT_FOUND] = {404, "world_not_found", "World not found"},
    [ERROR_ACTOR_NOT_FOUND] = {404, "actor_not_found", "Actor not found"},
    [ERROR_NOT_FOUND] = {404, "not_found", "Not found"},
    [ERROR_METHOD_NOT_ALLOWED] = {405, "method_not_allowed", "Method not allowed"},
    [ERROR_REQUEST_TIMEOUT] = {408, "request_timeout", "Request timeout"},
    [ERROR_WORLD_EXISTS] = {409, "world_exists", "World exists"},
    [ERROR_WORLD_NOT_EMPTY] = {409, "world_not_empty", "World not empty"},
    [ERROR_CLOCK_NOT_MANUAL] = {409, "clock_not_manual", "Clock not manual"},
    [ERROR_KEY_REUSED] = {409, "key_reused", "Key reused"},
    [ERROR_NOT_AUTHORITY] = {409, "not_authority", "Not the actor's authority"},
    [ERROR_CLIENT_OWNS_WORLDS] = {409, "client_owns_worlds", "Client owns worlds"},
    [ERROR_TEMPLATE_IN_USE] = {409, "template_in_use", "Template in use"},
    [ERROR_LEVEL_IN_USE] = {409, "level_in_use", "Level in use"},
    [ERROR_CURSOR_EXPIRED] = {410, "cursor_expired", "Cursor expired"},
    [ERROR_NOT_RECORDED] = {410, "not_recorded", "Not recorded"},
    [ERROR_TOO_LARGE] = {413, "too_large", "Too large"},
    [ERROR_INVALID_VALUE] = {422, "invalid_value", "Invalid value"},
    [ERROR_UNKNOWN_FIELD] = {422, "unknown_field", "Unknown field"},
    [ERROR_LIMIT_EXCEEDED] = {422, "limit_exceeded", "Limit exceeded"},
    [ERROR_TOO_MANY_REQUESTS] = {429, "too_many_requests", "Too many requests"},
    [ERROR_STORAGE_UNAVAILABLE] = {503, "storage_unavailable", "Storage unavailable"},
    [ERROR_WORLD_HELD] = {503, "world_held", "World held"},
};

void problem_encode_members(struct buffer *out, const struct error *error)
{
    out_whole(out, "status", problems[error->code].status);
    out_text(out, "title", problems[error->code].title);
    out_text(out, "code", problems[error->code].code);
    out_text(out, "detail", error->detail);
    out_text_if_any(out, "pointer", error->pointer);
}

void problem_encode(struct buffer *out, const struct error *error)
{
    out_object(out, NULL);
    problem_encode_members(out, error);
    out_object_end(out);
}
