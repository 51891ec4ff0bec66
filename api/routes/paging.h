/* Lists that come in pages, in the order of their ids. A page's `next` is its last id in hexadecimal, so that
 * it can go into a URL as it is. */
#pragma once

#include "api/http/request.h"

#define PAGING_OPTION_NAMES "limit", "page"

struct paging {
    const char *after; /* "" for the first page */
    uint32_t limit;
};

bool paging_from_query(const struct query *query, struct paging *paging);

/* Given every id, leaves only those of the page, sorted. Returns whether more follow. */
bool paging_select(const struct paging *paging, struct texts *ids);

void paging_encode_next(struct buffer *out, const char *last_id);

/* Reads the paging into the request's `details`, for paging_reply(). */
bool paging_begin(struct request *request);

/* Writes the whole reply: a page of those of a map's items that `is_listed` picks, or of all if that is NULL.
 * Some are large, so a page also ends at 4 MiB. Returns true, as a handler does. */
bool paging_reply(struct request *request, const char *key, const struct map *map,
                  bool (*is_listed)(const void *item), void (*encode)(struct buffer *out, const void *item));
