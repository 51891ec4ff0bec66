#include "service/clients.h"

#include "base/memory.h"
#include "store/store.h"

struct client *clients_find(const struct service *service, const char *name)
{
    return map_find(&service->clients, name);
}

/* How long the look-up takes tells of half the hash at most, and nothing of the token. */
struct client *clients_find_by_hash(const struct service *service, const struct token_hash *hash)
{
    struct token_label label = token_label(hash);
    struct credential *credential = map_find(&service->credentials, label.text);
    if (!credential || !token_hashes_equal(&credential->hash, hash)) return NULL;
    return CONTAINER_OF(credential, struct client, credential);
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

static void drop_token(struct service *service, struct client *client)
{
    if (client->credential.serial) map_remove(&service->credentials, &client->credential);
    client->credential.serial = 0;
}

void clients_remove(struct service *service, struct client *client)
{
    drop_token(service, client);
    map_remove(&service->clients, client);
    free(client);
}

void clients_set_token(struct service *service, struct client *client, const struct token_hash *hash)
{
    drop_token(service, client);
    struct credential *credential = &client->credential;
    *credential = (struct credential){credential->label.text, token_label(hash), *hash, 0};
    map_insert(&service->credentials, credential);
    credential->serial = ++service->last_credential;
}

static bool take_client(void *context, const char *name, struct wire_reader stored, struct error *error)
{
    struct token_hash hash;
    if (stored.left != sizeof hash.bytes || !text_is_name(name)) return fail_damaged_table(error, "clients");
    memcpy(hash.bytes, stored.next, sizeof hash.bytes);
    clients_set_token(context, clients_add(context, name), &hash);
    return true;
}

bool clients_load(struct service *service, const char *admin_token, struct error *error)
{
    if (!store_each_client(service->store, take_client, service, error)) return false;
    struct client *admin = clients_add(service, ADMIN_CLIENT);
    service->has_tokens = admin_token != NULL;
    if (!admin_token) return true;

    struct token_hash hash = token_hash(admin_token);
    const struct client *twin = clients_find_by_hash(service, &hash);
    if (twin)
        return fail(error, ERROR_INVALID_VALUE, "its client \"%s\" has the admin's token; choose another",
                    twin->name);
    clients_set_token(service, admin, &hash);
    return true;
}
