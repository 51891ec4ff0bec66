libcore_a_SOURCES += \
	daemon/nav/gltf_array.c daemon/nav/gltf_array.h \
	daemon/nav/gltf_outline.c daemon/nav/gltf_outline.h \
	daemon/nav/gltf_parser.cpp daemon/nav/gltf_parser.h \
	daemon/nav/gltf_scene.c daemon/nav/gltf_scene.h \
	daemon/nav/ground.h daemon/nav/ground_cost.h \
	daemon/nav/json_arena.c daemon/nav/json_arena.h \
	daemon/nav/level.h \
	daemon/nav/mesh.h daemon/nav/mesh_read.c \
	daemon/nav/mesh_builder.c daemon/nav/mesh_builder.h \
	daemon/nav/mesh_face.c daemon/nav/mesh_face.h \
	daemon/nav/mesh_formats.h daemon/nav/mesh_glb.c daemon/nav/mesh_json.c daemon/nav/mesh_obj.c \
	daemon/nav/obj_parser.cpp daemon/nav/obj_parser.h \
	daemon/nav/ray_tree.c daemon/nav/ray_tree.h daemon/nav/ray_tree_build.c daemon/nav/ray_tree_node.h \
	daemon/nav/transform.h

# Baking, and the ground.
libcore_a_SOURCES += \
	daemon/nav/bake.c daemon/nav/bake.h daemon/nav/bake_tile.c \
	daemon/nav/bake_options.c daemon/nav/bake_options.h \
	daemon/nav/extent_tree.c daemon/nav/extent_tree.h \
	daemon/nav/flat.c daemon/nav/flat.h \
	daemon/nav/door.h daemon/nav/door_area.c daemon/nav/door_area.h \
	daemon/nav/ground.c daemon/nav/ground_locate.c daemon/nav/ground_parts.c daemon/nav/ground_parts.h \
	daemon/nav/ground_path.c daemon/nav/ground_stretch.c daemon/nav/ground_tighten.c \
	daemon/nav/ground_view.c daemon/nav/ground_view.h \
	daemon/nav/layout.c daemon/nav/layout.h daemon/nav/layout_trace.c \
	daemon/nav/layout_survey.c daemon/nav/layout_survey.h \
	daemon/nav/level.c daemon/nav/level_format.c daemon/nav/level_format.h \
	daemon/nav/navmesh.c daemon/nav/navmesh.h daemon/nav/navmesh_stitch.c \
	daemon/nav/place.h \
	daemon/nav/polygon.c daemon/nav/polygon.h daemon/nav/polygon_split.c daemon/nav/polygon_split.h \
	daemon/nav/recast.cpp daemon/nav/recast.h \
	daemon/nav/relief.c daemon/nav/relief.h daemon/nav/relief_survey.c daemon/nav/relief_survey.h \
	daemon/nav/tile_bins.c daemon/nav/tile_bins.h
