/* Embree 3 or 4 as the peer of the ray tree: on one thread, and otherwise with its defaults. */
#pragma once

#include "nav/mesh.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

static RTCScene embree_create(const struct mesh *mesh)
{
    RTCDevice device = rtcNewDevice("threads=1");
    if (!device) errx(EXIT_FAILURE, "Embree did not start");
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    size_t size = 3 * sizeof(float);
    memcpy(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, size,
                                   mesh->vertex_count),
           mesh->vertices, size * mesh->vertex_count);
    memcpy(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, size,
                                   mesh->triangle_count),
           mesh->triangles, size * mesh->triangle_count);
    rtcCommitGeometry(geometry);

    RTCScene scene = rtcNewScene(device);
    rtcAttachGeometry(scene, geometry);
    rtcCommitScene(scene);
    rtcReleaseGeometry(geometry);
    rtcReleaseDevice(device); /* the scene holds it */
    return scene;
}

static bool embree_blocks(const void *scene, struct vec3 from, struct vec3 to)
{
    struct vec3 step = vec3_minus(to, from);
    struct RTCRay ray = {.org_x = (float)from.x,
                         .org_y = (float)from.y,
                         .org_z = (float)from.z,
                         .dir_x = (float)step.x,
                         .dir_y = (float)step.y,
                         .dir_z = (float)step.z,
                         .tfar = 1,
                         .mask = ~0U};
#if RTC_VERSION_MAJOR >= 4
    rtcOccluded1(*(const RTCScene *)scene, &ray, NULL);
#else
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcOccluded1(*(const RTCScene *)scene, &context, &ray);
#endif
    return ray.tfar < 0;
}
