#include "nav/bake_options.h"

bool bake_options_check(const struct bake_options *options, struct error *error)
{
    double cell = options->cell;
    if (!(cell >= 1e-9 && cell <= 1e9))
        return fail(error, ERROR_INVALID_VALUE, "`cell` must be from 1e-9 to 1e9");
    if (!(options->agent_radius >= cell / 2 && options->agent_radius <= 32 * cell))
        return fail(
            error, ERROR_INVALID_VALUE,
            "`agent_radius` (%g) must be from half of `cell` (%g) to 32 times it; a `cell` of half the "
            "radius is usual",
            options->agent_radius, cell);
    if (!(options->agent_height >= cell && options->agent_height <= 200 * cell))
        return fail(error, ERROR_INVALID_VALUE, "`agent_height` (%g) must be from 1 to 200 times `cell` (%g)",
                    options->agent_height, cell);
    if (!(options->agent_climb >= 0 && options->agent_climb < options->agent_height))
        return fail(error, ERROR_INVALID_VALUE,
                    "`agent_climb` (%g) must be at least 0 and less than `agent_height` (%g)",
                    options->agent_climb, options->agent_height);
    if (!(options->agent_slope >= 0 && options->agent_slope < 90))
        return fail(error, ERROR_INVALID_VALUE, "`agent_slope` must be at least 0 and less than 90 degrees");
    return true;
}

struct box bake_bounds(const struct mesh *mesh)
{
    struct box bounds = box_empty();
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++)
        for (unsigned i = 0; i < 3; i++) {
            struct vec3 corner = mesh_corner(mesh, triangle, i);
            box_enclose(&bounds, corner, corner);
        }
    return bounds;
}

bool bake_check_bounds(const struct box *bounds, struct frame frame, const struct bake_options *options,
                       struct error *error)
{

    struct vec3 size = vec3_minus(bounds->max, bounds->min);
    double metre = frame.units_per_metre;
    double width = MAX(size.along[(frame.up + 1) % AXIS_COUNT], size.along[(frame.up + 2) % AXIS_COUNT]);
    if (width > MAX_LEVEL_WIDTH_CELLS * options->cell)
        return fail(error, ERROR_LIMIT_EXCEEDED,
                    "the level is %g m across, and at this `cell` the limit is %g m. " UNITS_ADVICE
                    "; otherwise remove what lies far out, or raise `cell`",
                    width / metre, MAX_LEVEL_WIDTH_CELLS * options->cell / metre);
    if (size.along[frame.up] > MAX_LEVEL_HEIGHT_CELLS * options->cell)
        return fail(error, ERROR_LIMIT_EXCEEDED,
                    "the level is %g m tall, and at this `cell` the limit is %g m. " UNITS_ADVICE
                    "; if it lies on its side, give `up`; otherwise remove the sky, or raise `cell`",
                    size.along[frame.up] / metre, MAX_LEVEL_HEIGHT_CELLS * options->cell / metre);
    return true;
}
