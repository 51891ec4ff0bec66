#include "explain/table.h"

#include "explain/word_roles.h"
#include "sim/alerts.h"
#include "sim/behaviours.h"

#include <inttypes.h>

enum { WIDTH = 100, NAME_AND_WEIGHT = 18, DETAIL_COLUMN = 44 };

struct page {
    struct buffer *out;
    struct buffer *words; /* what is yet to be wrapped */
    struct arena *arena;
    const struct explanation *explanation;
    const struct actor *told_of[MAX_OWN_BEHAVIOURS]; /* whom the row of each behaviour is about */
};

/* How much of the text goes on a line: whole words where they fit, else whole characters. Those of three
 * bytes or more are taken to be wide, so a line may fall short but never runs over. */
static size_t line_length(const char *text, size_t room)
{
    size_t fits = 0;
    size_t last_space = 0;
    for (size_t columns = 0; text[fits];) {
        size_t length = text_character_length(text + fits);
        if (text[fits] == ' ') last_space = fits;
        columns += length >= 3 ? 2 : 1;
        if (columns > room) return last_space ? last_space : fits;
        fits += length;
    }
    return fits;
}

/* Writes out a text, on a line that has got as far as `column`, and ends it. Further lines start at
 * `indent`. */
static void wrap_text(struct page *page, const char *text, size_t column, size_t indent)
{
    for (; *text; column = indent) {
        size_t length = line_length(text, WIDTH - column);
        buffer_add(page->out, text, length);
        text += length + (text[length] == ' ');
        buffer_printf(page->out, "\n%*s", *text ? (int)indent : 0, "");
    }
}

/* The same for the page's words. */
static void wrap(struct page *page, size_t column, size_t indent)
{
    wrap_text(page, buffer_text(page->words), column, indent);
    page->words->length = 0;
}

static bool is_ascii(const char *text)
{
    while (*text && text_character_length(text) == 1) text++;
    return !*text;
}

static void write_state(struct page *page)
{
    const struct world *world = page->explanation->scan->world;
    const struct actor *npc = page->explanation->scan->npc;
    const struct actor_state *state = &npc->state;
    buffer_printf(page->words, "At %.15g s its action is %s", ms_to_seconds(world->now_ms),
                  actions[state->action].name);
    if (*actor_behaviour(npc)) buffer_printf(page->words, " (%s)", actor_behaviour(npc));
    if (state->target) buffer_printf(page->words, " on %s", state->target->id);
    buffer_printf(page->words, ", since %.15g s. Its next scan is at %.15g s.",
                  ms_to_seconds(state->since_ms), ms_to_seconds(alerts_next_scan_ms(world, npc)));
    wrap(page, 0, 0);
    word_outlook(page->words, page->explanation->scan);
    wrap(page, 0, 0);
    word_effects(page->words, npc);
    wrap(page, 0, 0);
    if (!actor_has_routine(npc)) return;
    struct day_plan plan = day_plan_of(page->explanation->scan);
    word_day_plan(page->words, &plan, page->arena);
    wrap(page, 0, 0);
}

static void write_heading(struct page *page, const char *what, const char *weight)
{
    buffer_printf(page->out, "  %-10s %7s  %-20s  %s\n", what, weight, "REASON", "DETAIL");
}

/* A row for something that the game has named, whose detail is in `words`. A name that would not leave room
 * for the rest has lines of its own. */
static void write_row(struct page *page, bool is_chosen, const char *name, const char *weight,
                      const char *reason)
{
    buffer_add_text(page->out, is_chosen ? "* " : "  ");
    size_t room = NAME_AND_WEIGHT - strlen(weight);
    size_t width = strlen(name);
    if (width < room && is_ascii(name)) {
        buffer_add_text(page->out, name);
    } else {
        wrap_text(page, name, 2, 2);
        buffer_add_text(page->out, "  ");
        width = 0;
    }
    buffer_printf(page->out, "%*s%s  %-20s  ", (int)(room - width), "", weight, reason);
    wrap(page, DETAIL_COLUMN, DETAIL_COLUMN);
}

static void write_prospect(struct page *page, const struct prospect *prospect)
{
    word_prospect(page->words, prospect, page->arena);
    write_row(page, prospect->reason <= PROSPECT_RUNNING, prospect->behaviour->id,
              phrase_printf("%.6g", prospect->behaviour->weight).text, prospect_names[prospect->reason]);
}

static void write_behaviours(struct page *page)
{
    const struct scan *scan = page->explanation->scan;
    const struct item_list *names = actor_list_of(scan->npc, ACTOR_BEHAVIOURS);
    if (!names) return;
    buffer_add_byte(page->out, '\n');
    write_heading(page, "BEHAVIOUR", "WEIGHT");
    const struct actor **told = page->told_of;
    ITEMS_EACH (struct behaviour_name, name, names) {
        struct prospect prospect = prospect_of(page->explanation, behaviour_named(scan->world, name));
        write_prospect(page, &prospect);
        *told++ = prospect.other;
    }
}

/* Those that say something of this candidate which the table of behaviours has not. */
static void write_behaviours_toward(struct page *page, struct actor *other)
{
    const struct scan *scan = page->explanation->scan;
    const struct actor **told = page->told_of;
    ITEMS_EACH (struct behaviour_name, name, actor_list_of(scan->npc, ACTOR_BEHAVIOURS)) {
        const struct behaviour *behaviour = behaviour_named(scan->world, name);
        if (*told++ == other || !behaviour_needs_target(behaviour)) continue;
        struct prospect prospect = prospect_toward(page->explanation, behaviour, other);
        bool is_about_other = prospect.reason == PROSPECT_NOT_PERCEIVED ||
                              prospect.reason == PROSPECT_OTHER_TARGET ||
                              (prospect.unmet && prospect.unmet->needs_other);
        if (is_about_other) write_prospect(page, &prospect);
    }
}

