libdaemon_a_SOURCES += \
	api/push/following.c api/push/following.h \
	api/push/long_poll.c \
	api/push/socket.c \
	api/push/stream.c \
	api/push/websocket.c api/push/websocket.h
