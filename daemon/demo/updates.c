#include "demo/updates.h"

#include "api/json/encode_update.h"
#include "base/memory.h"
#include "demo/cast_json.h"

#define STORM_WIND_SPEED 0.9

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

static void write_space(struct buffer *out, const struct scene *scene)
{
    out_array(out, "spaces");
    out_object(out, NULL);
    out_text(out, "id", "main");
    out_text(out, "level", TOWN_LEVEL);
    out_vector(out, "wind", vec3(scene->stormy ? -STORM_WIND_SPEED : 0, 0, 0), PRECISION_SHORT);

    out_array(out, "boxes");
    encode_box(out, &town_thicket, THICKET_YAW, PRECISION_SHORT);
    out_array_end(out);

    out_array(out, "doors");
    out_object(out, NULL);
    out_text(out, "id", "gate");
    out_vector(out, "min", town_gate.min, PRECISION_SHORT);
    out_vector(out, "max", town_gate.max, PRECISION_SHORT);
    out_flag(out, "open", !scene->gate_is_shut);
    out_object_end(out);
    out_array_end(out);

    out_object_end(out);
    out_array_end(out);
}

static void write_player(struct buffer *out, const struct town *town)
{
    out_flag(out, "sneaking", town->scene->gait == GAIT_SNEAK);
    out_flag(out, "weapon_drawn", town->scene->deed == DEED_SHOOT);
    out_number(out, "bounty", town->player.bounty);
}

static void write_actors(struct buffer *out, const struct town *town)
{
    out_array(out, "actors");
    for (const struct body *body = town->bodies; body < town->bodies + CAST_SIZE; body++) {
        if (body->unsent == UNSENT_NOTHING) continue;
        out_object(out, NULL);
        out_text(out, "id", body->character->id);
        /* Only this can create an actor, so no other entry brings back one that has just been removed. */
        if (body->unsent == UNSENT_ALL) cast_write_character(out, body->character);
        out_number(out, "health", body->health);
        if (body == &town->bodies[PLAYER]) write_player(out, town);
        out_object_end(out);
    }
    out_array_end(out);
}

static void write_move(struct buffer *out, const struct player *player)
{
    out_object(out, "moves");
    out_texts(out, "ids", (struct texts){(const char *[]){cast[PLAYER].id}, 1});
    out_vector(out, "positions", player->position, PRECISION_SHORT);
    out_vector(out, "facings", player->facing, PRECISION_SHORT);
    out_object_end(out);
}

static void write_reports(struct buffer *out, const struct outbox *outbox)
{
    out_array(out, "reports");
    for (unsigned i = 0; i < outbox->report_count; i++) {
        const struct town_report *report = &outbox->reports[i];
        out_object(out, NULL);
        out_text(out, "type", report->type);
        out_text(out, "actor", report->actor);
        out_text_if_any(out, "target", report->target);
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
    out_array_end(out);
}

void updates_write_changes(struct buffer *out, struct town *town, bool has_level)
{
    out_object(out, NULL);
    if (town->outbox.opening) {
        write_settings(out);
        out_number(out, "hour", FIRST_HOUR);
        cast_write_behaviours(out);
    }
    if (town->outbox.visibility) cast_write_visibility(out, town->visibility);
    if (town->outbox.space && has_level) write_space(out, town->scene);
    write_actors(out, town);
    if (town->outbox.moves) write_move(out, &town->player);
    write_reports(out, &town->outbox);
    out_object_end(out);

    town->outbox = (struct outbox){.space = town->outbox.space && !has_level};
    for (int i = 0; i < CAST_SIZE; i++) town->bodies[i].unsent = UNSENT_NOTHING;
}

void updates_write_removal(struct buffer *out)
{
    out_object(out, NULL);
    out_array(out, "remove");
    for (int i = 0; i < CAST_SIZE; i++) out_text(out, NULL, cast[i].id);
    out_array_end(out);
    out_object_end(out);
}
