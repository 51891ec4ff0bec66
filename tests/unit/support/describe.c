#include "tests/unit/support/describe.h"

#include "rules/action.h"
#include "rules/routine.h"
#include "tests/unit/support/runner.h"

#include <inttypes.h>

static void describe_vector(struct buffer *out, struct vec3 vector)
{
    /* Adding 0 turns -0 into 0, which no rule tells apart. */
    buffer_printf(out, " %.17g,%.17g,%.17g", vector.x + 0.0, vector.y + 0.0, vector.z + 0.0);
}

static void describe_word(struct buffer *out, const char *word)
{
    buffer_add_byte(out, ' ');
    buffer_add_text(out, word);
}

static void describe_ids(struct buffer *out, const char *label, struct packed_ids ids)
{
    describe_word(out, label);
    for (size_t at = 0; at < ids.length; at += strlen(ids.bytes + at) + 1) describe_word(out, ids.bytes + at);
}

/* The keys that an event has only if they are set. */
static void describe_extras(struct buffer *out, const struct event *event)
{
    const char *names[] = {event->behaviour, event->ability, event->source, event->to_space};
    ROW_EACH (name, names)
        if (*name && **name) describe_word(out, *name);
    if (event->range != 0) buffer_printf(out, " within %.17g", event->range);
    if (event->amount != 0) buffer_printf(out, " by %.17g", event->amount);
    if (event->resumed) describe_word(out, "resumed");
}

void describe_event(struct buffer *out, const struct event *event)
{
    buffer_printf(out, "%" PRId64 " %s %s in %s", event->time_ms, event_forms[event->type].name, event->actor,
                  event->space);
    if (*event->authority) buffer_printf(out, " of %s", event->authority);
    buffer_add_byte(out, ':');
    switch (event->type) {
    case EVENT_ACTION:
        buffer_printf(out, " %s %s", actions[event->action].name, reasons[event->reason].name);
        if (event->action == ACTION_NONE) break;
        buffer_printf(out, " %s %.17g", event->target, event->weight);
        describe_vector(out, event->point);
        break;
    case EVENT_ATTACK:
        buffer_printf(out, " %s %s %" PRId64, event->target, event->missile ? "missile" : "melee",
                      event->delay_ms);
        break;
    case EVENT_AWARENESS:
        describe_ids(out, "noticed", event->noticed);
        describe_ids(out, "lost", event->lost);
        break;
    case EVENT_STORM: describe_word(out, event->shielding ? "shielding" : "unshielded"); break;
    case EVENT_REMOVED: describe_word(out, event->expired ? "expired" : "deleted"); break;
    case EVENT_AUTHORITY:
        buffer_printf(out, " from %s, %s %s", event->previous, actions[event->action].name, event->target);
        break;
    case EVENT_WOKE: describe_word(out, reasons[event->reason].name); break;
    case EVENT_FOUND_BODY: describe_word(out, event->target); break;
    case EVENT_CRIME:
        buffer_printf(out, " %s by %s on %s, %.17g,", event->crime, event->target, event->victim,
                      event->bounty);
        describe_ids(out, "witnesses", event->witnesses);
        break;
    case EVENT_RESET: buffer_printf(out, " %s %s", reasons[event->reason].name, event->target); break;
    case EVENT_PATH:
        for (struct wire_reader points = wire_reader(event->points.bytes, event->points.length);
             points.left > 0;)
            describe_vector(out, wire_get_vector(&points));
        buffer_printf(out, " at %.17g", event->speed);
        describe_vector(out, event->facing);
        break;
    case EVENT_ARRIVED: describe_word(out, event->target); break;
    case EVENT_ENTERED:
        describe_word(out, event->previous);
        describe_vector(out, event->point);
        break;
    case EVENT_EFFECT_ENDED: describe_word(out, actor_field(event->field)->name); break;
    case EVENT_ACTIVITY:
        describe_word(out, event->activity);
        describe_vector(out, event->point);
        break;
    case EVENT_WAYPOINT: describe_vector(out, event->point); break;
    case EVENT_FELL_ASLEEP: break;
    default: describe_ids(out, "targets", event->targets);
    }
    describe_extras(out, event);
    buffer_add_byte(out, '\n');
}

