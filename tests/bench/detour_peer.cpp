/* The peer for paths and for walking: Detour and DetourCrowd as a game would use them, on the polygons that
 * npcd bakes with the default agent. Lengths are in metres, and UP is y or z.
 *
 *     detour_peer LEVEL.obj UP paths SECONDS < lines of "X Y Z  X Y Z"
 *
 * finds the whole path between each pair (two findNearestPoly, findPath and findStraightPath), over and over
 * for that much CPU time, and at least once. It prints {"paths", "cpu_seconds", "rate", "complete",
 * "length"}; the last two are the share that were complete and their mean length.
 *
 *     detour_peer LEVEL.obj UP crowd SECONDS [WARM_UP] < lines of "TIME AGENT SPEED X Y Z"
 *
 * moves agents at 20 Hz for that many simulated seconds, after a warm-up that is not timed. The lines are in
 * order of time, and agents are numbered from 0 as they first appear. An agent's first line is where it
 * starts, and each later one sends it somewhere at that speed. It prints {"agents", "seconds", "cpu_seconds",
 * "walked"}; the last is the metres that all of them went while timed, to show that they did the same work.
 */
#include "detour_level.h"

#include <recastnavigation/DetourCommon.h>
#include <recastnavigation/DetourCrowd.h>
#include <recastnavigation/DetourNavMeshBuilder.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <iostream>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace
{

using point = std::array<float, 3>;

constexpr int MAX_NODES = 65535, MAX_PATH = 4096;
constexpr float EXTENTS[3] = {2, 4, 2};
constexpr float RADIUS = 0.4F, HEIGHT = 1.8F, CLIMB = 0.5F;
constexpr double TICK = 0.05;

/* A crowd searches only 100 nodes in an update, so in one large crowd most would wait for their paths. Those
 * in different crowds don't avoid one another, which is to the peer's advantage. */
constexpr int CROWD_SIZE = 250;

/* Where each polygon is: its tile, and its number there. */
struct tiling {
    std::map<std::pair<int, int>, std::vector<uint32_t>> tiles;
    std::vector<unsigned short> numbers;
};

unsigned short neighbour_of(const detour_level &level, const tiling &tiling, const peer_polygon &polygon,
                            unsigned edge)
{
    if (polygon.neighbours[edge] == UINT32_MAX) return 0xffff;
    const peer_polygon &other = level.polygons[polygon.neighbours[edge]];
    if (other.tile_x != polygon.tile_x) return other.tile_x < polygon.tile_x ? DT_EXT_LINK : DT_EXT_LINK | 2;
    if (other.tile_z != polygon.tile_z)
        return other.tile_z > polygon.tile_z ? DT_EXT_LINK | 1 : DT_EXT_LINK | 3;
    return tiling.numbers[polygon.neighbours[edge]];
}

void add_tile(dtNavMesh &mesh, const detour_level &level, const tiling &tiling,
              const std::vector<uint32_t> &members)
{
    dtNavMeshCreateParams params = {};
    params.tileX = level.polygons[members[0]].tile_x;
    params.tileY = level.polygons[members[0]].tile_z;
    params.cs = params.ch = level.cell;
    dtVset(params.bmin, float(params.tileX) * level.tile_side, 0, float(params.tileY) * level.tile_side);
    dtVset(params.bmax, params.bmin[0] + level.tile_side, level.height, params.bmin[2] + level.tile_side);

    std::vector<unsigned short> vertices;
    std::vector<unsigned short> polygons(members.size() * 2 * DT_VERTS_PER_POLYGON, 0xffff);
    for (size_t index = 0; index < members.size(); index++) {
        const peer_polygon &polygon = level.polygons[members[index]];
        unsigned short *row = &polygons[index * 2 * DT_VERTS_PER_POLYGON];
        for (unsigned i = 0; i < polygon.count; i++) {
            row[i] = static_cast<unsigned short>(vertices.size() / 3);
            row[DT_VERTS_PER_POLYGON + i] = neighbour_of(level, tiling, polygon, i);
            for (int axis = 0; axis < 3; axis++)
                vertices.push_back(static_cast<unsigned short>(
                    std::max(std::lround((polygon.corners[i][axis] - params.bmin[axis]) / level.cell), 0L)));
        }
    }
    std::vector<unsigned short> flags(members.size(), 1);
    std::vector<unsigned char> areas(members.size());
    params.verts = vertices.data();
    params.vertCount = int(vertices.size() / 3);
    params.polys = polygons.data();
    params.polyFlags = flags.data();
    params.polyAreas = areas.data();
    params.polyCount = int(members.size());
    params.nvp = DT_VERTS_PER_POLYGON;
    params.walkableHeight = HEIGHT;
    params.walkableRadius = RADIUS;
    params.walkableClimb = CLIMB;
    params.buildBvTree = true;
    unsigned char *data = nullptr;
    int size = 0;
    if (!dtCreateNavMeshData(&params, &data, &size) ||
        dtStatusFailed(mesh.addTile(data, size, DT_TILE_FREE_DATA, 0, nullptr)))
        die("Detour refused a tile");
}

void build(dtNavMesh &mesh, const detour_level &level)
{
    tiling tiling;
    size_t most = 0;
    for (uint32_t index = 0; index < level.polygon_count; index++) {
        auto &members = tiling.tiles[{level.polygons[index].tile_x, level.polygons[index].tile_z}];
        tiling.numbers.push_back(static_cast<unsigned short>(members.size()));
        members.push_back(index);
        most = std::max(most, members.size());
    }
    const dtNavMeshParams params = {
        {0, 0, 0}, level.tile_side, level.tile_side, int(tiling.tiles.size()), int(most)};
    if (dtStatusFailed(mesh.init(&params))) die("the level is too large for Detour's references");
    for (const auto &tile : tiling.tiles) add_tile(mesh, level, tiling, tile.second);
}

bool read_point(const detour_level &level, point &into)
{
    double world[3];
    if (!(std::cin >> world[0] >> world[1] >> world[2])) return false;
    detour_level_point(&level, world, into.data());
    return true;
}

struct path_finder {
    dtNavMeshQuery query;
    dtQueryFilter filter;
    dtPolyRef corridor[MAX_PATH];
    float points[MAX_PATH][3];
    int point_count;

    /* Returns whether it is complete. */
    bool find(const point &from, const point &to)
    {
        dtPolyRef first = 0;
        dtPolyRef last = 0;
        float start[3];
        float end[3];
        query.findNearestPoly(from.data(), EXTENTS, &filter, &first, start);
        query.findNearestPoly(to.data(), EXTENTS, &filter, &last, end);
        if (!first || !last) return false;
        int length = 0;
        query.findPath(first, last, start, end, &filter, corridor, &length, MAX_PATH);
        query.findStraightPath(start, end, corridor, length, points[0], nullptr, nullptr, &point_count,
                               MAX_PATH);
        return length > 0 && corridor[length - 1] == last;
    }
};

void time_paths(const dtNavMesh &mesh, const detour_level &level, double seconds)
{
    std::vector<std::pair<point, point>> pairs;
    for (point from, to; read_point(level, from) && read_point(level, to);) pairs.emplace_back(from, to);
    auto finder = std::make_unique<path_finder>();
    if (pairs.empty() || dtStatusFailed(finder->query.init(&mesh, MAX_NODES))) die("there are no pairs");

    double complete = 0;
    double length = 0;
    for (const auto &[from, to] : pairs) {
        if (!finder->find(from, to)) continue;
        complete++;
        for (int i = 1; i < finder->point_count; i++)
            length += dtVdist(finder->points[i - 1], finder->points[i]);
    }
    size_t count = 0;
    double start = cpu_seconds();
    for (; count == 0 || cpu_seconds() - start < seconds; count += pairs.size())
        for (const auto &[from, to] : pairs) finder->find(from, to);
    double spent = cpu_seconds() - start;
    printf("{\"paths\": %zu, \"cpu_seconds\": %g, \"rate\": %g, \"complete\": %g, \"length\": %g}\n", count,
           spent, double(count) / spent, complete / double(pairs.size()), length / std::max(complete, 1.0));
}

struct order {
    double time;
    size_t agent;
    float speed;
    point place;
};

struct crowds {
    dtNavMesh &mesh;
    std::vector<std::unique_ptr<dtCrowd>> all;
    std::vector<point> places; /* of each agent, after the last update */

    void add_agent(const order &order)
    {
        if (places.size() % CROWD_SIZE == 0 &&
            !all.emplace_back(std::make_unique<dtCrowd>())->init(CROWD_SIZE, RADIUS, &mesh))
            die("no memory for a crowd");
        /* As in Recast's own demo. */
        dtCrowdAgentParams params = {};
        params.radius = RADIUS;
        params.height = HEIGHT;
        params.maxAcceleration = 8;
        params.collisionQueryRange = 12 * RADIUS;
        params.pathOptimizationRange = 30 * RADIUS;
        params.updateFlags = DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OBSTACLE_AVOIDANCE | DT_CROWD_OPTIMIZE_VIS |
                             DT_CROWD_OPTIMIZE_TOPO;
        point start = order.place;
        locate(*all.back(), order.place, start);
        all.back()->addAgent(start.data(), &params);
        places.push_back(start);
    }

    static dtPolyRef locate(const dtCrowd &crowd, const point &near, point &found)
    {
        dtPolyRef polygon = 0;
        crowd.getNavMeshQuery()->findNearestPoly(near.data(), EXTENTS, crowd.getFilter(0), &polygon,
                                                 found.data());
        return polygon;
    }

    void obey(const order &order)
    {
        if (order.agent > places.size()) die("agent %zu is out of turn", order.agent);
        if (order.agent == places.size()) return add_agent(order);
        dtCrowd &crowd = *all[order.agent / CROWD_SIZE];
        int index = int(order.agent % CROWD_SIZE);
        crowd.getEditableAgent(index)->params.maxSpeed = order.speed;
        point target = order.place;
        dtPolyRef polygon = locate(crowd, order.place, target);
        if (polygon) crowd.requestMoveTarget(index, polygon, target.data());
    }

    /* Returns how far they all went. */
    double update()
    {
        for (auto &crowd : all) crowd->update(float(TICK), nullptr);
        double walked = 0;
        for (size_t agent = 0; agent < places.size(); agent++) {
            const float *place = all[agent / CROWD_SIZE]->getAgent(int(agent % CROWD_SIZE))->npos;
            walked += dtVdist2D(places[agent].data(), place);
            dtVcopy(places[agent].data(), place);
        }
        return walked;
    }
};

void time_crowd(dtNavMesh &mesh, const detour_level &level, double seconds, double warm_up)
{
    std::vector<order> orders;
    for (order next = {}; std::cin >> next.time >> next.agent >> next.speed && read_point(level, next.place);)
        orders.push_back(next);
    crowds crowds = {mesh, {}, {}};
    auto next = orders.begin();
    long tick = 0;
    auto run_until = [&](double end) {
        double walked = 0;
        for (; tick < std::lround(end / TICK); tick++) {
            for (; next != orders.end() && next->time < (double(tick) + 0.5) * TICK; ++next)
                crowds.obey(*next);
            walked += crowds.update();
        }
        return walked;
    };
    run_until(warm_up);
    double start = cpu_seconds();
    double walked = run_until(warm_up + seconds);
    printf("{\"agents\": %zu, \"seconds\": %g, \"cpu_seconds\": %g, \"walked\": %g}\n", crowds.places.size(),
           seconds, cpu_seconds() - start, walked);
}

} // namespace

int main(int count, char **arguments)
try {
    std::string job = count >= 5 ? arguments[3] : "";
    if (job != "paths" && job != "crowd")
        die("usage: detour_peer LEVEL.obj y|z paths|crowd SECONDS [WARM_UP]");
    detour_level level = detour_level_bake(arguments[1], arguments[2]);
    dtNavMesh mesh;
    build(mesh, level);
    free(level.polygons);
    if (job == "paths")
        time_paths(mesh, level, number_argument(arguments[4]));
    else
        time_crowd(mesh, level, number_argument(arguments[4]), count > 5 ? number_argument(arguments[5]) : 0);
    return 0;
} catch (const std::exception &exception) {
    die("%s", exception.what());
}
