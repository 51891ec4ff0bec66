npcd_SOURCES += \
	daemon/demo/body.c daemon/demo/body.h \
	daemon/demo/cast.c daemon/demo/cast.h \
	daemon/demo/connection.c daemon/demo/connection.h \
	daemon/demo/demo.c daemon/demo/demo.h \
	daemon/demo/npc.c daemon/demo/npc.h \
	daemon/demo/player.c daemon/demo/player.h \
	daemon/demo/script.c daemon/demo/script.h \
	daemon/demo/town.c daemon/demo/town.h \
	daemon/demo/updates.c daemon/demo/updates.h \
	daemon/demo/wall.c daemon/demo/wall.h
