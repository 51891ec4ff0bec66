/* The eight steps of a scan, and the question that may come before it. */
#include "tests/unit/reference/model.h"

struct choice {
    struct figure *other;
    enum action action;
    struct verdict verdict;
    bool perceived;
};

typedef LIST(struct choice) choices;

static enum reason out_of_action(const struct figure *npc)
{
    if (term_dead(npc)) return REASON_DEAD;
    if (npc->is.suspended) return REASON_SUSPENDED;
    return npc->is.incapacitated ? REASON_INCAPACITATED : REASON_NONE;
}

static bool is_candidate(const struct model *model, const struct figure *npc, const struct figure *other)
{
    return other != npc && term_in_play(other) && term_same_space(npc, other) &&
           (term_dist(model, npc, other) <= model->settings.scan_range || term_opponent(npc, other));
}

bool model_perceives(struct model *model, const struct figure *npc, const struct figure *other)
{
    return term_dist(model, npc, other) <= model->settings.scan_range && term_noticed(model, npc, other) &&
           term_sight_is_clear(model, npc, other);
}

static void remember(struct model *model, struct figure *npc)
{
    LIST_EACH (ally, npc->allies) grudge_drop(npc, *ally);
    LIST_EACH (grudge, npc->opponents)
        if (model_perceives(model, npc, grudge->against)) grudge_renew(model, npc, grudge->against);
    grudges_lapse(model, npc);
    for (uint32_t i = npc->greeted.count; i-- > 0;) {
        const struct figure *player = npc->greeted.items[i];
        if (!term_same_space(npc, player) ||
            term_dist(model, npc, player) > 2 * model->settings.iGreetDistanceMultiplier * npc->is.hello)
            figures_drop(&npc->greeted, player);
    }
}

static bool has_strayed(const struct model *model, const struct figure *npc)
{
    double allowed = npc->is.leash;
    if (npc->action == ACTION_RETURN)
        allowed /= 4;
    else if (npc->hit_ms != NEVER && model->now_ms - npc->hit_ms < term_ms(model->settings.forget_after))
        allowed *= 2;
    return npc->is.leash != 0 && term_span(npc->is.position, npc->is.home) > allowed;
}

static void add_options(const struct model *model, const struct figure *npc, struct figure *other,
                        enum action first, choices *options)
{
    bool out_of_bounds = npc->is.leash != 0 && !term_opponent(npc, other) &&
                         term_span(other->is.position, npc->is.home) > npc->is.leash;
    for (enum action action = first; action <= (out_of_bounds ? ACTION_GREET : ACTION_UPHOLD_LAW); action++) {
        struct verdict verdict = model_weigh(model, action, npc, other);
        if (verdict.weight != 0) LIST_PUSH(*options, (struct choice){other, action, verdict, true});
    }
}

enum { CRITERIA = 8 };

