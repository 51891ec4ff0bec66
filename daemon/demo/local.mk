npcd_SOURCES += \
	daemon/demo/body.c daemon/demo/body.h \
	daemon/demo/cast.c daemon/demo/cast.h \
	daemon/demo/cast_json.c daemon/demo/cast_json.h \
	daemon/demo/cue.c daemon/demo/cue.h \
	daemon/demo/demo.c daemon/demo/demo.h \
	daemon/demo/player.c daemon/demo/player.h \
	daemon/demo/scenery.c daemon/demo/scenery.h \
	daemon/demo/script.c daemon/demo/script.h \
	daemon/demo/town.c daemon/demo/town.h \
	daemon/demo/turn.c daemon/demo/turn.h \
	daemon/demo/updates.c daemon/demo/updates.h
