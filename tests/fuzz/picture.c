#include "tests/fuzz/picture.h"

#include "api/json/encode.h"
#include "api/json/encode_events.h"
#include "api/json/json_out.h"
#include "sim/behaviours.h"
#include "sim/leases.h"
#include "sim/mind_record.h"
#include "sim/validate.h"
#include "tests/fuzz/promise.h"

static void add_spaces(struct buffer *out, const struct world *world)
{
    LIST(const char *) ids = {0};
    MAP_EACH (struct space, space, world->spaces)
        if (space->declared || space->population > 0) LIST_PUSH(ids, space->id);
    LIST_SORT(ids, text_compare);
    LIST_EACH (id, ids) encode_space(out, space_find(world, *id));
    LIST_FREE(ids);
}

static void add_behaviours(struct buffer *out, const struct world *world)
{
    LIST(const char *) ids = {0};
    MAP_EACH (struct behaviour, behaviour, world->behaviours) LIST_PUSH(ids, behaviour->id);
    LIST_SORT(ids, text_compare);
    LIST_EACH (id, ids) encode_behaviour(out, behaviour_find(world, *id));
    LIST_FREE(ids);
}

static void add_leases(struct buffer *out, const struct world *world)
{
    struct arena arena = {0};
    const struct lease_record *leases = leases_copy(world, &arena);
    for (uint32_t i = 0; i < world->leases.count; i++) {
        out_text(out, NULL, leases[i].id);
        out_text(out, NULL, leases[i].client);
        out_seconds(out, NULL, leases[i].until_ms);
    }
    arena_free(&arena);
}

static void add_mind(struct buffer *out, const struct world *world, const struct actor *actor)
{
    struct buffer record = {0};
    mind_write_portable(&record, world, actor);
    out_array(out, NULL);
    for (size_t i = 0; i < record.length; i++) out_whole(out, NULL, (unsigned char)record.bytes[i]);
    out_array_end(out);
    buffer_free(&record);
}

static void add_events(struct buffer *out, const struct world *world)
{
    struct event_printer *printer = memory_allocate(sizeof *printer);
    struct event_reader reader = {&world->log, &(struct event_filter){0}, world->log.oldest - 1,
                                  .end = world->log.newest};
    encode_page(out, printer, &reader, UINT32_MAX, world->now_ms);
    event_printer_free(printer);
    free(printer);
}

static bool is_never_held(struct environment *env, const char *world_name)
{
    (void)env;
    (void)world_name;
    return false;
}

void picture_take(struct buffer *out, struct world *world)
{
    struct error error;
    PROMISE(world_validate(world, &error), "%s", error.detail);
    out_object(out, NULL);
    out_array(out, "state");
    struct environment env = {.is_held = is_never_held};
    encode_world(out, "town", &(struct runner){.owner = "game", .env = &env, .world = world});
    add_spaces(out, world);
    add_behaviours(out, world);
    add_leases(out, world);
    ACTORS_EACH (actor, world->slots) {
        encode_actor(out, world, actor, all_actor_keys());
        if (*actor->base->id) encode_template(out, actor->base);
        add_mind(out, world, actor);
    }
    out_array_end(out);
    add_events(out, world);
    out_object_end(out);
}

void picture_promise_same(struct buffer *picture, struct world *world, const char *what)
{
    struct buffer now = {0};
    picture_take(&now, world);
    promise_same(&now, picture, what);
    buffer_free(&now);
}
