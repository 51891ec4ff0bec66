#include "service/runner.h"

enum role runner_role(const struct runner *runner, const char *owner, const char *client)
{
    if (client_is_admin(client)) return ROLE_ADMIN;
    if (strcmp(client, owner) == 0) return ROLE_OWNER;
    return runner ? members_find(&runner->members, client)->committed_role : ROLE_CLIENT;
}

bool runner_fail_lost(const struct runner *runner, struct error *error)
{
    if (!conditions_allow_writes(runner_conditions(runner), error)) return false;
    return fail(error, ERROR_STORAGE_UNAVAILABLE, "the world is being loaded again after a failure");
}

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
