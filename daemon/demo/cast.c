#include "demo/cast.h"

#include <string.h>

/* clang-format off */

#define PLATFORM {.x = 12.5 * METRE, .y = 6 * METRE, .z = 1.6 * METRE}
#define INN AT(-21.5, 15.5)

#define END {.activity = NULL}

#define NORTH {.y = 1}
#define SOUTH {.y = -1}
#define EAST {.x = 1}
#define WEST {.x = -1}

static const struct skill
    bow[]   = {{"shoot", .range = 14 * METRE, .min_range = 2 * METRE},
               {"stab", .range = 2 * METRE}, {.id = NULL}},
    herbs[] = {{"mend", .range = 10 * METRE, .cooldown = 6, .below = 0.7}, {.id = NULL}};

/* In the order of `enum archetype_index`. */
const struct archetype archetypes[ARCHETYPE_COUNT] = {
/*   id           kind        faction    guard hello fight  flee alarm sneak  fov leash health walk  run */
    {"rogue",     "player",   "",        false,   0,    0,    0,    0,   60, 150,    0,   200,   0,   0,
     .damage = 25},
    {"townsfolk", "npc",      "town",    false,  60,    0,  100,  100,    5, 150,    0,    50,  90, 260,
     .damage = 1},
    {"worker",    "npc",      "town",    false,  60,    0,  100,    0,    5, 150,    0,    50, 110, 260,
     .damage = 1},
    {"beggar",    "npc",      "town",    false,  60,    0,  100,    0,    5, 150,    0,    50, 110, 260,
     .damage = 1, .behaviour = BEGGING},
    {"guard",     "npc",      "watch",   true,   30,   40, -100,  100,    5, 150,    0,   150, 130, 340,
     .damage = 5},
    {"sentry",    "npc",      "watch",   true,   30,   40, -100,  100,    5, 150,  420,   150, 130, 340,
     .damage = 5},
    {"bandit",    "npc",      "bandits", false,   0,   40,    0,    0,    5, 150, 2500,    60, 130, 300,
     .damage = 5},
    {"archer",    "npc",      "bandits", false,   0,   40,    0,    0,    5, 150, 2500,    60, 130, 300,
     .damage = 5, .skills = bow},
    {"healer",    "npc",      "bandits", false,   0,   40,    0,    0,    5, 150, 2500,    60, 130, 300,
     .damage = 5, .healing = 10, .skills = herbs},
    {"wolf",      "creature", "wolves",  false,   0,   30,    0,    0,    5, 200, 1750,    20, 110, 340,
     .damage = 3},
    {"deer",      "creature", "deer",    false,   0,    0,  100,    0,    5, 300, 1400,    20,  90, 400,
     .damage = 1},
    {"tame",      "creature", "",        false,   0,    0,  100,    0,    5, 200,    0,    10, 100, 200,
     .damage = 1},
};

