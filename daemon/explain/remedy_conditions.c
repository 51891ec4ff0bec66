/* Each condition that fails is tried at its constant and a little to either side, and the rule itself is the
 * judge. */
#include "explain/remedy_conditions.h"

#include "explain/overlay.h"
#include "rules/day.h"
#include "sim/behaviours.h"
#include "sim/fields.h"

#define FINER_TRIES 4 /* each a tenth as far from the constant */

struct party {
    struct overlay overlay;
    struct pairs vars;
    struct pair items[MAX_CONDITIONS]; /* of `vars`, by key */
};

struct trial {
    const struct prospect *prospect;
    struct party npc, other;
    struct settings settings; /* for its hour */
    bool has_hour;
    double hour;
};

static struct encounter meet(const struct trial *trial)
{
    struct encounter encounter = trial->prospect->encounter;
    encounter.npc = &trial->npc.overlay.actor;
    encounter.settings = &trial->settings;
    if (!encounter.other) return encounter;
    encounter.other = &trial->other.overlay.actor;
    encounter.span = vec3_span(actor_position(encounter.npc), actor_position(encounter.other));
    encounter.distance = encounter.span * trial->settings.scale;
    return encounter;
}

static bool has_room_for_vars(const struct party *party)
{
    const struct actor *actor = party->overlay.original;
    const struct pairs *own = actor_own_vars(actor);
    uint32_t count = pairs_count(own);
    for (uint32_t i = 0; i < party->vars.count; i++) count += !pairs_first(own, party->items[i].key);
    return count <= MAX_VARS;
}

static bool set_var(struct party *party, const char *key, double number)
{
    uint32_t count = party->vars.count;
    uint32_t place = 0;
    while (place < count && strcmp(party->items[place].key, key) < 0) place++;
    if (place == count || strcmp(party->items[place].key, key) != 0)
        memmove(&party->items[place + 1], &party->items[place], (count++ - place) * sizeof(struct pair));
    party->items[place] = (struct pair){key, "", number};
    party->vars = (struct pairs){count, party->items, party->items};
    party->overlay.stats.cells[ACTOR_VARS].pairs = &party->vars;
    return fabs(number) <= actor_field(ACTOR_VARS)->max && has_room_for_vars(party);
}

static bool set_field(struct overlay *overlay, const struct condition *condition, double number)
{
    const struct field *field = actor_field(condition->field);
    union cell *cell = &overlay->stats.cells[condition->field];
    if (field->traits & (NOT_A_STAT | NOT_IN_TEMPLATES) || condition->field == ACTOR_TTL) return false;
    switch (field->type) {
    case FIELD_NUMBER: overlay_aim(overlay, condition->field, number); return true;
    case FIELD_FLAG: cell->flag = number != 0; return number == 0 || number == 1;
    case FIELD_CHOICE:
        /* To be unlike one choice, it takes the first, or the second. */
        cell->choice =
            (uint8_t)(condition->comparison == IS_EQUAL ? condition->number : condition->number == 0);
        return true;
    default:
        cell->name = condition->comparison == IS_EQUAL ? condition->text : "";
        return condition->field == ACTOR_FACTION;
    }
}

static void set_ratio(struct overlay *overlay, enum actor_field field, enum actor_field maximum, double ratio)
{
    overlay_aim(overlay, field, round(ratio * actor_number(&overlay->actor, maximum) * 1e6) / 1e6);
}

static bool set_hour(struct trial *trial, double hour)
{
    if (hour < 0 || hour >= 24) return false;
    trial->has_hour = true;
    trial->hour = hour;
    trial->settings.day = (struct day_setting){day_time_of(hour), trial->prospect->encounter.now_ms};
    return true;
}

