/* Lists that come in pages, in the order of their ids. A page's `next` is its last id in hexadecimal, so that
 * it can go into a URL as it is. */
#pragma once

#include "api/http/query.h"
#include "base/buffer.h"

#define PAGING_OPTION_NAMES "limit", "page"

struct paging {
    const char *after; /* "" for the first page */
    uint32_t limit;
};

bool paging_from_query(const struct query *query, struct arena *arena, struct paging *paging,
                       struct error *error);

/* Cuts all the ids that there are down to those of the page, in order. Returns whether more follow. */
bool paging_select(const struct paging *paging, struct texts *ids);

void paging_encode_next(struct buffer *out, const char *last_id);

/* The whole reply for a list of things that have only a name, from all the names that there are. */
void paging_encode_names(struct buffer *out, const char *key, const struct paging *paging,
                         struct texts names);
