libcore_a_SOURCES += \
	daemon/explain/explain.c daemon/explain/explain.h \
	daemon/explain/figures.c daemon/explain/figures.h \
	daemon/explain/forecast.c daemon/explain/forecast.h \
	daemon/explain/remedy.c daemon/explain/remedy.h \
	daemon/explain/summary.c \
	daemon/explain/table.c daemon/explain/table.h \
	daemon/explain/what_if.c daemon/explain/what_if.h \
	daemon/explain/word_law.c \
	daemon/explain/word_losses.c \
	daemon/explain/word_plans.c \
	daemon/explain/word_senses.c \
	daemon/explain/wording.c daemon/explain/wording.h
