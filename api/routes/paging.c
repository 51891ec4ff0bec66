#include "api/routes/paging.h"

#include "api/json/json_out.h"

#include <nettle/base16.h>
#include <stdlib.h>

/* Longer than any id, and than "owner:name". */
#define MAX_ID_BYTES (ID_MAX_BYTES + 2)

bool paging_from_query(const struct query *query, struct paging *paging)
{
    const char *page = "";
    paging->limit = DEFAULT_PAGE_LIMIT;
    if (!query_limit(query, &paging->limit) || !query_text(query, "page", &page)) return false;

    size_t length = strlen(page);
    if (length % 2 != 0 || strspn(page, "0123456789abcdef") != length)
        return fail(query->decoder->error, ERROR_BAD_REQUEST,
                    "page must be the \"next\" of an earlier reply, not \"%.60s\"", page);
    char *after = arena_allocate(query->decoder->arena, length / 2 + 1, 1);
    for (size_t i = 0; i < length; i += 2)
        after[i / 2] = (char)strtol((const char[]){page[i], page[i + 1], '\0'}, NULL, 16);
    paging->after = after;
    return true;
}

bool paging_select(const struct paging *paging, struct texts *ids)
{
    uint32_t later = 0;
    for (uint32_t i = 0; i < ids->count; i++)
        if (strcmp(ids->items[i], paging->after) > 0) ids->items[later++] = ids->items[i];
    qsort(ids->items, later, sizeof *ids->items, text_compare);
    ids->count = MIN(later, paging->limit);
    return later > ids->count;
}

void paging_encode_next(struct buffer *out, const char *last_id)
{
    char next[2 * MAX_ID_BYTES + 1] = "";
    base16_encode_update(next, strnlen(last_id, MAX_ID_BYTES), (const uint8_t *)last_id);
    out_text(out, "next", next);
}

bool paging_begin(struct request *request)
{
    return paging_from_query(&request->query, request_keep(request, sizeof(struct paging)));
}

bool paging_reply(struct request *request, const char *key, const struct map *map,
                  bool (*is_listed)(const void *item), void (*encode)(struct buffer *out, const void *item))
{
    struct texts ids = {arena_allocate(&request->arena, map->count, sizeof *ids.items), 0};
    MAP_EACH (const char *, id, *map)
        if (!is_listed || is_listed(id)) ids.items[ids.count++] = *id;
    bool has_more = paging_select(request->details, &ids);

    struct buffer *out = &request->reply;
    uint32_t shown = 0;
    out_object(out, NULL);
    out_array(out, key);
    while (shown < ids.count && out->length < 4 * MIB) encode(out, map_find(map, ids.items[shown++]));
    out_array_end(out);
    if (has_more || shown < ids.count) paging_encode_next(out, ids.items[shown - 1]);
    out_object_end(out);
    return true;
}
