/* The routes that say why. */
#include "api/routes/routes.h"

#include "api/json/encode_explanation.h"
#include "api/json/json_out.h"
#include "explain/figures.h"
#include "explain/table.h"
#include "explain/what_if.h"
#include "service/quota.h"
#include "service/runner.h"

#define DEFAULT_CANDIDATES 20

enum format { FORMAT_JSON, FORMAT_TEXT };

struct question {
    uint32_t limit;
    const char *target; /* or NULL */
    int format, units;

    /* For a what-if. */
    const struct world *world;
    struct what_if what_if;
    bool is_answered;
};

static bool write_explanation(struct request *request, struct world *world)
{
    const struct question *question = request->details;
    const struct actor *npc = find_actor(request, world, request->id);
    if (!npc) return false;
    if (actor_is_player(npc))
        return request_fail(
            request, ERROR_INVALID_VALUE,
            "\"%s\" is a player, and only NPCs make decisions; ask an NPC with ?target=, or ask for "
            "this player's watchers",
            npc->id);
    struct actor *target = question->target ? find_actor(request, world, question->target) : NULL;
    if (question->target && !target) return false;

    struct explanation explanation = explain_npc(world, npc, target, question->limit);
    struct texts unknown = id_set_texts(&question->what_if.skipped.unknown);
    struct buffer *out = &request->reply;
    word_choose_units((enum units)question->units, world->settings.units_per_metre);
    if (question->format == FORMAT_TEXT) {
        request->content_type = "text/plain; charset=utf-8";
        table_write(out, &explanation, unknown, &world->scratch, &request->arena);
        return true;
    }
    out_object(out, NULL);
    encode_explanation(out, world, &explanation, &request->arena);
    if (unknown.count > 0) out_texts(out, "unknown", unknown);
    out_object_end(out);
    return true;
}

static bool present_explanation(struct request *request, struct runner *runner)
{
    return write_explanation(request, runner->world);
}

static void advance_what_if(void *context)
{
    struct request *request = context;
    struct question *question = request->details;
    struct what_if *what_if = &question->what_if;
    if (!what_if->world) {
        what_if_make(what_if, question->world, &request->submission.update, request->id, question->target,
                     &request->job.error);
    } else if (what_if_work(what_if, &request->job.error)) {
        write_explanation(request, what_if->world);
        question->is_answered = true;
    }
}

static bool work_on_what_if(struct job *job, struct runner *runner)
{
    struct question *question = request_of(job)->details;
    question->world = runner->world;
    request_attempt(request_of(job), advance_what_if);
    if (question->is_answered || job->error.code != ERROR_NONE) what_if_free(&question->what_if);
    return question->is_answered;
}

static bool check_what_if(struct request *request, const struct runner *runner)
{
    return update_check(runner->world, request->job.update, NULL, runner->env->limits, &request->job.error) &&
           quota_check_what_if(runner, request->job.update, &request->job.error);
}

/* For a job that its world has failed in mid-work. */
static void release_what_if(struct request *request)
{
    what_if_free(&((struct question *)request->details)->what_if);
}

static bool read_question(struct request *request)
{
    static const char *const formats[] = {"json", "text", NULL};
    static const char *const units[] = {[UNITS_GAME] = "game", [UNITS_METRES] = "metres", NULL};
    struct question *question = request_keep(request, sizeof *question);
    question->limit = DEFAULT_CANDIDATES;
    request->job.is_heavy = true;
    return query_choice(&request->query, "format", formats, &question->format) &&
           query_choice(&request->query, "units", units, &question->units) &&
           query_text(&request->query, "target", &question->target) &&
           query_limit(&request->query, &question->limit);
}

bool get_explanation(struct request *request)
{
    return read_question(request) && submit_read(request, present_explanation);
}

bool post_what_if(struct request *request)
{
    static const struct request_hooks hooks = {.release = release_what_if};
    if (!read_question(request)) return false;
    request_set_hooks(request, &hooks);
    request->precheck = check_what_if;
    request->job.work = work_on_what_if;
    return request_parse_body(request, decode_what_if, &request->submission) && submit_read(request, NULL);
}

static bool present_watchers(struct request *request, struct runner *runner)
{
    struct actor *actor = find_actor(request, runner->world, request->id);
    if (!actor) return false;
    out_object(&request->reply, NULL);
    encode_watchers(&request->reply, runner->world, actor, *(const uint32_t *)request->details);
    out_object_end(&request->reply);
    return true;
}

bool get_watchers(struct request *request)
{
    uint32_t *limit = request_keep(request, sizeof *limit);
    *limit = DEFAULT_PAGE_LIMIT;
    return query_limit(&request->query, limit) && submit_read(request, present_watchers);
}