void describe_events(struct buffer *out, const struct world *world, uint64_t seq)
{
    while (seq < world->log.newest) {
        struct event event;
        event_log_read(&world->log, ++seq, &event);
        describe_event(out, &event);
    }
}

static int compare_notes(const void *left, const void *right)
{
    const struct portrait_note *a = left;
    const struct portrait_note *b = right;
    int order = strcmp(a->kind, b->kind);
    return order != 0 ? order : strcmp(a->id, b->id);
}

static void describe_plans(struct buffer *out, struct portrait *portrait)
{
    const struct lead *lead = &portrait->lead;
    const struct chase *chase = portrait->chase;
    if (portrait->woken) buffer_add_text(out, ", woken");
    if (portrait->is_news) buffer_add_text(out, ", news");
    if (lead->action != ACTION_NONE) {
        buffer_printf(out, ", lead %s %s %s from %" PRId64 " to %" PRId64, actions[lead->action].name,
                      reasons[lead->reason].name, portrait->lead_target, lead->since_ms, lead->until_ms);
        describe_vector(out, lead->point);
        describe_vector(out, lead->post);
    }
    if (chase) {
        buffer_printf(
            out, ", chase blow %" PRId64 " gain %" PRId64 " mark %.17g closing %d called %d seen %" PRId64,
            chase->blow_ms, chase->gain_ms, chase->mark, chase->is_closing, chase->has_called,
            chase->seen_ms);
        describe_vector(out, chase->seen_at);
    }
    LIST_SORT(portrait->notes, compare_notes);
    LIST_EACH (note, portrait->notes)
        buffer_printf(out, ", %s %s %d %" PRId64, note->kind, note->id, note->detail, note->ms);
    LIST_FREE(portrait->notes);
}

static void describe_roles(struct buffer *out, struct portrait *portrait)
{
    LIST_EACH (effect, portrait->effects)
        buffer_printf(out, ", %s by %.17g until %" PRId64 " from %s", actor_field(effect->field)->name,
                      effect->amount, effect->until_ms, effect->source);
    LIST_FREE(portrait->effects);
    const struct portrait_routine *routine = &portrait->routine;
    if (!routine->home_space) return;
    buffer_printf(out, ", routine %s interrupted %d arrived %d asleep %d rests %" PRId64 " post",
                  routine->activity, routine->is_interrupted, routine->has_arrived, routine->is_asleep,
                  MAX(routine->rest_left_ms, 0));
    describe_vector(out, routine->post);
    describe_word(out, "point");
    describe_vector(out, routine->point);
    buffer_printf(out, " home in %s", routine->home_space);
    describe_vector(out, routine->home);
}

void portrait_add_timer(struct portrait *portrait, const char *kind, const char *id, int64_t left_ms)
{
    if (left_ms > 0) LIST_PUSH(portrait->notes, (struct portrait_note){id, kind, 0, left_ms});
}