/* An hour takes 7.5 s, so a walk across the town takes three of them. */
static const struct chore
    /* She is up all night, and so is at her stall for both of the day's thefts. */
    baker[]    = {{ 7, "sell", .place_count = 0},
                  {15, "sleep",  1, .places = {AT(-31, 5)}, .asleep = true},
                  {21, "bake", .place_count = 0}, END},
    smith[]    = {{ 6, "forge", .place_count = 0},
                  {16, "drink",  1, .places = {INN}, .wander = 2 * METRE},
                  {22, "sleep",  1, .places = {AT(-4, -16)}, .asleep = true}, END},
    weaver[]   = {{ 6, "weave", .place_count = 0},
                  {12, "shop",   1, .places = {AT(-1, 1)}, .wander = 4 * METRE},
                  {16, "drink",  1, .places = {INN}, .wander = 2 * METRE},
                  {21, "sleep",  1, .places = {AT(4, 17)}, .asleep = true}, END},
    elder[]    = {{ 7, "stroll", 3, .places = {AT(-8, -21), AT(-12, -13), AT(-29, -12)}},
                  {19, "sleep", .asleep = true}, END},
    /* He has his sheep in again before the gate is shut. */
    shepherd[] = {{ 8, "graze",  1, .places = {AT(20, -2)}, .wander = 2 * METRE},
                  {13, "shear",  1, .places = {AT(8, -21)}},
                  {20, "sleep", .asleep = true}, END},
    beggar[]   = {{ 6, "sit", .place_count = 0},
                  {23, "sleep",  1, .places = {AT(-8, 8)}, .asleep = true}, END},
    day_watch[]   = {{ 6, "watch", 4, .places = {PLATFORM, AT(9, 22), PLATFORM, AT(11, -8)}},
                     {20, "sleep", 1, .places = {AT(12.5, 12)}, .asleep = true}, END},
    night_watch[] = {{19, "watch", 4, .places = {PLATFORM, AT(9, -9), AT(4, -22), AT(-9, -20)}},
                     { 6, "sleep", .asleep = true}, END},
    sluggard[] = {{ 0, "sleep", .asleep = true}, END},
    /* By night the wolves can't see the deer from their den. */
    hunter[]   = {{ 6, "rest", .place_count = 0},
                  {20, "prowl",  1, .places = {AT(38, 21)}, .wander = 5 * METRE}, END},
    grazer[]   = {{ 0, "graze", .wander = 3 * METRE}, END};

/* A world that an earlier release left is cleared by these ids too, so none can be dropped. */
const struct character cast[CAST_SIZE] = {
    [PLAYER] =
    {"wren",          ROGUE,     NORTH, .home = AT(6, -12)},
    {"baker-maud",    TOWNSFOLK, EAST,  .home = AT(-25, 3),   baker},
    {"smith-orrin",   TOWNSFOLK, NORTH, .home = AT(-2, -9),   smith},
    {"weaver-isolde", WORKER,    SOUTH, .home = AT(1, 17),    weaver},
    {"old-tobin",     WORKER,    EAST,  .home = AT(-21, -19), elder},
    {"shepherd-finn", WORKER,    SOUTH, .home = AT(6, -4),    shepherd},
    {"beggar-pip",    BEGGAR,    SOUTH, .home = AT(-4, -2),   beggar},
    {"guard-aldric",  GUARD,     NORTH, .home = AT(-14, 4)},
    {"guard-brenna",  SENTRY,    EAST,  .home = PLATFORM,     day_watch},
    {"guard-osric",   SENTRY,    WEST,  .home = AT(12.5, 10), night_watch},
    {"cat-biscuit",   TAME,      SOUTH, .home = AT(3, 16),    .leader = "weaver-isolde"},
    {"sheep-dolly",   TAME,      SOUTH, .home = AT(4, -2),    .leader = "shepherd-finn"},
    {"sheep-molly",   TAME,      SOUTH, .home = AT(7, -1),    .leader = "sheep-dolly"},
    {"bandit-rook",   BANDIT,    WEST,  .home = AT(40, -13)},
    {"bandit-sable",  ARCHER,    NORTH, .home = AT(43, -9)},
    {"bandit-moss",   HEALER,    EAST,  .home = AT(44, -13)},
    {"bandit-grub",   BANDIT,    NORTH, .home = AT(43, -17),  sluggard},
    {"wolf-greymane", WOLF,      WEST,  .home = AT(48, 22),   hunter},
    {"wolf-bramble",  WOLF,      WEST,  .home = AT(50, 18),   hunter},
    {"wolf-ash",      WOLF,      WEST,  .home = AT(50, 26),   hunter},
    {"deer-fern",     DEER,      NORTH, .home = AT(33, 24),   grazer},
    {"deer-hazel",    DEER,      SOUTH, .home = AT(34, 18),   grazer},
};
/* clang-format on */

bool cast_has(const char *id)
{
    for (int i = 0; i < CAST_SIZE; i++)
        if (strcmp(cast[i].id, id) == 0) return true;
    return false;
}
