/* The routes that say why. */
#include "api/routes.h"

#include "api/encode.h"
#include "service/host.h"

#define DEFAULT_CANDIDATES 20

static bool present_explanation(struct job *job, struct host *host, struct error *error)
{
    const struct actor *npc = find_actor(host->world, job, request_of(job)->id, error);
    if (!npc) return false;
    if (actor_is_player(npc))
        return fail(error, ERROR_INVALID_VALUE, "\"%s\" is a player, and only NPCs make decisions", npc->id);
    struct request *request = request_of(job);
    encode_explanation(&request->reply, host->world, npc, *(const uint32_t *)request->details);
    return true;
}

bool get_explanation(struct request *request, struct error *error)
{
    static const char *const formats[] = {"json", NULL};
    int format = 0;
    uint32_t *limit = request_keep(request, sizeof *limit);
    *limit = DEFAULT_CANDIDATES;
    return query_choice(&request->query, "format", formats, &format, error) &&
           query_limit(&request->query, limit, error) &&
           request_submit(request, JOB_READ, present_explanation);
}
