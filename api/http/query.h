/* Taking a request's URL apart, and reading its options. Results live in the caller's arena. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/text.h"

#define DEFAULT_PAGE_LIMIT 1000
#define MAX_PAGE_LIMIT 10000

/* Undoes percent-encoding. Fails on a broken escape and on %00. */
bool url_unescape(struct arena *arena, const char *bytes, size_t length, const char **text,
                  struct error *error);

/* A request's target is a path, or a whole URL such as http://localhost/healthz (RFC 9112, section 3.2.2). */
struct url_target {
    const char *authority; /* the host and any port of a whole URL; else NULL */
    const char *path;
};

/* `text` is the target without its query. */
bool url_split_target(struct arena *arena, const char *text, struct url_target *target, struct error *error);

/* Splits a path at its slashes before unescaping, so that an id may hold one. */
bool url_split_path(struct arena *arena, const char *path, struct texts *segments, struct error *error);

struct query_option {
    const char *name, *value;
};

struct query {
    struct query_option *options;
    uint32_t count;
};

/* Refuses an option that is in neither list (each ends with NULL, or is NULL), and gives the others the
 * spelling that the lists have. */
bool query_check(struct query *query, const char *const *allowed, const char *const *common,
                 struct error *error);

/* All the values given for an option. */
struct texts query_all(const struct query *query, const char *name, struct arena *arena);

/* Each leaves its result alone if the option is not there, and refuses one that is there twice. */
bool query_text(const struct query *query, const char *name, const char **text, struct error *error);
bool query_choice(const struct query *query, const char *name, const char *const *choices, int *choice,
                  struct error *error);
bool query_seconds(const struct query *query, const char *name, double max, double *seconds,
                   struct error *error);
bool query_limit(const struct query *query, uint32_t *limit, struct error *error);

/* Reads the value of the option `limit`, which may also come in a body. */
bool limit_from_text(const char *text, uint32_t *limit, struct error *error);
