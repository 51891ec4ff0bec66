/* The reader of each format. Text comes without its byte order mark. None of them unwinds. */
#pragma once

#include "nav/mesh_builder.h"

bool mesh_read_obj(struct mesh_builder *builder, const char *text, size_t length);
bool mesh_read_glb(struct mesh_builder *builder, const char *bytes, size_t length);
bool mesh_read_json(struct mesh_builder *builder, const char *text, size_t length);