/* What `best` goes by, in order, where more is better. */
static void rate(const struct figure *npc, const struct choice *choice, double marks[CRITERIA])
{
    const struct grudge *grudge = term_opponent(npc, choice->other);
    bool is_target = choice->other == npc->target;
    *marks++ = choice->action == ACTION_FIGHT && grudge && choice->perceived;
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

static void carry_out(struct model *model, struct figure *npc, struct choice *choice)
{
    if (choice->action == ACTION_GREET) LIST_PUSH(npc->greeted, choice->other);
    if (choice->action != ACTION_FIGHT) return;
    if (!grudge_find(npc, choice->other)) grudge_renew(model, npc, choice->other);
    if (model_fear(model, npc, choice->other) >= 100) {
        choice->action = ACTION_FLEE;
        choice->verdict.reason = REASON_AFRAID;
    } else if (!choice->perceived) {
        choice->action = ACTION_SEARCH;
        choice->verdict.reason = REASON_LOST_SIGHT;
    }
}

/* Steps 2 to 7. */
static struct choice decide(struct model *model, struct figure *npc, figures *aware_of)
{
    remember(model, npc);
    choices options = {0};
    LIST_EACH (each, model->actors) {
        struct figure *other = *each;
        if (!is_candidate(model, npc, other)) continue;
        if (model_perceives(model, npc, other)) {
            if (term_player(other) && !term_allies(npc, other)) LIST_PUSH(*aware_of, other);
            add_options(model, npc, other, ACTION_LOOK_AT, &options);
        } else if (grudge_find(npc, other)) {
            LIST_PUSH(options, (struct choice){other, ACTION_FIGHT, {100, REASON_OPPONENT}, false});
        }
    }
    struct choice choice = select_option(model, npc, &options);
    LIST_FREE(options);
    if (has_strayed(model, npc)) {
        npc->opponents.count = 0;
        return (struct choice){.action = ACTION_RETURN, .verdict.reason = REASON_LEASH};
    }
    carry_out(model, npc, &choice);
    return choice;
}

static struct packed_ids pack(struct buffer *bytes, const figures *list, const figures *except)
{
    LIST_EACH (member, *list)
        if (!figures_have(except, *member)) buffer_add(bytes, (*member)->id, strlen((*member)->id) + 1);
    return (struct packed_ids){bytes->bytes, bytes->length};
}

static void announce_awareness(struct model *model, struct figure *npc, figures aware_of)
{
    struct buffer noticed = {0};
    struct buffer lost = {0};
    struct event event = {.type = EVENT_AWARENESS,
                          .noticed = pack(&noticed, &aware_of, &npc->aware_of),
                          .lost = pack(&lost, &npc->aware_of, &aware_of)};
    if (noticed.length || lost.length) model_emit(model, npc, event);
    buffer_free(&noticed);
    buffer_free(&lost);
    LIST_FREE(npc->aware_of);
    npc->aware_of = aware_of;
}

static void announce_action(struct model *model, struct figure *npc, const struct choice *choice)
{
    struct vec3 point = npc->is.home;
    if (choice->other)
        point =
            choice->perceived ? term_head(model, choice->other) : grudge_find(npc, choice->other)->seen_at;
    if (choice->action != npc->action || choice->other != npc->target ||
        (choice->action == ACTION_SEARCH && !vec3_equal(point, npc->point))) {
        npc->since_ms = model->now_ms;
        model_emit(model, npc,
                   (struct event){.type = EVENT_ACTION,
                                  .action = choice->action,
                                  .target = choice->other ? choice->other->id : "",
                                  .reason = choice->verdict.reason,
                                  .weight = choice->verdict.weight,
                                  .point = point});
    }
    if (choice->action == ACTION_FIGHT && npc->action != ACTION_FIGHT)
        npc->ready_ms = (model->now_ms > npc->attack_end_ms ? model->now_ms : npc->attack_end_ms) +
                        term_delay_ms(model, npc);
    npc->action = choice->action;
    npc->target = choice->other;
    npc->reason = choice->verdict.reason;
    npc->weight = choice->verdict.weight;
    npc->point = point;
}

void model_scan(struct model *model, struct figure *npc)
{
    figures aware_of = {0};
    struct choice choice = {.verdict.reason = out_of_action(npc)};
    if (choice.verdict.reason == REASON_NONE)
        choice = decide(model, npc, &aware_of);
    else
        grudges_lapse(model, npc);
    announce_awareness(model, npc, aware_of);
    announce_action(model, npc, &choice);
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
        if (term_opponent(npc, other)) {
            LIST_PUSH(options, (struct choice){other, ACTION_FIGHT, {100, REASON_OPPONENT}, true});
        } else if (term_noticed(model, npc, other)) {
            add_options(model, npc, other, ACTION_GREET, &options);
            if (term_player(other)) LIST_PUSH(players, (struct choice){.other = other});
        }
    }
    figures doubts = {0};
    list_doubts(&doubts, &options, compare_best, npc);
    list_doubts(&doubts, &players, compare_nearness, npc);

    struct buffer ids = {0};
    struct event event = {.type = EVENT_SIGHT_QUERY, .targets = pack(&ids, &doubts, &(figures){0})};
    bool asks = doubts.count > 0;
    if (asks) model_emit(model, npc, event);
    buffer_free(&ids);
    LIST_FREE(doubts);
    return asks;
}
