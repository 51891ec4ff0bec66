/* Why an ability is or is not used, and how an NPC attacks. */
#include "explain/word_roles.h"

#include "sim/alerts.h"
#include "sim/melee.h"

void word_cooldown(struct buffer *out, int64_t until_ms, int64_t now_ms)
{
    buffer_printf(out, "its cooldown ends in %s s, at %s s", SECONDS(until_ms - now_ms), SECONDS(until_ms));
}

static void word_places(struct buffer *out, const struct scan *scan, const struct actor *target)
{
    uint32_t others = melee_count_others(scan->world, scan->npc, target);
    buffer_printf(out, "%u %s %s in melee, and max_attackers is %.15g", others,
                  others == 1 ? "other is striking" : "others are striking", target->id,
                  scan->world->settings.max_attackers);
}

static void word_wrong_time(struct buffer *out, const struct readiness *readiness)
{
    const struct scan *scan = readiness->arsenal->explanation->scan;
    const struct ability *ability = readiness->ability;
    const char *action = actions[scan->npc->state.action].name;
    if (scan->idle)
        word_common_loss(out, scan, FATE_OUT_OF_ACTION);
    else if (ability->on == ON_ENEMY)
        buffer_printf(out, "it is for a fight, and %s's action is %s", scan->npc->id, action);
    else if (!item_has(ability, ABILITY_BELOW))
        buffer_printf(out, "without \"below\" it is only for a fight, and %s's action is %s", scan->npc->id,
                      action);
    else
        buffer_printf(out, "no ability is used while the action is %s", action);
}

static void word_nobody(struct buffer *out, const struct readiness *readiness)
{
    const struct explanation *explanation = readiness->arsenal->explanation;
    const struct actor *npc = explanation->scan->npc;
    const struct actor *other = readiness->other;
    if (!other)
        buffer_printf(out, "no friend of %s (an ally, or one of its faction) is within its scan range",
                      npc->id);
    else if (other == npc)
        buffer_printf(out, "it is for others, and not for %s itself", npc->id);
    else if (!scan_has_at_hand(explanation->scan, other))
        word_exclusion(out, explanation);
    else if (readiness->ability->on == ON_ENEMY)
        buffer_printf(out, "%s is an ally of %s", other->id, npc->id);
    else
        buffer_printf(out, "it is for friends, and %s is no friend of %s", other->id, npc->id);
}

static void word_health(struct buffer *out, const struct readiness *readiness)
{
    const struct actor *other = readiness->other;
    double below = readiness->ability->below;
    bool is_neediest = readiness->ability->on == ON_ALLY && other == readiness->arsenal->neediest;
    buffer_printf(out, "%s%s has a health of %s", other->id, is_neediest ? ", its neediest friend," : "",
                  FIGURE(actor_number(other, ACTOR_HEALTH)));
    word_effect_on(out, other, ACTOR_HEALTH);
    buffer_printf(out, " out of %s", FIGURE(actor_number(other, ACTOR_MAX_HEALTH)));
    word_effect_on(out, other, ACTOR_MAX_HEALTH);
    buffer_printf(out, ": a ratio of %s, which is not below %.15g",
                  word_figure_beside(actor_ratio(other, ACTOR_HEALTH, ACTOR_MAX_HEALTH), below).text, below);
}

static void word_span(struct buffer *out, const struct encounter *encounter, const char *limit, double range)
{
    buffer_printf(out, "%s is %s away, %s of %s", encounter->other->id,
                  DISTANCE_BESIDE(encounter->span, range), limit, LENGTH_BESIDE(range, encounter->span));
}

static void word_unfit_target(struct buffer *out, const struct readiness *readiness)
{
    const struct scan *scan = readiness->arsenal->explanation->scan;
    const struct settings *settings = &scan->world->settings;
    const struct ability *ability = readiness->ability;
    struct encounter encounter = scan_encounter(scan, readiness->other);
    switch (readiness->unfitness) {
    case UNFIT_HEALTHY: word_health(out, readiness); break;
    case UNFIT_TOO_NEAR: word_span(out, &encounter, "nearer than its min_range", ability->min_range); break;
    case UNFIT_NO_PLACE: word_places(out, scan, readiness->other); break;
    case UNFIT_OUT_OF_SIGHT:
        buffer_printf(out, "%s is out of sight: ", readiness->other->id);
        word_obstacle(out, &encounter);
        break;
    default:
        if (encounter.span > ability->range)
            word_span(out, &encounter, "beyond its range", ability->range);
        else
            word_span(out, &encounter, "beyond the scan range", settings->scan_range / settings->scale);
    }
}

