/* Why an actor is or is not perceived, or is no candidate at all. */
#include "explain/wording.h"

#include "explain/forecast.h"
#include "sim/sight.h"
#include "sim/terrain.h"

static void word_roll(struct buffer *out, const struct appraisal *appraisal)
{
    const struct awareness *awareness = &appraisal->awareness;
    double percent = round(100 * awareness->notice_chance);
    bool is_certain = percent == 0 || percent == 100;
    if (!is_certain)
        buffer_printf(out, "a roll of %d %s the %g needed for ", awareness->roll,
                      awareness->noticed ? "meets" : "misses", 100 - percent);
    buffer_printf(out, "stealth %s against vigilance %s", FIGURE(awareness->stealth),
                  FIGURE(awareness->vigilance));
    if (is_certain)
        buffer_printf(out, " is %s noticed", awareness->noticed ? "always" : "never");
    else
        buffer_printf(out, " (%g%% chance, rolled again at %.15g s)", percent,
                      ms_to_seconds(awareness_next_roll_ms(&appraisal->encounter)));
}

static void word_out_of_range(struct buffer *out, const struct encounter *encounter)
{
    double range = encounter->settings->scan_range / encounter->settings->scale;
    buffer_printf(out, "%s is %s away, beyond the scan range of %s", encounter->other->id,
                  DISTANCE_BESIDE(encounter->span, range), LENGTH_BESIDE(range, encounter->span));
}

void word_concealment(struct buffer *out, const struct actor *actor)
{
    if (actor_flag(actor, ACTOR_INVISIBLE))
        buffer_printf(out, "%s is invisible", actor->id);
    else
        buffer_printf(out, "%s has chameleon %.15g, and %d conceals", actor->id,
                      actor_number(actor, ACTOR_CHAMELEON), CONCEALING_CHAMELEON);
}

static void word_terrain(struct buffer *out, const struct encounter *encounter)
{
    const struct space *space = encounter->npc->space;
    struct obstacle obstacle = terrain_cast(space, actor_head(encounter->npc, encounter->settings),
                                            actor_head(encounter->other, encounter->settings));
    if (obstacle.kind == OBSTACLE_LEVEL)
        buffer_printf(out, "the level %s", space->level->id);
    else if (obstacle.kind == OBSTACLE_DOOR)
        buffer_printf(out, "the shut door %s", space->doors.items[obstacle.index].id);
    else
        buffer_add_text(out, "a box");
    buffer_add_text(out, " blocks the line between their heads");
}

void word_obstacle(struct buffer *out, const struct encounter *encounter)
{
    if (sight_find_report(encounter->npc, encounter->other))
        buffer_add_text(out, "the game's last sight report says that the view is blocked");
    else if (encounter->settings->sight == SIGHT_ASK)
        buffer_add_text(out, "the setting sight is ask, and the game has sent no sight report for the two");
    else
        word_terrain(out, encounter);
}

static void word_outside_view(struct buffer *out, const struct encounter *encounter)
{
    double fov = actor_number(encounter->npc, ACTOR_FOV);
    double bearing = senses_bearing(encounter);
    buffer_printf(out,
                  "%s is %s degrees outside the view of %s (%s from straight ahead, where a fov of %s covers "
                  "%s each way)",
                  encounter->other->id, FIGURE(fmax(bearing - fov / 2, 0)), encounter->npc->id,
                  FIGURE(bearing), FIGURE(fov), FIGURE(fov / 2));
}

static void word_beyond_view(struct buffer *out, const struct encounter *encounter)
{
    const struct actor *npc = encounter->npc;
    double visibility = actor_number(encounter->other, ACTOR_VISIBILITY);
    double range = explain_view_range(npc, visibility, encounter->settings);
    buffer_printf(out, "%s is %s beyond the view of %s (which sees %s", encounter->other->id,
                  SPAN_BESIDE(encounter->span - range, 0), npc->id, SPAN(range));
    if (visibility != 1) buffer_printf(out, " at a visibility of %s", FIGURE(visibility));
    if (npc->state.target == encounter->other && actions[npc->state.action].is_chase)
        buffer_printf(out, ", and keeps track of its target within %s", LENGTH(TRACKING_FACTOR * range));
    else if (actor_has_marked(npc, encounter->other))
        buffer_printf(out, ", and keeps track of a marked opponent within %s",
                      LENGTH(TRACKING_FACTOR * range));
    buffer_add_byte(out, ')');
}

static void word_earshot(struct buffer *out, const struct encounter *encounter)
{
    double earshot = explain_earshot(encounter->npc, encounter->settings);
    if (earshot == 0)
        buffer_printf(out, ", and %s is deaf", encounter->npc->id);
    else
        buffer_printf(out, ", and out of earshot (%s away, where it hears within %s)",
                      DISTANCE_BESIDE(encounter->span, earshot), LENGTH_BESIDE(earshot, encounter->span));
}

static void word_too_far_to_sense(struct buffer *out, const struct encounter *encounter)
{
    double span = encounter->span;
    double range = senses_concealed_range(encounter) / encounter->settings->scale;
    word_concealment(out, encounter->other);
    buffer_printf(out, "; one who is concealed is sensed only within %s, not at %s", SPAN_BESIDE(range, span),
                  word_length(word_figure_beside(span, range), span, range).text);
}

