#include "nav/mesh_formats.h"

bool mesh_read_glb(struct mesh_builder *builder, const char *bytes, size_t length)
{
    (void)bytes;
    (void)length;
    return fail_mesh(builder, "GLB is not read yet");
}
