/* The steps of a scan, and the question that may come before it. */
#include "tests/unit/reference/model.h"

typedef LIST(struct choice) choices;

static enum reason out_of_action(const struct figure *npc)
{
    if (term_dead(npc)) return REASON_DEAD;
    if (npc->is.suspended) return REASON_SUSPENDED;
    if (npc->is.incapacitated) return REASON_INCAPACITATED;
    return term_asleep(npc) ? REASON_ASLEEP : REASON_NONE;
}

static bool is_candidate(const struct model *model, const struct figure *npc, const struct figure *other)
{
    return other != npc && term_in_play(other) && term_same_space(npc, other) &&
           (term_dist(model, npc, other) <= model->settings.scan_range || term_opponent(npc, other));
}

static void remember(struct model *model, struct figure *npc, struct findings *findings)
{
    LIST_EACH (grudge, npc->opponents) LIST_PUSH(npc->opponents_before, *grudge);
    for (uint32_t i = npc->opponents.count; i-- > 0;) {
        struct grudge *grudge = &npc->opponents.items[i];
        if (term_allies(npc, grudge->against) ||
            model_has_escaped(model, npc, grudge->against, grudge->seen_ms))
            LIST_REMOVE(npc->opponents, grudge);
        else if (model_perceives(model, npc, grudge->against))
            grudge_renew(model, npc, grudge->against);
    }
    bool searches = npc->action == ACTION_SEARCH && grudge_find(npc, npc->target);
    grudges_lapse(model, npc);
    findings->search_has_failed = searches && !grudge_find(npc, npc->target);

    if (!model_look_is_recent(model, npc->last_look_ms)) {
        npc->last_look_ms = NEVER;
        npc->looks.count = 0;
    }
    for (uint32_t i = npc->greeted.count; i-- > 0;) {
        const struct figure *player = npc->greeted.items[i];
        bool is_recent = false;
        LIST_EACH (look, npc->looks) is_recent |= look->of == player && model_look_is_recent(model, look->ms);
        if (!term_same_space(npc, player) ||
            (!is_recent &&
             term_dist(model, npc, player) > 2 * model->settings.iGreetDistanceMultiplier * npc->is.hello))
            figures_drop(&npc->greeted, player);
    }
}

static void add_options(const struct model *model, const struct figure *npc, struct figure *other,
                        enum action first, choices *options)
{
    bool out_of_bounds = !term_opponent(npc, other) && !term_within_leash(npc, other->is.position);
    for (enum action action = first; action <= ACTION_FLEE; action++) {
        if (out_of_bounds && (action == ACTION_FIGHT || action == ACTION_UPHOLD_LAW)) continue;
        struct verdict verdict = model_weigh(model, action, npc, other);
        if (verdict.weight != 0)
            LIST_PUSH(*options, (struct choice){other, action, verdict, .perceived = true});
    }
}

enum { CRITERIA = 8 };

/* What `best` goes by, in order, where more is better. */
static void rate(const struct figure *npc, const struct choice *choice, double marks[CRITERIA])
{
    const struct grudge *grudge = term_opponent(npc, choice->other);
    bool is_target = choice->other == npc->target;
    *marks++ =
        choice->action == ACTION_FLEE || (choice->verdict.reason == REASON_OPPONENT && choice->perceived);
    *marks++ = choice->verdict.weight;
    *marks++ = choice->action;
    *marks++ = choice->perceived;
    *marks++ = grudge ? grudge->threat * (is_target ? 1.1 : 1) : 0;
    *marks++ = term_player(choice->other);
    *marks++ = is_target;
    *marks = -term_span(npc->is.position, choice->other->is.position);
}

static int compare_best(const void *left, const void *right, void *npc)
{
    double left_marks[CRITERIA];
    double right_marks[CRITERIA];
    rate(npc, left, left_marks);
    rate(npc, right, right_marks);
    for (int i = 0; i < CRITERIA; i++)
        if (left_marks[i] != right_marks[i]) return left_marks[i] > right_marks[i] ? -1 : 1;
    return strcmp(((const struct choice *)left)->other->id, ((const struct choice *)right)->other->id);
}

/* The options are by id, then by action. */
static struct choice select_option(const struct model *model, struct figure *npc, const choices *options)
{
    struct choice taken = {.verdict.reason = REASON_NOTHING_TO_DO};
    if (model->settings.selection == SELECTION_BEST) {
        LIST_EACH (option, *options)
            if (!taken.other || compare_best(option, &taken, npc) < 0) taken = *option;
        return taken;
    }
    for (int players = 1; players >= 0; players--)
        LIST_EACH (option, *options)
            if (term_player(option->other) == players && option->verdict.weight > floor(taken.verdict.weight))
                taken = *option;
    return taken;
}

