#include "sim/last_blows.h"

#include "sim/combat.h"
#include "sim/witnesses.h"

/* The name is held, since the space may be left empty and freed. */
static const char *hold_space_of(struct world *world, const struct actor *actor)
{
    return actor && actor->in_play ? names_hold(&world->values.names, actor->space->id) : NULL;
}

void last_blows_prepare(struct world *world, const struct update *update)
{
    if (update->template_count == 0 && update->actor_count == 0 && update->remove.count == 0 &&
        !update_has_report(update, REPORT_EFFECT))
        return;
    for (uint32_t i = 0; i < update->report_count; i++) {
        const struct report *report = &update->reports[i];
        if (report->type != REPORT_HIT) continue;
        const struct actor *attacker = world_find(world, report->actor);
        const struct actor *victim = world_find(world, report->target);
        struct hit_start start = {i, hold_space_of(world, attacker), hold_space_of(world, victim),
                                  .victim_position = victim ? actor_position(victim) : vec3(0, 0, 0),
                                  .quarrel = combat_quarrel(world, attacker, victim)};
        if (attacker) {
            start.attacker_leader = names_hold(&world->values.names, actor_name(attacker, ACTOR_LEADER));
            start.attacker_party = names_hold(&world->values.names, actor_name(attacker, ACTOR_PARTY));
        }
        LIST_PUSH(world->last_blows.starts, start);
    }
}

static bool is_in(const struct actor *actor, const char *space)
{
    return strcmp(actor->space->id, space) == 0;
}

static bool stays_in(const struct actor *actor, const char *space)
{
    return actor->in_play && !(actor->duties & DUTY_REMOVAL) && is_in(actor, space);
}

static bool has_been_in(const struct actor *actor, const char *start_space, const char *space)
{
    return stays_in(actor, space) ||
           (start_space && (strcmp(start_space, space) == 0 || is_in(actor, space)));
}

/* Sides are still as the update found them, but one who changes his in it may be betraying them. */
static bool is_friendly(const struct actor *attacker, const struct actor *victim,
                        const struct hit_start *start)
{
    return actors_are_allies(attacker, victim) &&
           actor_name(attacker, ACTOR_LEADER) == start->attacker_leader &&
           actor_name(attacker, ACTOR_PARTY) == start->attacker_party;
}

static bool was_set_on_before(const struct update *update, const struct report *hit)
{
    for (const struct report *report = update->reports; report < hit; report++)
        if (report->type == REPORT_ENGAGE && strcmp(report->actor, hit->actor) == 0 &&
            strcmp(report->target, hit->target) == 0)
            return true;
    return false;
}

static bool is_repeat(const struct world *world, const struct last_blow *blow)
{
    if (!quarrels_are_tracked(&world->settings)) return false;
    LIST_EACH (earlier, world->last_blows.found)
        if (earlier->victim == blow->victim && earlier->attacker == blow->attacker) return true;
    return false;
}

static void examine(struct world *world, const struct update *update, const struct hit_start *start)
{
    const struct report *report = &update->reports[start->report];
    struct actor *attacker = world_find(world, report->actor);
    struct actor *victim = world_find(world, report->target);
    if (!attacker || !victim || attacker == victim || is_friendly(attacker, victim, start)) return;

    struct last_blow blow = {start->report, attacker, victim, victim->space->id,
                             .position = actor_position(victim)};
    if (!has_been_in(attacker, start->attacker_space, blow.space)) {
        blow.space = start->victim_space;
        blow.position = start->victim_position;
    }
    if (!blow.space || !has_been_in(attacker, start->attacker_space, blow.space) ||
        !has_been_in(victim, start->victim_space, blow.space))
        return;

    blow.attacker_is_gone = !stays_in(attacker, blow.space);
    blow.victim_is_gone = !stays_in(victim, blow.space);
    if (!blow.attacker_is_gone && !blow.victim_is_gone) return;
    struct encounter encounter = encounter_between(attacker, victim, &world->settings, world->now_ms);
    if (quarrel_blow_is_stray(&encounter, &start->quarrel) && !was_set_on_before(update, report)) return;
    blow.is_repeat = is_repeat(world, &blow);
    blow.crime =
        quarrel_crime(&encounter, &start->quarrel, actor_is_dead(victim) || victim->duties & DUTY_REMOVAL);
    blow.space = names_hold(&world->values.names, blow.space);
    LIST_PUSH(world->last_blows.found, blow);
}

void last_blows_find(struct world *world, const struct update *update)
{
    LIST_EACH (start, world->last_blows.starts) examine(world, update, start);
    witnesses_find(world);
}

void last_blows_clear(struct world *world)
{
    struct last_blows *blows = &world->last_blows;
    LIST_EACH (start, blows->starts) {
        names_release(&world->values.names, start->attacker_space);
        names_release(&world->values.names, start->victim_space);
        names_release(&world->values.names, start->attacker_leader);
        names_release(&world->values.names, start->attacker_party);
    }
    LIST_EACH (blow, blows->found) names_release(&world->values.names, blow->space);
    blows->starts.count = blows->found.count = 0;
    LIST_FREE(blows->witnesses);
}
