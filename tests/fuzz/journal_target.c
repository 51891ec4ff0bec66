/* An entry of the journal, tagged or of the old formats, on top of the stored town; or the town's page of
 * actors, which has the form of a tagged entry. */
#include "store/old_formats.h"
#include "store/record.h"
#include "tests/fuzz/vault.h"

/* A world may have millions of slots, and loading goes through every slot up to the highest that is named.
 * That is no fault, but it takes too long to fuzz. */
enum { MAX_SLOT = 300 };

/* Reading the input where it lies also lets AddressSanitizer see past its end, which a page of SQLite hides.
 */
static bool has_high_slot(struct wire_reader entry, bool is_tagged)
{
    struct world *world;
    world_create(&world, TOWN_EPOCH);
    world->is_loading = true;
    struct arena arena = {0};
    bool is_high = false;
    uint32_t count = is_tagged ? wire_get_count(&entry) : UINT32_MAX;
    struct wire_reader slots = entry;
    for (uint32_t i = 0; is_tagged && i < count; i++) is_high |= wire_get_whole(&entry) > MAX_SLOT;
    for (; !is_high && count > 0 && entry.left > 0; count--) {
        uint64_t slot = wire_get_whole(is_tagged ? &slots : &entry);
        if (is_tagged) record_read_actor(&entry, world, (uint32_t)slot, &arena);
        if (slot <= MAX_SLOT && !is_tagged) old_formats_read_record(&entry, world, (uint32_t)slot, &arena);
        is_high = slot > MAX_SLOT || world->slots.count > MAX_SLOT + 1;
    }
    arena_free(&arena);
    world_destroy(world);
    return is_high;
}

#define ADD_ENTRY(is_tagged)                                                                                 \
    "INSERT INTO journal SELECT number, last_entry + 1, ?1, " #is_tagged " FROM worlds;"                     \
    "UPDATE worlds SET last_entry = last_entry + 1"

static bool accepts(const char *bytes, size_t length)
{
    return !has_high_slot(wire_reader(bytes, length), true) && vault_survives(ADD_ENTRY(1), bytes, length);
}

static bool accepts_old(const char *bytes, size_t length)
{
    return !has_high_slot(wire_reader(bytes, length), false) && vault_survives(ADD_ENTRY(0), bytes, length);
}

static bool accepts_page(const char *bytes, size_t length)
{
    return !has_high_slot(wire_reader(bytes, length), true) &&
           vault_survives("UPDATE actor_pages SET records = ?1", bytes, length);
}

static void page_samples(sample_taker *take, void *context)
{
    vault_sample("SELECT records FROM actor_pages", take, context);
}

static void samples(sample_taker *take, void *context)
{
    struct world *world = town_create();
    struct buffer entry = {0};
    ACTORS_EACH (actor, world->slots) {
        entry.length = 0;
        wire_put_whole(&entry, 1);
        wire_put_whole(&entry, actor->slot);
        record_write_actor(&entry, actor, NULL);
        take(context, entry.bytes, entry.length);
    }
    buffer_free(&entry);
    world_destroy(world);
}

const struct target journal_target = {"journal", accepts, samples};
const struct target old_journal_target = {"old_journal", accepts_old, NULL};
const struct target page_target = {"page", accepts_page, page_samples};
