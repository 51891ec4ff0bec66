#include "nav/recast.h"

#include <recastnavigation/DetourAlloc.h>
#include <recastnavigation/DetourNavMesh.h>
#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/DetourNavMeshQuery.h>
#include <recastnavigation/DetourNode.h>
#include <recastnavigation/Recast.h>
#include <recastnavigation/RecastAlloc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <new>
#include <vector>

namespace
{

template <typename T> using owned = std::unique_ptr<T, void (*)(T *)>;

/* In places the libraries use or assert on a block without having checked it, so they must never get null.
 * Lasting blocks, which have the first hint, are zeroed: a half-built contour set frees what it points to. */
template <typename Hint> void *allocate_or_throw(size_t size, Hint hint)
{
    void *block = hint == Hint{} ? calloc(1, size) : malloc(size);
    if (!block) throw std::bad_alloc();
    return block;
}

__attribute__((constructor)) void set_allocators()
{
    rcAllocSetCustom(allocate_or_throw<rcAllocHint>, free);
    dtAllocSetCustom(allocate_or_throw<dtAllocHint>, free);
}

template <typename T> void allocate(T *&items, size_t count)
{
    items = static_cast<T *>(calloc(count + 1, sizeof(T)));
    if (!items) throw std::bad_alloc();
}

bool has_too_many_floors(const rcCompactHeightfield &floors)
{
    return std::any_of(floors.cells, floors.cells + ptrdiff_t(floors.width) * floors.height,
                       [](const rcCompactCell &cell) { return cell.count > RECAST_MAX_FLOORS; });
}

bool find_floors(rcContext &context, const recast_job &job, rcCompactHeightfield &floors)
{
    const float min[3] = {0, 0, 0};
    const float max[3] = {float(job.side), job.voxel_height * RECAST_MAX_VOXELS, float(job.side)};
    owned<rcHeightfield> solid(rcAllocHeightfield(), rcFreeHeightField);
    if (!solid || !rcCreateHeightfield(&context, *solid, job.side, job.side, min, max, 1, job.voxel_height))
        return false;
    /* To Recast any area but 0 is one to walk on. */
    if (!rcRasterizeTriangles(&context, job.triangles, job.is_floor, int(job.triangle_count), *solid,
                              job.climb))
        return false;
    rcFilterLowHangingWalkableObstacles(&context, job.climb, *solid);
    rcFilterLedgeSpans(&context, job.headroom, job.ledge, *solid);
    rcFilterWalkableLowHeightSpans(&context, job.headroom, *solid);
    return rcBuildCompactHeightfield(&context, job.headroom, job.climb, *solid, floors) &&
           !has_too_many_floors(floors) && rcErodeWalkableArea(&context, job.radius, floors);
}

owned<rcContourSet> find_contours(rcContext &context, const recast_job &job, rcCompactHeightfield &floors)
{
    owned<rcContourSet> contours(rcAllocContourSet(), rcFreeContourSet);
    if (contours && !rcBuildContours(&context, floors, job.edge_error, 0, *contours)) contours.reset();
    return contours;
}

/* Watershed regions make the best polygons. But among many posts or trees they make one region with many
 * holes, whose triangles take time by the cube of its corners. Monotone regions have no holes. */
bool find_polygons(rcContext &context, const recast_job &job, rcCompactHeightfield &floors, rcPolyMesh &mesh)
{
    const int merged_area = 400; /* smaller regions join a neighbour */
    auto is_intricate = [](const rcContour &contour) { return contour.nverts > 150; };
    if (!rcBuildDistanceField(&context, floors) ||
        !rcBuildRegions(&context, floors, job.border, job.least_island_area, merged_area))
        return false;
    owned<rcContourSet> contours = find_contours(context, job, floors);
    if (contours && std::any_of(contours->conts, contours->conts + contours->nconts, is_intricate)) {
        if (!rcBuildRegionsMonotone(&context, floors, job.border, job.least_island_area, 0)) return false;
        contours = find_contours(context, job, floors);
    }
    return contours &&
           (contours->nconts == 0 || rcBuildPolyMesh(&context, *contours, MAX_POLYGON_CORNERS, mesh));
}

bool copy_floors(const rcCompactHeightfield &from, recast_tile &tile)
{
    int column_count = from.width * from.height;
    allocate(tile.floors, size_t(from.spanCount));
    allocate(tile.columns, size_t(column_count));
    const int offsets[4] = {-1, from.width, 1, -from.width};
    uint32_t count = 0;
    for (int column = 0; column < column_count; column++) {
        for (uint32_t end = count + from.cells[column].count; count < end; count++) {
            const rcCompactSpan &span = from.spans[count];
            tile.floors[count].height = span.y;
            for (int way = 0; way < 4; way++) {
                int layer = rcGetCon(span, way);
                tile.floors[count].steps[way] =
                    layer == RC_NOT_CONNECTED ? NO_FLOOR
                                              : uint32_t(from.cells[column + offsets[way]].index + layer);
            }
        }
        tile.columns[column + 1] = count;
    }
    return count == uint32_t(from.spanCount);
}

bool copy_polygons(const rcPolyMesh &mesh, recast_tile &tile)
{
    allocate(tile.polygons, size_t(mesh.npolys));
    tile.polygon_count = uint32_t(mesh.npolys);
    for (size_t index = 0; index < tile.polygon_count; index++) {
        const unsigned short *corners = &mesh.polys[index * 2 * MAX_POLYGON_CORNERS];
        polygon &outline = tile.polygons[index].outline;
        for (unsigned i = 0; i < MAX_POLYGON_CORNERS && corners[i] != RC_MESH_NULL_IDX; i++) {
            const unsigned short *vertex = &mesh.verts[size_t(corners[i]) * 3];
            unsigned short neighbour = corners[MAX_POLYGON_CORNERS + i];
            outline.corners[i] = {float(vertex[2]), float(vertex[0])};
            outline.neighbours[i] = neighbour & DT_EXT_LINK ? NO_POLYGON : neighbour;
            outline.count++;
            tile.polygons[index].heights[i] = vertex[1];
        }
    }
    return true;
}

} // namespace

