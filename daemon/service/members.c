#include "service/members.h"

#include "base/map.h"

#include <stdlib.h>

static struct member_entry *obtain(struct members *members, const char *client)
{
    struct member_entry *entry = map_obtain(&members->by_client, client, sizeof *entry);
    if (entry->role < ROLE_CLIENT) entry->role = entry->committed_role = ROLE_CLIENT;
    return entry;
}

enum role members_role(const struct members *members, const char *client)
{
    const struct member_entry *entry = map_find(&members->by_client, client);
    return entry ? entry->role : ROLE_CLIENT;
}

enum role members_committed_role(const struct members *members, const char *client)
{
    const struct member_entry *entry = map_find(&members->by_client, client);
    return entry ? entry->committed_role : ROLE_CLIENT;
}

void members_set_role(struct members *members, const char *client, enum role role)
{
    obtain(members, client)->role = role;
}

void members_commit_role(struct members *members, const char *client, enum role role)
{
    struct member_entry *entry = map_find(&members->by_client, client);
    if (!entry) return;
    entry->committed_role = role;
    if (role != ROLE_CLIENT || entry->role != ROLE_CLIENT) return;
    map_remove(&members->by_client, entry);
    free(entry);
}

int64_t members_written_ms(const struct members *members, const char *client)
{
    const struct member_entry *entry = map_find(&members->by_client, client);
    return entry ? entry->written_ms : 0;
}

void members_note_write(struct members *members, const char *client, int64_t wall_ms)
{
    obtain(members, client)->written_ms = wall_ms;
}

void members_free(struct members *members)
{
    map_free_all(&members->by_client);
}
