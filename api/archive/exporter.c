#include "api/archive/exporter.h"

#include "api/archive/format.h"
#include "api/archive/memory_json.h"
#include "api/json/encode_update.h"
#include "api/json/json_out.h"

static void write_header(struct exporter *exporter, struct buffer *out)
{
    const struct snapshot *snapshot = &exporter->snapshot;
    out_text(out, "format", EXPORT_FORMAT);
    out_whole(out, "version", snapshot->template_count > 0 ? EXPORT_VERSION : 1);
    out_seconds(out, "time", snapshot->now_ms);
    out_whole(out, "spare_us", (uint64_t)snapshot->spare_us);
    out_object(out, "world");
    encode_patch(out, &world_fields, &snapshot->settings.world);
    encode_update(out, &snapshot->settings);
    out_object_end(out);
    exporter->has_header = true;
}

static void write_space(struct exporter *exporter, struct buffer *out)
{
    struct space_entry part = exporter->snapshot.spaces[exporter->spaces_done];
    uint32_t left = part.box_count - exporter->boxes_done;
    part.has_wind = exporter->boxes_done == 0;
    part.boxes += exporter->boxes_done;
    part.box_count = left < BOXES_PER_LINE ? left : BOXES_PER_LINE;
    encode_space_entry(out, "space", &part, PRECISION_EXACT);
    exporter->boxes_done = left > BOXES_PER_LINE ? exporter->boxes_done + BOXES_PER_LINE : 0;
    exporter->spaces_done += exporter->boxes_done == 0;
}

static void write_actor(struct exporter *exporter, const struct actor_copy *copy, struct buffer *out)
{
    encode_entry(out, "actor", &copy->entry);
    memory_encode(out, copy->memory, &exporter->snapshot.scratch);
    exporter->actors_done++;
}

static void write_end(struct exporter *exporter, struct buffer *out)
{
    out_object(out, "end");
    out_whole(out, "spaces", exporter->spaces_done);
    if (exporter->templates_done > 0) out_whole(out, "templates", exporter->templates_done);
    out_whole(out, "actors", exporter->actors_done);
    out_object_end(out);
    exporter->has_ended = true;
}

bool exporter_write_line(struct exporter *exporter, struct buffer *out)
{
    struct snapshot *snapshot = &exporter->snapshot;
    bool is_at_actors = exporter->has_header && exporter->spaces_done == snapshot->space_count &&
                        exporter->templates_done == snapshot->template_count;
    const struct actor_copy *copy = is_at_actors ? snapshot_next(snapshot) : NULL;
    if (exporter->has_ended || (is_at_actors && !copy && exporter->actors_done < snapshot->actor_count))
        return false;

    out_object(out, NULL);
    if (!exporter->has_header)
        write_header(exporter, out);
    else if (exporter->spaces_done < snapshot->space_count)
        write_space(exporter, out);
    else if (!is_at_actors)
        encode_entry(out, "template", &snapshot->templates[exporter->templates_done++]);
    else if (copy)
        write_actor(exporter, copy, out);
    else
        write_end(exporter, out);
    out_line_end(out);
    return true;
}