/* Returns false if no update can give the subject that value. */
static bool set_subject(struct trial *trial, const struct condition *condition, double number)
{
    struct party *party = condition->needs_other ? &trial->other : &trial->npc;
    struct overlay *overlay = &party->overlay;
    switch (condition->quantity) {
    case QUANTITY_DISTANCE: overlay_place(overlay, &trial->npc.overlay.actor, number); return true;
    case QUANTITY_HOUR: return set_hour(trial, number);
    case QUANTITY_FIELD: return set_field(overlay, condition, number);
    case QUANTITY_VAR: return set_var(party, condition->subject + condition->key_at, number);
    case QUANTITY_HEALTH_RATIO: set_ratio(overlay, ACTOR_HEALTH, ACTOR_MAX_HEALTH, number); return true;
    case QUANTITY_FATIGUE_RATIO: set_ratio(overlay, ACTOR_FATIGUE, ACTOR_MAX_FATIGUE, number); return true;
    default: return false;
    }
}

/* A bit for each of the behaviour's conditions that holds. */
static uint32_t find_met(const struct trial *trial, uint32_t among)
{
    struct encounter encounter = meet(trial);
    uint32_t met = 0;
    for (unsigned i = 0; i < MAX_CONDITIONS; i++)
        if (among >> i & 1 && overlay_meets(behaviour_condition(trial->prospect->behaviour, i), &encounter))
            met |= UINT32_C(1) << i;
    return met;
}

static double notch_for(const struct trial *trial, const struct condition *condition)
{
    if (condition->quantity == QUANTITY_DISTANCE) return overlay_notch(&trial->settings);
    if (condition->quantity == QUANTITY_HEALTH_RATIO || condition->quantity == QUANTITY_FATIGUE_RATIO)
        return 0.01;
    return 1;
}

/* Those that read the same as that one, itself included. */
static uint32_t find_alike(const struct behaviour *behaviour, const struct condition *condition)
{
    uint32_t alike = 0;
    for (unsigned i = 0; i < item_list_count(behaviour->when); i++)
        if (strcmp(behaviour_condition(behaviour, i)->subject, condition->subject) == 0)
            alike |= UINT32_C(1) << i;
    return alike;
}

/* Has one condition hold, and keeps those on its subject that do. */
static bool satisfy(struct trial *trial, unsigned place)
{
    const struct condition *condition = behaviour_condition(trial->prospect->behaviour, place);
    uint32_t wanted = find_met(trial, find_alike(trial->prospect->behaviour, condition)) | UINT32_C(1)
                                                                                               << place;
    struct actor *actor = &(condition->needs_other ? &trial->other : &trial->npc)->overlay.actor;
    double offset = notch_for(trial, condition);
    for (int i = 0; i <= 2 * FINER_TRIES; i++) {
        double number = condition->number + (i == 0 ? 0 : i % 2 ? -offset : offset);
        if (i > 0 && i % 2 == 0) offset /= 10;
        if (i > 0) number = round(number * 1e6) / 1e6;
        if (!set_subject(trial, condition, number)) continue;
        actor_derive(actor, &trial->settings);
        if (actor->in_play && find_met(trial, wanted) == wanted) return true;
    }
    return false;
}

static void offer(struct option *best, const struct scan *scan, struct actor *other,
                  const struct encounter *encounter)
{
    WEIGHED_EACH (action, CONCERNS_ANY) {
        struct option option;
        if (scan_find_option(scan, other, encounter, action, &option) &&
            (!best->other || selection_prefers(&option, best, scan->npc->state.target)) &&
            scan_perceives(scan->world, encounter))
            *best = option;
    }
}

/* What step 6 would take, of the options toward the other, the one that it has taken, and the nearest. */
static struct option foresee_selected(const struct trial *trial)
{
    const struct prospect *prospect = trial->prospect;
    const actor_list *candidates = prospect->explanation->candidates;
    struct scan scan = *prospect->explanation->scan;
    struct actor *selected = explain_selected(&scan)->other;
    struct option best = {0};
    scan.npc = &trial->npc.overlay.actor;
    if (prospect->other) {
        struct encounter encounter = scan_encounter(&scan, &trial->other.overlay.actor);
        offer(&best, &scan, prospect->other, &encounter);
    }
    for (uint32_t i = 0, count = MIN(candidates->count, MOST_SOUGHT); i <= count; i++) {
        struct actor *other = i < count ? candidates->items[i] : selected;
        if (!other || other == prospect->other) continue;
        struct encounter encounter = scan_encounter(&scan, other);
        offer(&best, &scan, other, &encounter);
    }
    return best;
}