void describe_portrait(struct buffer *out, struct portrait *portrait)
{
    buffer_printf(out,
                  "%s: %s on %s, %s, weight %.17g, since %" PRId64 ", ready %" PRId64 ", hit %" PRId64
                  ", waits %" PRId64 ", truce %" PRId64 ", shielding %d, home",
                  portrait->id, actions[portrait->action].name, portrait->target,
                  reasons[portrait->reason].name, portrait->weight, portrait->since_ms,
                  portrait->action == ACTION_FIGHT ? portrait->ready_ms : 0, portrait->hit_ms,
                  portrait->sight_deadline_ms, portrait->truce_left_ms > 0 ? portrait->truce_left_ms : 0,
                  portrait->shielding);
    describe_vector(out, portrait->home);

    LIST_SORT(portrait->opponents, text_compare);
    LIST_EACH (opponent, portrait->opponents) {
        buffer_printf(out, ", opposes %s threat %.17g seen %" PRId64, opponent->id, opponent->threat,
                      opponent->seen_ms);
        describe_vector(out, opponent->seen_at);
        if (opponent->part != PART_NONE || opponent->has_struck || opponent->in_frenzy)
            buffer_printf(out, " part %d struck %d frenzy %d", opponent->part, opponent->has_struck,
                          opponent->in_frenzy);
    }
    LIST_SORT(portrait->aware_of, text_compare);
    buffer_add_text(out, ", aware of");
    LIST_EACH (id, portrait->aware_of) describe_word(out, *id);
    LIST_SORT(portrait->greeted, text_compare);
    buffer_add_text(out, ", greeted");
    LIST_EACH (id, portrait->greeted) describe_word(out, *id);
    describe_plans(out, portrait);
    describe_roles(out, portrait);
    buffer_add_byte(out, '\n');

    LIST_FREE(portrait->opponents);
    LIST_FREE(portrait->aware_of);
    LIST_FREE(portrait->greeted);
}

static void add_note(struct portrait *portrait, const struct actor *about, const char *kind, int detail,
                     int64_t ms)
{
    if (about) LIST_PUSH(portrait->notes, (struct portrait_note){about->id, kind, detail, ms});
}

static void add_roles(struct portrait *portrait, const struct world *world, const struct actor *actor)
{
    int64_t now_ms = world->now_ms;
    MEMORY_EACH (struct effect, effect, actor, MEMORY_EFFECTS) {
        const struct actor *source = world_resolve(world, effect->source);
        LIST_PUSH(portrait->effects, (struct portrait_effect){effect->field, effect->amount, effect->until_ms,
                                                              source ? source->id : ""});
    }
    MEMORY_EACH (struct opponent, opponent, actor, MEMORY_OPPONENTS)
        if (opponent->is_marked) add_note(portrait, opponent->actor, "has marked", 0, 0);
    const struct taunt *taunt = actor_items(actor, MEMORY_TAUNT);
    const struct actor *taunter = taunt ? world_resolve(world, taunt->by) : NULL;
    if (taunter) portrait_add_timer(portrait, "taunted by", taunter->id, taunt->until_ms - now_ms);
    MEMORY_EACH (struct dated_name, item, actor, MEMORY_ABILITY_COOLDOWNS)
        portrait_add_timer(portrait, "waits to use", item->id, item->until_ms - now_ms);
    MEMORY_EACH (struct dated_name, item, actor, MEMORY_BEHAVIOUR_COOLDOWNS)
        portrait_add_timer(portrait, "waits to do", item->id, item->until_ms - now_ms);
    const struct dated_name *custom = actor_items(actor, MEMORY_CUSTOM);
    if (custom) portrait_add_timer(portrait, "does", custom->id, custom->until_ms - now_ms);
    const struct routine_state *routine = actor_items(actor, MEMORY_ROUTINE);
    if (routine)
        portrait->routine =
            (struct portrait_routine){.home_space = routine->home_space,
                                      .activity = routine_begun(actor) ? routine_begun(actor)->activity : "",
                                      .home = routine->home,
                                      .point = routine->point,
                                      .post = actor_home(actor),
                                      .rest_left_ms = routine->rest_ms - now_ms,
                                      .is_interrupted = routine->is_interrupted,
                                      .has_arrived = routine->has_arrived,
                                      .is_asleep = actor_has_memory(actor, MEMORY_DOZING)};
}

