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
