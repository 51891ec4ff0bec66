/* Lists that come in pages, in the order of their ids. A page's `next` is its last id in hexadecimal, so that
 * it can go into a URL as it is. */
#pragma once

#include "api/http/query.h"
#include "base/buffer.h"
#include "base/map.h"

#define PAGING_OPTION_NAMES "limit", "page"

struct paging {
    const char *after; /* "" for the first page */
    uint32_t limit;
};

bool paging_from_query(const struct query *query, struct arena *arena, struct paging *paging,
                       struct error *error);

/* Given every id, leaves only those of the page, sorted. Returns whether more follow. */
bool paging_select(const struct paging *paging, struct texts *ids);

void paging_encode_next(struct buffer *out, const char *last_id);

/* Writes a whole reply for a map's items. Some are large, so a page also ends at 4 MiB. */
void paging_encode_map(struct buffer *out, const char *key, const struct paging *paging,
                       const struct map *map, void (*encode)(struct buffer *out, const void *item),
                       struct arena *arena);

/* Writes a whole reply for things that have only a name. `names` is all of them, and is reordered. */
void paging_encode_names(struct buffer *out, const char *key, const struct paging *paging,
                         struct texts names);
