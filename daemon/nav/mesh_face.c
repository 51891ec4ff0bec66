/* Ear clipping. An ear is a corner whose triangle with its two neighbours lies wholly in the face. */
#include "nav/mesh_face.h"

#include <stdlib.h>

/* A concave face takes steps by the square of its corners, or worse. A file gets a fifth of a second's worth,
 * and more for each triangle, so that its time keeps in step with its size. */
enum { FREE_STEPS = 50000000, STEPS_PER_TRIANGLE = 200 };

#define NO_CORNER UINT32_MAX

struct face_corner {
    uint32_t vertex;
    uint32_t before, after; /* among those that are left */
    uint32_t next_dent;     /* a dent is a corner that doesn't bulge; only a dent can spoil an ear */
    bool is_cut;
    double x, y; /* in the face's plane, going round anticlockwise */
};

bool face_add_corner(struct face_cutter *cutter, uint32_t vertex)
{
    if (cutter->count == MAX_FACE_CORNERS)
        return fail_mesh_limit(cutter->builder, "a face may have at most %d corners", MAX_FACE_CORNERS);
    if (cutter->count == cutter->capacity) {
        uint32_t capacity = cutter->capacity ? 2 * cutter->capacity : 16;
        struct face_corner *corners = realloc(cutter->corners, capacity * sizeof *corners);
        if (!corners) return fail_out_of_memory(cutter->builder->error);
        cutter->corners = corners;
        cutter->capacity = capacity;
    }
    cutter->corners[cutter->count++] = (struct face_corner){.vertex = vertex};
    return true;
}

static struct vec3 point_of(const struct face_cutter *cutter, uint32_t corner)
{
    const float *vertex = &cutter->builder->mesh->vertices[3 * (size_t)cutter->corners[corner].vertex];
    return vec3(vertex[0], vertex[1], vertex[2]);
}

/* Joins the corners in a ring, as seen along the axis from which the face looks largest. */
static void flatten(struct face_cutter *cutter)
{
    struct vec3 area = {0};
    for (uint32_t i = 2; i < cutter->count; i++) {
        struct vec3 a = vec3_minus(point_of(cutter, i - 1), point_of(cutter, 0));
        struct vec3 b = vec3_minus(point_of(cutter, i), point_of(cutter, 0));
        area.x += a.y * b.z - a.z * b.y;
        area.y += a.z * b.x - a.x * b.z;
        area.z += a.x * b.y - a.y * b.x;
    }
    unsigned axis = fabs(area.x) > fabs(area.y) ? AXIS_X : AXIS_Y;
    if (fabs(area.z) > fabs(area.along[axis])) axis = AXIS_Z;

    for (uint32_t i = 0; i < cutter->count; i++) {
        struct face_corner *corner = &cutter->corners[i];
        struct vec3 point = point_of(cutter, i);
        corner->x = point.along[(axis + 1) % AXIS_COUNT];
        corner->y = point.along[(axis + 2) % AXIS_COUNT] * copysign(1, area.along[axis]);
        corner->before = (i + cutter->count - 1) % cutter->count;
        corner->after = (i + 1) % cutter->count;
    }
}

/* Positive if the way from a through b to c turns left. */
static double turn(const struct face_corner *a, const struct face_corner *b, const struct face_corner *c)
{
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static double turn_at(const struct face_corner *corners, uint32_t at)
{
    return turn(&corners[corners[at].before], &corners[at], &corners[corners[at].after]);
}

static bool coincide(const struct face_corner *a, const struct face_corner *b)
{
    return a->x == b->x && a->y == b->y;
}

static uint32_t link_dents(struct face_cutter *cutter)
{
    uint32_t first = NO_CORNER;
    for (uint32_t i = 0; i < cutter->count; i++) {
        if (turn_at(cutter->corners, i) > 0) continue;
        cutter->corners[i].next_dent = first;
        first = i;
    }
    return first;
}

static bool is_ear(struct face_cutter *cutter, uint32_t at, uint32_t first_dent)
{
    const struct face_corner *corners = cutter->corners;
    const struct face_corner *a = &corners[corners[at].before];
    const struct face_corner *b = &corners[at];
    const struct face_corner *c = &corners[corners[at].after];
    cutter->steps++;
    if (coincide(a, b) || coincide(b, c) || coincide(a, c)) return true; /* nothing is lost with it */
    if (turn(a, b, c) <= 0) return false;

    for (uint32_t i = first_dent; i != NO_CORNER; i = corners[i].next_dent) {
        const struct face_corner *dent = &corners[i];
        cutter->steps++;
        /* A face with a hole goes in to it and out again by the same corners. */
        if (dent->is_cut || coincide(dent, a) || coincide(dent, b) || coincide(dent, c)) continue;
        if (turn(c, a, dent) >= 0 && turn(a, b, dent) >= 0 && turn(b, c, dent) >= 0) return false;
    }
    return true;
}

static bool cut_corner(struct face_cutter *cutter, uint32_t at)
{
    struct face_corner *corner = &cutter->corners[at];
    struct face_corner *before = &cutter->corners[corner->before];
    struct face_corner *after = &cutter->corners[corner->after];
    before->after = corner->after;
    after->before = corner->before;
    corner->is_cut = true;
    return mesh_builder_add_triangle(cutter->builder, before->vertex, corner->vertex, after->vertex);
}

static bool is_too_slow(const struct face_cutter *cutter)
{
    return cutter->steps > FREE_STEPS + (uint64_t)STEPS_PER_TRIANGLE * cutter->builder->mesh->triangle_count;
}

static bool cut_ears(struct face_cutter *cutter)
{
    flatten(cutter);
    uint32_t first_dent = link_dents(cutter);
    uint32_t at = 1;
    for (uint32_t left = cutter->count; left >= 3; left--) {
        /* A face that crosses itself may have no ear. Then any corner will do. */
        for (uint32_t tried = 0; left > 3 && tried < left && !is_ear(cutter, at, first_dent); tried++) {
            if (is_too_slow(cutter)) break;
            at = cutter->corners[at].after;
        }
        if (is_too_slow(cutter))
            return fail_mesh_limit(cutter->builder, "the file's concave faces have too many corners to cut "
                                                    "into triangles in good time; export it triangulated");
        if (!cut_corner(cutter, at)) return false;
        /* Passing over a corner makes well-shaped triangles, where a fan would make slivers. */
        at = cutter->corners[cutter->corners[at].after].after;
    }
    return true;
}

bool face_cut(struct face_cutter *cutter)
{
    const struct face_corner *corners = cutter->corners;
    bool is_added = true;
    if (cutter->count == 3)
        is_added = mesh_builder_add_triangle(cutter->builder, corners[0].vertex, corners[1].vertex,
                                             corners[2].vertex);
    else if (cutter->count > 3)
        is_added = cut_ears(cutter);
    cutter->count = 0;
    return is_added;
}

void face_cutter_free(struct face_cutter *cutter)
{
    free(cutter->corners);
}
