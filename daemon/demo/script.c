#include "demo/script.h"

#include "base/memory.h"

#define HEAD_START_MS 3000

/* clang-format off */

/* A point on the ground, in metres. */
#define AT(east, north) {.x = (east) * METRE, .y = (north) * METRE}
#define PLATFORM {.x = 12.5 * METRE, .y = 6 * METRE, .z = 1.6 * METRE}

#define NORTH {.y = 1}
#define SOUTH {.y = -1}
#define EAST {.x = 1}
#define WEST {.x = -1}

static const struct archetype
/*            kind        faction    guard  hello fight  flee alarm sneak  fov leash health walk  run damage */
    rogue  = {"player",   "",        false,    0,    0,    0,    0,   60, 150,    0,   200,   0,   0,    10},
    folk   = {"npc",      "town",    false,   60,    0,  100,  100,    5, 150,    0,    50,  90, 260,     1},
    worker = {"npc",      "town",    false,   60,    0,  100,    0,    5, 150,  140,    50,  90, 110,     1},
    guard  = {"npc",      "watch",   true,    30,   40, -100,  100,    5, 150,    0,   150, 130, 340,     5},
    sentry = {"npc",      "watch",   true,    30,   40, -100,  100,    5, 150,  420,   150, 130, 150,     5},
    bandit = {"npc",      "bandits", false,    0,   40,    0,    0,    5, 150, 2500,    60, 130, 300,     5},
    wolf   = {"creature", "wolves",  false,    0,   30,    0,    0,    5, 200, 1750,    20, 110, 340,     3},
    deer   = {"creature", "deer",    false,    0,    0,  100,    0,    5, 300, 1400,    20,  90, 400,     1},
    tame   = {"creature", "",        false,    0,    0,  100,    0,    5, 200,    0,    10, 100, 200,     1};

/* A world that an earlier release left is cleared by these ids too, so none can be dropped. */
const struct character cast[CAST_SIZE] = {
    [PLAYER] =
    {"wren",          &rogue,  NORTH, 1, .homes = {AT(6, -12)}},
    {"baker-maud",    &folk,   EAST,  1, .homes = {AT(-25, 3)}},
    {"smith-orrin",   &folk,   NORTH, 1, .homes = {AT(-2, -9)}},
    {"weaver-isolde", &worker, SOUTH, 4, .homes = {AT(1, 17), AT(-1, 1), AT(-22, 16), AT(-8, 23)}},
    {"old-tobin",     &worker, EAST,  3, .homes = {AT(-21, -19), AT(-8, -21), AT(-29, -8)}},
    {"shepherd-finn", &worker, SOUTH, 3, .homes = {AT(6, -4), AT(20, -2), AT(8, -21)}},
    {"guard-aldric",  &guard,  NORTH, 1, .homes = {AT(-14, 4)}},
    {"guard-brenna",  &sentry, EAST,  4, .homes = {PLATFORM, AT(9, 22), PLATFORM, AT(11, -8)}},
    {"cat-biscuit",   &tame,   SOUTH, 1, .homes = {AT(3, 16)}, .leader = "weaver-isolde"},
    {"sheep-dolly",   &tame,   SOUTH, 1, .homes = {AT(4, -2)}, .leader = "shepherd-finn"},
    {"sheep-molly",   &tame,   SOUTH, 1, .homes = {AT(7, -1)}, .leader = "sheep-dolly"},
    {"bandit-rook",   &bandit, WEST,  1, .homes = {AT(40, -13)}},
    {"bandit-sable",  &bandit, NORTH, 1, .homes = {AT(43, -9)}},
    {"bandit-grub",   &bandit, NORTH, 1, .homes = {AT(43, -17)}, .sleeps = true},
    {"wolf-greymane", &wolf,   WEST,  1, .homes = {AT(48, 22)}},
    {"wolf-bramble",  &wolf,   WEST,  1, .homes = {AT(50, 18)}},
    {"wolf-ash",      &wolf,   WEST,  1, .homes = {AT(50, 26)}},
    {"deer-fern",     &deer,   NORTH, 1, .homes = {AT(33, 24)}},
    {"deer-hazel",    &deer,   SOUTH, 1, .homes = {AT(34, 18)}},
};

static const struct scene script[] = {
    /* Wren is greeted by the smith, and creeps behind the guard of the market. */
    {    0, GAIT_WALK,  .goal = AT(-7, -3)},
    { 7000, GAIT_SNEAK, .goal = AT(-20, -2)},

    /* A stone draws him off, and she robs the stall. The baker fetches him, and Wren pays her fine. */
    {17000, GAIT_SNEAK, .goal = AT(-24, 1), DEED_THROW, .landing = AT(-6, 17)},
    {25000, GAIT_WALK,  .goal = AT(-24, 1), DEED_STEAL, .victim = "baker-maud"},
    {27000, GAIT_WALK,  .goal = AT(-18, -3)},

    /* She leaves by the gate against a storm, and shoots the bandits' lookout, who calls for help. */
    {40000, GAIT_WALK,  .goal = AT(11, -13), .stormy = true},
    {52000, GAIT_WALK,  .goal = AT(18, -13), .stormy = true},
    {55000, GAIT_SNEAK, .goal = AT(25, -13)},
    {60000, GAIT_WALK,  .goal = AT(25, -13), DEED_SHOOT, .victim = "bandit-rook"},

    /* She runs back in and the gate is shut on them, so they go home to heal, and so does she. */
    {64000, GAIT_RUN,   .goal = AT(11, -13)},
    {66000, GAIT_RUN,   .goal = AT(3, -13), .gate_is_shut = true},
    {80000, GAIT_WALK,  .goal = AT(6, -12), .gate_is_shut = true},
};
/* clang-format on */

const struct scene *script_scene_at(int64_t elapsed_ms)
{
    const struct scene *scene = &script[COUNT_OF(script) - 1];
    while (scene->start_ms > elapsed_ms % ROUND_MS) scene--;
    return scene;
}

struct vec3 script_home_at(const struct character *character, int64_t elapsed_ms)
{
    /* Each is at another point of its own round, so that they don't all set out together. */
    int64_t own_ms = (elapsed_ms + (character - cast) * HEAD_START_MS) % ROUND_MS;
    return character->homes[own_ms * character->home_count / ROUND_MS];
}
