/* Binary moves. They must be accepted only where the same moves in JSON are, and mean the same. */
#include "api/json/json_out.h"
#include "api/routes/binary_moves.h"
#include "tests/fuzz/promise.h"
#include "tests/fuzz/target.h"
#include "tests/fuzz/town.h"

#include <endian.h>

static void put_word(struct buffer *out, uint32_t word)
{
    word = htole32(word);
    buffer_add(out, &word, sizeof word);
}

static void put_vector(struct buffer *out, struct vec3 vector)
{
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        float number = (float)vector.along[axis];
        uint32_t bits;
        memcpy(&bits, &number, sizeof bits);
        put_word(out, bits);
    }
}

static void write_binary(struct buffer *out, const struct moves *moves)
{
    buffer_add_text(out, "NPCM");
    put_word(out, moves->facings ? 0x101 : 0x001);
    put_word(out, moves->ids.count);
    for (uint32_t i = 0; i < moves->ids.count; i++) {
        buffer_add_byte(out, (unsigned)strlen(moves->ids.items[i]));
        buffer_add_text(out, moves->ids.items[i]);
        put_vector(out, moves->positions[i]);
        if (moves->facings) put_vector(out, moves->facings[i]);
    }
}

static void promise_same_bytes(const struct moves *moves, const char *bytes, size_t length)
{
    struct buffer again = {0};
    write_binary(&again, moves);
    PROMISE(again.length == length, "moves of %zu bytes came back as %zu", length, again.length);
    /* The sign of a zero is dropped, and so is the flag for facings where there are no moves. */
    for (size_t i = 0; moves->ids.count > 0 && i < length; i++)
        PROMISE(again.bytes[i] == bytes[i] || (again.bytes[i] == 0 && bytes[i] == '\x80'),
                "byte %zu of the moves was misread", i);
    buffer_free(&again);
}

static void write_column(struct buffer *out, const char *key, const struct vec3 *vectors, uint32_t count)
{
    out_array(out, key);
    for (uint32_t i = 0; vectors && i < count; i++)
        buffer_printf(out, "%s%.17g,%.17g,%.17g", i ? "," : "", vectors[i].x, vectors[i].y, vectors[i].z);
    out_array_end(out);
}

static void promise_same_as_json(struct decoder *decoder, const struct update *update)
{
    const struct moves *moves = &update->moves;
    struct buffer json = {0};
    out_object(&json, NULL);
    out_object(&json, "moves");
    out_texts(&json, "ids", moves->ids);
    write_column(&json, "positions", moves->positions, moves->ids.count);
    write_column(&json, "facings", moves->facings, moves->ids.count);
    out_object_end(&json);
    out_object_end(&json);

    struct submission twin = {0};
    PROMISE(parse_json(decoder, json.bytes, json.length, decode_update, &twin),
            "the same moves in JSON are refused: %s", decoder->error->detail);
    PROMISE(update_fingerprint(&twin.update) == update_fingerprint(update), "%s is another update",
            buffer_text(&json));
    buffer_free(&json);
}

static bool accepts(const char *bytes, size_t length)
{
    struct arena arena = {0};
    struct error error = {0};
    struct decoder decoder = {&arena, town_limits(), &error};
    struct submission submission = {0};
    bool accepted = decode_binary_moves(&decoder, bytes, length, &submission);
    if (accepted) {
        promise_same_bytes(&submission.update.moves, bytes, length);
        promise_same_as_json(&decoder, &submission.update);
        submission.update.scan_all = true;
        struct world *world = town_create();
        PROMISE(town_update(world, &submission.update, &error), "moves were refused: %s", error.detail);
        world_destroy(world);
    }
    arena_free(&arena);
    return accepted || promise_refusal(&error);
}

static void samples(sample_taker *take, void *context)
{
    const char *ids[] = {"thief", "wolf", "n\xC3\xB6one"};
    const struct vec3 vectors[] = {vec3(0, 280, 0), vec3(-1e9, 0.5, 3), vec3(0, 1e-8, 0)};
    for (int has_facings = 0; has_facings <= 1; has_facings++) {
        struct buffer out = {0};
        write_binary(&out, &(struct moves){{ids, COUNT_OF(ids)}, vectors, has_facings ? vectors : NULL});
        take(context, out.bytes, out.length);
        buffer_free(&out);
    }
}

const struct target moves_target = {"moves", accepts, samples};
