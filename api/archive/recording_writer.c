#include "api/archive/recording_writer.h"

#include "api/archive/exporter.h"
#include "api/archive/format.h"
#include "api/archive/level_lines.h"
#include "api/json/encode_events.h"
#include "api/json/encode_update.h"
#include "api/json/json_out.h"
#include "service/job.h"

static void write_level(struct buffer *out, const struct level_entry *entry)
{
    size_t done = 0;
    for (bool is_last = false; !is_last; out_line_end(out)) {
        out_object(out, NULL);
        is_last = level_lines_write(out, entry, &done);
    }
}

static void write_update(struct buffer *out, const struct recorded_update *recorded)
{
    const struct update *update = recorded->update;
    if (update->level.level) write_level(out, &update->level);
    out_object(out, NULL);
    out_seconds(out, "time", recorded->time_ms);
    if (strcmp(recorded->client, ADMIN_CLIENT) != 0) out_text(out, "client", recorded->client);
    if (!recorded->is_owner) out_flag(out, "owner", false);
    if (recorded->lapsed.count > 0) out_texts(out, "lapsed", recorded->lapsed);
    if (update->releases) out_text(out, "release", update->releases);
    if (update->level.id) out_text(out, update->level.level ? "put_level" : "remove_level", update->level.id);
    if (update->actor_count > 0 && update->actors[0].replaces) out_flag(out, "replace", true);
    if (mask_any(update->world.given)) {
        out_object(out, "fields");
        encode_patch(out, &world_fields, &update->world);
        out_object_end(out);
    }
    out_object(out, "update");
    encode_update(out, update);
    out_object_end(out);
    out_line_end(out);
}

static void write_event(struct buffer *out, const struct event *event)
{
    out_object(out, NULL);
    encode_event(out, "event", event, "");
    out_line_end(out);
}

static bool write_opening(struct recording_opening *opening, const struct world *world)
{
    if (!opening->exporter) opening->exporter = memory_allocate(sizeof *opening->exporter);
    struct exporter *exporter = opening->exporter;
    if (!exporter->has_begun || !exporter_write_line(exporter, &opening->text))
        exporter_copy_more(exporter, world);
    if (exporter->has_ended)
        buffer_printf(&opening->text, "{\"recording\":{\"version\":%d}}\n", RECORDING_VERSION);
    return exporter->has_ended;
}

static void free_opening(struct recording_opening *opening)
{
    if (opening->exporter) exporter_free(opening->exporter);
    free(opening->exporter);
    buffer_free(&opening->text);
    *opening = (struct recording_opening){0};
}

const struct recording_writer json_recording_writer = {write_opening, free_opening, write_update,
                                                       write_event};

void recording_writer_write_end(struct buffer *out, const struct stored_recording *recording)
{
    out_object(out, NULL);
    out_seconds(out, "until", recording->until_ms);
    if (recording->is_full) out_flag(out, "full", true);
    out_line_end(out);
}
