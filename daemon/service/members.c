#include "service/members.h"

const struct member_entry *members_find(const struct map *members, const char *client)
{
    static const struct member_entry stranger = {.role = ROLE_CLIENT, .committed_role = ROLE_CLIENT};
    const struct member_entry *entry = map_find(members, client);
    return entry ? entry : &stranger;
}

struct member_entry *members_obtain(struct map *members, const char *client)
{
    struct member_entry *entry = map_obtain(members, client, sizeof *entry);
    if (entry->role < ROLE_CLIENT) entry->role = entry->committed_role = ROLE_CLIENT;
    return entry;
}

void members_commit_role(struct map *members, const char *client, enum role role)
{
    struct member_entry *entry = map_find(members, client);
    if (!entry) return;
    entry->committed_role = role;
    if (role == ROLE_CLIENT && entry->role == ROLE_CLIENT) map_discard(members, entry);
}
