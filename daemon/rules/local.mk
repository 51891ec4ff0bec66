libcore_a_SOURCES += \
	daemon/rules/action.h \
	daemon/rules/actor.h \
	daemon/rules/actor_fields.c daemon/rules/actor_fields.h \
	daemon/rules/attack.c \
	daemon/rules/awareness.c \
	daemon/rules/fear.c \
	daemon/rules/fight.c \
	daemon/rules/greet.c \
	daemon/rules/law.c \
	daemon/rules/leash.c \
	daemon/rules/look.c \
	daemon/rules/memory_kinds.c \
	daemon/rules/mind.h \
	daemon/rules/rules.h \
	daemon/rules/selection.c \
	daemon/rules/settings.c daemon/rules/settings.h \
	daemon/rules/storm.c \
	daemon/rules/verdict.c daemon/rules/verdict.h
