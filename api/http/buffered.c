#include "api/http/buffered.h"

#include "service/named.h"

#define UNCOUNTED_BYTES (64 * KIB)

struct tab {
    const char *client;
    size_t bytes;
};

struct opening {
    struct map *tabs;
    const char *client;
};

static void open_tab(void *context)
{
    const struct opening *opening = context;
    named_obtain(opening->tabs, opening->client, sizeof(struct tab));
}

void buffered_charge(struct server *server, struct charge *charge, const char *client, size_t bytes)
{
    if (bytes <= UNCOUNTED_BYTES || !client) bytes = 0;
    if (bytes == charge->bytes) return;
    if (!charge->tab) {
        if (!memory_attempt(open_tab, &(struct opening){&server->tabs, client})) return;
        charge->tab = map_find(&server->tabs, client);
    }
    struct tab *tab = charge->tab;
    tab->bytes += bytes - charge->bytes;
    *charge = (struct charge){bytes > 0 ? tab : NULL, bytes};
    if (tab->bytes > 0) return;
    map_remove(&server->tabs, tab);
    free(tab);
}

size_t buffered_bytes(const struct server *server, const char *client)
{
    const struct tab *tab = client ? map_find(&server->tabs, client) : NULL;
    return tab ? tab->bytes : 0;
}

bool buffered_check(const struct server *server, const struct charge *charge, const char *client,
                    struct error *error)
{
    size_t others = buffered_bytes(server, client) - charge->bytes;
    uint64_t limit = server->service->limits.buffered;
    return others <= limit ||
           fail(error, ERROR_TOO_MANY_REQUESTS,
                "this client has %s in other requests and unread replies, which is over the limit of %s "
                "(--max-buffered); finish those first",
                text_of_size(others).text, text_of_size(limit).text);
}
