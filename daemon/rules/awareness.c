#include "rules/action.h"

static inline double energy(const struct actor *actor, const struct settings *settings)
{
    return settings->fFatigueBase -
           settings->fFatigueMult * (1 - actor_ratio(actor, ACTOR_FATIGUE, ACTOR_MAX_FATIGUE));
}

static inline double stealth(const struct encounter *encounter)
{
    const struct actor *other = encounter->other;
    const struct settings *settings = encounter->settings;

    double sneaking = 0;
    if (actor_flag(other, ACTOR_SNEAKING)) {
        double skill = settings->fSneakSkillMult * actor_number(other, ACTOR_SNEAK) +
                       0.2 * actor_number(other, ACTOR_AGILITY) + 0.1 * actor_number(other, ACTOR_LUCK) +
                       actor_number(other, ACTOR_BOOT_WEIGHT) * settings->fSneakBootMult;
        double remoteness =
            settings->fSneakDistanceBase + settings->fSneakDistanceMultiplier * encounter->distance;
        sneaking = skill * remoteness * energy(other, settings);
    }
    return sneaking + actor_number(other, ACTOR_CHAMELEON) + (actor_flag(other, ACTOR_INVISIBLE) ? 100 : 0);
}

static inline double watchfulness(const struct actor *npc)
{
    return actor_number(npc, ACTOR_SNEAK) + 0.2 * actor_number(npc, ACTOR_AGILITY) +
           0.1 * actor_number(npc, ACTOR_LUCK) - actor_number(npc, ACTOR_BLIND);
}

static double vigilance(const struct encounter *encounter)
{
    const struct actor *npc = encounter->npc;
    const struct settings *settings = encounter->settings;

    /* A table, as a branch on this would be a coin toss. */
    const double views[] = {settings->fSneakViewMult, settings->fSneakNoViewMult};
    double view =
        views[vec3_dot(npc->facing, vec3_minus(actor_position(encounter->other), actor_position(npc))) < 0];
    return watchfulness(npc) * energy(npc, settings) * view;
}

static int64_t phase_ms(const struct encounter *encounter)
{
    return (int64_t)(encounter->npc->hash % (uint64_t)encounter->settings->awareness_interval_ms);
}

/* A roll stands for a whole period, so that scanning faster does not make sneaking harder. */
static int64_t period(const struct encounter *encounter)
{
    int64_t interval_ms = encounter->settings->awareness_interval_ms;
    return (encounter->now_ms + interval_ms - phase_ms(encounter)) / interval_ms;
}

static int current_roll(const struct encounter *encounter)
{
    return roll(encounter->settings, encounter->npc, encounter->other, period(encounter));
}

int64_t awareness_next_roll_ms(const struct encounter *encounter)
{
    return period(encounter) * encounter->settings->awareness_interval_ms + phase_ms(encounter);
}

struct awareness awareness_check(const struct encounter *encounter)
{
    struct awareness check = {stealth(encounter), vigilance(encounter), current_roll(encounter), 0, false};
    double needed = check.stealth - check.vigilance;
    check.noticed = check.roll >= needed;
    check.notice_chance = (100 - fmin(fmax(ceil(needed), 0), 100)) / 100;
    return check;
}

bool awareness_holds(const struct encounter *encounter)
{
    const struct settings *settings = encounter->settings;
    enum sense sense =
        senses_are_plain(encounter->npc, settings) && senses_are_plain(encounter->other, settings)
            ? (senses_could_track(encounter) ? SENSE_TRACKED : SENSE_IN_VIEW)
            : senses_check(encounter);
    if (sense <= SENSE_TRACKED || sense >= SENSE_ASLEEP) return sense <= SENSE_TRACKED;

    double hidden = stealth(encounter);
    if (hidden <= 0 && settings->vigilance_keeps_sign && watchfulness(encounter->npc) >= 0) return true;
    double needed = hidden - vigilance(encounter);
    return needed <= 0 || current_roll(encounter) >= needed;
}
