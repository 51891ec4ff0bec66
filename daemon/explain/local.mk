libcore_a_SOURCES += \
	daemon/explain/explain.c daemon/explain/explain.h \
	daemon/explain/remedy.c daemon/explain/remedy.h \
	daemon/explain/summary.c \
	daemon/explain/table.c daemon/explain/table.h \
	daemon/explain/what_if.c daemon/explain/what_if.h \
	daemon/explain/wording.c daemon/explain/wording.h