static void write_abilities(struct page *page)
{
    const struct actor *npc = page->explanation->scan->npc;
    if (!actor_has_abilities(npc)) return;
    struct arsenal arsenal = arsenal_of(page->explanation);
    buffer_add_byte(page->out, '\n');
    write_heading(page, "ABILITY", "");
    ITEMS_EACH (struct ability, ability, actor_list_of(npc, ACTOR_ABILITIES)) {
        struct readiness readiness = readiness_of(&arsenal, ability);
        word_readiness(page->words, &readiness, page->arena);
        write_row(page, readiness_is_chosen(&readiness), ability->id, "", readiness_name(&readiness));
    }
}

static void write_weight(struct page *page, const struct appraisal *appraisal, enum action action)
{
    const struct weighing *weighing = &appraisal->weights[action];
    size_t start = page->out->length;
    buffer_printf(page->out, "%c %-10s %7.6g  %-20s  ", weighing->fate == FATE_CHOSEN ? '*' : ' ',
                  actions[action].name, weighing->verdict.weight, reasons[weighing->verdict.reason].name);
    size_t column = page->out->length - start;
    struct remedy remedy = remedy_for_weight(appraisal, action, page->arena);
    word_weight(page->words, appraisal, action);
    word_remedy(page->words, &remedy, appraisal, action);
    wrap(page, column, DETAIL_COLUMN);
    if (weighing->fate <= FATE_CHOSEN) return;

    buffer_printf(page->out, "%*s", DETAIL_COLUMN, "lost: ");
    word_loss(page->words, appraisal, action);
    wrap(page, DETAIL_COLUMN, DETAIL_COLUMN);
}

static void write_candidate(struct page *page, const struct appraisal *appraisal)
{
    const struct actor *other = appraisal->other;
    struct remedy remedy = remedy_for_perception(appraisal, page->arena);
    buffer_add_byte(page->out, '\n');
    buffer_printf(page->words, "%s (%s, %s away) is %sperceived: ", other->id,
                  field_choice(actor_field(ACTOR_KIND), other->kind), SPAN(appraisal->encounter.span),
                  appraisal->perceived ? "" : "not ");
    word_perception(page->words, appraisal);
    word_remedy(page->words, &remedy, appraisal, ACTION_NONE);
    wrap(page, 0, 2);
    word_effects(page->words, other);
    if (page->words->length > 0) buffer_add_text(page->out, "  ");
    wrap(page, 2, 2);
    write_heading(page, "ACTION", "WEIGHT");
    SHOWN_EACH (action, appraisal->encounter.settings) write_weight(page, appraisal, action);
}

/* One that could at most be looked at, and is not. */
static bool is_bystander(const struct appraisal *appraisal)
{
    if (appraisal->scan->behaviour && appraisal->scan->chosen.other == appraisal->other) return false;
    WEIGHED_EACH (action, CONCERNS_ANY)
        if (action != ACTION_LOOK_AT && appraisal->weights[action].verdict.weight > 0) return false;
    enum reason reason = appraisal->weights[ACTION_FIGHT].verdict.reason;
    return !actor_is_player(appraisal->other) && appraisal->weights[ACTION_LOOK_AT].fate != FATE_CHOSEN &&
           appraisal->weights[ACTION_FLEE].verdict.reason == REASON_NOT_FEARED &&
           (reason == REASON_NOT_A_TARGET || reason == REASON_ALLY || reason == REASON_IGNORED);
}

static void write_bystanders(struct page *page)
{
    uint32_t omitted = page->explanation->candidates->count - page->explanation->shown_count;
    for (uint32_t i = 0; i < page->explanation->shown_count; i++) {
        struct appraisal appraisal = explain_candidate(page->explanation, page->explanation->shown[i]);
        if (!is_bystander(&appraisal)) continue;
        buffer_printf(page->words, "%s%s (%s)",
                      page->words->length ? ", " : "Bystanders, with their distances: ", appraisal.other->id,
                      LENGTH(appraisal.encounter.span));
    }
    if (page->words->length > 0) buffer_add_text(page->words, ". ");
    if (omitted > 0) buffer_printf(page->words, "Farther candidates not shown: %" PRIu32 ". ", omitted);
    if (page->words->length == 0) return;
    buffer_add_text(page->words, "Add &target=ID to ask about one.");
    buffer_add_byte(page->out, '\n');
    wrap(page, 0, 0);
}

void table_write(struct buffer *out, const struct explanation *explanation, struct texts unknown,
                 struct buffer *scratch, struct arena *arena)
{
    struct page page = {out, scratch, arena, .explanation = explanation};
    scratch->length = 0;
    word_summary(scratch, explanation);
    wrap(&page, 0, 0);
    buffer_add_byte(out, '\n');
    write_state(&page);
    for (uint32_t i = 0; i < unknown.count; i++)
        buffer_printf(scratch, "%s%s", i == 0 ? "Passed over, as there is no such actor: " : ", ",
                      unknown.items[i]);
    wrap(&page, 0, 0);
    write_behaviours(&page);
    write_abilities(&page);
    for (uint32_t i = 0; i < explanation->shown_count; i++) {
        struct appraisal appraisal = explain_candidate(explanation, explanation->shown[i]);
        if (!explanation->target && is_bystander(&appraisal)) continue;
        write_candidate(&page, &appraisal);
        if (i < MOST_WITH_PROSPECTS) write_behaviours_toward(&page, appraisal.other);
    }
    if (!explanation->target) write_bystanders(&page);
}
