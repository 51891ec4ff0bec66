/* The lines of an export. A world that is imported must play on, be stored, and export what imports alike. */
#include "api/archive/exporter.h"
#include "api/archive/importer.h"
#include "api/archive/lines.h"
#include "tests/fuzz/promise.h"
#include "tests/fuzz/vault.h"

struct reading {
    struct line_reader reader;
    struct importer importer;
};

static bool take_line(struct line_reader *reader, struct decoder *decoder, json_t *line)
{
    return importer_take(&CONTAINER_OF(reader, struct reading, reader)->importer, decoder, line);
}

/* In two pieces, as a body comes. Returns NULL if it is refused. */
static struct world *import(const char *bytes, size_t length, struct error *error)
{
    struct reading reading = {{4 * KIB, take_line, .limits = town_limits()}, {.epoch = TOWN_EPOCH}};
    struct world *world = NULL;
    if (lines_feed(&reading.reader, bytes, length / 2, error) &&
        lines_feed(&reading.reader, bytes + length / 2, length - length / 2, error) &&
        lines_finish(&reading.reader, error) && importer_finish(&reading.importer, error)) {
        world = reading.importer.world;
        reading.importer.world = NULL;
    }
    lines_free(&reading.reader);
    importer_free(&reading.importer);
    return world;
}

static void export(struct buffer *out, const struct world *world)
{
    struct exporter exporter = {0};
    while (!snapshot_take_more(&exporter.snapshot, world)) continue;
    while (exporter_write_line(&exporter, out)) continue;
    snapshot_free(&exporter.snapshot);
}

static bool accepts(const char *bytes, size_t length)
{
    struct error error = {0};
    struct world *world = import(bytes, length, &error);
    if (!world) return promise_refusal(&error);

    struct buffer texts[2] = {0};
    export(&texts[0], world);
    struct world *again = import(texts[0].bytes, texts[0].length, &error);
    PROMISE(again, "an export was refused: %s", error.detail);
    export(&texts[1], again);
    promise_same(&texts[1], &texts[0], "an import changed the world");
    vault_promise_round_trip(again);
    town_play_on(world);
    vault_promise_round_trip(world);

    buffer_free(&texts[0]);
    buffer_free(&texts[1]);
    world_destroy(again);
    world_destroy(world);
    return true;
}

const struct target import_target = {"import", accepts, NULL};
