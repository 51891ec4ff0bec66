/* Stances, and who is to blame for a fight. */
#include "tests/unit/reference/model.h"

static const struct pair *find_pair(const struct pairs *pairs, const char *from, const char *to)
{
    for (uint32_t i = 0; pairs && i < pairs->count; i++)
        if (strcmp(pairs->items[i].key, from) == 0 && strcmp(pairs->items[i].text, to) == 0)
            return &pairs->items[i];
    return NULL;
}

/* What an entry calls the actor, by the first letter of "faction", "player" or "any"; "" if nothing. */
static const char *name_as(const struct figure *actor, char letter)
{
    if (letter == 'p') return term_player(actor) || term_sides_with(actor, KIND_PLAYER) ? "@player" : "";
    return letter == 'f' ? actor->is.faction : "@any";
}

enum stance model_stance(const struct model *model, const struct figure *npc, const struct figure *other)
{
    static const char *const order[] = {"ff", "pf", "fp", "af", "pp", "fa", "ap", "pa", "aa"};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        if (i == 1 && find_pair(model->settings.enemies, npc->is.faction, other->is.faction))
            return STANCE_ENEMY;
        if (!model->settings.relations) continue;
        const struct pair *entry =
            find_pair(model->settings.relations, name_as(npc, order[i][0]), name_as(other, order[i][1]));
        if (!entry) continue;
        enum stance stance = (enum stance)entry->number;
        bool turns_on_its_own =
            (stance == STANCE_ENEMY || stance == STANCE_FEAR) && term_same_faction(npc, other);
        if (!turns_on_its_own || !strchr(order[i], 'a')) return stance;
    }
    return STANCE_NONE;
}

bool model_notes_parts(const struct model *model)
{
    return term_living(model) || pairs_count(model->settings.relations) > 0;
}

bool model_is_outlaw(const struct model *model, const struct figure *actor)
{
    LIST_EACH (each, model->actors) {
        const struct writ *writ = model_writ(*each, actor);
        if ((writ && writ->is_violent) ||
            (term_guard(*each) && !(*each)->frenzied && grudge_find(*each, actor)))
            return true;
    }
    LIST_EACH (grudge, actor->opponents)
        if (grudge->part == PART_AGGRESSOR) return true;
    return false;
}

bool model_is_aggressor(const struct figure *actor, const struct figure *other)
{
    const struct grudge *own = grudge_find(actor, other);
    const struct grudge *theirs = grudge_find(other, actor);
    return (own && own->part == PART_AGGRESSOR) || (theirs && theirs->part == PART_VICTIM);
}

bool model_wrongs(const struct model *model, const struct figure *actor, const struct figure *other,
                  bool other_is_outlaw)
{
    return other->is.kind != KIND_CREATURE && !other->frenzied && !other_is_outlaw &&
           !model_is_hostile(model, other, actor) && (!term_guard(actor) || actor->frenzied);
}

static enum part part_of(const struct model *model, const struct figure *actor, const struct figure *other,
                         enum cause cause)
{
    const struct grudge *theirs = grudge_find(other, actor);
    if (!model_notes_parts(model)) return PART_NONE;
    if (theirs && theirs->part == PART_AGGRESSOR) return PART_VICTIM;
    if (theirs && theirs->part == PART_VICTIM) return PART_AGGRESSOR;
    if (theirs || cause == FORCED) return PART_NONE;
    return cause == UNPROVOKED && model_wrongs(model, actor, other, model_is_outlaw(model, other))
               ? PART_AGGRESSOR
               : PART_STARTER;
}

struct grudge *model_oppose(const struct model *model, struct figure *actor, struct figure *other,
                            enum cause cause)
{
    if (!grudge_find(actor, other)) {
        struct grudge grudge = {.against = other,
                                .part = part_of(model, actor, other, cause),
                                .in_frenzy = actor->frenzied || other->frenzied};
        LIST_PUSH(actor->opponents, grudge);
    }
    return grudge_renew(model, actor, other);
}

bool model_attacks_a_ward(const struct model *model, const struct figure *npc, const struct figure *other)
{
    if (!model->settings.relations) return false;
    LIST_EACH (grudge, other->opponents)
        if ((grudge->part == PART_STARTER || grudge->part == PART_AGGRESSOR) &&
            model_stance(model, npc, grudge->against) == STANCE_PROTECT &&
            (term_player(other) || !model_is_afraid(model, other, grudge->against)))
            return true;
    if (term_living(model) && term_guard(npc)) return false;
    LIST_EACH (ward, model->actors) {
        const struct grudge *grudge = grudge_held(*ward, other);
        if (grudge && grudge->has_struck && model_stance(model, npc, *ward) == STANCE_PROTECT) return true;
    }
    return false;
}

bool model_breaks_peace(const struct model *model, const struct figure *guard, const struct figure *other)
{
    if (!term_living(model)) return false;
    LIST_EACH (grudge, other->opponents) {
        const struct figure *victim = grudge->against;
        if (grudge->part == PART_AGGRESSOR && !grudge_held(guard, victim) && !model_writ(guard, victim) &&
            !model_is_hostile(model, guard, victim) &&
            (other->is.kind != KIND_CREATURE || !model_is_afraid(model, other, victim)))
            return true;
    }
    return false;
}