static void describe_actor(struct buffer *out, const struct world *world, const struct actor *actor)
{
    const struct actor_state *state = &actor->state;
    const struct lead *lead = lead_of(actor);
    const struct actor *lead_target = world_resolve(world, lead->target);
    struct portrait portrait = {
        .id = actor->id,
        .target = state->target ? state->target->id : "",
        .action = state->action,
        .reason = state->reason,
        .weight = state->weight,
        .shielding = state->shielding,
        .since_ms = state->since_ms,
        .ready_ms = ((const struct attack_times *)actor_recall(actor, MEMORY_ATTACK))->ready_ms,
        .hit_ms = actor_moment_ms(actor, MEMORY_HIT),
        .sight_deadline_ms = actor_moment_ms(actor, MEMORY_SIGHT_WAIT),
        .truce_left_ms = actor_moment_ms(actor, MEMORY_TRUCE) - world->now_ms,
        .home = actor->home,
        .woken = actor_has_memory(actor, MEMORY_WOKEN),
        .is_news = actor_has_memory(actor, MEMORY_BODY),
        .chase = actor_has_memory(actor, MEMORY_CHASE) ? chase_of(actor) : NULL,
        .lead = *lead,
        .lead_target = lead_target ? lead_target->id : "",
    };
    MEMORY_EACH (struct opponent, opponent, actor, MEMORY_OPPONENTS)
        LIST_PUSH(portrait.opponents,
                  (struct portrait_opponent){opponent->actor->id, opponent->threat, opponent->seen_ms,
                                             opponent->seen_at, opponent->part, opponent->has_struck,
                                             opponent->in_frenzy});
    MEMORY_EACH (struct given_up, item, actor, MEMORY_GIVEN_UP)
        add_note(&portrait, world_resolve(world, item->actor), "gave up on", item->failure, item->ms);
    MEMORY_EACH (struct warrant, item, actor, MEMORY_WANTED_BY)
        add_note(&portrait, world_resolve(world, item->guard), "wanted by", item->is_violent, 0);
    MEMORY_EACH (struct actor_ref, item, actor, MEMORY_FINDERS)
        add_note(&portrait, world_resolve(world, *item), "found by", 0, 0);
    MEMORY_EACH (struct actor_ref, player, actor, MEMORY_AWARE_OF)
        if (world_resolve(world, *player)) LIST_PUSH(portrait.aware_of, world_resolve(world, *player)->id);
    MEMORY_EACH (struct actor_ref, player, actor, MEMORY_GREETED)
        if (world_resolve(world, *player)) LIST_PUSH(portrait.greeted, world_resolve(world, *player)->id);
    add_roles(&portrait, world, actor);
    describe_portrait(out, &portrait);
}

void describe_state(struct buffer *out, const struct world *world)
{
    actor_list actors = {0};
    ACTORS_EACH (actor, world->slots) LIST_PUSH(actors, actor);
    LIST_SORT(actors, actor_compare_ids);
    buffer_printf(out, "time %" PRId64 "\n", world->now_ms);
    LIST_EACH (actor, actors) describe_actor(out, world, *actor);
    LIST_FREE(actors);
}

static void describe_dates(struct buffer *out, const struct world *world, const struct actor *actor,
                           enum memory_tag tag)
{
    MEMORY_EACH (struct dated_ref, item, actor, tag) {
        const struct actor *other = world_resolve(world, item->actor);
        if (other)
            buffer_printf(out, "%s %s %s %" PRId64 "\n", actor->id, memory_kinds[tag].name, other->id,
                          item->ms);
    }
}

