/* Two tiles divide the line between them differently. Each side is given the other's corners, and then the
 * edges that are the same are joined. */
#include "nav/navmesh.h"

/* An edge with no neighbour, on a line between tiles. */
struct seam {
    uint32_t line;    /* twice its coordinate, plus 1 if that is v */
    float start, end; /* along the line, the lesser first */
    uint32_t polygon, edge;
    bool is_rising; /* the two sides run opposite ways */
};

struct stitching {
    struct navmesh *navmesh;
    double headroom;
    LIST(struct seam) seams;
};

static bool find_seam(const struct navmesh *navmesh, uint32_t index, unsigned edge, struct seam *seam)
{
    const struct polygon *polygon = &navmesh->polygons.items[index];
    if (polygon->neighbours[edge] != NO_POLYGON) return false;
    struct corner a = polygon->corners[edge];
    struct corner b = polygon->corners[polygon_next(polygon, edge)];
    bool is_v = a.v == b.v;
    if (is_v == (a.u == b.u)) return false;
    uint32_t coordinate = (uint32_t)(is_v ? a.v : a.u);
    float from = is_v ? a.u : a.v;
    float to = is_v ? b.u : b.v;
    *seam = (struct seam){2 * coordinate + is_v, MIN(from, to), MAX(from, to), index, edge, from < to};
    return coordinate % TILE_CELLS == 0;
}

static struct corner corner_on(const struct seam *seam, float along)
{
    float coordinate = (float)(seam->line >> 1);
    return seam->line & 1 ? (struct corner){along, coordinate} : (struct corner){coordinate, along};
}

static int compare_seams(const void *first, const void *second)
{
    const struct seam *a = first;
    const struct seam *b = second;
    if (a->line != b->line) return COMPARE(a->line, b->line);
    if (a->start != b->start) return COMPARE(a->start, b->start);
    return a->polygon != b->polygon ? COMPARE(a->polygon, b->polygon) : COMPARE(a->edge, b->edge);
}

/* Whether two seams that overlap, of which `b` starts no sooner, are the two sides of one floor. */
static bool seams_face(const struct stitching *stitching, const struct seam *a, const struct seam *b)
{
    if (a->is_rising == b->is_rising) return false;
    const struct navmesh *navmesh = stitching->navmesh;
    struct corner middle = corner_on(a, (b->start + MIN(a->end, b->end)) / 2);
    struct spot spot = {middle.u, middle.v};
    return fabs(navmesh_height(navmesh, &navmesh->polygons.items[a->polygon], spot) -
                navmesh_height(navmesh, &navmesh->polygons.items[b->polygon], spot)) <
           stitching->headroom * 0.75;
}

static void each_facing_pair(struct stitching *stitching,
                             void (*visit)(struct navmesh *navmesh, const struct seam *a,
                                           const struct seam *b))
{
    struct navmesh *navmesh = stitching->navmesh;
    stitching->seams.count = 0;
    for (uint32_t index = 0; index < navmesh->polygons.count; index++)
        for (unsigned edge = 0; edge < navmesh->polygons.items[index].count; edge++) {
            struct seam seam;
            if (find_seam(navmesh, index, edge, &seam)) LIST_PUSH(stitching->seams, seam);
        }
    LIST_SORT(stitching->seams, compare_seams);
    LIST_EACH (a, stitching->seams) {
        const struct seam *end = stitching->seams.items + stitching->seams.count;
        for (const struct seam *b = a + 1; b < end && b->line == a->line && b->start < a->end; b++)
            if (seams_face(stitching, a, b)) visit(navmesh, a, b);
    }
}

/* Its polygon may have been split since the seam was found. */
static void divide_seam(struct navmesh *navmesh, const struct seam *seam, float along)
{
    if (along <= seam->start || along >= seam->end) return;
    for (uint32_t index = seam->polygon; index != NO_POLYGON;
         index = navmesh->polygons.items[index].next_piece)
        for (unsigned edge = 0; edge < navmesh->polygons.items[index].count; edge++) {
            struct seam part;
            if (!find_seam(navmesh, index, edge, &part) || part.line != seam->line) continue;
            if (along <= part.start || along >= part.end) continue;
            polygons_add_corner(&navmesh->polygons, index, edge, corner_on(seam, along));
            return;
        }
}

static void share_corners(struct navmesh *navmesh, const struct seam *a, const struct seam *b)
{
    divide_seam(navmesh, a, b->start);
    divide_seam(navmesh, a, b->end);
    divide_seam(navmesh, b, a->end);
}

static void join(struct navmesh *navmesh, const struct seam *a, const struct seam *b)
{
    uint32_t *from_a = &navmesh->polygons.items[a->polygon].neighbours[a->edge];
    uint32_t *from_b = &navmesh->polygons.items[b->polygon].neighbours[b->edge];
    if (a->start != b->start || a->end != b->end || a->polygon == b->polygon) return;
    if (*from_a != NO_POLYGON || *from_b != NO_POLYGON) return;
    *from_a = b->polygon;
    *from_b = a->polygon;
}

static void stitch(void *stitching)
{
    each_facing_pair(stitching, share_corners);
    each_facing_pair(stitching, join);
}

void navmesh_stitch(struct navmesh *navmesh, double headroom)
{
    struct stitching stitching = {.navmesh = navmesh, .headroom = headroom};
    bool is_done = memory_attempt(stitch, &stitching);
    LIST_FREE(stitching.seams);
    if (!is_done) memory_exhausted();
}
