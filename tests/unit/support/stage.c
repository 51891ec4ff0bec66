#include "tests/unit/support/stage.h"

#include "sim/validate.h"
#include "tests/unit/support/runner.h"

#include <stdarg.h>
#include <stdio.h>

struct world *stage_create(void)
{
    struct world *world;
    world_create(&world, 1);
    stage_play(world, "world clock=manual");
    return world;
}

void stage_apply(struct world *world, const struct update *update)
{
    struct error error = {0};
    const struct author author = {.client = STAGE_CLIENT, .is_owner = true};
    REQUIRE(update_check(world, update, &author, &DEFAULT_LIMITS, &error), "refused: %s", error.detail);
    struct skipped skipped = {0};
    update_apply(world, update, &author, &skipped);
    skipped_free(&skipped);
}

void stage_validate(const struct world *world)
{
    struct error error;
    REQUIRE(world_validate(world, &error), "%s", error.detail);
}

void stage_finish(struct world *world, struct random *random)
{
    while (!timeline_work(world, 1 + random_below(random, 8))) continue;
    stage_validate(world);
}

void stage_play(struct world *world, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    REQUIRE(length >= 0, "out of memory");

    struct script script;
    script_parse(&script, text);
    free(text);
    stage_apply(world, &script.update);
    script_free(&script);
    stage_finish(world, &(struct random){0});
}

struct actor *stage_actor(const struct world *world, const char *id)
{
    struct actor *actor = world_find(world, id);
    REQUIRE(actor, "there is no actor \"%s\"", id);
    return actor;
}
