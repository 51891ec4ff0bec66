#include "rules/action.h"
#include "rules/routine.h"

#define GLANCE_MS 3000     /* of one who only turns to look */
#define LOOK_ABOUT_MS 4000 /* once it has arrived */
#define BODY_ONLOOKERS 8   /* once so many know of a death, only guards still go to see */

struct lead lead_begin(const struct actor *npc, const struct lead *before, enum action action,
                       enum reason reason, const struct actor *target, struct vec3 point,
                       const struct settings *settings, int64_t now_ms)
{
    struct lead lead = {(uint8_t)action, (uint8_t)reason, .point = point, .post = before->post, now_ms};
    if (target) lead.target = ref_to(target);
    if (before->action == ACTION_NONE || before->action == ACTION_LOOK_AT)
        lead.post = action_is_pursuit(npc->state.action) ? actor_home(npc) : actor_position(npc);
    lead.until_ms =
        now_ms + (action == ACTION_LOOK_AT ? GLANCE_MS : seconds_to_ms(settings->investigate_time));
    return lead;
}

struct lead lead_back(const struct actor *npc, struct vec3 post, const struct settings *settings,
                      int64_t now_ms)
{
    if (actor_is_at(npc, post, settings) || actor_has_player_ally(npc) || routine_leads_on(npc))
        return (struct lead){0};
    struct lead before = {ACTION_RETURN, .post = post};
    return lead_begin(npc, &before, ACTION_RETURN, REASON_GOING_BACK, NULL, post, settings, now_ms);
}

struct lead lead_go_on(const struct actor *npc, bool is_moot, const struct settings *settings, int64_t now_ms)
{
    struct lead lead = *lead_of(npc);
    bool has_arrived = actor_is_at(npc, lead.point, settings);
    bool is_over = is_moot || now_ms >= lead.until_ms;
    if (lead.action != ACTION_INVESTIGATE && lead.action != ACTION_SEARCH)
        return is_over || (lead.action == ACTION_RETURN && has_arrived) ? (struct lead){0} : lead;
    if (is_over) return lead_back(npc, lead.post, settings, now_ms);
    if (has_arrived) lead.until_ms = MIN(lead.until_ms, now_ms + LOOK_ABOUT_MS);
    return lead;
}

enum rank { RANK_NONE, RANK_GLANCE, RANK_WAY_BACK, RANK_SOUND, RANK_BODY, RANK_GLIMPSE, RANK_CULPRIT };

static enum rank rank_of(enum action action, enum reason reason)
{
    switch (action) {
    case ACTION_LOOK_AT: return RANK_GLANCE;
    case ACTION_RETURN: return RANK_WAY_BACK;
    case ACTION_SEARCH: return RANK_CULPRIT;
    case ACTION_INVESTIGATE:
        return reason == REASON_GLIMPSED ? RANK_GLIMPSE : reason == REASON_BODY ? RANK_BODY : RANK_SOUND;
    default: return RANK_NONE;
    }
}

bool lead_gives_way(const struct lead *lead, enum action action, enum reason reason,
                    const struct settings *settings, int64_t now_ms)
{
    enum rank held = rank_of(lead->action, lead->reason);
    enum rank offered = rank_of(action, reason);
    if (offered > held || offered == RANK_CULPRIT) return true;
    if (held >= RANK_GLIMPSE || now_ms - lead->since_ms < settings->commitment_ms) return false;
    return offered == RANK_SOUND || (offered == held && held != RANK_BODY);
}

bool lead_is_welcome(const struct actor *npc, const struct settings *settings, int64_t now_ms)
{
    enum action action = npc->state.action;
    return !actor_in_combat(npc) && !actions[action].is_chase && action != ACTION_REPORT &&
           !leash_has_strayed(npc, settings, now_ms) && !patience_is_retreating(npc, settings, now_ms);
}

bool lead_would_walk(const struct actor *npc, struct vec3 point)
{
    return flee_rating(npc) < FULL_WEIGHT && !actor_has_player_ally(npc) && leash_allows(npc, point);
}

bool lead_would_go_to_body(const struct actor *npc, const struct actor *body, uint32_t knowing)
{
    if (npc->kind == KIND_CREATURE && flee_rating(npc) >= FULL_WEIGHT) return false;
    return (actor_is_guard(npc) || knowing < BODY_ONLOOKERS) && !actor_has_player_ally(npc) &&
           leash_allows(npc, actor_position(body));
}
