#include "service/clients.h"

#include "base/memory.h"

struct client *clients_find(const struct service *service, const char *name)
{
    return map_find(&service->clients, name);
}

struct client *clients_add(struct service *service, const char *name)
{
    struct client *client = clients_find(service, name);
    if (client) return client;
    map_reserve(&service->clients);
    client = memory_allocate(sizeof *client);
    snprintf(client->name_bytes, sizeof client->name_bytes, "%s", name);
    client->name = client->name_bytes;
    map_insert(&service->clients, client);
    return client;
}
