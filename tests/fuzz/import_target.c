/* The lines of an export. A world that is imported must play on, be stored, and export what imports alike. */
#include "api/archive/exporter.h"
#include "api/archive/importer.h"
#include "api/archive/lines.h"
#include "tests/fuzz/promise.h"
#include "tests/fuzz/vault.h"

/* In two pieces, as a body comes. Returns NULL if it is refused. */
static struct world *import(const char *bytes, size_t length, struct error *error)
{
    struct importer importer = {.epoch = TOWN_EPOCH};
    struct line_reader reader = {4 * KIB, importer_take, &importer, .limits = town_limits()};
    struct world *world = NULL;
    if (lines_feed(&reader, bytes, length / 2, error) &&
        lines_feed(&reader, bytes + length / 2, length - length / 2, error) && lines_finish(&reader, error) &&
        importer_finish(&importer, 64 * MIB, error)) {
        world = importer.world;
        importer.world = NULL;
    }
    lines_free(&reader);
    importer_free(&importer);
    return world;
}

static void export(struct buffer *out, const struct world *world)
{
    struct exporter exporter = {0};
    while (!exporter_copy_more(&exporter, world)) continue;
    while (exporter_write_line(&exporter, out)) continue;
    exporter_free(&exporter);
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
