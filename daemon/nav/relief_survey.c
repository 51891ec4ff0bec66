#include "nav/relief_survey.h"

#define UNKNOWN UINT16_MAX

/* In the order of a floor's steps. */
static const int STEP_U[4] = {0, 1, 0, -1};
static const int STEP_V[4] = {-1, 0, 1, 0};

static void find_bounds(struct survey *survey, const struct polygon *outline)
{
    struct extent extent = extent_empty();
    for (unsigned i = 0; i < outline->count; i++)
        extent_enclose_spot(&extent, polygon_corner(outline, i), 0, 0);
    for (int axis = 0; axis < 2; axis++) {
        survey->first[axis] = MIN((int)extent.min[axis], TILE_CELLS - 1);
        survey->cells[axis] = MAX((int)extent.max[axis] - survey->first[axis], 1);
    }
    for (int u = 0; u < survey->cells[0]; u++) {
        memset(survey->heights[u], 0xff, (size_t)survey->cells[1] * sizeof(uint16_t));
        survey->row_start[u] = survey->cells[1];
        survey->row_end[u] = 0;
    }
}

static void widen_rows(struct survey *survey, struct spot a, struct spot b)
{
    for (int u = (int)MIN(a.u, b.u); u < (int)MAX(a.u, b.u); u++) {
        double near = a.v + (b.v - a.v) * (u - a.u) / (b.u - a.u) - survey->first[1];
        double far = a.v + (b.v - a.v) * (u + 1 - a.u) / (b.u - a.u) - survey->first[1];
        int row = u - survey->first[0];
        survey->row_start[row] = MIN(survey->row_start[row], (int)MIN(near, far));
        survey->row_end[row] = MAX(survey->row_end[row], (int)ceil(MAX(near, far)));
    }
}

static inline bool is_wanted(const struct survey *survey, int u, int v)
{
    return u >= 0 && u < survey->cells[0] && v >= survey->row_start[u] && v < survey->row_end[u] &&
           survey->heights[u][v] == UNKNOWN;
}

static inline void add_step(struct survey *survey, int u, int v, uint32_t floor, uint32_t height)
{
    survey->heights[u][v] = (uint16_t)height;
    survey->steps[survey->step_count++] = (struct survey_step){(uint8_t)u, (uint8_t)v, floor};
}

/* Starts from the cell's floor that is within a step of a corner's height, if it has one. */
static void seed(struct survey *survey, int u, int v, uint32_t height)
{
    if (!is_wanted(survey, u, v)) return;
    const struct recast_job *job = survey->job;
    int column = (survey->first[0] + u + job->border) * job->side + survey->first[1] + v + job->border;
    for (uint32_t floor = survey->tile->columns[column]; floor < survey->tile->columns[column + 1]; floor++) {
        uint32_t found = survey->tile->floors[floor].height;
        if (abs((int)found - (int)height) > job->climb) continue;
        add_step(survey, u, v, floor, found);
        return;
    }
}

/* Goes on from the cells that have a height to all that one can walk to. */
static void walk(struct survey *survey)
{
    const struct recast_floor *floors = survey->tile->floors;
    for (uint32_t i = 0; i < survey->step_count; i++) {
        struct survey_step from = survey->steps[i];
#pragma GCC unroll 4
        for (int way = 0; way < 4; way++) {
            uint32_t floor = floors[from.floor].steps[way];
            int u = from.u + STEP_U[way];
            int v = from.v + STEP_V[way];
            if (floor != NO_FLOOR && is_wanted(survey, u, v))
                add_step(survey, u, v, floor, floors[floor].height);
        }
    }
}

/* Gives each of the other cells the height of the nearest. */
static void spread(struct survey *survey)
{
    for (uint32_t i = 0; i < survey->step_count; i++) {
        struct survey_step from = survey->steps[i];
        for (int way = 0; way < 4; way++) {
            int u = from.u + STEP_U[way];
            int v = from.v + STEP_V[way];
            if (is_wanted(survey, u, v)) add_step(survey, u, v, NO_FLOOR, survey->heights[from.u][from.v]);
        }
    }
}

