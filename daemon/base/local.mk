libcore_a_SOURCES += \
	daemon/base/arena.c daemon/base/arena.h \
	daemon/base/box.h \
	daemon/base/box_tree.c daemon/base/box_tree.h \
	daemon/base/buffer.c daemon/base/buffer.h \
	daemon/base/dice.h \
	daemon/base/embedded.h \
	daemon/base/error.c daemon/base/error.h \
	daemon/base/field.c daemon/base/field.h \
	daemon/base/field_check.c \
	daemon/base/field_mask.h \
	daemon/base/field_value.c \
	daemon/base/field_wire.c daemon/base/field_wire.h \
	daemon/base/histogram.h \
	daemon/base/item_list.c daemon/base/item_list.h \
	daemon/base/lanes.h \
	daemon/base/link.h \
	daemon/base/list.h \
	daemon/base/little_endian.h \
	daemon/base/lock.c daemon/base/lock.h \
	daemon/base/log.c daemon/base/log.h \
	daemon/base/map.c daemon/base/map.h \
	daemon/base/memory.c daemon/base/memory.h \
	daemon/base/names.c daemon/base/names.h \
	daemon/base/pairs.c daemon/base/pairs.h \
	daemon/base/point_tree.c daemon/base/point_tree.h \
	daemon/base/point_tree_node.h \
	daemon/base/point_tree_search.c \
	daemon/base/pool.c daemon/base/pool.h \
	daemon/base/queue.h \
	daemon/base/text.c daemon/base/text.h \
	daemon/base/thread.c daemon/base/thread.h \
	daemon/base/thread_pool.c daemon/base/thread_pool.h \
	daemon/base/turned_box.h \
	daemon/base/vec3.h \
	daemon/base/wire.c daemon/base/wire.h
