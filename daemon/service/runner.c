#include "service/runner.h"

enum role runner_role(struct runner *runner, const char *owner, const char *client)
{
    if (client_is_admin(client)) return ROLE_ADMIN;
    if (strcmp(client, owner) == 0) return ROLE_OWNER;
    if (!runner) return ROLE_CLIENT;
    lock_take(&runner->lock);
    enum role role = members_find(&runner->members, client)->committed_role;
    lock_release(&runner->lock);
    return role;
}

bool runner_fail_lost(const struct runner *runner, struct error *error)
{
    if (!conditions_allow_writes(runner_conditions(runner), error)) return false;
    return fail(error, ERROR_STORAGE_UNAVAILABLE, "the world is being loaded again after a failure");
}

void runner_post_jobs(struct runner *runner, struct queue *jobs)
{
    lock_take(&runner->lock);
    queue_append(&runner->inbox, jobs);
    lock_release(&runner->lock);
}

void runner_take_jobs(struct runner *runner)
{
    lock_take(&runner->lock);
    queue_append(&runner->jobs, &runner->inbox);
    lock_release(&runner->lock);
}

void runner_publish(struct runner *runner)
{
    const struct world *world = runner->world;
    lock_take(&runner->lock);
    runner->summary = (struct runner_summary){world != NULL, world ? world->actors.count : 0,
                                              runner->usage.events, runner->tally};
    lock_release(&runner->lock);
}

struct runner_summary runner_summary(struct runner *runner)
{
    lock_take(&runner->lock);
    struct runner_summary summary = runner->summary;
    lock_release(&runner->lock);
    return summary;
}

const struct member_entry *members_find(const struct map *members, const char *client)
{
    static const struct member_entry stranger = {.role = ROLE_CLIENT, .committed_role = ROLE_CLIENT};
    const struct member_entry *entry = map_find(members, client);
    return entry ? entry : &stranger;
}

struct member_entry *members_obtain(struct runner *runner, const char *client)
{
    lock_take(&runner->lock);
    struct member_entry *entry = map_obtain(&runner->members, client, sizeof *entry);
    if (entry->role < ROLE_CLIENT) {
        entry->committed_role = ROLE_CLIENT;
        entry->role = ROLE_CLIENT;
    }
    lock_release(&runner->lock);
    return entry;
}

/* An entry must stay until its removal is committed, so each removal frees that of an earlier one. */
void members_remove(struct runner *runner, const char *client)
{
    struct member_entry *spent = NULL;
    lock_take(&runner->lock);
    MAP_EACH (struct member_entry, entry, runner->members)
        if (entry->role == ROLE_CLIENT && entry->committed_role == ROLE_CLIENT && entry->written_ms == 0)
            spent = entry;
    if (spent) map_discard(&runner->members, spent);
    lock_release(&runner->lock);

    struct member_entry *entry = members_obtain(runner, client);
    entry->role = ROLE_CLIENT;
    entry->written_ms = 0;
}

void members_replace(struct runner *runner, struct map members)
{
    lock_take(&runner->lock);
    map_free_all(&runner->members);
    runner->members = members;
    lock_release(&runner->lock);
}

void members_commit_role(struct runner *runner, const char *client, enum role role)
{
    lock_take(&runner->lock);
    struct member_entry *entry = map_find(&runner->members, client);
    if (entry) entry->committed_role = role;
    lock_release(&runner->lock);
}

bool members_may_include(struct runner *runner, const char *client)
{
    lock_take(&runner->lock);
    const struct member_entry *entry = members_find(&runner->members, client);
    bool is_member = entry->role != ROLE_CLIENT || (runner->is_away && entry->committed_role != ROLE_CLIENT);
    lock_release(&runner->lock);
    return is_member;
}