/* Steps 3, 5 and 6. */
static struct choice choose(struct model *model, struct figure *npc, figures *aware_of)
{
    choices options = {0};
    LIST_EACH (each, model->actors) {
        struct figure *other = *each;
        if (!is_candidate(model, npc, other)) continue;
        if (model_perceives(model, npc, other)) {
            if (term_player(other) && !term_allies(npc, other)) LIST_PUSH(*aware_of, other);
            add_options(model, npc, other, ACTION_LOOK_AT, &options);
        } else if (grudge_find(npc, other)) {
            LIST_PUSH(options, (struct choice){other, ACTION_FIGHT, .verdict = {100, REASON_OPPONENT}});
        }
    }
    struct choice choice = select_option(model, npc, &options);
    LIST_FREE(options);
    const struct grudge *taunter = model_taunter(model, npc);
    if (taunter)
        choice = (struct choice){taunter->against,
                                 ACTION_FIGHT,
                                 {100, REASON_TAUNTED},
                                 .perceived = model_perceives(model, npc, taunter->against)};
    if (choice.other)
        choice.point =
            choice.perceived ? term_head(model, choice.other) : grudge_find(npc, choice.other)->seen_at;
    return choice;
}

static struct choice go_home(struct model *model, struct figure *npc, struct findings *findings)
{
    enum reason reason = model_has_strayed(model, npc) ? REASON_LEASH : REASON_GAVE_UP;
    if (term_living(model) && reason == REASON_LEASH && npc->reason != REASON_LEASH) {
        struct figure *target =
            term_pursuit(npc->action) && term_present(npc, npc->target) ? npc->target : NULL;
        model_give_up(model, npc, target, npc->action == ACTION_FLEE);
        findings->reset = (struct reset){REASON_LEASH, target};
    }
    npc->opponents.count = 0;
    return (struct choice){.action = ACTION_RETURN, .verdict.reason = reason, .point = term_home(npc)};
}

/* Steps 2 to 10, and the opponent that step 11 takes. */
static struct choice decide(struct model *model, struct figure *npc, struct findings *findings)
{
    remember(model, npc, findings);
    struct choice choice = choose(model, npc, &findings->aware_of);
    if (model_has_strayed(model, npc) || model_is_retreating(model, npc))
        return go_home(model, npc, findings);
    habits_weigh(model, npc, &choice);
    enum reason reason = choice.verdict.reason;
    findings->stays_silent = reason == REASON_DEFENDING_ALLY || reason == REASON_PROTECTING;
    if (choice.action == ACTION_FIGHT && reason != REASON_TAUNTED &&
        model_is_afraid(model, npc, choice.other)) {
        choice.action = ACTION_FLEE;
        choice.verdict.reason = REASON_AFRAID;
    } else if (choice.action == ACTION_FIGHT && !choice.perceived) {
        choice.action = ACTION_SEARCH;
        choice.verdict.reason = REASON_LOST_SIGHT;
    }
    model_run_errands(model, npc, &choice, findings);
    if (reason != REASON_TAUNTED) model_keep_commitment(model, npc, &choice);
    if (choice.is_kept) findings->body = NULL;
    model_try_patience(model, npc, &choice, findings);
    if (choice.action == ACTION_RETURN) npc->opponents.count = 0;
    if (choice.is_kept) return choice;
    if (choice.action == ACTION_GREET) LIST_PUSH(npc->greeted, choice.other);
    return choice;
}

static void take_opponent(const struct model *model, struct figure *npc, const struct choice *choice)
{
    enum reason reason = choice->verdict.reason;
    if (choice->is_kept || (choice->action != ACTION_FIGHT && reason != REASON_AFRAID) ||
        grudge_find(npc, choice->other))
        return;
    bool is_unprovoked = reason == REASON_AGGRESSION || reason == REASON_FRENZY;
    model_oppose(model, npc, choice->other,
                 choice->action == ACTION_FLEE ? FORCED
                 : is_unprovoked               ? UNPROVOKED
                                               : WITH_CAUSE);
}

static void announce_awareness(struct model *model, struct figure *npc, figures aware_of)
{
    struct buffer noticed = {0};
    struct buffer lost = {0};
    struct event event = {.type = EVENT_AWARENESS,
                          .noticed = figures_pack(&noticed, &aware_of, &npc->aware_of),
                          .lost = figures_pack(&lost, &npc->aware_of, &aware_of)};
    if (noticed.length || lost.length) model_emit(model, npc, event);
    buffer_free(&noticed);
    buffer_free(&lost);
    LIST_FREE(npc->aware_of);
    npc->aware_of = aware_of;
}

