#include "demo/script.h"

#include "base/memory.h"

/* clang-format off */
static const struct scene script[] = {
    /* Wren is greeted at the baker's stall, then leaves town against a storm. */
    {    0, false, GAIT_WALK,  DEED_NONE,      .goal = AT(-200, 120)},
    { 9000, true,  GAIT_WALK,  DEED_NONE,      .goal = AT(1150, 800)},

    /* She creeps up on the wolves and kills one. The others chase her to the end of their leash. */
    {18000, true,  GAIT_SNEAK, DEED_NONE,      .goal = AT(1750, 700)},
    {24000, true,  GAIT_RUN,   DEED_HUNT,      .victim = "wolf-ash"},
    {29000, false, GAIT_RUN,   DEED_NONE,      .goal = AT(1200, 1000)},

    /* Back in town she robs the baker, who flees. The guards come, and she resists. */
    {38000, false, GAIT_WALK,  DEED_NONE,      .goal = AT(150, 300)},
    {45000, false, GAIT_SNEAK, DEED_NONE,      .goal = AT(-50, 250)},
    {48000, false, GAIT_RUN,   DEED_ROB,       .victim = "baker-maud"},

    /* She drinks a potion and leaves them searching, thinks better of it, pays her fine and goes home. */
    {58000, false, GAIT_SNEAK, DEED_VANISH,    .goal = AT(-550, -350)},
    {66000, false, GAIT_WALK,  DEED_SURRENDER, .goal = AT(-550, -350)},
    {75000, false, GAIT_WALK,  DEED_NONE,      .goal = AT(-900, -300)},
};
/* clang-format on */

const struct scene *script_scene_at(int64_t elapsed_ms)
{
    const struct scene *scene = &script[COUNT_OF(script) - 1];
    while (scene->start_ms > elapsed_ms % ROUND_MS) scene--;
    return scene;
}
