/* What an NPC's routine has it do, and what keeps it from that. */
#include "explain/word_roles.h"

const char *word_home(const struct actor *npc)
{
    return actor_has_memory(npc, MEMORY_ROUTINE) ? "post" : "home";
}

static void word_entry(struct buffer *out, const struct day_plan *plan)
{
    const struct routine_entry *due = plan->due;
    buffer_printf(out, "The hour is %s, and from hour %.15g its routine has %s at %s", FIGURE(plan->hour),
                  due->from, due->activity, PLACE(plan->point));
    if (strcmp(plan->space, plan->scan->npc->space->id) != 0)
        buffer_printf(out, " in the space %s", plan->space);
    if (due->patrol) buffer_add_text(out, ", a point of its patrol");
    if (due->wander > 0) buffer_add_text(out, ", a point of its wandering");
    buffer_add_text(out, ". ");
}

static void word_interruption(struct buffer *out, const struct scan *scan)
{
    const struct actor *npc = scan->npc;
    buffer_add_text(out, "That is interrupted, as ");
    if (scan->idle) {
        buffer_add_text(out, "it is ");
        word_idleness(out, scan);
    } else if (routine_follows_player(npc)) {
        buffer_printf(out, "it follows the player %s", actor_follows(npc)->id);
    } else if (action_is_idle(npc->state.action)) {
        const struct opponent *first = actor_items(npc, MEMORY_OPPONENTS);
        buffer_printf(out, "it has %s for an opponent", first->actor->id);
    } else {
        buffer_printf(out, "its action is %s", actions[npc->state.action].name);
        if (npc->state.target) buffer_printf(out, " on %s", npc->state.target->id);
    }
}

static void word_way(struct buffer *out, const struct day_plan *plan)
{
    const struct actor *npc = plan->scan->npc;
    bool is_abroad = strcmp(plan->space, npc->space->id) != 0;
    if (plan->stage == STAGE_NO_WAY) {
        buffer_printf(out, "No way leads there%s, so it %s", is_abroad ? " by links" : "",
                      walk_of(npc)->purpose == PURPOSE_ROUTINE ? "gets as near as it can"
                                                               : "stays where it is");
        return;
    }
    buffer_add_text(out, actor_is_walker(npc) ? "It is on its way" : "The game has yet to take it there");
    if (is_abroad)
        buffer_printf(out, ", from the space %s", npc->space->id);
    else
        buffer_printf(out, ", from %s away", SPAN(vec3_span(actor_position(npc), plan->point)));
    if (npc->state.action == ACTION_CUSTOM)
        buffer_printf(out, ", but it is busy with the behaviour %s", actor_behaviour(npc));
}

static void word_stage(struct buffer *out, const struct day_plan *plan)
{
    const struct actor *npc = plan->scan->npc;
    int64_t rest_ms = routine_of(npc)->rest_ms;
    switch (plan->stage) {
    case STAGE_ASLEEP:
        buffer_add_text(out, "It is asleep");
        if (day_plan_wakes(plan) && !actor_is_put_to_sleep(npc))
            buffer_printf(out, " until its next check, at %s s", SECONDS(plan->check_ms));
        break;
    case STAGE_INTERRUPTED: word_interruption(out, plan->scan); break;
    case STAGE_RESTING:
        buffer_printf(out, "After a flight or being woken, it rests until %s s", SECONDS(rest_ms));
        break;
    case STAGE_DUE:
    case STAGE_RESUMING:
        buffer_printf(out, "%s its next check, at %s s",
                      day_plan_is_overtaken(plan) ? "That is over before"
                      : plan->stage == STAGE_DUE  ? "It begins that at"
                                                  : "It resumes that at",
                      SECONDS(plan->check_ms));
        break;
    case STAGE_THERE:
        buffer_add_text(out, "It is there");
        if (plan->scan->world->now_ms < rest_ms)
            buffer_printf(out, ", and stays until %s s", SECONDS(rest_ms));
        else if (plan->due->asleep && !day_plan_is_overtaken(plan))
            buffer_printf(out, ", and falls asleep at its next check, at %s s", SECONDS(plan->check_ms));
        break;
    default: word_way(out, plan);
    }
}

static void word_next(struct buffer *out, const struct day_plan *plan)
{
    buffer_printf(out, " Next is %s, from hour %.15g, ", plan->next->activity, plan->next->from);
    if (plan->next_ms != NEVER)
        buffer_printf(out, "which it finds due at %s s.", SECONDS(plan->next_ms));
    else if (plan->scan->world->settings.day_length_ms == 0)
        buffer_add_text(out, "but the clock stands.");
    else
        buffer_add_text(out, "but that falls between two of its checks.");
}

struct remedy word_day_plan(struct buffer *out, const struct day_plan *plan, struct arena *arena)
{
    const struct actor *npc = plan->scan->npc;
    struct remedy remedy = remedy_for_routine(plan, arena);
    word_entry(out, plan);
    word_stage(out, plan);
    if (remedy.exists && plan->stage != STAGE_ON_ITS_WAY) {
        buffer_add_text(out,
                        plan->stage == STAGE_ASLEEP ? "; would wake at its next check" : "; would be free");
        word_means(out, &remedy, npc, NULL);
    }
    buffer_add_byte(out, '.');

    if (plan->next) word_next(out, plan);
    if (actor_number(npc, ACTOR_LEASH) == 0 || !actor_has_memory(npc, MEMORY_ROUTINE)) return remedy;
    if (routine_of(npc)->has_post)
        buffer_printf(out, " Its leash counts from its post at %s.", PLACE(actor_home(npc)));
    else
        buffer_add_text(out, " It has no post just now, so its leash counts from wherever it is.");
    return remedy;
}
