/* An entry of the journal, on top of the stored town. */
#include "store/journal.h"
#include "tests/fuzz/vault.h"

/* A world may have millions of slots, and loading makes every slot up to the highest that is named. That is
 * no fault, but it takes too long to fuzz. */
enum { MAX_SLOT = 300 };

/* Reading the input where it lies also lets AddressSanitizer see past its end, which a page of SQLite hides.
 */
static bool has_high_slot(const char *bytes, size_t length)
{
    struct world *world;
    world_create(&world, TOWN_EPOCH);
    struct arena arena = {0};
    struct wire_reader entry = wire_reader(bytes, length);
    struct journal_record record;
    struct error error;
    bool is_high;
    do {
        struct wire_reader ahead = entry;
        is_high = wire_get_whole(&ahead) > MAX_SLOT;
    } while (!is_high && entry.left > 0 && journal_replay(&entry, world, &record, &arena, &error));
    arena_free(&arena);
    world_destroy(world);
    return is_high;
}

static bool accepts(const char *bytes, size_t length)
{
    return !has_high_slot(bytes, length) &&
           vault_survives("INSERT INTO journal SELECT number, last_entry + 1, ?1 FROM worlds;"
                          "UPDATE worlds SET last_entry = last_entry + 1",
                          bytes, length);
}

static void samples(sample_taker *take, void *context)
{
    struct world *world = town_create();
    struct buffer entry = {0};
    LIST_EACH (slot, world->unsaved.slots) {
        entry.length = 0;
        journal_write(&entry, *slot, world_actor_in(world, *slot), &world->scratch);
        take(context, entry.bytes, entry.length);
    }
    buffer_free(&entry);
    world_destroy(world);
}

const struct target journal_target = {"journal", accepts, samples};
