#include "service/runner.h"

#include <stdio.h>

void runner_init(struct runner *runner, struct environment *env, const char *owner, const char *name)
{
    snprintf(runner->owner, sizeof runner->owner, "%s", owner);
    snprintf(runner->name, sizeof runner->name, "%s", name);
    snprintf(runner->key_bytes, sizeof runner->key_bytes, "%s:%s", runner->owner, runner->name);
    runner->key = runner->key_bytes;
    runner->env = env;
    runner->recording = (struct recording){.writer = env->recording_writer, .ledger = &runner->ledger};
}

enum role runner_role(const struct runner *runner, const char *owner, const char *client)
{
    if (client_is_admin(client)) return ROLE_ADMIN;
    if (strcmp(client, owner) == 0) return ROLE_OWNER;
    return runner ? members_committed_role(&runner->members, client) : ROLE_CLIENT;
}

bool runner_fail_lost(const struct runner *runner, struct error *error)
{
    if (!conditions_allow_writes(runner_conditions(runner), error)) return false;
    return fail(error, ERROR_STORAGE_UNAVAILABLE, "the world is being loaded again after a failure");
}