static void word_precedence(struct buffer *out, const struct readiness *readiness)
{
    const struct arsenal *arsenal = readiness->arsenal;
    const struct actor *npc = arsenal->explanation->scan->npc;
    const char *other = readiness->other == npc ? "itself" : readiness->other->id;
    switch (readiness->precedence) {
    case PRECEDENCE_READY:
        buffer_printf(out, "%s would use it on %s at its next try, at %s s", npc->id, other,
                      SECONDS(arsenal->try_ms));
        break;
    case PRECEDENCE_BUSY:
        buffer_printf(out, "%s would use it on %s, but is not ready to attack until %s s", npc->id, other,
                      SECONDS(readiness->until_ms));
        break;
    case PRECEDENCE_ORDER:
        buffer_printf(out, "%s could use it on %s, but %s is earlier in its list", npc->id, other,
                      arsenal->use.ability->id);
        break;
    case PRECEDENCE_OTHER_TARGET:
        if (readiness->ability->on == ON_ENEMY)
            buffer_printf(out, "%s is fighting %s", npc->id, readiness->rival->id);
        else
            buffer_printf(out, "%s comes first, by health and then by distance", readiness->rival->id);
        break;
    }
}

/* Abilities go by the action that it has, so say if a scan would give it one that bears on this ability. */
static void word_coming_action(struct buffer *out, const struct readiness *readiness)
{
    const struct scan *scan = readiness->arsenal->explanation->scan;
    const struct actor *npc = scan->npc;
    const struct decision *decision = &scan->decision;
    bool suits =
        ability_check_user(readiness->ability, npc, decision->action, scan->world->now_ms) != UNFIT_NOT_NOW;
    bool winds_up = decision->action == ACTION_FIGHT &&
                    (npc->state.action != ACTION_FIGHT || npc->state.target != decision->target);
    if (readiness->unfitness == UNFIT_NOT_NOW ? !suits
                                              : !readiness_is_chosen(readiness) || (suits && !winds_up))
        return;
    buffer_printf(out, "; but its next scan, at %s s, would make its action %s",
                  SECONDS(alerts_next_scan_ms(scan->world, npc)), actions[decision->action].name);
    if (decision->target) buffer_printf(out, " on %s", decision->target->id);
}

void word_readiness_reason(struct buffer *out, const struct readiness *readiness)
{
    const struct scan *scan = readiness->arsenal->explanation->scan;
    switch (readiness->unfitness) {
    case UNFIT_NONE: word_precedence(out, readiness); break;
    case UNFIT_NOT_NOW: word_wrong_time(out, readiness); break;
    case UNFIT_COOLDOWN: word_cooldown(out, readiness->until_ms, scan->world->now_ms); break;
    case UNFIT_NOBODY: word_nobody(out, readiness); break;
    default: word_unfit_target(out, readiness);
    }
    word_coming_action(out, readiness);
}

struct remedy word_readiness(struct buffer *out, const struct readiness *readiness, struct arena *arena)
{
    const struct scan *scan = readiness->arsenal->explanation->scan;
    struct remedy remedy = remedy_for_ability(readiness, arena);
    word_readiness_reason(out, readiness);
    if (!remedy.exists) return remedy;
    buffer_add_text(out, "; could use it");
    word_means(out, &remedy, scan->npc, readiness->other);
    return remedy;
}

void word_range_to_keep(struct buffer *out, const struct scan *scan)
{
    const struct ability *main = ability_main(scan->npc);
    buffer_printf(out, "keeps within %s of %s, ", SPAN(actor_reach(scan->npc)), scan->decision.target->id);
    if (main)
        buffer_printf(out, "the range of its main ability, %s.", main->id);
    else
        buffer_add_text(out, "which is its reach.");
}

void word_wait_for_place(struct buffer *out, const struct scan *scan)
{
    buffer_add_text(out, "has to wait its turn: ");
    word_places(out, scan, scan->decision.target);
    buffer_add_byte(out, '.');
}
