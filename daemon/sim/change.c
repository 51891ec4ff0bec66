#include "sim/change.h"

#include "sim/combat.h"
#include "sim/footprint.h"
#include "sim/roster.h"
#include "sim/sides.h"
#include "sim/sight.h"

#define ALLEGIANCE (FIELD_BIT(ACTOR_LEADER) | FIELD_BIT(ACTOR_PARTY))

/* The changes that prompt a scan of the actor itself, and of the NPCs whose target it is. */
#define PROMPTS_ITSELF                                                                                       \
    (FIELD_BIT(ACTOR_SPACE) | ALLEGIANCE | FIELD_BIT(ACTOR_INCAPACITATED) | FIELD_BIT(ACTOR_CALM) |          \
     FIELD_BIT(ACTOR_FRENZY) | FIELD_BIT(ACTOR_RALLY) | FIELD_BIT(ACTOR_DEMORALIZE))
#define PROMPTS_WATCHERS                                                                                     \
    (FIELD_BIT(ACTOR_SPACE) | ALLEGIANCE | FIELD_BIT(ACTOR_BOUNTY) | FIELD_BIT(ACTOR_RESISTING_ARREST))

static void put_off_expiry(struct world *world, struct actor *actor)
{
    if (actor->ttl == 0) return;
    actor->written_ms = world->now_ms;
    world_note_unsaved(world, actor, UNSAVED_WRITTEN);
}

static void finish_entry(struct world *world, struct actor *actor)
{
    put_off_expiry(world, actor);
    world_review_timer(world, actor);
    agenda_check_storm(world, actor);
    agenda_stir(world, actor);
}

void change_create(struct world *world, const struct actor_entry *entry)
{
    finish_entry(world, roster_create(world, entry->id, &entry->fields));
}

static void change_space(struct world *world, struct actor *actor)
{
    combat_withdraw(world, actor);
    sight_forget(world, actor);
    space_leave(world, actor);
    space_enter(world, actor);
    agenda_note(&world->agenda.homes, actor, DUTY_HOME);
}

static void change_play(struct world *world, struct actor *actor)
{
    sides_recount(world, actor);
    agenda_prompt(world, actor);
    if (actor_in_play(actor)) return;
    combat_withdraw(world, actor);
    agenda_note(&world->agenda.watched, actor, DUTY_WATCHED);
}

static void announce_authority(struct world *world, const struct actor *actor, const char *previous)
{
    struct event event = {
        .type = EVENT_AUTHORITY,
        .previous = previous,
        .action = actor->mind.action,
        .target = actor->mind.target ? actor->mind.target->id : "",
    };
    world_emit(world, actor, &event);
}

/* Returns the set of the fields that have changed. */
static uint64_t write_fields(struct world *world, struct actor *actor, const struct actor_entry *entry)
{
    bool may_resize = entry->replaces || patch_find(&entry->fields, ACTOR_DISPOSITIONS);
    if (may_resize) world->counted_bytes -= footprint_of_pairs(actor->dispositions);
    uint64_t changed = patch_apply(&entry->fields, &actor_fields, actor, &world->names);
    if (entry->replaces) changed |= actor_reset(actor, ~entry->fields.given, &world->settings, &world->names);
    if (may_resize) world->counted_bytes += footprint_of_pairs(actor->dispositions);
    world_note_unsaved(world, actor, changed);
    return changed;
}

void change_merge(struct world *world, struct actor *actor, const struct actor_entry *entry)
{
    bool was_in_play = actor_in_play(actor);
    double calm_before = actor->calm;
    const char *authority_before = names_hold(&world->names, actor->authority);
    uint64_t changed = write_fields(world, actor, entry);

    /* First, and even on the way out of a space: any other use of the index would take the position as filed.
     */
    if (changed & FIELD_BIT(ACTOR_POSITION)) space_track(actor);
    if (changed & FIELD_BIT(ACTOR_SPACE)) change_space(world, actor);
    if (entry->fields.given & FIELD_BIT(ACTOR_HOME)) agenda_discharge(actor, DUTY_HOME);
    if (changed & ALLEGIANCE) sides_relink(world, actor);
    if (actor_in_play(actor) != was_in_play) change_play(world, actor);
    if (actor->calm > calm_before) combat_drop_all(world, actor);
    if (changed & PROMPTS_ITSELF) agenda_prompt(world, actor);
    if (changed & PROMPTS_WATCHERS) agenda_note(&world->agenda.watched, actor, DUTY_WATCHED);
    if (changed & FIELD_BIT(ACTOR_AUTHORITY)) announce_authority(world, actor, authority_before);

    names_release(&world->names, authority_before);
    space_retag(actor);
    finish_entry(world, actor);
}

void change_release(struct world *world, struct actor *actor)
{
    const char *previous = actor->authority;
    actor->authority = names_hold(&world->names, "");
    world_note_unsaved(world, actor, FIELD_BIT(ACTOR_AUTHORITY));
    announce_authority(world, actor, previous);
    names_release(&world->names, previous);
}

void change_move(struct world *world, struct actor *actor, struct vec3 position, const struct vec3 *facing)
{
    if (!vec3_equal(actor->position, position)) {
        actor->position = position;
        space_track(actor);
        world_note_unsaved(world, actor, FIELD_BIT(ACTOR_POSITION));
        agenda_stir(world, actor);
    }
    if (facing && !vec3_equal(actor->facing, *facing)) {
        actor->facing = *facing;
        world_note_unsaved(world, actor, FIELD_BIT(ACTOR_FACING));
        agenda_check_storm(world, actor);
    }
    put_off_expiry(world, actor);
}

void change_settle(struct world *world)
{
    LIST_EACH (actor, world->agenda.watched)
        if (agenda_discharge(*actor, DUTY_WATCHED)) agenda_prompt_watchers(world, *actor);
    world->agenda.watched.count = 0;

    LIST_EACH (actor, world->agenda.homes) {
        if (!agenda_discharge(*actor, DUTY_HOME)) continue;
        (*actor)->home = (*actor)->position;
        world_note_unsaved(world, *actor, FIELD_BIT(ACTOR_HOME));
    }
    world->agenda.homes.count = 0;
}
