/* Following the rise and fall of the ground along one straight line, with few points. */
#include "nav/ground_parts.h"

/* How far a stretch may stray from the relief, as a share of `agent_climb`. The rest is for the relief's
 * error. */
#define STRAY 0.5

struct stretch {
    const struct ground *ground;
    struct workspace *workspace;
    struct spot from, to;
    double length; /* in cells */
};

static const struct relief *relief_under(const struct ground *ground, const struct crossing *crossing)
{
    return &ground->layout->navmesh->reliefs.items[ground_polygon(ground, crossing->polygon)->relief];
}

static bool is_level_all_along(const struct ground *ground, const crossing_list *crossings, double height)
{
    LIST_EACH (crossing, *crossings) {
        const struct relief *relief = relief_under(ground, crossing);
        if (!relief_is_level(relief) || relief->exact != height) return false;
    }
    return true;
}

/* The samples keep a little off the polygon's edges, so that no two are at one spot. */
static void sample_crossing(const struct stretch *stretch, const struct crossing *crossing, double since)
{
    const struct navmesh *navmesh = stretch->ground->layout->navmesh;
    const struct relief *relief = relief_under(stretch->ground, crossing);
    double cells = (crossing->until - since) * stretch->length;
    if (cells < 0.25) return;
    double inset = MIN(0.5, cells / 2);
    double inner = cells - 2 * inset;
    double part = inner / stretch->length;
    double wanted = relief_is_level(relief)
                        ? 1
                        : 2 * relief_gaps_crossed(relief, part * (stretch->to.u - stretch->from.u),
                                                  part * (stretch->to.v - stretch->from.v));
    uint32_t gaps = (uint32_t)ceil(MIN(MIN(wanted, inner), 2 * TILE_CELLS));
    double first = since + inset / stretch->length;
    double step = inner / MAX(gaps, 1) / stretch->length;
    struct workspace *workspace = stretch->workspace;
    LIST_RESERVE(workspace->samples, workspace->samples.count + gaps + 1);
    struct height_sample *samples = workspace->samples.items + workspace->samples.count;
    workspace->samples.count += gaps + 1;
    for (uint32_t i = 0; i <= gaps; i++)
        samples[i] = (struct height_sample){first + step * i, relief->base, 0, crossing->polygon};
    if (relief_is_level(relief)) return;
    struct lattice lattice = relief_lattice(relief, navmesh->samples.items);
    for (uint32_t i = 0; i <= gaps; i++)
        samples[i].height =
            lattice_height(&lattice, spot_between(stretch->from, stretch->to, samples[i].share));
}

/* The sample between two that is farthest from the line between them, if it is too far; or else 0. */
static uint32_t find_worst(const struct height_sample *samples, uint32_t first, uint32_t last,
                           double tolerance)
{
    uint32_t worst = 0;
    double slope =
        (samples[last].height - samples[first].height) / (samples[last].share - samples[first].share);
    for (uint32_t i = first + 1; i < last; i++) {
        double error = fabs(samples[first].height + slope * (samples[i].share - samples[first].share) -
                            samples[i].height);
        if (error <= tolerance) continue;
        tolerance = error;
        worst = i;
    }
    return worst;
}

/* Douglas and Peucker's way: bend the line at its worst sample until none is too far off. `pending` has the
 * bends that lie ahead, the nearest last. A bend that later ones have made needless is dropped. */
static void find_bends(const struct stretch *stretch)
{
    const struct ground *ground = stretch->ground;
    struct height_sample *samples = stretch->workspace->samples.items;
    index_list *pending = &stretch->workspace->pending;
    index_list *bends = &stretch->workspace->bends;
    double tolerance = MAX(STRAY * ground->agent.agent_climb / ground->agent.cell, 0.3);
    pending->count = bends->count = 0;
    LIST_PUSH(*bends, 0);
    LIST_PUSH(*pending, stretch->workspace->samples.count - 1);
    while (pending->count > 0) {
        uint32_t next = pending->items[pending->count - 1];
        uint32_t worst = find_worst(samples, bends->items[bends->count - 1], next, tolerance);
        if (worst) {
            struct spot spot = spot_between(stretch->from, stretch->to, samples[worst].share);
            struct vec3 point =
                level_point(ground->level, ground_polygon(ground, samples[worst].polygon), spot);
            samples[worst].height = ground_height(ground, point);
            samples[worst].exact = point.along[ground->up];
            LIST_PUSH(*pending, worst);
            continue;
        }
        if (bends->count > 1 && !find_worst(samples, bends->items[bends->count - 2], next, tolerance))
            bends->count--;
        LIST_PUSH(*bends, next);
        pending->count--;
    }
}

static void add_bends(const struct stretch *stretch, point_list *points)
{
    const struct workspace *workspace = stretch->workspace;
    for (uint32_t i = 1; i + 1 < workspace->bends.count; i++) {
        const struct height_sample *bend = &workspace->samples.items[workspace->bends.items[i]];
        struct vec3 point = grid_point(ground_grid(stretch->ground),
                                       spot_between(stretch->from, stretch->to, bend->share), 0);
        point.along[stretch->ground->up] = bend->exact;
        LIST_PUSH(*points, point);
    }
}

void ground_add_stretch(const struct ground *ground, const crossing_list *crossings, struct vec3 end,
                        point_list *points)
{
    struct vec3 start = points->items[points->count - 1];
    if (ground->level && !is_level_all_along(ground, crossings, start.along[ground->up])) {
        const struct grid *grid = ground_grid(ground);
        struct workspace *workspace = ground->workspace;
        struct stretch stretch = {ground, workspace, grid_spot(grid, start), grid_spot(grid, end), 0};
        stretch.length = sqrt(spot_square_span(stretch.from, stretch.to));
        workspace->samples.count = 0;
        LIST_PUSH(workspace->samples, (struct height_sample){.share = 0, .height = grid_height(grid, start)});
        const struct navmesh *navmesh = ground->layout->navmesh;
        LIST_EACH (crossing, *crossings)
            __builtin_prefetch(navmesh->samples.items + relief_under(ground, crossing)->first);
        for (uint32_t i = 0; i < crossings->count; i++)
            sample_crossing(&stretch, &crossings->items[i], i ? crossings->items[i - 1].until : 0);
        LIST_PUSH(workspace->samples, (struct height_sample){.share = 1, .height = grid_height(grid, end)});
        find_bends(&stretch);
        add_bends(&stretch, points);
    }
    LIST_PUSH(*points, end);
}
