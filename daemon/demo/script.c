#include "demo/script.h"

#include "base/memory.h"

/* clang-format off */

/* A point on the ground, in metres. */
#define AT(east, north) {.x = (east) * METRE, .y = (north) * METRE}

#define NORTH {.y = 1}
#define WEST {.x = -1}

static const struct archetype
/*            kind        faction    guard  hello fight  flee alarm sneak  fov leash health walk  run damage   rest */
    rogue  = {"player",   "",        false,    0,    0,    0,    0,   60, 150,    0,   200, 180, 400,    10,     0},
    folk   = {"npc",      "town",    false,   60,    0,  100,  100,    5, 150,    0,    50,  90, 260,     1,  6000},
    guard  = {"npc",      "watch",   true,    30,   40, -100,  100,    5, 150,    0,   150, 130, 340,     5,  4000},
    bandit = {"npc",      "bandits", false,    0,   40,    0,    0,    5, 150, 1400,    60, 130, 300,     5,  8000},
    wolf   = {"creature", "wolves",  false,    0,   30,    0,    0,    5, 200, 2100,    20, 110, 340,     3, 20000},
    deer   = {"creature", "deer",    false,    0,    0,  100,    0,    5, 300,    0,    20,  90, 400,     1,  7000},
    cat    = {"creature", "",        false,    0,    0,  100,    0,    5, 200,    0,    10, 110, 300,     1,     0};

/* A world that an earlier release left is cleared by these ids too, so none can be dropped. */
const struct character cast[CAST_SIZE] = {
    [PLAYER] =
    {"wren",          &rogue,    0, 1, .stops = {AT(6, -12)}},
    {"baker-maud",    &folk,    30, 1, .stops = {AT(-25, 3)}},
    {"smith-orrin",   &folk,    60, 1, .stops = {AT(-2, -9)}},
    {"weaver-isolde", &folk,   100, 2, .stops = {AT(2, 12), AT(1, 2)}},
    {"old-tobin",     &folk,   120, 1, .stops = {AT(-14, -17)}},
    {"shepherd-finn", &folk,    70, 2, .stops = {AT(10, 4), AT(19, 4)}},
    {"guard-aldric",  &guard,    0, 1, .stops = {AT(-14, 4)}, .outlook = NORTH},
    {"guard-brenna",  &guard,    0, 3, .stops = {AT(11, 11), AT(11, -2), AT(5, 3)}},
    {"cat-biscuit",   &cat,     60, 3, .stops = {AT(-26, -12), AT(-19, -11), AT(-22, -19)}},
    {"bandit-rook",   &bandit,   0, 1, .stops = {AT(40, -13)}, .outlook = WEST},
    {"bandit-sable",  &bandit,  60, 1, .stops = {AT(43, -9)}},
    {"bandit-grub",   &bandit,   0, 1, .stops = {AT(43, -17)}, .sleeps = true},
    {"wolf-greymane", &wolf,    40, 2, .stops = {AT(53, 22), AT(36, 21)}},
    {"wolf-bramble",  &wolf,    40, 2, .stops = {AT(53, 18), AT(36, 18)}},
    {"wolf-ash",      &wolf,    40, 2, .stops = {AT(52, 26), AT(36, 24)}},
    {"deer-fern",     &deer,   100, 1, .stops = {AT(27, 23)}},
    {"deer-hazel",    &deer,   100, 1, .stops = {AT(27, 18)}},
};

static const struct scene script[] = {
    /* Wren is greeted by the smith, and creeps behind the guard of the market. */
    {    0, false, GAIT_WALK,  .goal = AT(-7, -3)},
    { 7000, false, GAIT_SNEAK, .goal = AT(-20, -2)},

    /* A stone draws him off, and she robs the stall. The baker fetches him, and Wren pays her fine. */
    {17000, false, GAIT_SNEAK, .goal = AT(-24, 1), DEED_THROW, .landing = AT(-6, 17)},
    {25000, false, GAIT_WALK,  .goal = AT(-24, 1), DEED_STEAL, .victim = "baker-maud"},
    {27000, false, GAIT_WALK,  .goal = AT(-18, -3)},

    /* She leaves town against a storm, and shoots the bandits' lookout, who calls for help. */
    {40000, true,  GAIT_WALK,  .goal = AT(18, -13)},
    {55000, false, GAIT_SNEAK, .goal = AT(25, -13)},
    {60000, false, GAIT_WALK,  .goal = AT(25, -13), DEED_SHOOT, .victim = "bandit-rook"},

    /* She outruns them, so they go home to heal, and so does she. */
    {65000, false, GAIT_RUN,   .goal = AT(-6, -14)},
    {80000, false, GAIT_WALK,  .goal = AT(6, -12)},
};
/* clang-format on */

const struct scene *script_scene_at(int64_t elapsed_ms)
{
    const struct scene *scene = &script[COUNT_OF(script) - 1];
    while (scene->start_ms > elapsed_ms % ROUND_MS) scene--;
    return scene;
}
