libcore_a_SOURCES += \
	daemon/nav/gltf_array.c daemon/nav/gltf_array.h \
	daemon/nav/gltf_outline.c daemon/nav/gltf_outline.h \
	daemon/nav/gltf_parser.cpp daemon/nav/gltf_parser.h \
	daemon/nav/gltf_scene.c daemon/nav/gltf_scene.h \
	daemon/nav/ground.h \
	daemon/nav/level.h \
	daemon/nav/mesh.c daemon/nav/mesh.h \
	daemon/nav/mesh_builder.c daemon/nav/mesh_builder.h \
	daemon/nav/mesh_face.c daemon/nav/mesh_face.h \
	daemon/nav/mesh_formats.h daemon/nav/mesh_glb.c daemon/nav/mesh_json.c daemon/nav/mesh_obj.c \
	daemon/nav/obj_parser.cpp daemon/nav/obj_parser.h \
	daemon/nav/ray_tree.c daemon/nav/ray_tree.h daemon/nav/ray_tree_build.c daemon/nav/ray_tree_node.h \
	daemon/nav/transform.h