/* Whether the trial has the NPC meet conditions on itself of another behaviour, as heavy, that it failed.
 * That one might then find a target anywhere. */
static bool frees_a_rival(const struct trial *trial, const struct encounter *encounter)
{
    const struct prospect *prospect = trial->prospect;
    const struct scan *scan = prospect->explanation->scan;
    ITEMS_EACH (struct behaviour_name, name, actor_list_of(scan->npc, ACTOR_BEHAVIOURS)) {
        const struct behaviour *rival = behaviour_named(scan->world, name);
        bool is_freed = rival != prospect->behaviour && rival->weight >= prospect->behaviour->weight &&
                        behaviour_needs_target(rival) &&
                        behaviour_unmet(rival, rival->on_self, &prospect->encounter);
        ITEMS_EACH (struct condition, condition, rival->when)
            is_freed = is_freed && (condition->needs_other || overlay_meets(condition, encounter));
        if (is_freed) return true;
    }
    return false;
}

/* Then the NPC goes to take a closer look. */
static bool is_glimpsed(const struct encounter *encounter)
{
    return encounter->other && (fight_weight(encounter).reason == REASON_GLIMPSED ||
                                law_weight(encounter).reason == REASON_GLIMPSED);
}

static enum fate foresee_fate(const struct trial *trial)
{
    const struct prospect *prospect = trial->prospect;
    const struct scan *scan = prospect->explanation->scan;
    struct encounter encounter = meet(trial);
    if (encounter.other && !scan_perceives(scan->world, &encounter)) return FATE_NOT_PERCEIVED;
    /* An opponent whom the scan would have forgotten is kept, once perceived. */
    if (prospect->other && actor_find_opponent(scan->npc, prospect->other)) return FATE_OUTWEIGHED;
    struct option selected = foresee_selected(trial);
    if (prospect_foresee(scan, &encounter, &selected) != prospect->behaviour ||
        frees_a_rival(trial, &encounter))
        return FATE_OUTWEIGHED;
    if (encounter.other && prospect_has_rival_target(prospect, &encounter)) return FATE_OTHER_TARGET;
    if (explain_has_errand(scan) || is_glimpsed(&encounter)) return FATE_ERRAND;

    const struct actor *held = scan->npc->state.target;
    if (trial->settings.commitment_ms == 0 || !scan_has_at_hand(scan, held)) return FATE_CHOSEN;
    if (held != prospect->other) encounter = scan_encounter(scan, held);
    return commitment_holds(&encounter, actions[ACTION_CUSTOM].urgency,
                            scan_perceives(scan->world, &encounter))
               ? FATE_COMMITTED
               : FATE_CHOSEN;
}

struct remedy remedy_for_conditions(const struct prospect *prospect, struct arena *arena)
{
    const struct behaviour *behaviour = prospect->behaviour;
    const struct actor *npc = prospect->encounter.npc;
    const uint32_t all = behaviour->on_self | behaviour->on_other;
    if (behaviour_needs_target(behaviour) && !prospect->other) return (struct remedy){0};
    struct trial trial = {prospect, .settings = *prospect->encounter.settings};
    overlay_init(&trial.npc.overlay, npc);
    overlay_init(&trial.other.overlay, prospect->other ? prospect->other : npc);

    for (unsigned i = 0; i < item_list_count(behaviour->when); i++)
        if (!find_met(&trial, UINT32_C(1) << i) && !satisfy(&trial, i)) return (struct remedy){0};
    if (find_met(&trial, all) != all || !actor_is_in_action(&trial.npc.overlay.actor))
        return (struct remedy){0};

    struct remedy remedy = remedy_between(&trial.npc.overlay, &trial.other.overlay, arena);
    remedy.fate = foresee_fate(&trial);
    remedy.has_hour = trial.has_hour;
    remedy.hour = trial.hour;
    return remedy;
}