bool recast_bake(const recast_job *job, recast_tile *tile)
try {
    *tile = {};
    rcContext context(false);
    owned<rcCompactHeightfield> floors(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    owned<rcPolyMesh> mesh(rcAllocPolyMesh(), rcFreePolyMesh);
    if (!floors || !mesh || !find_floors(context, *job, *floors)) return false;
    if (floors->spanCount == 0) return true;
    return find_polygons(context, *job, *floors, *mesh) && copy_floors(*floors, *tile) &&
           copy_polygons(*mesh, *tile);
} catch (const std::bad_alloc &) {
    tile->is_out_of_memory = true;
    return false;
} catch (...) {
    return false;
}

void recast_tile_free(recast_tile *tile)
{
    free(tile->polygons);
    free(tile->floors);
    free(tile->columns);
    *tile = {};
}

/* Detour's tiles here are runs of polygons, not squares of the map, and we fill in their links. So a
 * reference is a polygon's number plus a constant and none of its 22 bits is wasted; and Detour has no need
 * to match up the edges of tiles, which it does too loosely for doors and too strictly for hills. Every
 * height is 0. */
struct detour {
    dtNavMesh mesh;
    dtPolyRef first_ref = 0;
    uint32_t nodes = 0; /* the most that a search of it may need */
    size_t bytes = sizeof(detour);
};

struct detour_search {
    dtNavMeshQuery query;
    dtNavMeshQuery small_query; /* tried first, as clearing a large one for each search empties the cache */
    std::vector<dtPolyRef> refs, turn_refs;
    std::vector<float> turn_points;
};

namespace
{

constexpr uint32_t RUN = 4096;
constexpr uint32_t FEW_NODES = 1024;
static_assert(sizeof(dtPolyRef) == 4, "with 64-bit references, one run's would not follow the last's");

/* Adds a tile with room for these polygons' corners and links. */
const dtMeshTile *add_blank_tile(detour &detour, const polygon *polygons, uint32_t count, int number)
{
    std::vector<unsigned short> indices(size_t(count) * 2 * MAX_POLYGON_CORNERS, RC_MESH_NULL_IDX);
    unsigned short corner_count = 0;
    for (size_t index = 0; index < count; index++)
        for (unsigned i = 0; i < polygons[index].count; i++)
            indices[index * 2 * MAX_POLYGON_CORNERS + i] = corner_count++;
    std::vector<unsigned short> vertices(size_t(corner_count) * 3);
    std::vector<unsigned short> flags(count, 1);
    std::vector<unsigned char> areas(count);

    dtNavMeshCreateParams params = {};
    params.verts = vertices.data();
    params.vertCount = corner_count;
    params.polys = indices.data();
    params.polyFlags = flags.data();
    params.polyAreas = areas.data();
    params.polyCount = int(count);
    params.nvp = MAX_POLYGON_CORNERS;
    params.tileX = 2 * number; /* so that no two touch */
    params.cs = params.ch = 1;
    unsigned char *data = nullptr;
    int size = 0;
    if (!dtCreateNavMeshData(&params, &data, &size)) return nullptr;
    dtTileRef ref = 0;
    if (dtStatusFailed(detour.mesh.addTile(data, size, DT_TILE_FREE_DATA, 0, &ref))) {
        dtFree(data);
        return nullptr;
    }
    if (number == 0) detour.first_ref = ref;
    detour.bytes += size_t(size) + sizeof(dtMeshTile);
    return detour.mesh.getTileByRef(ref);
}

void fill_tile(const dtMeshTile &tile, const polygon *polygons, dtPolyRef first_ref)
{
    for (int index = 0; index < tile.header->polyCount; index++) {
        dtPoly &poly = tile.polys[index];
        for (unsigned char i = 0; i < poly.vertCount; i++) {
            size_t corner = poly.verts[i];
            tile.verts[corner * 3] = polygons[index].corners[i].v;
            tile.verts[corner * 3 + 2] = polygons[index].corners[i].u;
            if (polygons[index].neighbours[i] == NO_POLYGON) continue;
            tile.links[corner] = {first_ref + polygons[index].neighbours[i], poly.firstLink, i, 0xff, 0, 0};
            poly.firstLink = unsigned(corner);
        }
    }
}

bool init_mesh(dtNavMesh &mesh, const dtNavMeshParams &params)
try {
    return dtStatusSucceed(mesh.init(&params));
} catch (...) {
    new (&mesh) dtNavMesh; /* or its destructor would visit tiles that were never made */
    return false;
}

bool build(detour &detour, const polygon *polygons, uint32_t count, void (*pause)())
{
    const dtNavMeshParams params = {{0, 0, 0}, 1, 1, int((count + RUN - 1) / RUN), RUN};
    if (!init_mesh(detour.mesh, params)) return false;
    for (uint32_t first = 0; first < count; first += RUN) {
        const dtMeshTile *tile =
            add_blank_tile(detour, polygons + first, std::min(RUN, count - first), int(first / RUN));
        if (!tile) return false;
        fill_tile(*tile, polygons + first, detour.first_ref);
        pause();
    }
    detour.nodes = std::clamp<uint32_t>(count, 16, DETOUR_MAX_CORRIDOR);
    detour.bytes += sizeof(detour_search) +
                    (detour.nodes + std::min(detour.nodes, FEW_NODES)) *
                        (sizeof(dtNode) + sizeof(dtNode *) + 2 * sizeof(dtNodeIndex) + sizeof(dtPolyRef));
    return true;
}

/* A query keeps any more nodes that it had for another mesh. That changes no answer, since a polygon takes
 * only one. */
const dtNavMeshQuery &attach(dtNavMeshQuery &query, const detour &detour, uint32_t most_nodes)
{
    if (dtStatusFailed(query.init(&detour.mesh, int(std::min(detour.nodes, most_nodes)))))
        throw std::bad_alloc();
    return query;
}

} // namespace

detour *detour_create(const polygon *polygons, uint32_t count, void (*pause)())
try {
    auto made = std::make_unique<detour>();
    return build(*made, polygons, count, pause) ? made.release() : nullptr;
} catch (...) {
    return nullptr;
}

void detour_destroy(detour *detour)
{
    delete detour;
}

size_t detour_bytes(const detour *detour)
{
    return detour->bytes;
}

void detour_set_passable(detour *detour, uint32_t polygon, bool is_passable)
{
    detour->mesh.setPolyFlags(detour->first_ref + polygon, is_passable);
}

detour_search *detour_search_create()
{
    return new (std::nothrow) detour_search;
}

void detour_search_destroy(detour_search *search)
{
    delete search;
}

int detour_find_corridor(const detour *detour, detour_search *search, const detour_ends *ends, float greed,
                         uint32_t *corridor)
try {
    const float from[3] = {float(ends->from.v), 0, float(ends->from.u)};
    const float to[3] = {float(ends->to.v), 0, float(ends->to.u)};
    dtQueryFilter filter;
    filter.setAreaCost(0, 1 / greed);
    if (search->refs.size() < detour->nodes) search->refs.resize(detour->nodes);
    dtPolyRef *refs = search->refs.data();
    int length = 0;
    auto find_with = [&](const dtNavMeshQuery &query) {
        return query.findPath(detour->first_ref + ends->from_polygon, detour->first_ref + ends->to_polygon,
                              from, to, &filter, refs, &length, int(detour->nodes));
    };
    if (dtStatusDetail(find_with(attach(search->small_query, *detour, FEW_NODES)), DT_OUT_OF_NODES))
        find_with(attach(search->query, *detour, DETOUR_MAX_CORRIDOR));
    if (length == 0 || refs[length - 1] != detour->first_ref + ends->to_polygon) return 0;
    for (int i = 0; i < length; i++) corridor[i] = uint32_t(refs[i] - detour->first_ref);
    return length;
} catch (...) {
    return -1;
}

int detour_find_turns(const detour *detour, detour_search *search, const detour_ends *ends,
                      const uint32_t *corridor, uint32_t length, detour_turn *turns)
try {
    size_t room = size_t(length) + 2;
    if (search->refs.size() < length) search->refs.resize(length);
    if (search->turn_refs.size() < room) {
        search->turn_points.resize(room * 3);
        search->turn_refs.resize(room);
    }
    for (uint32_t i = 0; i < length; i++) search->refs[i] = detour->first_ref + corridor[i];
    const float from[3] = {float(ends->from.v), 0, float(ends->from.u)};
    const float to[3] = {float(ends->to.v), 0, float(ends->to.u)};
    int point_count = 0;
    attach(search->small_query, *detour, FEW_NODES)
        .findStraightPath(from, to, search->refs.data(), int(length), search->turn_points.data(), nullptr,
                          search->turn_refs.data(), &point_count, int(room));
    int count = 0;
    uint32_t step = 0;
    for (size_t i = 1; i + 1 < size_t(point_count) && uint32_t(count) + 1 < length; i++) {
        while (step + 1 < length && search->refs[step] != search->turn_refs[i]) step++;
        turns[count++] = {{search->turn_points[i * 3 + 2], search->turn_points[i * 3]}, step};
    }
    return count;
} catch (...) {
    return -1;
}
