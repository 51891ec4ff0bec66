#include "demo/updates.h"

#include "api/json/encode_update.h"
#include "base/memory.h"
#include "demo/cast_json.h"
#include "demo/script.h"
#include "sim/templates.h"

static void write_settings(struct buffer *out)
{
    static const struct {
        const char *from, *to, *stance;
    } relations[] = {
        {"watch", "town", "protect"},
        {"bandits", "@player", "enemy"},
        {"wolves", "deer", "enemy"},
        {"deer", "wolves", "fear"},
    };
    out_object(out, "settings");
    out_text(out, "rules", "living");
    /* The wildlife has an audience though no player is near, so it should not take 5 s to react. */
    out_number(out, "scan_interval", 1);
    out_seconds(out, "day_length", DAY_LENGTH_MS);
    out_array(out, "relations");
    for (size_t i = 0; i < COUNT_OF(relations); i++) {
        out_object(out, NULL);
        out_text(out, "from", relations[i].from);
        out_text(out, "to", relations[i].to);
        out_text(out, "stance", relations[i].stance);
        out_object_end(out);
    }
    out_array_end(out);
    out_object_end(out);
}

static void write_scenery(struct buffer *out)
{
    out_text(out, "level", TOWN_LEVEL);
    out_vector(out, "wind", vec3(0, 0, 0), PRECISION_SHORT);
    out_array(out, "boxes");
    encode_box(out, &town_thicket, THICKET_YAW, PRECISION_SHORT);
    out_array_end(out);
}

static void write_gate(struct buffer *out, const struct turn *turn)
{
    out_array(out, "doors");
    out_object(out, NULL);
    out_text(out, "id", TOWN_GATE);
    if (turn->sets_space) {
        out_vector(out, "min", town_gate.min, PRECISION_SHORT);
        out_vector(out, "max", town_gate.max, PRECISION_SHORT);
    }
    out_flag(out, "open", turn->shut_gate != TOGGLE_ON);
    out_object_end(out);
    out_array_end(out);
}

static void write_space(struct buffer *out, const struct turn *turn)
{
    out_array(out, "spaces");
    out_object(out, NULL);
    out_text(out, "id", TOWN_SPACE);
    if (turn->sets_space)
        write_scenery(out);
    else if (turn->storm != TOGGLE_NONE)
        out_vector(out, "wind", turn->storm == TOGGLE_ON ? storm_wind : vec3(0, 0, 0), PRECISION_SHORT);
    if (turn->sets_space || turn->shut_gate != TOGGLE_NONE) write_gate(out, turn);
    out_object_end(out);
    out_array_end(out);
}

/* A template is sent only to a world that lacks it, for someone who is about to be created from it. */
static bool needs_template(const struct turn *turn, enum archetype_index archetype)
{
    if (turn->world && template_find(turn->world, archetypes[archetype].id)) return false;
    for (int i = 0; i < CAST_SIZE; i++)
        if (turn->creates[i] && cast[i].archetype == archetype) return true;
    return false;
}

static void write_templates(struct buffer *out, const struct turn *turn)
{
    if (needs_template(turn, BEGGAR) && !(turn->world && map_find(&turn->world->behaviours, BEGGING)))
        cast_write_behaviours(out);
    out_array(out, "templates");
    for (enum archetype_index i = ROGUE; i < ARCHETYPE_COUNT; i++) {
        if (needs_template(turn, i)) cast_write_template(out, &archetypes[i]);
        if (turn->light[i] > 0) cast_write_light(out, &archetypes[i], turn->light[i]);
    }
    out_array_end(out);
    if (turn->removes_old_template)
        out_texts(out, "remove_templates", (struct texts){(const char *[]){OLD_TEMPLATE}, 1});
}

static void write_actors(struct buffer *out, const struct turn *turn)
{
    out_array(out, "actors");
    for (int i = 0; i < CAST_SIZE; i++)
        if (turn->creates[i]) cast_write_character(out, &cast[i]);
    for (unsigned i = 0; i < turn->body_count; i++)
        if (body_has_changed(&turn->bodies[i])) body_write_changes(out, &turn->bodies[i]);
    out_array_end(out);
}

/* With the cast goes all that the NPCs remember. */
static void write_removal(struct buffer *out)
{
    out_array(out, "remove");
    for (int i = 0; i < CAST_SIZE; i++) out_text(out, NULL, cast[i].id);
    out_array_end(out);
}

static void write_report(struct buffer *out, const struct turn_report *report)
{
    out_object(out, NULL);
    out_text(out, "type", report->type);
    out_text(out, "actor", report->actor);
    if (report->target) out_text(out, "target", report->target);
    if (report->damage > 0) out_number(out, "damage", report->damage);
    if (report->amount > 0) out_number(out, "amount", report->amount);
    if (report->crime) out_text(out, "crime", report->crime);
    if (report->value > 0) out_number(out, "value", report->value);
    if (report->range > 0) {
        out_vector(out, "position", report->position, PRECISION_SHORT);
        out_number(out, "range", report->range);
    }
    out_object_end(out);
}

void updates_write(struct buffer *out, const struct turn *turn)
{
    out_object(out, NULL);
    if (turn->sets_rules) write_settings(out);
    if (turn->sets_hour) out_number(out, "hour", FIRST_HOUR);
    if (turn->sets_space || turn->shut_gate != TOGGLE_NONE || turn->storm != TOGGLE_NONE)
        write_space(out, turn);
    write_templates(out, turn);
    write_actors(out, turn);
    if (turn->clears_cast) write_removal(out);
    out_array(out, "reports");
    for (unsigned i = 0; i < turn->report_count; i++) write_report(out, &turn->reports[i]);
    out_array_end(out);
    out_object_end(out);
}
