libcore_a_SOURCES += \
	daemon/nav/ground.h \
	daemon/nav/level.h \
	daemon/nav/mesh.h \
	daemon/nav/ray_tree.h
