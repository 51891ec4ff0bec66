#include "sim/alarms.h"

/* A binary heap. Places count from 1, so that 0 can mean "no alarm". */

static struct alarm *alarm_at(const struct alarms *alarms, uint32_t place)
{
    return &alarms->heap.items[place - 1];
}

static void put(struct alarms *alarms, uint32_t place, struct alarm alarm)
{
    *alarm_at(alarms, place) = alarm;
    alarm.actor->filing.alarm = place;
}

/* Puts an alarm where it belongs, starting from a place that is free. */
static void sift(struct alarms *alarms, uint32_t place, struct alarm alarm)
{
    for (; place > 1 && alarm.at_ms < alarm_at(alarms, place / 2)->at_ms; place /= 2)
        put(alarms, place, *alarm_at(alarms, place / 2));

    for (uint32_t child = 2 * place; child <= alarms->heap.count; place = child, child *= 2) {
        if (child < alarms->heap.count && alarm_at(alarms, child + 1)->at_ms < alarm_at(alarms, child)->at_ms)
            child++;
        if (alarm.at_ms <= alarm_at(alarms, child)->at_ms) break;
        put(alarms, place, *alarm_at(alarms, child));
    }
    put(alarms, place, alarm);
}

static int64_t earlier(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static int64_t next_concern_ms(const struct actor *actor, const struct settings *settings, int64_t now_ms)
{
    const struct mind *mind = &actor->mind;
    int64_t at_ms = earlier(actor_expiry_ms(actor), mind->sight_deadline_ms);
    if (mind->action == ACTION_FIGHT && mind->ready_ms > now_ms) at_ms = earlier(at_ms, mind->ready_ms);
    if (actor_is_player(actor))
        LIST_EACH (opponent, mind->opponents)
            at_ms = earlier(at_ms, opponent->seen_ms + settings->forget_after_ms);
    return at_ms > now_ms ? at_ms : now_ms + 1;
}

void alarms_review(struct alarms *alarms, struct actor *actor, const struct settings *settings,
                   int64_t now_ms)
{
    struct alarm alarm = {next_concern_ms(actor, settings, now_ms), actor};
    uint32_t place = actor->filing.alarm;
    if (alarm.at_ms >= (place ? alarm_at(alarms, place)->at_ms : NEVER)) return;
    if (!place) LIST_PUSH(alarms->heap, alarm);
    sift(alarms, place ? place : alarms->heap.count, alarm);
}

void alarms_cancel(struct alarms *alarms, struct actor *actor)
{
    uint32_t place = actor->filing.alarm;
    if (!place) return;
    actor->filing.alarm = 0;
    struct alarm last = *alarm_at(alarms, alarms->heap.count--);
    if (last.actor != actor) sift(alarms, place, last);
}

int64_t alarms_next_ms(const struct alarms *alarms)
{
    return alarms->heap.count ? alarm_at(alarms, 1)->at_ms : NEVER;
}

void alarms_collect(struct alarms *alarms, int64_t now_ms, actor_list *rung)
{
    while (alarms_next_ms(alarms) <= now_ms) {
        struct actor *actor = alarm_at(alarms, 1)->actor;
        LIST_PUSH(*rung, actor);
        alarms_cancel(alarms, actor);
    }
}
