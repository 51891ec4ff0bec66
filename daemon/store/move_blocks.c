#include "store/move_blocks.h"

#include "base/field_wire.h"
#include "base/little_endian.h"
#include "sim/fields.h"

#define LEAST_CHANGES 32

enum { BLOCK_FIELDS = 2 };
static const enum actor_field fields[BLOCK_FIELDS] = {ACTOR_POSITION, ACTOR_FACING};

static uint32_t place_of(uint32_t slot, unsigned field)
{
    return slot / BLOCK_SLOTS * BLOCK_FIELDS + field;
}

/* A new actor's record has all of it in any case. */
static bool has_change(const struct unsaved_actor *changes, unsigned field)
{
    return mask_has(changes->fields, fields[field]) && !(changes->memory & UNSAVED_CREATION);
}

/* Returns whether floats would lose anything. */
static bool gather(const struct world *world, uint32_t first, uint32_t count, unsigned field,
                   struct vec3 *vectors)
{
    bool needs_doubles = false;
    for (uint32_t i = 0; i < count; i++) {
        const struct actor *actor = world_actor_in(world, first + i);
        if (!actor) {
            vectors[i] = vec3(NAN, NAN, NAN);
            continue;
        }
        struct vec3 vector = vectors[i] =
            fields[field] == ACTOR_FACING ? actor->facing : actor_position(actor);
        needs_doubles |=
            ((float)vector.x != vector.x) | ((float)vector.y != vector.y) | ((float)vector.z != vector.z);
    }
    return needs_doubles;
}

static char *store_coordinate(char *end, double number, bool is_double)
{
    return is_double ? little_endian_store_double(end, number)
                     : little_endian_store_float(end, (float)number);
}

static void write_block(const struct world *world, uint32_t place, int64_t number, int64_t entry,
                        struct batch *batch)
{
    uint32_t first = place / BLOCK_FIELDS * BLOCK_SLOTS;
    uint32_t count = MIN(world->slots.count - first, BLOCK_SLOTS);
    struct vec3 vectors[BLOCK_SLOTS];
    bool is_double = gather(world, first, count, place % BLOCK_FIELDS, vectors);

    batch_add(batch, PUT_MOVE_BLOCK);
    batch_integer(batch, actor_key(number, first) + place % BLOCK_FIELDS);
    batch_integer(batch, entry);
    batch_integer(batch, is_double);
    size_t blob = batch_open_blob(batch);
    char *end = buffer_reserve(&batch->commands, sizeof vectors);
    for (uint32_t i = 0; i < count; i++) {
#pragma GCC unroll 3
        for (int axis = 0; axis < AXIS_COUNT; axis++)
            end = store_coordinate(end, vectors[i].along[axis], is_double);
    }
    buffer_end_at(&batch->commands, end);
    batch_close(batch, blob);
}

bool move_blocks_save(struct move_blocks *blocks, const struct world *world, struct unsaved_actor *changes,
                      uint32_t count, int64_t number, int64_t entry, struct batch *batch)
{
    uint8_t least = blocks->least ? blocks->least : LEAST_CHANGES;
    if (count < least) return false;
    while (blocks->counts.count < place_of(world->slots.count, BLOCK_FIELDS)) LIST_PUSH(blocks->counts, 0);
    uint8_t *counts = blocks->counts.items;
    blocks->chosen.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        for (unsigned field = 0; field < BLOCK_FIELDS; field++) {
            uint32_t place = place_of(changes[i].slot, field);
            if (has_change(&changes[i], field) && counts[place] < least && ++counts[place] == least)
                LIST_PUSH(blocks->chosen, place);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        for (unsigned field = 0; field < BLOCK_FIELDS; field++) {
            uint8_t *changed = &counts[place_of(changes[i].slot, field)];
            if (*changed == least)
                changes[i].fields = mask_without(changes[i].fields, fields[field]);
            else
                *changed = 0;
        }
    }
    LIST_EACH (place, blocks->chosen) {
        counts[*place] = 0;
        write_block(world, *place, number, entry, batch);
    }
    return blocks->chosen.count > 0;
}

void move_blocks_free(struct move_blocks *blocks)
{
    LIST_FREE(blocks->counts);
    LIST_FREE(blocks->chosen);
}

static double read_coordinate(const char *bytes, bool is_double)
{
    return is_double ? little_endian_double(bytes) : little_endian_float(bytes);
}

bool move_blocks_read(struct row *row, struct world *world, void (*note)(void *context, uint32_t slot),
                      void *context)
{
    uint32_t key = (uint32_t)(row_integer(row) & ((1 << SLOT_BITS) - 1));
    bool is_double = row_integer(row);
    struct wire_reader vectors = row_blob(row);
    size_t width = is_double ? sizeof(double) : sizeof(float);
    size_t count = vectors.left / (AXIS_COUNT * width);
    if (key % BLOCK_SLOTS >= BLOCK_FIELDS || count > BLOCK_SLOTS || vectors.left % (AXIS_COUNT * width) != 0)
        return false;

    enum actor_field field = fields[key % BLOCK_SLOTS];
    for (uint32_t i = 0; i < count; i++) {
        union value value;
        for (int axis = 0; axis < AXIS_COUNT; axis++, vectors.next += width)
            value.vector.along[axis] = read_coordinate(vectors.next, is_double);
        /* A checkpoint may have got ahead of the block, and vacated the slot or filled it. */
        struct actor *actor = world_actor_in(world, key - key % BLOCK_SLOTS + i);
        if (!actor || isnan(value.vector.x)) continue;
        if (!field_vet(&vectors, actor_field(field), &value)) return false;
        actor_put(world, actor, field, value);
        note(context, actor->slot);
    }
    return true;
}
