#include "explain/table.h"

#include "explain/wording.h"
#include "sim/alerts.h"

#include <inttypes.h>

enum { WIDTH = 100, DETAIL_COLUMN = 44 };

struct page {
    struct buffer *out;
    struct buffer *words; /* what is yet to be wrapped */
    struct arena *arena;
    const struct explanation *explanation;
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

/* Writes out the words, on a line that has got as far as `column`, and ends it. Further lines start at
 * `indent`. */
static void wrap(struct page *page, size_t column, size_t indent)
{
    for (const char *text = buffer_text(page->words); *text; column = indent) {
        size_t length = line_length(text, WIDTH - column);
        buffer_add(page->out, text, length);
        text += length + (text[length] == ' ');
        buffer_printf(page->out, "\n%*s", *text ? (int)indent : 0, "");
    }
    page->words->length = 0;
}

static void write_state(struct page *page)
{
    const struct world *world = page->explanation->scan->world;
    const struct actor *npc = page->explanation->scan->npc;
    const struct actor_state *state = &npc->state;
    buffer_printf(page->words, "At %.15g s its action is %s", ms_to_seconds(world->now_ms),
                  actions[state->action].name);
    if (state->target) buffer_printf(page->words, " on %s", state->target->id);
    buffer_printf(page->words, ", since %.15g s. Its next scan is at %.15g s.",
                  ms_to_seconds(state->since_ms), ms_to_seconds(alerts_next_scan_ms(world, npc)));
    wrap(page, 0, 0);
    word_outlook(page->words, page->explanation->scan);
    wrap(page, 0, 0);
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
    buffer_printf(page->words, "%s (%s, %s units away) is %sperceived: ", other->id,
                  field_choice(actor_field(ACTOR_KIND), other->kind), FIGURE(appraisal->encounter.span),
                  appraisal->perceived ? "" : "not ");
    word_perception(page->words, appraisal);
    word_remedy(page->words, &remedy, appraisal, ACTION_NONE);
    wrap(page, 0, 2);
    buffer_printf(page->out, "  %-10s %7s  %-20s  %s\n", "ACTION", "WEIGHT", "REASON", "DETAIL");
    SHOWN_EACH (action, appraisal->encounter.settings) write_weight(page, appraisal, action);
}

/* One that could at most be looked at, and is not. */
static bool is_bystander(const struct appraisal *appraisal)
{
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
                      FIGURE(appraisal.encounter.span));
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
    struct page page = {out, scratch, arena, explanation};
    scratch->length = 0;
    word_summary(scratch, explanation);
    wrap(&page, 0, 0);
    buffer_add_byte(out, '\n');
    write_state(&page);
    for (uint32_t i = 0; i < unknown.count; i++)
        buffer_printf(scratch, "%s%s", i == 0 ? "Passed over, as there is no such actor: " : ", ",
                      unknown.items[i]);
    wrap(&page, 0, 0);
    for (uint32_t i = 0; i < explanation->shown_count; i++) {
        struct appraisal appraisal = explain_candidate(explanation, explanation->shown[i]);
        if (explanation->target || !is_bystander(&appraisal)) write_candidate(&page, &appraisal);
    }
    if (!explanation->target) write_bystanders(&page);
}
