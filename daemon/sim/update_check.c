#include "sim/update.h"

#include "sim/preview.h"
#include "sim/roles_check.h"
#include "sim/terrain_check.h"

#include <inttypes.h>

struct check {
    const struct world *world;
    const struct update *update;
    const struct limits *limits;
    struct error *error;

    struct preview preview;
    struct terrain_check terrain;
    struct roles_check roles;
    struct id_set new_spaces;
    struct arena arena;
    bool passed;
};

static bool within(struct check *check, uint64_t count, uint64_t limit, const char *what, const char *flag)
{
    if (count <= limit) return true;
    return fail(check->error, ERROR_LIMIT_EXCEEDED, "%" PRIu64 " %s is over the limit of %" PRIu64 " (--%s)",
                count, what, limit, flag);
}

/* Replies have 15 digits, and a world may be sent back as it was read. */
static bool prints_alike(double a, double b)
{
    return fabs(a - b) <= 1e-14 * fabs(b);
}

static bool check_frame(struct check *check)
{
    const struct world *world = check->world;
    const union value *up = patch_find(&check->update->world, WORLD_UP);
    const union value *units = patch_find(&check->update->world, WORLD_UNITS_PER_METRE);
    const char *changed = up && up->choice != world->settings.up ? "up"
                          : units && !prints_alike(units->number, world->settings.units_per_metre)
                              ? "units_per_metre"
                              : NULL;
    if (!changed || (world->actors.count == 0 && world->levels.count == 0)) return true;
    bool has_actors = world->actors.count > 0;
    error_set(check->error, ERROR_WORLD_NOT_EMPTY,
              "%s can't change while the world has %s, and it has %" PRIu32 "; remove them first", changed,
              has_actors ? "actors" : "levels", has_actors ? world->actors.count : world->levels.count);
    return fail_in(check->error, changed);
}

static bool check_faction(struct check *check, const char *name, const char *key)
{
    return *name != '@' || strcmp(name, ANY_FACTION) == 0 || strcmp(name, PLAYER_FACTION) == 0 ||
           fail_on(check->error, key, ERROR_INVALID_VALUE,
                   "%s must be a faction, " PLAYER_FACTION " or " ANY_FACTION ", not \"%.60s\"", key, name);
}

static bool check_relations(struct check *check, const struct pairs *given)
{
    if (pairs_count(given) == 0) return true;
    if (!within(check, given->count, check->limits->enemies, "relations", "max-enemies")) return false;
    const struct pairs *relations = pairs_copy_to(given, arena_allocate(&check->arena, pairs_size(given), 1));
    for (uint32_t i = relations->count; i-- > 0;) {
        const struct pair *entry = &relations->items[i];
        if (!check_faction(check, entry->key, "from") || !check_faction(check, entry->text, "to"))
            return fail_at(check->error, i);
        if (pairs_find(relations, entry->key, entry->text)->number == entry->number) continue;
        error_set(check->error, ERROR_INVALID_VALUE, "there are two stances from \"%s\" to \"%s\"; give one",
                  entry->key, entry->text);
        return fail_at(check->error, i);
    }
    return true;
}

static bool check_crimes(struct check *check, const struct pairs *given)
{
    const struct pairs *crimes = check->world->settings.crimes;
    uint32_t count = crimes->count;
    for (uint32_t i = 0; i < pairs_count(given); i++) count += !pairs_find(crimes, given->items[i].key, "");
    return count <= MAX_CRIMES ||
           fail(check->error, ERROR_LIMIT_EXCEEDED, "%" PRIu32 " kinds of crime is over the limit of %d",
                count, MAX_CRIMES);
}

/* Returns NULL for a setting that the update does not give. */
static const struct pairs *given_pairs(const struct check *check, enum setting_field setting)
{
    const union value *value = patch_find(&check->update->settings, setting);
    return value ? value->pairs : NULL;
}

static bool check_settings(struct check *check)
{
    return (within(check, pairs_count(given_pairs(check, SETTING_ENEMIES)), check->limits->enemies,
                   "pairs of enemies", "max-enemies") ||
            fail_in(check->error, "enemies")) &&
           (check_relations(check, given_pairs(check, SETTING_RELATIONS)) ||
            fail_in(check->error, "relations")) &&
           (check_crimes(check, given_pairs(check, SETTING_CRIMES)) || fail_in(check->error, "crimes"));
}

static bool check_crime_name(struct check *check, const char *name)
{
    const struct pairs *crimes = check->world->settings.crimes;
    if (pairs_place(crimes, name) >= 0 || pairs_place(given_pairs(check, SETTING_CRIMES), name) >= 0)
        return true;
    return fail_on(
        check->error, "crime", ERROR_INVALID_VALUE,
        "there is no crime \"%.60s\"; use trespass, pickpocket, assault, murder or theft, or add it "
        "to the setting crimes",
        name);
}

static bool check_reports(struct check *check)
{
    const struct update *update = check->update;
    uint32_t disturbances = 0;
    if (!within(check, update->report_count, check->limits->reports, "reports in an update", "max-reports"))
        return false;
    for (uint32_t i = 0; i < update->report_count; i++) {
        const struct report *report = &update->reports[i];
        disturbances += report->type == REPORT_NOISE || report->type == REPORT_CRIME;
        if (report->type == REPORT_CRIME && !check_crime_name(check, report->crime))
            return fail_at(check->error, i);
    }
    return disturbances <= MAX_DISTURBANCES ||
           fail(check->error, ERROR_LIMIT_EXCEEDED,
                "%" PRIu32 " noises and crimes in an update is over the limit of %d; send them in several",
                disturbances, MAX_DISTURBANCES);
}