void survey_polygon(struct survey *survey, const struct recast_job *job, const struct recast_tile *tile,
                    const struct recast_polygon *polygon)
{
    const struct polygon *outline = &polygon->outline;
    survey->job = job;
    survey->tile = tile;
    survey->step_count = 0;
    find_bounds(survey, outline);
    for (unsigned i = 0; i < outline->count; i++)
        widen_rows(survey, polygon_corner(outline, i), polygon_corner(outline, polygon_next(outline, i)));
    for (unsigned i = 0; i < outline->count; i++)
        for (int around = 0; around < 4; around++)
            seed(survey, (int)outline->corners[i].u - survey->first[0] - around / 2,
                 (int)outline->corners[i].v - survey->first[1] - around % 2, polygon->heights[i]);
    walk(survey);

    survey->low = survey->high = survey->step_count ? survey->heights[survey->steps[0].u][survey->steps[0].v]
                                                    : (uint16_t)polygon->heights[0];
    for (uint32_t i = 0; i < survey->step_count; i++) {
        uint16_t height = survey->heights[survey->steps[i].u][survey->steps[i].v];
        survey->low = MIN(survey->low, height);
        survey->high = MAX(survey->high, height);
    }
}

bool survey_is_even(const struct survey *survey)
{
    if (survey->low != survey->high) return false;
    const struct recast_floor *floors = survey->tile->floors;
    for (uint32_t i = 0; i < survey->step_count; i++)
        for (int way = 0; way < 4; way++) {
            uint32_t floor = floors[survey->steps[i].floor].steps[way];
            if (floor != NO_FLOOR && floors[floor].height != survey->low) return false;
        }
    return true;
}

/* The samples near the polygon's edges lie outside it, so they need heights there. */
static void fill_bounds(struct survey *survey)
{
    for (int u = 0; u < survey->cells[0]; u++) {
        survey->row_start[u] = 0;
        survey->row_end[u] = survey->cells[1];
    }
    walk(survey);
    spread(survey);
}

/* The cell nearest to a sample. */
static int cell_of(const struct relief *relief, int axis, int sample)
{
    int gaps = relief->samples[axis] - 1;
    return (sample * (relief->cells[axis] - 1) + gaps / 2) / gaps;
}

static void take_samples(const struct survey *survey, struct relief *relief, int spacing,
                         sample_list *samples)
{
    for (int axis = 0; axis < 2; axis++)
        relief->samples[axis] = (uint8_t)MAX((survey->cells[axis] + spacing - 2) / spacing + 1, 2);
    samples->count = relief->first;
    for (int row = 0; row < relief->samples[0]; row++)
        for (int column = 0; column < relief->samples[1]; column++)
            LIST_PUSH(*samples, survey->heights[cell_of(relief, 0, row)][cell_of(relief, 1, column)]);
}

static bool fits(const struct survey *survey, uint32_t inner_count, const struct relief *relief,
                 const sample_list *samples, double tolerance)
{
    for (uint32_t i = inner_count; i-- > 0;) {
        struct survey_step step = survey->steps[i];
        struct spot middle = {relief->u + step.u + 0.5, relief->v + step.v + 0.5};
        if (fabs(relief_sample(relief, samples->items, middle) - survey->heights[step.u][step.v]) > tolerance)
            return false;
    }
    return true;
}

struct relief survey_fit(struct survey *survey, double tolerance, sample_list *samples)
{
    struct relief relief = {.step = 1,
                            .u = (uint32_t)survey->first[0],
                            .v = (uint32_t)survey->first[1],
                            .first = samples->count,
                            .cells = {(uint8_t)survey->cells[0], (uint8_t)survey->cells[1]},
                            .samples = {2, 2}};
    if (survey->high - survey->low <= tolerance) {
        for (int i = 0; i < 4; i++) LIST_PUSH(*samples, (uint16_t)((survey->low + survey->high) / 2));
        return relief;
    }
    uint32_t inner_count = survey->step_count;
    fill_bounds(survey);
    for (int spacing = TILE_CELLS;; spacing /= 2) {
        take_samples(survey, &relief, spacing, samples);
        if (spacing == 1 || fits(survey, inner_count, &relief, samples, tolerance)) return relief;
    }
}