static void announce_action(struct model *model, struct figure *npc, const struct choice *choice)
{
    struct vec3 point = choice->point;
    bool is_new = choice->action != npc->action || choice->other != npc->target;
    bool has_place = choice->action == ACTION_SEARCH || choice->is_lead;
    if (is_new && (choice->action == ACTION_LOOK_AT || choice->action == ACTION_GREET) && choice->other &&
        model->settings.look_duration > 0) {
        npc->last_look_ms = model->now_ms;
        if (term_player(choice->other)) dates_renew(&npc->looks, choice->other, model->now_ms, 16);
    }
    const char *habit = choice->habit ? choice->habit->id : NULL;
    double range = choice->action == ACTION_FIGHT && npc->is.abilities ? model_distance_to_keep(npc) : 0;
    bool has_other_details = range != npc->range || (habit && npc->habit && strcmp(habit, npc->habit) != 0);
    if (is_new || has_other_details || has_place != npc->has_place ||
        (has_place && !vec3_equal(point, npc->point))) {
        npc->since_ms = model->now_ms;
        model_emit(model, npc,
                   (struct event){.type = EVENT_ACTION,
                                  .action = choice->action,
                                  .target = choice->other ? choice->other->id : "",
                                  .reason = choice->verdict.reason,
                                  .weight = choice->verdict.weight,
                                  .point = point,
                                  .behaviour = habit,
                                  .range = range});
    }
    habit_follow(model, npc, choice);
    rota_follow_scan(model, npc, choice->action);
    npc->range = range;
    if (choice->action == ACTION_FIGHT && npc->action != ACTION_FIGHT)
        npc->ready_ms = (model->now_ms > npc->attack_end_ms ? model->now_ms : npc->attack_end_ms) +
                        term_delay_ms(model, npc);
    npc->action = choice->action;
    npc->target = choice->other;
    npc->reason = choice->verdict.reason;
    npc->weight = choice->verdict.weight;
    npc->point = point;
    npc->has_place = has_place;
}

void model_scan(struct model *model, struct figure *npc)
{
    struct findings findings = {0};
    npc->has_scanned = true;
    letdowns_lapse(model, npc);
    struct choice choice = {.verdict.reason = out_of_action(npc)};
    if (choice.verdict.reason == REASON_NONE)
        choice = decide(model, npc, &findings);
    else if (!spells_stun(npc))
        grudges_lapse(model, npc);
    npc->opponents_before.count = 0;
    if (!choice.is_lead) npc->trail = (struct trail){0};
    if (!term_pursuit(choice.action)) npc->has_chase = false;

    announce_awareness(model, npc, findings.aware_of);
    if (findings.body) {
        model_emit(model, npc, (struct event){.type = EVENT_FOUND_BODY, .target = findings.body->id});
        body_make_known(findings.body, npc);
    }
    if (findings.told) crime_tell(model, npc, findings.told, findings.culprit);
    crimes_lapse(model, npc);
    model_reset(model, npc, findings.reset);
    take_opponent(model, npc, &choice);
    announce_action(model, npc, &choice);
    if (!npc->has_chase || npc->chase.has_called || !grudge_find(npc, choice.other)) return;
    npc->chase.has_called = true;
    if (!findings.stays_silent) model_call(model, npc, choice.other);
}

static int compare_nearness(const void *left, const void *right, void *context)
{
    const struct figure *npc = context;
    const struct figure *a = ((const struct choice *)left)->other;
    const struct figure *b = ((const struct choice *)right)->other;
    double gap = term_span(npc->is.position, a->is.position) - term_span(npc->is.position, b->is.position);
    return gap < 0 ? -1 : gap > 0 ? 1 : strcmp(a->id, b->id);
}

/* Adds the actors of a group of options that are not listed yet, and frees the group. */
static void list_doubts(figures *doubts, choices *group, int (*compare)(const void *, const void *, void *),
                        struct figure *npc)
{
    if (group->count > 1) qsort_r(group->items, group->count, sizeof *group->items, compare, npc);
    LIST_EACH (option, *group)
        if (doubts->count < 16 && !figures_have(doubts, option->other)) LIST_PUSH(*doubts, option->other);
    LIST_FREE(*group);
}

bool model_ask(struct model *model, struct figure *npc)
{
    choices options = {0};
    choices players = {0};
    LIST_EACH (each, model->actors) {
        struct figure *other = *each;
        if (!is_candidate(model, npc, other)) continue;
        if (term_opponent(npc, other) || model_notices(model, npc, other)) {
            add_options(model, npc, other, ACTION_GREET, &options);
            if (term_player(other)) LIST_PUSH(players, (struct choice){.other = other});
        }
    }
    figures doubts = {0};
    list_doubts(&doubts, &options, compare_best, npc);
    list_doubts(&doubts, &players, compare_nearness, npc);
    struct figure *body = body_nearest(model, npc, false);
    if (body && doubts.count < 16) LIST_PUSH(doubts, body);

    struct buffer ids = {0};
    struct event event = {.type = EVENT_SIGHT_QUERY, .targets = figures_pack(&ids, &doubts, &(figures){0})};
    bool asks = doubts.count > 0;
    if (asks) model_emit(model, npc, event);
    buffer_free(&ids);
    LIST_FREE(doubts);
    return asks;
}
