/* JSON bodies, played on the town one after another. A blank line parts them. A body is an update, unless
 * "world ", "put " or "patch " stands before it; the last two are for the actor "clerk". */
#include "api/json/decode_update.h"
#include "tests/fuzz/picture.h"
#include "tests/fuzz/promise.h"
#include "tests/fuzz/vault.h"

enum { MAX_BODIES = 6 };

static bool skip(const char **bytes, size_t *length, const char *prefix)
{
    if (*length < strlen(prefix) || memcmp(*bytes, prefix, strlen(prefix)) != 0) return false;
    *bytes += strlen(prefix);
    *length -= strlen(prefix);
    return true;
}

static bool decode(struct decoder *decoder, const char *bytes, size_t length, struct submission *submission)
{
    if (skip(&bytes, &length, "world ")) return parse_json(decoder, bytes, length, decode_world, submission);
    bool replaces = skip(&bytes, &length, "put ");
    if (replaces || skip(&bytes, &length, "patch "))
        return parse_actor(decoder, bytes, length, "clerk", replaces, submission);
    return parse_json(decoder, bytes, length, decode_update, submission);
}

static bool apply(struct world *world, const struct update *update, struct error *error)
{
    struct buffer before = {0};
    picture_take(&before, world);
    bool applied = town_update(world, update, error);
    if (!applied) picture_promise_same(&before, world, "a refused update changed the world");
    buffer_free(&before);
    return applied;
}

/* The world is made only once a body needs it, since most inputs are not even JSON. */
static bool play(struct world **world, const char *bytes, size_t length)
{
    struct arena arena = {0};
    struct error error = {0};
    struct decoder decoder = {&arena, town_limits(), &error};
    struct submission first = {0};
    struct submission retry = {0};
    bool accepted = decode(&decoder, bytes, length, &first);
    if (accepted) {
        PROMISE(decode(&decoder, bytes, length, &retry) &&
                    update_fingerprint(&first.update) == update_fingerprint(&retry.update),
                "a retry would not be recognised");
        if (!*world) *world = town_create();
        accepted = apply(*world, &first.update, &error);
    }
    arena_free(&arena);
    return accepted || promise_refusal(&error);
}

static bool accepts(const char *bytes, size_t length)
{
    struct world *world = NULL;
    bool accepted = true;
    for (int count = 1; accepted; count++) {
        const char *gap = count < MAX_BODIES ? memmem(bytes, length, "\n\n", 2) : NULL;
        accepted = play(&world, bytes, gap ? (size_t)(gap - bytes) : length);
        if (!gap) break;
        length -= (size_t)(gap + 2 - bytes);
        bytes = gap + 2;
    }
    if (accepted) vault_promise_round_trip(world);
    world_destroy(world);
    return accepted;
}

const struct target updates_target = {"updates", accepts, NULL};
