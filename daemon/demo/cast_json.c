#include "demo/cast_json.h"

#include "api/json/json_out.h"

/* Half the default for `view_range` and `safe_distance`, so that the whole story fits on one map. */
#define HORIZON (20 * METRE)

void cast_write_behaviours(struct buffer *out)
{
    /* 420 units are 6 m. */
    static const char when[] = "[[\"other.kind\", \"==\", \"player\"], [\"distance\", \"<\", 420],"
                               " [\"other.sneaking\", \"==\", false]]";
    out_array(out, "behaviours");
    out_object(out, NULL);
    out_text(out, "id", BEGGING);
    out_number(out, "weight", 110); /* more than a greeting */
    out_number(out, "duration", 4);
    out_number(out, "cooldown", 30);
    out_raw(out, "when", when, sizeof when - 1);
    out_object_end(out);
    out_array_end(out);
}

static void write_places(struct buffer *out, const struct chore *chore)
{
    if (chore->place_count == 1) out_vector(out, "at", chore->places[0], PRECISION_SHORT);
    if (chore->place_count <= 1) return;
    out_array(out, "patrol");
    for (unsigned i = 0; i < chore->place_count; i++)
        out_vector(out, NULL, chore->places[i], PRECISION_SHORT);
    out_array_end(out);
}

static void write_routine(struct buffer *out, const struct chore *chores)
{
    out_array(out, "routine");
    for (const struct chore *chore = chores; chore->activity; chore++) {
        out_object(out, NULL);
        out_number(out, "from", chore->from);
        out_text(out, "activity", chore->activity);
        write_places(out, chore);
        if (chore->wander > 0) out_number(out, "wander", chore->wander);
        if (chore->asleep) out_flag(out, "asleep", true);
        out_object_end(out);
    }
    out_array_end(out);
}

static void write_abilities(struct buffer *out, const struct skill *skills)
{
    out_array(out, "abilities");
    for (const struct skill *skill = skills; skill->id; skill++) {
        out_object(out, NULL);
        out_text(out, "id", skill->id);
        out_number(out, "range", skill->range);
        out_number(out, "min_range", skill->min_range);
        out_number(out, "cooldown", skill->cooldown);
        if (skill->below > 0) {
            out_text(out, "on", "ally");
            out_number(out, "below", skill->below);
        }
        out_object_end(out);
    }
    out_array_end(out);
}

static void write_npc(struct buffer *out, const struct archetype *archetype)
{
    out_text_if_any(out, "faction", archetype->faction);
    if (archetype->guard) out_flag(out, "guard", true);
    out_number(out, "hello", archetype->hello);
    out_number(out, "fight", archetype->fight);
    out_number(out, "flee", archetype->flee);
    out_number(out, "alarm", archetype->alarm);
    if (archetype->leash > 0) out_number(out, "leash", archetype->leash);
    out_number(out, "fov", archetype->fov);
    out_number(out, "view_range", HORIZON);
    out_number(out, "safe_distance", HORIZON);
    out_text(out, "moved_by", "npcd");
    out_number(out, "speed", archetype->speed);
    out_number(out, "run_speed", archetype->run_speed);
    if (archetype->behaviour)
        out_texts(out, "behaviours", (struct texts){(const char *[]){archetype->behaviour}, 1});
    if (archetype->skills) write_abilities(out, archetype->skills);
}

void cast_write_template(struct buffer *out, const struct archetype *archetype)
{
    out_object(out, NULL);
    out_text(out, "id", archetype->id);
    out_text(out, "kind", archetype->kind);
    out_number(out, "sneak", archetype->sneak);
    out_number(out, "health", archetype->health);
    out_number(out, "max_health", archetype->health);
    out_number(out, "visibility", 1);
    if (archetype->speed > 0) write_npc(out, archetype);
    out_object(out, "vars");
    out_number(out, DAMAGE_VAR, archetype->damage);
    if (archetype->healing > 0) out_number(out, HEALING_VAR, archetype->healing);
    out_number(out, LIGHT_VAR, 1);
    out_object_end(out);
    out_object_end(out);
}

void cast_write_light(struct buffer *out, const struct archetype *archetype, double light)
{
    out_object(out, NULL);
    out_text(out, "id", archetype->id);
    out_number(out, "visibility", light);
    out_object(out, "vars");
    out_number(out, LIGHT_VAR, light);
    out_object_end(out);
    out_object_end(out);
}

void cast_write_character(struct buffer *out, const struct character *character)
{
    out_object(out, NULL);
    out_text(out, "id", character->id);
    out_text(out, "template", archetypes[character->archetype].id);
    out_vector(out, "position", character->home, PRECISION_SHORT);
    out_vector(out, "facing", character->facing, PRECISION_SHORT);
    if (character->leader) out_text(out, "leader", character->leader);
    if (character->routine) write_routine(out, character->routine);
    out_object_end(out);
}
