#include "service/access.h"

#include "service/clients.h"
#include "service/holds.h"
#include "service/runner.h"

const char *const role_names[ROLE_COUNT] = {
    [ROLE_READER] = "reader", [ROLE_WRITER] = "writer", [ROLE_OWNER] = "owner", [ROLE_ADMIN] = "admin"};

bool access_identify(const struct service *service, const char *token, struct job *job)
{
    if (!service->has_tokens) {
        job->client = ADMIN_CLIENT;
        return true;
    }
    if (!token)
        return fail(
            &job->error, ERROR_UNAUTHORIZED,
            "send a token, as in \"Authorization: Bearer TOKEN\"; only stream and socket take ?token=");
    struct token_hash hash = token_hash(token);
    const struct client *client = clients_find_by_hash(service, &hash);
    if (!client)
        return fail(&job->error, ERROR_UNAUTHORIZED, "no client has this token; it may have been replaced");
    job->client = client->name;
    job->credential = client->credential.serial;
    return true;
}

void access_name_world(struct job *job, const char *id, struct arena *arena)
{
    const char *colon = strchr(id, ':');
    job->owner = colon ? arena_copy(arena, id, (size_t)(colon - id)) : job->client;
    job->world = colon ? colon + 1 : id;
}

struct world_id access_world_id(const char *client, const char *owner, const char *name)
{
    struct world_id id;
    bool is_own = strcmp(client, owner) == 0;
    snprintf(id.text, sizeof id.text, "%.64s%s%.64s", is_own ? "" : owner, is_own ? "" : ":", name);
    return id;
}

static bool is_admin(const char *client)
{
    return strcmp(client, ADMIN_CLIENT) == 0;
}

typedef enum role role_lookup(const struct members *members, const char *client);

static enum role find_role(const struct service *service, const char *client, const char *owner,
                           const char *name, role_lookup *look_up)
{
    if (is_admin(client)) return ROLE_ADMIN;
    if (strcmp(client, owner) == 0) return ROLE_OWNER;
    const struct runner *runner = runner_find(service, owner, name);
    return runner ? look_up(&runner->members, client) : ROLE_CLIENT;
}

enum role access_role(const struct service *service, const char *client, const char *owner, const char *name)
{
    return find_role(service, client, owner, name, members_committed_role);
}

bool access_fail_no_world(const struct service *service, struct job *job)
{
    if (!job->passes_hold && holds_have(service, job->world)) return holds_fail(job->world, &job->error);
    struct world_id id = access_world_id(job->client, job->owner, job->world);
    return fail(&job->error, ERROR_WORLD_NOT_FOUND, "there is no world \"%s\"; %s", id.text,
                strcmp(job->client, job->owner) == 0 ? "PUT creates one"
                                                     : "its owner must create it and share it with you");
}

bool access_fail_revoked(struct error *error)
{
    return fail(error, ERROR_UNAUTHORIZED, "the token has been revoked");
}

/* The part of an update that is the owner's alone, or NULL. */
static const char *owners_part(const struct job *job)
{
    if (job->kind != JOB_UPDATE) return NULL;
    return job->update->settings.given ? "settings" : job->update->has_step ? "step" : NULL;
}

static bool check_world(const struct service *service, struct job *job, role_lookup *look_up)
{
    struct error *error = &job->error;
    enum role role = find_role(service, job->client, job->owner, job->world, look_up);
    const struct client *owner = clients_find(service, job->owner);
    if (role == ROLE_CLIENT || !owner || owner->is_unsettled) return access_fail_no_world(service, job);
    if (role < job->role)
        return fail(error, ERROR_FORBIDDEN, "this is for the world's %s, and \"%s\" is a %s",
                    job->role == ROLE_WRITER ? "writers" : "owner", job->client, role_names[role]);

    const char *part = role < ROLE_OWNER ? owners_part(job) : NULL;
    if (!part) return true;
    error_set(error, ERROR_FORBIDDEN, "only the world's owner may send %s, and \"%s\" is a writer", part,
              job->client);
    return fail_in(error, part);
}

static bool check(const struct service *service, struct job *job, role_lookup *look_up)
{
    const struct client *client = clients_find(service, job->client);
    if (!client || client->is_unsettled || (job->credential && job->credential != client->credential.serial))
        return access_fail_revoked(&job->error);
    if (job->passes_hold && !is_admin(job->client))
        return fail(&job->error, ERROR_FORBIDDEN, "force is for the admin");
    if (job->world) return check_world(service, job, look_up);
    return job->role < ROLE_ADMIN || is_admin(job->client) ||
           fail(&job->error, ERROR_FORBIDDEN, "this is for the admin");
}

bool access_check(const struct service *service, struct job *job)
{
    return check(service, job, members_committed_role);
}

bool access_check_in_turn(const struct service *service, struct job *job)
{
    return check(service, job, members_role);
}
