libcore_a_SOURCES += \
	daemon/explain/day_plan.c daemon/explain/day_plan.h \
	daemon/explain/explain.c daemon/explain/explain.h \
	daemon/explain/figures.c daemon/explain/figures.h \
	daemon/explain/forecast.c daemon/explain/forecast.h \
	daemon/explain/overlay.c daemon/explain/overlay.h \
	daemon/explain/prospects.c daemon/explain/prospects.h \
	daemon/explain/readiness.c daemon/explain/readiness.h \
	daemon/explain/remedy.c daemon/explain/remedy.h \
	daemon/explain/remedy_conditions.c daemon/explain/remedy_conditions.h \
	daemon/explain/summary.c \
	daemon/explain/table.c daemon/explain/table.h \
	daemon/explain/what_if.c daemon/explain/what_if.h \
	daemon/explain/word_abilities.c \
	daemon/explain/word_behaviours.c \
	daemon/explain/word_effects.c \
	daemon/explain/word_law.c \
	daemon/explain/word_losses.c \
	daemon/explain/word_plans.c \
	daemon/explain/word_roles.h \
	daemon/explain/word_routines.c \
	daemon/explain/word_senses.c \
	daemon/explain/wording.c daemon/explain/wording.h
