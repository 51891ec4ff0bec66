#include "demo/cast.h"

#include <stddef.h>

/* clang-format off */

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

/* clang-format on */
