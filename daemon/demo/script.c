#include "demo/script.h"

#include "base/memory.h"

#define NIGHT_VISIBILITY 0.5

/* Dusk is from 19:00 to 21:00, and dawn from 5:00 to 7:00. */
#define DARKEST_HOUR 1
#define HALF_NIGHT_HOURS 4
#define TWILIGHT_HOURS 2

const struct vec3 storm_wind = {.x = -0.9};

/* clang-format off */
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

double script_visibility_at(double hour)
{
    double hours_off = fabs(remainder(hour - DARKEST_HOUR, 24));
    double daylight = fmin(fmax((hours_off - HALF_NIGHT_HOURS) / TWILIGHT_HOURS, 0), 1);
    return round(10 * (NIGHT_VISIBILITY + (1 - NIGHT_VISIBILITY) * daylight)) / 10;
}
