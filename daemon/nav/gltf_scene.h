/* Adds the triangles of a GLB's scene to the mesh, each where its nodes put it. Skins, morph targets and
 * animations move nothing. */
#pragma once

#include "nav/gltf_array.h"

/* It never unwinds. */
bool gltf_add_scene(const struct glb *glb);