void describe_particulars(struct buffer *out, const struct world *world)
{
    actor_list actors = {0};
    ACTORS_EACH (actor, world->slots) LIST_PUSH(actors, actor);
    LIST_SORT(actors, actor_compare_ids);
    LIST_EACH (each, actors) {
        const struct actor *actor = *each;
        if (actor_has_memory(actor, MEMORY_LAST_LOOK))
            buffer_printf(out, "%s looked %" PRId64 "\n", actor->id,
                          actor_moment_ms(actor, MEMORY_LAST_LOOK));
        if (actor_has_memory(actor, MEMORY_WALK)) {
            buffer_printf(out, "%s is at", actor->id);
            describe_vector(out, actor_position(actor));
            describe_vector(out, actor->facing);
            buffer_add_byte(out, '\n');
        }
        describe_dates(out, world, actor, MEMORY_LOOKS);
        describe_dates(out, world, actor, MEMORY_TO_REPORT);
        MEMORY_EACH (struct untold, item, actor, MEMORY_UNTOLD) {
            const struct actor *witness = world_resolve(world, item->witness);
            const struct actor *victim = world_resolve(world, item->victim);
            if (!witness) continue;
            buffer_printf(out, "%s untold by %s: %g on %s, %.17g at %" PRId64, actor->id, witness->id,
                          item->crime, victim ? victim->id : "", item->bounty, item->ms);
            describe_vector(out, item->position);
            buffer_add_byte(out, '\n');
        }
    }
    LIST_FREE(actors);
}

void describe_require_same(struct buffer *actual, struct buffer *expected, unsigned seed, unsigned turn)
{
    const char *got = buffer_text(actual);
    const char *wanted = buffer_text(expected);
    actual->length = expected->length = 0;
    if (strcmp(got, wanted) == 0) return;

    size_t line = 0;
    for (size_t at = 0; got[at] == wanted[at]; at++)
        if (got[at] == '\n') line = at + 1;
    ck_abort_msg("seed %u, update %u:\n     got %.*s\nexpected %.*s", seed, turn,
                 (int)strcspn(got + line, "\n"), got + line, (int)strcspn(wanted + line, "\n"),
                 wanted + line);
}

static bool same_pairs(const struct pairs *a, const struct pairs *b)
{
    bool same = pairs_count(a) == pairs_count(b);
    for (uint32_t i = 0; same && i < pairs_count(a); i++)
        same = strcmp(a->items[i].key, b->items[i].key) == 0 &&
               strcmp(a->items[i].text, b->items[i].text) == 0 && a->items[i].number == b->items[i].number;
    return same;
}

static bool same_value(const struct field *field, union value a, union value b);

static bool same_items(const struct item_form *form, const struct item_list *a, const struct item_list *b)
{
    bool same = item_list_count(a) == item_list_count(b);
    for (uint32_t i = 0; same && i < item_list_count(a); i++) {
        const unsigned *first = item_list_at(form, a, i);
        const unsigned *second = item_list_at(form, b, i);
        same = *first == *second; /* which keys were given */
        FIELDS_EACH (key, form->fields)
            if (same && item_has(first, (unsigned)(key - form->fields.fields)))
                same = same_value(key, field_get(key, first), field_get(key, second));
    }
    return same;
}

static bool same_value(const struct field *field, union value a, union value b)
{
    switch (field->type) {
    case FIELD_LIST: return same_items(field->item, a.list, b.list);
    case FIELD_FLAG: return a.flag == b.flag;
    case FIELD_CHOICE: return a.choice == b.choice;
    case FIELD_VECTOR:
    case FIELD_DIRECTION: return vec3_equal(a.vector, b.vector);
    case FIELD_NAME: return strcmp(a.name, b.name) == 0;
    case FIELD_RATINGS:
    case FIELD_RELATIONS:
    case FIELD_PAIRS: return same_pairs(a.pairs, b.pairs);
    default: return a.number == b.number;
    }
}

void describe_require_same_value(const struct field *field, union value actual, union value expected,
                                 const char *owner)
{
    REQUIRE(same_value(field, actual, expected), "%s differs in %s", owner, field->name);
}

void describe_require_same_fields(const struct field_table *table, const void *actual, const void *expected,
                                  const char *owner)
{
    FIELDS_EACH (field, *table)
        describe_require_same_value(field, field_get(field, actual), field_get(field, expected), owner);
}