/* Why one who is in range is not sensed, or not in sight, or both. */
static void word_hindrance(struct buffer *out, const struct appraisal *appraisal)
{
    const struct encounter *encounter = &appraisal->encounter;
    switch (appraisal->sense) {
    case SENSE_ASLEEP:
        buffer_printf(out, "%s is asleep%s", encounter->npc->id,
                      actor_is_put_to_sleep(encounter->npc) ? "" : " by its routine");
        break;
    case SENSE_CONCEALED: word_too_far_to_sense(out, encounter); break;
    case SENSE_BEYOND_VIEW:
    case SENSE_OUTSIDE_VIEW:
        (appraisal->sense == SENSE_BEYOND_VIEW ? word_beyond_view : word_outside_view)(out, encounter);
        word_earshot(out, encounter);
        break;
    default: word_obstacle(out, encounter); return;
    }
    if (appraisal->sight_is_clear) return;
    buffer_add_text(out, "; besides, ");
    word_obstacle(out, encounter);
}

void word_perception(struct buffer *out, const struct appraisal *appraisal)
{
    const struct encounter *encounter = &appraisal->encounter;
    const struct settings *settings = encounter->settings;
    const char *other = encounter->other->id;
    if (!encounter_in_range(encounter)) {
        word_out_of_range(out, encounter);
    } else if (appraisal->sense >= SENSE_ASLEEP || !appraisal->sight_is_clear) {
        word_hindrance(out, appraisal);
    } else if (appraisal->sense == SENSE_CLOSE_QUARTERS) {
        buffer_printf(out, "%s is an opponent within %s, too near to hide", other,
                      SPAN(senses_concealed_range(encounter) / settings->scale));
    } else if (appraisal->sense == SENSE_TRACKED && (settings->is_living || !appraisal->awareness.noticed)) {
        const struct actor_state *state = &encounter->npc->state;
        bool is_target = state->target == encounter->other && actions[state->action].is_chase;
        buffer_printf(out, "%s is %s, and needs no roll", other,
                      is_target ? "its target already" : "an opponent marked by a threat, a taunt or a heal");
    } else {
        if (appraisal->sense == SENSE_HEARD)
            buffer_printf(out, "%s is out of view but within the earshot of %s, and ", other,
                          LENGTH(explain_earshot(encounter->npc, settings)));
        word_roll(out, appraisal);
    }
    word_dependence(out, appraisal, ACTION_NONE);
}

void word_glimpse(struct buffer *out, const struct encounter *encounter, enum action action)
{
    const struct settings *settings = encounter->settings;
    double range = settings->glimpse_range / settings->scale;
    int64_t confirmed_ms = forecast_weight_ms(encounter, action);
    buffer_printf(
        out, "%s is sneaking %s away, beyond the glimpse range of %s, so it takes a second sighting, ",
        encounter->other->id, DISTANCE_BESIDE(encounter->span, range), LENGTH_BESIDE(range, encounter->span));
    if (confirmed_ms == NEVER)
        buffer_printf(out, "%s s after %s sets out to look", SECONDS(settings->awareness_interval_ms),
                      encounter->npc->id);
    else
        buffer_printf(out, "from %s s on", SECONDS(confirmed_ms));
}

/* To follow the news of a death: why the NPC does not go to the body. */
static void word_body(struct buffer *out, const struct explanation *explanation)
{
    const struct actor *npc = explanation->scan->npc;
    struct actor *body = explanation->target;
    if (explanation->decision.target == body || explanation->scan->plan.body == body) return;
    struct appraisal appraisal = explain_watcher(explanation->scan->world, npc, body);
    if (actor_memory_of(body, MEMORY_FINDERS, npc)) {
        buffer_printf(out, ", and %s knows that already", npc->id);
        return;
    }
    buffer_printf(out, ", and %s does not find the body: ", npc->id);
    if (actor_flag(body, ACTOR_SUSPENDED))
        buffer_add_text(out, "it is suspended");
    else if (!encounter_in_range(&appraisal.encounter))
        word_out_of_range(out, &appraisal.encounter);
    else if (appraisal.sense >= SENSE_ASLEEP || !appraisal.sight_is_clear)
        word_hindrance(out, &appraisal);
    else if (!senses_body(&appraisal.encounter))
        buffer_add_text(out, "they are not allies, of one faction, or both people");
    else
        buffer_add_text(out, "something else comes first");
}

void word_exclusion(struct buffer *out, const struct explanation *explanation)
{
    const struct actor *npc = explanation->scan->npc;
    const struct actor *other = explanation->target;
    struct encounter encounter = scan_encounter(explanation->scan, other);
    switch (explanation->exclusion) {
    case EXCLUSION_ITSELF: buffer_add_text(out, "an NPC is no candidate of its own"); break;
    case EXCLUSION_OTHER_SPACE:
        buffer_printf(out, "%s is in the space %s, and %s is in %s", other->id, other->space->id, npc->id,
                      npc->space->id);
        break;
    case EXCLUSION_DEAD:
        buffer_printf(out, "%s is dead", other->id);
        if (!actor_flag(other, ACTOR_DEAD))
            buffer_printf(out, ", with a health of %.15g", actor_number(other, ACTOR_HEALTH));
        word_effect_on(out, other, actor_flag(other, ACTOR_DEAD) ? ACTOR_DEAD : ACTOR_HEALTH);
        if (encounter.settings->is_living && actor_has_memory(other, MEMORY_BODY))
            word_body(out, explanation);
        break;
    case EXCLUSION_SUSPENDED:
        buffer_printf(out, "%s is suspended", other->id);
        word_effect_on(out, other, ACTOR_SUSPENDED);
        break;
    case EXCLUSION_OUT_OF_RANGE: word_out_of_range(out, &encounter); break;
    case EXCLUSION_NONE: break;
    }
}
