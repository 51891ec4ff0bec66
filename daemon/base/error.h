/* An error is a code for programs and a sentence for people, worded where the fault is understood. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* These numbers are stored with the replies to keys: add new ones at the end. */
enum error_code {
    ERROR_NONE,
    ERROR_MALFORMED_JSON,
    ERROR_MALFORMED_MOVES,
    ERROR_BAD_REQUEST,
    ERROR_UNAUTHORIZED,
    ERROR_FORBIDDEN,
    ERROR_WORLD_NOT_FOUND,
    ERROR_ACTOR_NOT_FOUND,
    ERROR_NOT_FOUND,
    ERROR_METHOD_NOT_ALLOWED,
    ERROR_REQUEST_TIMEOUT,
    ERROR_WORLD_EXISTS,
    ERROR_WORLD_NOT_EMPTY,
    ERROR_CLOCK_NOT_MANUAL,
    ERROR_KEY_REUSED,
    ERROR_NOT_AUTHORITY,
    ERROR_CLIENT_OWNS_WORLDS,
    ERROR_CURSOR_EXPIRED,
    ERROR_TOO_LARGE,
    ERROR_INVALID_VALUE,
    ERROR_UNKNOWN_FIELD,
    ERROR_LIMIT_EXCEEDED,
    ERROR_TOO_MANY_REQUESTS,
    ERROR_STORAGE_UNAVAILABLE,
    ERROR_WORLD_HELD,
    ERROR_TEMPLATE_IN_USE,
    ERROR_LEVEL_IN_USE,
    ERROR_NOT_RECORDED,
    ERROR_CODE_COUNT
};

struct error {
    enum error_code code;
    char detail[512];
    char pointer[384]; /* where the fault is in the request's body, as a JSON Pointer; empty if nowhere */
};

void error_set(struct error *error, enum error_code code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Each caller on the way out puts its own step in front of the pointer. */
void error_prefix_key(struct error *error, const char *key);
void error_prefix_index(struct error *error, size_t index);

/* The same as expressions that are false, for `return fail(...)`. */
#define fail(...) (error_set(__VA_ARGS__), false)
#define fail_in(error, key) (error_prefix_key(error, key), false)
#define fail_at(error, index) (error_prefix_index(error, index), false)
#define fail_on(error, key, ...)                                                                             \
    (error_set(error, __VA_ARGS__), fail_in(error, key)) /* fail(), then fail_in() */

#define fail_out_of_memory(error) fail(error, ERROR_STORAGE_UNAVAILABLE, "the daemon ran out of memory")
#define fail_shutting_down(error) fail(error, ERROR_STORAGE_UNAVAILABLE, "the daemon is shutting down")
#define fail_damaged_table(error, table)                                                                     \
    fail(error, ERROR_STORAGE_UNAVAILABLE, "its rows in the table \"%s\" are damaged", table)
