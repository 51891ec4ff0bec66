#include "sim/timers.h"

#include "rules/ability.h"
#include "rules/effect.h"
#include "rules/routine.h"
#include "rules/rules.h"

/* A binary heap. Places count from 1, so that 0 can mean "no timer". */

static struct timer *timer_at(const timer_heap *timers, uint32_t place)
{
    return &timers->items[place - 1];
}

static void put(timer_heap *timers, uint32_t place, struct timer timer)
{
    *timer_at(timers, place) = timer;
    timer.actor->timer = place;
}

/* Puts a timer where it belongs, starting from a place that is free. */
static void sift(timer_heap *timers, uint32_t place, struct timer timer)
{
    for (; place > 1 && timer.at_ms < timer_at(timers, place / 2)->at_ms; place /= 2)
        put(timers, place, *timer_at(timers, place / 2));

    for (uint32_t child = 2 * place; child <= timers->count; place = child, child *= 2) {
        if (child < timers->count && timer_at(timers, child + 1)->at_ms < timer_at(timers, child)->at_ms)
            child++;
        if (timer.at_ms <= timer_at(timers, child)->at_ms) break;
        put(timers, place, *timer_at(timers, child));
    }
    put(timers, place, timer);
}

/* Of its effects, a taunt and a behaviour. */
static int64_t next_end_ms(const struct actor *actor)
{
    const struct dated_name *custom = actor_items(actor, MEMORY_CUSTOM);
    int64_t taunt_ms = ((const struct taunt *)actor_recall(actor, MEMORY_TAUNT))->until_ms;
    return MIN(MIN(effects_next_end_ms(actor), taunt_ms), custom ? custom->until_ms : NEVER);
}

int64_t timers_due_ms(const struct actor *actor, const struct settings *settings, int64_t now_ms)
{
    int64_t at_ms = actor_expiry_ms(actor);
    at_ms = MIN(at_ms, actor_moment_ms(actor, MEMORY_SIGHT_WAIT));
    if (actor->state.action == ACTION_FIGHT) {
        const struct attack_times *attack = actor_recall(actor, MEMORY_ATTACK);
        if (attack->ready_ms > now_ms)
            at_ms = MIN(at_ms, attack->ready_ms);
        else if (actor_has_abilities(actor))
            at_ms = MIN(at_ms, ability_next_try_ms(actor, now_ms));
    }
    if (actor->remembers & TIMED_MEMORIES) at_ms = MIN(at_ms, next_end_ms(actor));
    if (actor_has_routine(actor)) at_ms = MIN(at_ms, routine_next_check_ms(actor, settings, now_ms));
    if (settings->alert_interval_ms > 0 && alertness_is_busy(actor))
        at_ms = MIN(at_ms, alertness_next_ms(settings, alertness_group(actor), now_ms));
    if (actor_has_memory(actor, MEMORY_WALK)) at_ms = MIN(at_ms, walk_next_beat_ms(actor, now_ms));
    if (actor_is_moving(actor))
        at_ms = MIN(at_ms, ((const struct stride *)actor_recall(actor, MEMORY_STRIDE))->due_ms);
    if (actor_is_player(actor))
        MEMORY_EACH (struct opponent, opponent, actor, MEMORY_OPPONENTS)
            at_ms = MIN(at_ms, opponent->seen_ms + settings->forget_after_ms);
    return MAX(at_ms, now_ms + 1);
}

void timers_review(timer_heap *timers, struct actor *actor, const struct settings *settings, int64_t now_ms)
{
    thread_pool_yield();
    struct timer timer = {timers_due_ms(actor, settings, now_ms), actor};
    uint32_t place = actor->timer;
    if (timer.at_ms >= (place ? timer_at(timers, place)->at_ms : NEVER)) return;
    if (!place) LIST_PUSH(*timers, timer);
    sift(timers, place ? place : timers->count, timer);
}

void timers_cancel(timer_heap *timers, struct actor *actor)
{
    uint32_t place = actor->timer;
    if (!place) return;
    actor->timer = 0;
    struct timer last = *timer_at(timers, timers->count--);
    if (last.actor != actor) sift(timers, place, last);
}

int64_t timers_next_ms(const timer_heap *timers)
{
    return timers->count ? timer_at(timers, 1)->at_ms : NEVER;
}

void timers_collect(timer_heap *timers, int64_t now_ms, actor_list *due)
{
    while (timers_next_ms(timers) <= now_ms) {
        struct actor *actor = timer_at(timers, 1)->actor;
        LIST_PUSH(*due, actor);
        timers_cancel(timers, actor);
    }
}
