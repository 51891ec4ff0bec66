libcore_a_SOURCES += \
	daemon/rules/ability.c daemon/rules/ability.h \
	daemon/rules/action.h \
	daemon/rules/actor.h \
	daemon/rules/actor_fields.c daemon/rules/actor_fields.h \
	daemon/rules/actor_lists.c daemon/rules/actor_lists.h \
	daemon/rules/alertness.c \
	daemon/rules/attack.c \
	daemon/rules/awareness.c \
	daemon/rules/behaviour.c daemon/rules/behaviour.h \
	daemon/rules/commitment.c \
	daemon/rules/condition.c daemon/rules/condition.h \
	daemon/rules/crime.c \
	daemon/rules/day.h \
	daemon/rules/effect.c daemon/rules/effect.h \
	daemon/rules/fear.c \
	daemon/rules/fight.c \
	daemon/rules/greet.c \
	daemon/rules/help.c \
	daemon/rules/law.c \
	daemon/rules/lead.c \
	daemon/rules/leash.c \
	daemon/rules/look.c \
	daemon/rules/memory_kinds.c \
	daemon/rules/mind.h \
	daemon/rules/patience.c \
	daemon/rules/provocation.c \
	daemon/rules/quarrel.c \
	daemon/rules/relations.c \
	daemon/rules/routine.c daemon/rules/routine.h \
	daemon/rules/rules.h \
	daemon/rules/selection.c \
	daemon/rules/senses.c \
	daemon/rules/settings.c daemon/rules/settings.h \
	daemon/rules/storm.c \
	daemon/rules/vars.c daemon/rules/vars.h \
	daemon/rules/verdict.c daemon/rules/verdict.h \
	daemon/rules/walk.c
