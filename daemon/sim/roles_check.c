#include "sim/roles_check.h"

#include "rules/vars.h"
#include "sim/behaviours.h"
#include "sim/templates.h"

static bool check_behaviours(struct roles_check *check)
{
    uint32_t count = check->world->behaviours.count;
    for (uint32_t i = 0; i < check->update->behaviour_count; i++) {
        const struct behaviour_entry *entry = &check->update->behaviours[i];
        if (map_find(&check->behaviours, entry->id)) continue;
        map_insert(&check->behaviours, (void *)entry);
        count += !behaviour_find(check->world, entry->id);
        if (count > MAX_BEHAVIOURS)
            return fail(check->error, ERROR_LIMIT_EXCEEDED, "a world may have %d behaviours at most",
                        MAX_BEHAVIOURS) ||
                   fail_at(check->error, i);
    }
    return true;
}

static bool check_names(struct roles_check *check, const struct actor_entry *entry)
{
    const union value *given = patch_find(&entry->fields, ACTOR_BEHAVIOURS);
    size_t place = 0;
    ITEMS_EACH (struct behaviour_name, name, given ? given->list : NULL) {
        if (!behaviour_find(check->world, name->id) && !map_find(&check->behaviours, name->id))
            return fail(check->error, ERROR_INVALID_VALUE,
                        "there is no behaviour \"%s\"; send it in \"behaviours\" first", name->id) ||
                   fail_at(check->error, place) || fail_in(check->error, "behaviours");
        place++;
    }
    return true;
}

static const struct pairs *present_vars(const struct world *world, const char *id, bool is_template)
{
    const struct actor_template *base = is_template ? template_find(world, id) : NULL;
    const struct actor *actor = is_template ? NULL : world_find(world, id);
    if (base) return base->cells[ACTOR_VARS].pairs;
    return actor ? actor_own_vars(actor) : NULL;
}

struct new_key {
    const char *key;
    const struct new_key *next;
};

struct future_vars {
    const char *id;
    const struct pairs *present;
    const struct new_key *added; /* by the entries so far */
    uint32_t count;              /* of both */
};

static void add_key(struct roles_check *check, struct future_vars *future, const char *key)
{
    if (pairs_first(future->present, key)) return;
    for (const struct new_key *added = future->added; added; added = added->next)
        if (strcmp(added->key, key) == 0) return;
    struct new_key *added = arena_allocate(&check->arena, 1, sizeof *added);
    *added = (struct new_key){key, future->added};
    future->added = added;
    future->count++;
}

/* An entry that drops them may yet be denied, and so is taken to free no room for later ones. */
static bool check_vars(struct roles_check *check, const struct actor_entry *entry, bool is_template)
{
    const union value *given = patch_find(&entry->fields, ACTOR_VARS);
    if (!given || entry->replaces) return true;
    struct future_vars *future = map_find(&check->vars, entry->id);
    if (!future) {
        future = arena_allocate(&check->arena, 1, sizeof *future);
        const struct pairs *present = present_vars(check->world, entry->id, is_template);
        *future = (struct future_vars){entry->id, present, NULL, pairs_count(present)};
        map_insert(&check->vars, future);
    }

    for (uint32_t i = 0; i < pairs_count(given->pairs); i++)
        add_key(check, future, given->pairs->items[i].key);
    return future->count <= MAX_VARS ||
           fail_on(check->error, "vars", ERROR_LIMIT_EXCEEDED,
                   "\"%s\" would have %u vars, which is over the limit of %d; unset them first, in an "
                   "update of its own",
                   entry->id, future->count, MAX_VARS);
}

static bool check_entries(struct roles_check *check, const struct actor_entry *entries, uint32_t count,
                          bool are_templates)
{
    map_free(&check->vars);
    for (uint32_t i = 0; i < count; i++)
        if (!check_names(check, &entries[i]) || !check_vars(check, &entries[i], are_templates))
            return fail_at(check->error, i);
    return true;
}

struct future_effects {
    const char *id;
    uint32_t count;
};

static bool check_effect(struct roles_check *check, const char *id)
{
    const struct actor *actor = world_find(check->world, id);
    struct future_effects *future = map_obtain(&check->effects, id, sizeof *future);
    return ++future->count + (actor ? actor_item_count(actor, MEMORY_EFFECTS) : 0) <= MAX_EFFECTS ||
           fail(check->error, ERROR_LIMIT_EXCEEDED,
                "\"%s\" may have %d effects at most; send fewer or shorter ones", id, MAX_EFFECTS);
}

static bool check_reports(struct roles_check *check)
{
    uint32_t heals = 0;
    for (uint32_t i = 0; i < check->update->report_count; i++) {
        const struct report *report = &check->update->reports[i];
        heals += report->type == REPORT_HEAL;
        if (report->type == REPORT_EFFECT && !check_effect(check, report->target))
            return fail_at(check->error, i);
    }
    return heals <= MAX_HEALS ||
           fail(check->error, ERROR_LIMIT_EXCEEDED,
                "%u heals in an update is over the limit of %d; send them in several", heals, MAX_HEALS);
}

bool roles_check_all(struct roles_check *check)
{
    const struct update *update = check->update;
    struct error *error = check->error;
    return (check_behaviours(check) || fail_in(error, "behaviours")) &&
           (check_entries(check, update->templates, update->template_count, true) ||
            fail_in(error, "templates")) &&
           (check_entries(check, update->actors, update->actor_count, false) || fail_in(error, "actors")) &&
           (check_reports(check) || fail_in(error, "reports"));
}

void roles_check_free(struct roles_check *check)
{
    map_free(&check->behaviours);
    map_free(&check->vars);
    map_free_all(&check->effects);
    arena_free(&check->arena);
}
