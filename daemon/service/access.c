#include "service/access.h"

bool access_identify(const struct clients *clients, const char *token, struct job *job)
{
    if (!clients->has_tokens) {
        job->client = ADMIN_CLIENT;
        return true;
    }
    if (!token)
        return fail(
            &job->error, ERROR_UNAUTHORIZED,
            "send a token, as in \"Authorization: Bearer TOKEN\"; only stream and socket take ?token=");
    struct token_hash hash = token_hash(token);
    const struct client *client = clients_find_by_hash(clients, &hash);
    if (!client)
        return fail(&job->error, ERROR_UNAUTHORIZED, "no client has this token; it may have been replaced");
    job->client = client->name;
    job->credential = client->credential.serial;
    return true;
}

/* The part of an update that is the owner's alone, or NULL. */
static const char *owners_part(const struct job *job)
{
    if (job->kind != JOB_UPDATE) return NULL;
    const struct update *update = job->update;
    if (mask_any(update->settings.given)) return "settings";
    if (update->has_hour) return "hour";
    if (update->behaviour_count > 0) return "behaviours";
    if (update->remove_behaviours.count > 0) return "remove_behaviours";
    if (update->template_count > 0) return "templates";
    if (update->remove_templates.count > 0) return "remove_templates";
    return update->has_step ? "step" : NULL;
}

static bool check_world(const struct clients *clients, struct job *job, enum role role, bool is_held)
{
    struct error *error = &job->error;
    if (role == ROLE_CLIENT || !clients_find_settled(clients, job->owner))
        return job_fail_no_world(job, is_held);
    if (role < job->role)
        return fail(error, ERROR_FORBIDDEN, "this is for the world's %s, and \"%s\" is a %s",
                    job->role == ROLE_WRITER ? "writers" : "owner", job->client, role_names[role]);

    const char *part = role < ROLE_OWNER ? owners_part(job) : NULL;
    if (!part) return true;
    return fail_on(error, part, ERROR_FORBIDDEN, "only the world's owner may send %s, and \"%s\" is a writer",
                   part, job->client);
}

bool access_check(const struct clients *clients, struct job *job, enum role role, bool is_held)
{
    const struct client *client = clients_find_settled(clients, job->client);
    if (!client || (job->credential && job->credential != client->credential.serial))
        return fail_revoked(&job->error);
    if (job->passes_hold && !client_is_admin(job->client))
        return fail(&job->error, ERROR_FORBIDDEN, "force is for the admin");
    if (job->world) return check_world(clients, job, role, is_held);
    return job->role < ROLE_ADMIN || client_is_admin(job->client) ||
           fail(&job->error, ERROR_FORBIDDEN, "this is for the admin");
}
