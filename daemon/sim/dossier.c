#include "sim/dossier.h"

#include "sim/sight.h"

static uint64_t notable_fields(const struct world *world, const struct actor *actor)
{
    uint64_t set = FIELD_BIT(ACTOR_KIND) | FIELD_BIT(ACTOR_POSITION);
    for (unsigned i = 0; i < actor_fields.count; i++)
        if (!field_holds(&actor_fields.fields[i], actor, actor_default(i, actor, &world->settings)))
            set |= FIELD_BIT(i);
    return set;
}

static struct texts ids_of(const struct world *world, const actor_refs *refs, struct arena *arena)
{
    if (refs->count == 0) return (struct texts){0};
    struct texts ids = {arena_allocate(arena, refs->count, sizeof *ids.items), 0};
    LIST_EACH (ref, *refs)
        if (world_resolve(world, *ref))
            ids.items[ids.count++] = arena_text(arena, world_resolve(world, *ref)->id);
    qsort(ids.items, ids.count, sizeof *ids.items, text_compare);
    return ids;
}

static void note_opponents(struct dossier *dossier, const struct mind *mind, struct arena *arena)
{
    struct noted_opponent *noted = arena_allocate(arena, mind->opponents.count, sizeof *noted);
    LIST_EACH (opponent, mind->opponents)
        noted[dossier->opponent_count++] = (struct noted_opponent){
            arena_text(arena, opponent->actor->id), opponent->threat, opponent->seen_ms, opponent->seen_at};
    dossier->opponents = noted;
}

static void note_sights(struct dossier *dossier, const struct world *world, const struct mind *mind,
                        struct arena *arena)
{
    struct noted_sight *noted = arena_allocate(arena, mind->sights.count, sizeof *noted);
    LIST_EACH (report, mind->sights) {
        const struct actor *target = sight_report_target(world, report);
        if (target)
            noted[dossier->sight_count++] =
                (struct noted_sight){arena_text(arena, target->id), report->clear};
    }
    dossier->sights = noted;
}

struct dossier dossier_of(const struct world *world, const struct actor *actor, struct arena *arena)
{
    const struct mind *mind = &actor->mind;
    struct dossier dossier = {
        .entry = {arena_text(arena, actor->id),
                  patch_from(&actor_fields, notable_fields(world, actor), actor, arena)},
        .action = mind->action,
        .reason = mind->reason,
        .shielding = mind->shielding,
        .target = mind->target ? arena_text(arena, mind->target->id) : NULL,
        .weight = mind->weight,
        .since_ms = mind->since_ms,
        .written_ms = actor->ttl > 0 ? actor->written_ms : 0,
        .truce_end_ms = mind->truce_end_ms,
        .ready_ms = mind->ready_ms,
        .attack_end_ms = mind->attack_end_ms,
        .hit_ms = mind->hit_ms,
        .sight_deadline_ms = mind->sight_deadline_ms,
        .search_point = mind->search_point,
        .aware_of = ids_of(world, &mind->aware_of, arena),
        .greeted = ids_of(world, &mind->greeted, arena),
    };
    if (mind->opponents.count > 0) note_opponents(&dossier, mind, arena);
    if (mind->sights.count > 0) note_sights(&dossier, world, mind, arena);
    return dossier;
}

struct update dossier_of_settings(const struct world *world, struct arena *arena)
{
    return (struct update){
        .world = patch_from(&world_fields, field_table_all(&world_fields), &world->settings, arena),
        .settings = patch_from(&setting_fields, field_table_all(&setting_fields), &world->settings, arena),
    };
}
