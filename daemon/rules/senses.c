#include "rules/action.h"

static struct vec3 flattened(struct vec3 vector, const struct settings *settings)
{
    vector.along[settings->up_axis] = 0;
    return vector;
}

static struct vec3 flat_offset(const struct encounter *encounter)
{
    return flattened(vec3_minus(actor_position(encounter->other), actor_position(encounter->npc)),
                     encounter->settings);
}

#define USUAL_FOV 150 /* for which the compiler works out the cosine */

/* Rounded, since the last bits of a cosine differ between machines. */
static inline double edge_of_view(double fov)
{
    return round(cos(fov * M_PI / ALL_ROUND) * 1e9) / 1e9;
}

static bool is_in_field_of_view(const struct encounter *encounter)
{
    double fov = actor_number(encounter->npc, ACTOR_FOV);
    if (fov >= ALL_ROUND) return true;
    struct vec3 facing = flattened(encounter->npc->facing, encounter->settings);
    struct vec3 offset = flat_offset(encounter);
    double ahead = vec3_dot(facing, offset);
    if (ahead < 0 && fov <= ALL_ROUND / 2.0) return false;

    double edge = fov == USUAL_FOV ? edge_of_view(USUAL_FOV) : edge_of_view(fov);
    return ahead >= edge * vec3_length(facing) * vec3_length(offset);
}

double senses_bearing(const struct encounter *encounter)
{
    struct vec3 facing = flattened(encounter->npc->facing, encounter->settings);
    struct vec3 offset = flat_offset(encounter);
    double lengths = vec3_length(facing) * vec3_length(offset);
    return lengths > 0 ? acos(fmin(fmax(vec3_dot(facing, offset) / lengths, -1), 1)) * 180 / M_PI : 0;
}

double senses_view_range(double view_range, double visibility, const struct settings *settings)
{
    double range = view_range < NUMBER_LIMIT ? view_range * settings->scale : settings->scan_range;
    return MIN(range, settings->scan_range) * visibility;
}

double senses_hearing_range(const struct actor *npc)
{
    return HEARING_RANGE * actor_number(npc, ACTOR_HEARING);
}

static inline double range_of_view(const struct encounter *encounter)
{
    return senses_view_range(actor_number(encounter->npc, ACTOR_VIEW_RANGE),
                             actor_number(encounter->other, ACTOR_VISIBILITY), encounter->settings);
}

static bool is_heard(const struct encounter *encounter)
{
    double range = senses_hearing_range(encounter->npc);
    return range > 0 && encounter->distance <= range;
}

bool senses_reach(const struct encounter *encounter)
{
    return encounter_in_range(encounter) &&
           (encounter->distance <= range_of_view(encounter) || is_heard(encounter));
}

static bool is_target(const struct encounter *encounter)
{
    return actor_original(encounter->other) == encounter->npc->state.target;
}

double senses_concealed_range(const struct encounter *encounter)
{
    bool is_chased = is_target(encounter) && actions[encounter->npc->state.action].is_chase;
    return encounter->settings->concealed_range * (is_chased ? TRACKING_FACTOR : 1);
}

enum sense senses_check(const struct encounter *encounter)
{
    const struct actor *npc = encounter->npc;
    const struct actor *other = encounter->other;
    double concealed_range = senses_concealed_range(encounter);
    double range = range_of_view(encounter);

    if (actor_is_asleep(npc)) return SENSE_ASLEEP;
    if (concealed_range > 0) {
        if (encounter->distance <= concealed_range && actor_find_opponent(npc, other))
            return SENSE_CLOSE_QUARTERS;
        if (encounter->distance > concealed_range && actor_is_concealed(other)) return SENSE_CONCEALED;
    }
    if (senses_could_track(encounter) && encounter->distance <= TRACKING_FACTOR * range) return SENSE_TRACKED;
    if (encounter->distance <= range && is_in_field_of_view(encounter)) return SENSE_IN_VIEW;
    if (is_heard(encounter)) return SENSE_HEARD;
    return encounter->distance > range ? SENSE_BEYOND_VIEW : SENSE_OUTSIDE_VIEW;
}

double senses_noise_range(const struct actor *npc, double range, bool is_muffled)
{
    return range * actor_number(npc, ACTOR_HEARING) * (is_muffled ? 0.5 : 1);
}

struct vec3 senses_guess_origin(const struct encounter *encounter)
{
    const struct settings *settings = encounter->settings;
    struct vec3 offset = vec3_minus(actor_position(encounter->other), actor_position(encounter->npc));
    enum axis depth = settings->up_axis == AXIS_Y ? AXIS_Z : AXIS_Y;
    struct vec3 aside = vec3(-offset.along[depth], 0, 0);
    aside.along[depth] = offset.x;

    double error = (roll(settings, encounter->npc, encounter->other, encounter->now_ms) - 49.5) / 250;
    struct vec3 guess;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        double coordinate =
            actor_position(encounter->npc).along[axis] + 0.9 * offset.along[axis] + error * aside.along[axis];
        guess.along[axis] = fmin(fmax(coordinate, -NUMBER_LIMIT), NUMBER_LIMIT);
    }
    return guess;
}

bool senses_only_glimpse(const struct encounter *encounter)
{
    const struct actor *npc = encounter->npc;
    const struct actor *other = encounter->other;
    const struct settings *settings = encounter->settings;
    if (settings->glimpse_range == 0 || encounter->distance <= settings->glimpse_range) return false;
    if (!actor_is_player(other) || !actor_flag(other, ACTOR_SNEAKING)) return false;
    if (is_target(encounter) && action_is_pursuit(npc->state.action)) return false;

    const struct lead *lead = lead_of(npc);
    if (lead->action == ACTION_SEARCH) return !ref_names(lead->target, other);
    return lead->reason != REASON_GLIMPSED ||
           encounter->now_ms - lead->since_ms < settings->awareness_interval_ms;
}

bool senses_body(const struct encounter *encounter)
{
    const struct actor *npc = encounter->npc;
    const struct actor *body = encounter->other;
    bool matters = (npc->kind == KIND_NPC && body->kind != KIND_CREATURE) || actors_are_allies(npc, body) ||
                   actors_share_faction(npc, body);
    return matters && encounter_in_range(encounter) && senses_check(encounter) < SENSE_ASLEEP;
}
