libcore_a_SOURCES += \
	daemon/sim/abilities.c daemon/sim/abilities.h \
	daemon/sim/actor_array.c daemon/sim/actor_array.h \
	daemon/sim/actor_copy.c daemon/sim/actor_copy.h \
	daemon/sim/agenda.h \
	daemon/sim/alerts.c daemon/sim/alerts.h \
	daemon/sim/attacks.c daemon/sim/attacks.h \
	daemon/sim/attention.c daemon/sim/attention.h \
	daemon/sim/behaviour_choice.c daemon/sim/behaviour_choice.h \
	daemon/sim/behaviours.c daemon/sim/behaviours.h \
	daemon/sim/blows.c daemon/sim/blows.h \
	daemon/sim/bodies.c daemon/sim/bodies.h \
	daemon/sim/calls.c daemon/sim/calls.h \
	daemon/sim/change.c daemon/sim/change.h \
	daemon/sim/combat.c daemon/sim/combat.h \
	daemon/sim/cooldowns.c daemon/sim/cooldowns.h \
	daemon/sim/crimes.c daemon/sim/crimes.h \
	daemon/sim/decide.c daemon/sim/decide.h \
	daemon/sim/door_sets.c daemon/sim/door_sets.h \
	daemon/sim/early_decisions.c daemon/sim/early_decisions.h \
	daemon/sim/early_paths.c daemon/sim/early_paths.h \
	daemon/sim/effects.c daemon/sim/effects.h \
	daemon/sim/errands.c daemon/sim/errands.h \
	daemon/sim/event.c daemon/sim/event.h \
	daemon/sim/event_log.c daemon/sim/event_log.h \
	daemon/sim/fields.c daemon/sim/fields.h \
	daemon/sim/fittings.c daemon/sim/fittings.h \
	daemon/sim/footprint.c daemon/sim/footprint.h \
	daemon/sim/id_order.c daemon/sim/id_order.h \
	daemon/sim/last_blows.c daemon/sim/last_blows.h \
	daemon/sim/lease_expiry.c daemon/sim/lease_expiry.h \
	daemon/sim/leases.c daemon/sim/leases.h \
	daemon/sim/levels.c daemon/sim/levels.h \
	daemon/sim/limits.h \
	daemon/sim/link_search.c daemon/sim/link_search.h \
	daemon/sim/links.c daemon/sim/links.h \
	daemon/sim/lookahead.c daemon/sim/lookahead.h \
	daemon/sim/melee.c daemon/sim/melee.h \
	daemon/sim/mind.c daemon/sim/mind.h \
	daemon/sim/mind_record.c daemon/sim/mind_record.h \
	daemon/sim/nearest.c daemon/sim/nearest.h \
	daemon/sim/neighbours.c daemon/sim/neighbours.h \
	daemon/sim/noise.c daemon/sim/noise.h \
	daemon/sim/noise_log.h \
	daemon/sim/outcome.c daemon/sim/outcome.h \
	daemon/sim/perception.h \
	daemon/sim/plans.c daemon/sim/plans.h \
	daemon/sim/preview.c daemon/sim/preview.h \
	daemon/sim/refusals.c daemon/sim/refusals.h \
	daemon/sim/reports.c daemon/sim/reports.h \
	daemon/sim/roles_check.c daemon/sim/roles_check.h \
	daemon/sim/roster.c daemon/sim/roster.h \
	daemon/sim/routes.c daemon/sim/routes.h \
	daemon/sim/routines.c daemon/sim/routines.h \
	daemon/sim/scan.c daemon/sim/scan.h \
	daemon/sim/scan_schedule.c daemon/sim/scan_schedule.h \
	daemon/sim/sides.c daemon/sim/sides.h \
	daemon/sim/sieve.c daemon/sim/sieve.h \
	daemon/sim/sight.c daemon/sim/sight.h \
	daemon/sim/skipped.c \
	daemon/sim/space.c daemon/sim/space.h \
	daemon/sim/templates.c daemon/sim/templates.h \
	daemon/sim/terrain.c daemon/sim/terrain.h \
	daemon/sim/terrain_check.c daemon/sim/terrain_check.h \
	daemon/sim/threat.c daemon/sim/threat.h \
	daemon/sim/timeline.c daemon/sim/timeline.h \
	daemon/sim/timers.c daemon/sim/timers.h \
	daemon/sim/update.h \
	daemon/sim/update_apply.c \
	daemon/sim/update_check.c \
	daemon/sim/update_fingerprint.c \
	daemon/sim/validate.c daemon/sim/validate.h \
	daemon/sim/vicinity.c daemon/sim/vicinity.h \
	daemon/sim/walk_approach.c daemon/sim/walk_approach.h \
	daemon/sim/walk_changes.c daemon/sim/walk_changes.h \
	daemon/sim/walk_crowd.c daemon/sim/walk_crowd.h \
	daemon/sim/walk_flee.c daemon/sim/walk_flee.h \
	daemon/sim/walk_gait.c daemon/sim/walk_gait.h \
	daemon/sim/walk_guess.c daemon/sim/walk_guess.h \
	daemon/sim/walk_path.c daemon/sim/walk_path.h \
	daemon/sim/walk_steer.c daemon/sim/walk_steer.h \
	daemon/sim/walk_trail.c daemon/sim/walk_trail.h \
	daemon/sim/walk_travel.c daemon/sim/walk_travel.h \
	daemon/sim/walker.h \
	daemon/sim/witnesses.c daemon/sim/witnesses.h \
	daemon/sim/workspace.h \
	daemon/sim/world.c daemon/sim/world.h