static bool check_use_of_space(struct check *check, const char *id)
{
    if (space_find(check->world, id) || !id_set_add(&check->new_spaces, id, &check->arena)) return true;
    return within(check, (uint64_t)check->world->spaces.count + check->new_spaces.ids.count,
                  check->limits->spaces, "spaces in a world", "max-spaces");
}

static bool check_spaces(struct check *check)
{
    for (uint32_t i = 0; i < check->update->space_count; i++) {
        const struct space_entry *entry = &check->update->spaces[i];
        bool fits = within(check, entry->box_count, check->limits->boxes, "boxes in a space", "max-boxes") ||
                    fail_in(check->error, "boxes");
        if (!fits || !check_use_of_space(check, entry->id) || !terrain_check_space(&check->terrain, entry))
            return fail_at(check->error, i);
    }
    return true;
}

static bool check_dispositions(struct check *check, const struct actor_entry *entry, const char *what)
{
    const union value *dispositions = patch_find(&entry->fields, ACTOR_DISPOSITIONS);
    return !dispositions ||
           within(check, pairs_count(dispositions->pairs), check->limits->dispositions, what,
                  "max-dispositions") ||
           fail_in(check->error, "dispositions");
}

static bool check_templates(struct check *check)
{
    for (uint32_t i = 0; i < check->update->template_count; i++)
        if (!check_dispositions(check, &check->update->templates[i], "dispositions of a template"))
            return fail_at(check->error, i);
    return preview_templates(&check->preview) &&
           (check->preview.new_templates == 0 ||
            within(check, check->world->templates.count + check->preview.new_templates,
                   check->limits->templates, "templates in a world", "max-templates"));
}

static bool check_actor(struct check *check, const struct actor_entry *entry)
{
    struct preview *preview = &check->preview;
    uint64_t new_before = preview->new_actors;
    const char *space;
    if (!check_dispositions(check, entry, "dispositions of an actor") ||
        !preview_actor(preview, entry, &space))
        return false;
    if (preview->new_actors > new_before && !within(check, check->world->actors.count + preview->new_actors,
                                                    check->limits->actors, "actors in a world", "max-actors"))
        return false;
    return !space || check_use_of_space(check, space) ||
           (mask_has(entry->fields.given, ACTOR_SPACE) && fail_in(check->error, "space"));
}

static bool check_actors(struct check *check)
{
    for (uint32_t i = 0; i < check->update->actor_count; i++)
        if (!check_actor(check, &check->update->actors[i])) return fail_at(check->error, i);
    return true;
}

static uint64_t scans_in_step(uint64_t npcs, double step, double scan_interval)
{
    return (uint64_t)ceil((double)npcs * step / fmin(scan_interval, 5));
}

static bool check_step(struct check *check)
{
    const struct settings *settings = &check->world->settings;
    if (!check->update->has_step) return true;
    if (settings->clock != CLOCK_KIND_MANUAL)
        return fail(
            check->error, ERROR_CLOCK_NOT_MANUAL,
            "step needs a manual clock, and this world runs in real time; set its \"clock\" to \"manual\"");

    const union value *given = patch_find(&check->update->settings, SETTING_SCAN_INTERVAL);
    uint64_t scans = scans_in_step(check->world->schedule.npc_count + check->preview.new_npcs,
                                   check->update->step, given ? given->number : settings->scan_interval);
    return within(check, scans, check->limits->step_scans, "scans in one step", "max-step-scans");
}

static void check_all(void *context)
{
    struct check *check = context;
    struct error *error = check->error;
    check->passed = check_frame(check) && (check_settings(check) || fail_in(error, "settings")) &&
                    terrain_check_level(&check->terrain, &check->update->level) &&
                    (check_spaces(check) || fail_in(error, "spaces")) && roles_check_all(&check->roles) &&
                    (check_templates(check) || fail_in(error, "templates")) &&
                    (check_actors(check) || fail_in(error, "actors")) &&
                    (preview_template_removals(&check->preview) || fail_in(error, "remove_templates")) &&
                    (check_reports(check) || fail_in(error, "reports")) &&
                    (check_step(check) || fail_in(error, "step"));
}

bool update_check(const struct world *world, const struct update *update, const struct author *author,
                  const struct limits *limits, struct error *error)
{
    static const struct author anyone = {0};
    struct check check = {world,
                          update,
                          limits,
                          error,
                          .preview = {world, update, author ? author : &anyone, .error = error},
                          .terrain = {world, limits, .error = error},
                          .roles = {world, update, .error = error}};
    if (!memory_attempt(check_all, &check)) check.passed = fail_out_of_memory(error);
    preview_free(&check.preview);
    terrain_check_free(&check.terrain);
    roles_check_free(&check.roles);
    id_set_free(&check.new_spaces);
    arena_free(&check.arena);
    return check.passed;
}

bool update_check_effort(const struct world *world, const struct update *update, struct effort before,
                         const struct limits *limits, struct error *error)
{
    uint64_t attacks = world->agenda.effort.attacks - before.attacks;
    uint64_t alerts = world->agenda.effort.alerts - before.alerts + world->agenda.effort.beats - before.beats;
    if (!update->has_step || attacks + alerts == 0) return true;
    uint64_t scans =
        alerts + scans_in_step(world->schedule.npc_count, update->step, world->settings.scan_interval);
    if (scans + attacks <= limits->step_scans) return true;
    error_set(error, ERROR_LIMIT_EXCEEDED,
              "%s%" PRIu64 " scans and at least %" PRIu64
              " attacks in one step are over the limit of %" PRIu64 " (--max-step-scans); take shorter steps",
              alerts > 0 ? "with alert scans, at least " : "", scans, attacks, limits->step_scans);
    return fail_in(error, "step");
}
