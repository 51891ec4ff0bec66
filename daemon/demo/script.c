#include "demo/script.h"

#include "base/memory.h"

/* clang-format off */

/* A point on the ground. */
#define AT(east, north) {.x = (east), .y = (north)}

static const struct archetype
/*           kind        guard  hello fight flee sneak leash health walk  run damage  rest */
    rogue = {"player",   false,    0,    0,   0,   60,    0,   200, 180, 380,    10,    0},
    folk  = {"npc",      false,   60,   30, 100,    5,    0,    50,  90, 260,     1, 2000},
    guard = {"npc",      true,    30,   30,   0,    5, 1200,   150, 130, 340,     5, 1000},
    wolf  = {"creature", false,    0,   90,   0,    5,  700,    20, 140, 340,     3, 1500},
    cat   = {"creature", false,    0,    0, 100,    5,    0,    10, 110, 300,     1,    0};

const struct character cast[CAST_SIZE] = {
    [PLAYER] =
    {"wren",          &rogue,   0, 1, {AT(-900, -300)}, NULL},
    {"baker-maud",    &folk,   80, 1, {AT(-200, 250)}, NULL},
    {"smith-orrin",   &folk,  200, 1, {AT(350, -450)}, NULL},
    {"weaver-isolde", &folk,  150, 3, {AT(-800, 600), AT(-300, 450), AT(300, 700)}, NULL},
    {"old-tobin",     &folk,  250, 1, {AT(-1300, -900)}, NULL},
    {"shepherd-finn", &folk,  100, 2, {AT(750, -350), AT(1350, -350)}, NULL},
    {"guard-aldric",  &guard,   0, 3, {AT(0, -100), AT(800, -500), AT(800, 450)}, NULL},
    {"guard-brenna",  &guard,   0, 4, {AT(100, 100), AT(-700, 500), AT(-600, -500), AT(0, -600)}, NULL},
    {"wolf-greymane", &wolf,  120, 1, {AT(2300, 500)}, NULL},
    {"wolf-bramble",  &wolf,  120, 1, {AT(2250, 350)}, "wolf-greymane"},
    {"wolf-ash",      &wolf,  120, 1, {AT(2150, 600)}, "wolf-greymane"},
    {"cat-biscuit",   &cat,    60, 3, {AT(-500, -100), AT(400, -200), AT(100, 500)}, NULL},
};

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
