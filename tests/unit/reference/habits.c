/* A game's own behaviours: keeping them, and choosing among them. */
#include "tests/unit/reference/model.h"

static struct habit *find(const struct model *model, const char *id)
{
    LIST_EACH (habit, model->habits)
        if (strcmp(habit->id, id) == 0) return habit;
    return NULL;
}

void habit_write(struct model *model, const struct behaviour_entry *entry)
{
    if (!find(model, entry->id))
        LIST_PUSH(model->habits,
                  (struct habit){arena_text(&model->arena, entry->id), .weight = 100, .duration = 5});
    struct habit *habit = find(model, entry->id);
    const union value *value;
    if ((value = patch_find(&entry->fields, BEHAVIOUR_WEIGHT))) habit->weight = value->number;
    if ((value = patch_find(&entry->fields, BEHAVIOUR_DURATION))) habit->duration = value->number;
    if ((value = patch_find(&entry->fields, BEHAVIOUR_COOLDOWN))) habit->cooldown = value->number;
    if ((value = patch_find(&entry->fields, BEHAVIOUR_WHEN)))
        habit->when = model_keep_list(model, &condition_form, value->list);
}

static void take_out(struct model *model, struct sheet *sheet, const char *id)
{
    struct behaviour_name kept[MAX_OWN_BEHAVIOURS];
    struct item_list list = {.items = kept};
    ITEMS_EACH (struct behaviour_name, name, sheet->behaviours)
        if (strcmp(name->id, id) != 0) kept[list.count++] = *name;
    sheet->behaviours = model_keep_list(model, &behaviour_name_form, &list);
}

static bool is_doing(const struct figure *npc, const char *id)
{
    return npc->action == ACTION_CUSTOM && strcmp(npc->habit, id) == 0;
}

void habit_remove(struct model *model, const char *id)
{
    struct habit *habit = find(model, id);
    if (!habit) return;
    LIST_REMOVE(model->habits, habit);
    LIST_EACH (pattern, model->templates) {
        take_out(model, &pattern->is, id);
        take_out(model, &pattern->was, id);
    }
    LIST_EACH (actor, model->actors) {
        take_out(model, &(*actor)->told, id);
        spells_work_out(*actor);
        (*actor)->prompted |= is_doing(*actor, id);
    }
}

static bool is_in_a_fight(const struct model *model, const struct figure *npc, const struct choice *choice)
{
    LIST_EACH (other, model->actors)
        if (grudge_find(*other, npc)) return true;
    return npc->opponents.count > 0 || choice->action == ACTION_FLEE ||
           (choice->action == ACTION_FIGHT && choice->verdict.reason != REASON_AGGRESSION);
}

static struct figure *find_target(struct model *model, const struct figure *npc, const struct habit *habit)
{
    struct figure *found = NULL;
    for (int players = 1; players >= 0 && !found; players--)
        LIST_EACH (each, model->actors) {
            struct figure *other = *each;
            if (other != npc && term_player(other) == players && term_present(npc, other) &&
                conditions_hold(model, habit->when, npc, other) && model_perceives(model, npc, other))
                found = term_nearer(npc, found, other);
        }
    return found;
}

/* Its action is `none` if the behaviour is no option. */
static struct choice weigh(struct model *model, const struct figure *npc, const struct habit *habit)
{
    struct choice option = {.action = ACTION_CUSTOM,
                            .verdict = {habit->weight, REASON_BEHAVIOUR},
                            .point = npc->is.position,
                            .habit = habit};
    bool needs_target = conditions_need_target(habit->when);
    option.is_running = is_doing(npc, habit->id) && model->now_ms < npc->habit_until_ms &&
                        (!needs_target || term_present(npc, npc->target));
    if (habit->weight == 0 || (!option.is_running && !wait_is_over(model, &npc->habit_waits, habit->id)))
        return (struct choice){0};
    if (!needs_target)
        return option.is_running || conditions_hold(model, habit->when, npc, NULL) ? option
                                                                                   : (struct choice){0};
    option.other = option.is_running ? npc->target : find_target(model, npc, habit);
    if (!option.other) return (struct choice){0};
    option.point = term_head(model, option.other);
    return option;
}

static bool could_displace(const struct choice *option, const struct choice *held)
{
    if (held->action == ACTION_NONE || option->verdict.weight > held->verdict.weight) return true;
    return (held->action == ACTION_LOOK_AT || held->action == ACTION_GREET) &&
           (option->verdict.weight == held->verdict.weight || option->is_running);
}

void habits_weigh(struct model *model, const struct figure *npc, struct choice *choice)
{
    if (!npc->is.behaviours || is_in_a_fight(model, npc, choice)) return;
    struct choice best = {0};
    ITEMS_EACH (struct behaviour_name, name, npc->is.behaviours) {
        struct choice option = weigh(model, npc, find(model, name->id));
        if (option.action == ACTION_NONE || !could_displace(&option, choice)) continue;
        if (option.verdict.weight > best.verdict.weight ||
            (option.verdict.weight == best.verdict.weight && option.is_running))
            best = option;
    }
    if (best.action != ACTION_NONE) *choice = best;
}

void habit_follow(const struct model *model, struct figure *npc, const struct choice *choice)
{
    npc->habit = choice->habit ? choice->habit->id : NULL;
    if (!choice->habit || choice->is_running) return;
    npc->habit_until_ms = model->now_ms + term_ms(choice->habit->duration);
    wait_begin(model, &npc->habit_waits, choice->habit->id, choice->habit->cooldown);
}
