#include "api/http/buffered.h"

#include "base/map.h"

#define UNCOUNTED_BYTES (64 * KIB)

struct account {
    const char *client;
    size_t bytes;
};

struct opening {
    struct map *accounts;
    const char *client;
};

static void open_account(void *context)
{
    const struct opening *opening = context;
    map_obtain(opening->accounts, opening->client, sizeof(struct account));
}

void buffered_charge(struct server *server, struct charge *charge, const char *client, size_t bytes)
{
    if (bytes <= UNCOUNTED_BYTES || !client) bytes = 0;
    if (bytes == charge->bytes) return;
    if (!charge->account) {
        if (!memory_attempt(open_account, &(struct opening){&server->buffered, client})) return;
        charge->account = map_find(&server->buffered, client);
    }
    struct account *account = charge->account;
    account->bytes += bytes - charge->bytes;
    *charge = (struct charge){bytes > 0 ? account : NULL, bytes};
    if (account->bytes > 0) return;
    map_remove(&server->buffered, account);
    free(account);
}

size_t buffered_bytes(const struct server *server, const char *client)
{
    const struct account *account = client ? map_find(&server->buffered, client) : NULL;
    return account ? account->bytes : 0;
}
