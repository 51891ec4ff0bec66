#include "nav/ground.h"

#include "nav/flat.h"
#include "nav/ground_cost.h"
#include "nav/ground_parts.h"

/* What a layout takes, with its part of Detour's mesh and of the lists that grow with it. */
#define LAYOUT_BYTES (4 * KIB)
#define PIECE_BYTES 720
#define DOOR_BYTES (sizeof(struct layout_door) + 2 * sizeof(struct extent_node))

static uint64_t new_number(void)
{
    static _Atomic uint64_t last;
    return ++last;
}

/* Works out the doors' areas, and returns the navmesh that they are on. */
static struct navmesh *place_doors(struct ground *ground, struct frame frame, const struct door *doors)
{
    uint32_t count = ground->door_count;
    if (!ground->level) {
        ground->flat = memory_allocate(sizeof *ground->flat);
        ground->flat->grid = flat_grid(frame, doors, count);
    }
    struct navmesh *navmesh = ground->level ? ground->level->navmesh : ground->flat;
    ground->is_shut = memory_allocate(count * sizeof *ground->is_shut);
    ground->areas = memory_allocate(count * sizeof *ground->areas);
    for (uint32_t i = 0; i < count; i++) {
        struct door_area area = door_area_of(&doors[i], &navmesh->grid, &ground->agent);
        ground->areas[i] = ground->level ? area : door_area_widened(&area, 0);
        ground->is_shut[i] = !doors[i].is_open;
    }
    if (!ground->level) ground->inner = flat_build(navmesh, ground->areas, count);
    return navmesh;
}

static void lay_doors(struct ground *ground, struct frame frame, const struct door *doors)
{
    struct navmesh *navmesh = place_doors(ground, frame, doors);
    ground->has_laid_out = layout_share(&ground->layout, navmesh, ground->areas, ground->door_count);
    free(ground->areas);
    ground->areas = NULL;
    ground->islands = memory_allocate(ground->layout->junctions.count * sizeof *ground->islands);
}

static struct ground *begin(struct ground **ground, struct level *level, struct frame frame,
                            uint32_t door_count)
{
    struct ground *made = *ground = memory_allocate(sizeof *made);
    made->serial = made->version = new_number();
    made->level = level ? level_hold(level) : NULL;
    made->agent = level ? level->options : bake_defaults(frame);
    made->up = frame.up;
    made->inner = extent_everywhere();
    made->door_count = door_count;
    return made;
}

void ground_create(struct ground **ground, struct level *level, struct frame frame, const struct door *doors,
                   uint32_t door_count)
{
    struct ground *made = begin(ground, level, frame, door_count);
    if (door_count > 0)
        lay_doors(made, frame, doors);
    else if (level)
        made->layout = level->plain;
    if (made->layout) made->workspace = &made->layout->workspace;
}

void ground_destroy(struct ground *ground)
{
    if (!ground) return;
    if (ground->door_count > 0) layout_release(ground->layout);
    if (ground->flat) navmesh_free(ground->flat);
    level_release(ground->level);
    free(ground->flat);
    free(ground->is_shut);
    free(ground->areas);
    free(ground->islands);
    free(ground);
}

struct foreseeing {
    struct level *level;
    struct frame frame;
    const struct door *doors;
    uint32_t door_count;
    struct ground *ground; /* which gets no layout */
    struct ground_cost cost;
};

static void foresee(void *context)
{
    struct foreseeing *foreseeing = context;
    const struct level *level = foreseeing->level;
    uint32_t count = foreseeing->door_count;
    struct ground *ground = begin(&foreseeing->ground, foreseeing->level, foreseeing->frame, count);
    const struct navmesh *navmesh = place_doors(ground, foreseeing->frame, foreseeing->doors);
    struct layout_survey survey = layout_survey(navmesh, ground->areas, count);

    uint64_t polygons = navmesh->polygons.count;
    uint64_t uncut = level ? level->plain->bytes + polygons * (sizeof(struct polygon) + sizeof(uint32_t))
                           : navmesh_bytes(navmesh) + polygons * PIECE_BYTES;
    uint64_t covered =
        survey.crowding * sizeof(uint32_t) * 3 / 2; /* at the most, with the list's spare room */
    uint64_t layout = LAYOUT_BYTES + uncut + survey.pieces * PIECE_BYTES + count * DOOR_BYTES + covered;
    uint64_t own = sizeof *ground + count * sizeof *ground->is_shut + survey.pieces * sizeof *ground->islands;
    /* On the flat each ground has a navmesh of its own, and so a layout too. */
    foreseeing->cost =
        level ? (struct ground_cost){layout, own, survey} : (struct ground_cost){0, layout + own, survey};
}

struct ground_cost ground_foresee(struct level *level, struct frame frame, const struct door *doors,
                                  uint32_t door_count)
{
    struct foreseeing foreseeing = {level, frame, doors, .door_count = door_count};
    bool is_done = memory_attempt(foresee, &foreseeing);
    ground_destroy(foreseeing.ground);
    if (!is_done) memory_exhausted();
    return foreseeing.cost;
}

uint32_t ground_polygons_laid(const struct ground *ground)
{
    return ground->has_laid_out ? ground->layout->polygons.count : 0;
}

void ground_set_open(struct ground *ground, uint32_t door, bool is_open)
{
    if (ground->is_shut[door] == !is_open) return;
    ground->is_shut[door] = !is_open;
    ground->are_islands_known = false;
    ground->version = new_number();
    if (ground_is_shown(ground)) layout_set_shut(ground->layout, door, !is_open);
}

uint64_t ground_version(const struct ground *ground)
{
    return ground->version;
}

const struct bake_options *ground_agent(const struct ground *ground)
{
    return &ground->agent;
}

bool ground_go_straight(struct ground *ground, const struct place *from, struct vec3 toward,
                        struct place *end)
{
    enum axis up = ground->up;
    toward.along[up] = from->point.along[up];
    if (!ground->layout) {
        *end = (struct place){.point = toward};
        return true;
    }
    ground_prepare(ground);
    crossing_list *crossings = &ground->workspace->crossings;
    struct spot start = grid_spot(ground_grid(ground), from->point);
    struct spot goal = grid_spot(ground_grid(ground), toward);
    bool is_clear = layout_trace(ground->layout, (uint32_t)from->polygon, start, goal, crossings);
    const struct crossing *last = &crossings->items[crossings->count - 1];
    if (is_clear) {
        toward.along[up] = ground_point(ground, last->polygon, goal, toward).along[up];
    } else {
        double share = last->until - POLYGON_HAIR / sqrt(spot_square_span(start, goal));
        if (!(share > 0)) {
            *end = *from;
            return false;
        }
        while (last > crossings->items && last[-1].until >= share) last--;
        toward = ground_point(ground, last->polygon, spot_between(start, goal, share), toward);
    }
    *end = (struct place){toward, last->polygon, ground_island(ground, last->polygon)};
    return is_clear;
}
