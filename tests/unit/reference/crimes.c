/* Crimes, their witnesses, and what guards know. */
#include "tests/unit/reference/model.h"

struct writ *model_writ(const struct figure *guard, const struct figure *culprit)
{
    LIST_EACH (writ, culprit->wanted_by)
        if (writ->guard == guard) return writ;
    return NULL;
}

bool model_would_enforce(const struct figure *npc, const struct figure *culprit)
{
    return term_guard(npc) && term_in_action(npc) && npc->is.alarm != 0 && npc->is.calm == 0 &&
           !npc->frenzied && npc != culprit && !term_allies(npc, culprit);
}

bool model_wants(const struct model *model, const struct figure *guard, const struct figure *other)
{
    if (!term_present(guard, other) || model_leaves_alone(model, guard, other)) return false;
    return (model_writ(guard, other) && model_would_enforce(guard, other)) ||
           model_law_table(model, guard, other, false).weight > 0;
}

static void learn(struct model *model, struct figure *guard, struct figure *culprit, const struct deed *deed)
{
    struct writ *old = model_writ(guard, culprit);
    bool is_violent =
        (old && old->is_violent) || strcmp(deed->crime, "assault") == 0 || strcmp(deed->crime, "murder") == 0;
    if (old) LIST_REMOVE(culprit->wanted_by, old);
    LIST_PUSH(culprit->wanted_by, (struct writ){guard, is_violent});
    letdown_drop(guard, culprit);
    if (trail_is_free(model, guard, ACTION_SEARCH, REASON_KNOWN_CULPRIT) &&
        term_within_leash(guard, deed->scene))
        trail_take(model, guard, ACTION_SEARCH, REASON_KNOWN_CULPRIT, culprit, deed->scene);
}

static void announce(struct model *model, const struct figure *guard, const struct figure *culprit,
                     struct deed *deed)
{
    struct buffer ids = {0};
    figures_sort(&deed->witnesses);
    model_emit(model, guard,
               (struct event){.type = EVENT_CRIME,
                              .target = culprit->id,
                              .crime = deed->crime,
                              .bounty = deed->bounty,
                              .witnesses = figures_pack(&ids, &deed->witnesses, &(figures){0}),
                              .victim = deed->victim && !deed->victim->is_removed ? deed->victim->id : ""});
    buffer_free(&ids);
}

static bool could_witness(struct model *model, const struct figure *npc, const struct figure *culprit,
                          const struct figure *victim)
{
    bool looks_away = !term_player(culprit) && term_same_faction(npc, culprit) && victim &&
                      !term_same_faction(victim, culprit);
    return npc->is.kind == KIND_NPC && npc != culprit && term_in_action(npc) && !looks_away &&
           !term_allies(npc, culprit) && term_dist(model, npc, culprit) <= model->settings.fAlarmRadius &&
           model_perceives(model, npc, culprit);
}

static bool can_tell(const struct model *model, const struct figure *witness, const struct deed *deed)
{
    return model->now_ms - deed->ms < 120000 && figures_have(&deed->witnesses, witness);
}

static bool has_news_of(const struct model *model, const struct figure *witness, const struct figure *culprit)
{
    LIST_EACH (deed, culprit->untold)
        if (can_tell(model, witness, deed)) return true;
    return false;
}

void crimes_lapse(const struct model *model, struct figure *witness)
{
    for (uint32_t i = witness->to_report.count; i-- > 0;)
        if (!has_news_of(model, witness, witness->to_report.items[i].of))
            LIST_REMOVE(witness->to_report, &witness->to_report.items[i]);
}

bool model_would_report(const struct figure *witness)
{
    return witness->is.alarm >= 100 && witness->is.calm == 0 && !witness->frenzied;
}

static void leave_untold(struct model *model, struct figure *culprit, struct deed *deed)
{
    bool is_kept = false;
    LIST_EACH (each, deed->witnesses) {
        struct figure *witness = *each;
        if (!model_would_report(witness)) continue;
        crimes_lapse(model, witness);
        dates_renew(&witness->to_report, culprit, model->now_ms, 16);
        witness->prompted = is_kept = true;
    }
    if (is_kept)
        LIST_PUSH(culprit->untold, *deed);
    else
        LIST_FREE(deed->witnesses);
}

void crime_commit(struct model *model, struct figure *culprit, struct figure *victim, const char *crime,
                  double value)
{
    struct deed deed = {.victim = victim, .scene = culprit->is.position, .ms = model->now_ms};
    LIST_EACH (fine, model->fines) {
        if (strcmp(fine->key, crime) != 0) continue;
        deed.crime = fine->key;
        deed.bounty = fine->number * (strcmp(crime, "theft") == 0 ? value : 1);
    }
    if (!deed.crime) abort();
    figures guards = {0};
    LIST_EACH (npc, model->actors) {
        if (!could_witness(model, *npc, culprit, victim)) continue;
        LIST_PUSH(deed.witnesses, *npc);
        if (model_would_enforce(*npc, culprit)) LIST_PUSH(guards, *npc);
    }
    figures_keep_nearest(&deed.witnesses, deed.scene, 16);
    figures_keep_nearest(&guards, deed.scene, 16);
    if (guards.count == 0) {
        leave_untold(model, culprit, &deed);
        return;
    }
    if (!figures_have(&deed.witnesses, guards.items[0])) LIST_PUSH(deed.witnesses, guards.items[0]);
    announce(model, guards.items[0], culprit, &deed);
    LIST_EACH (guard, guards) {
        learn(model, *guard, culprit, &deed);
        (*guard)->prompted = true;
    }
    LIST_FREE(guards);
    LIST_FREE(deed.witnesses);
}

struct figure *crime_to_report(const struct model *model, const struct figure *witness)
{
    LIST_EACH (culprit, witness->to_report)
        if (has_news_of(model, witness, culprit->of)) return culprit->of;
    return NULL;
}

void crime_tell(struct model *model, struct figure *witness, struct figure *guard, struct figure *culprit)
{
    LIST_EACH (deed, culprit->untold) {
        if (!can_tell(model, witness, deed)) continue;
        announce(model, guard, culprit, deed);
        learn(model, guard, culprit, deed);
        deed->witnesses.count = 0;
    }

    guard->roused = true;
}

void crimes_hush(struct figure *witness)
{
    LIST_EACH (culprit, witness->to_report)
        LIST_EACH (deed, culprit->of->untold) figures_drop(&deed->witnesses, witness);
    witness->to_report.count = 0;
}

void crimes_forgive(struct figure *culprit)
{
    LIST_EACH (writ, culprit->wanted_by) writ->guard->prompted = true;
    LIST_EACH (deed, culprit->untold) LIST_FREE(deed->witnesses);
    culprit->wanted_by.count = culprit->untold.count = 0;
}
