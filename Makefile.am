AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir) -I$(srcdir)/daemon $(LIBRARIES_CFLAGS)

# Without fused multiply-add, every machine makes the same decisions.
AM_CFLAGS = -std=gnu11 -ffp-contract=off -fno-math-errno -pthread \
	-Wall -Wextra -Wshadow -Wconversion -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	$(WERROR_FLAGS) $(SANITIZER_FLAGS)

ARFLAGS = cr
noinst_LIBRARIES = libcore.a libdaemon.a

# The rules and the simulation, which need only libm.
libcore_a_SOURCES = \
	daemon/base/arena.c daemon/base/arena.h \
	daemon/base/box.h \
	daemon/base/box_tree.c daemon/base/box_tree.h \
	daemon/base/buffer.c daemon/base/buffer.h \
	daemon/base/dice.h \
	daemon/base/embedded.h \
	daemon/base/error.c daemon/base/error.h \
	daemon/base/field.c daemon/base/field.h \
	daemon/base/field_check.c \
	daemon/base/histogram.h \
	daemon/base/lanes.h \
	daemon/base/link.h \
	daemon/base/list.c daemon/base/list.h \
	daemon/base/log.c daemon/base/log.h \
	daemon/base/map.c daemon/base/map.h \
	daemon/base/memory.c daemon/base/memory.h \
	daemon/base/names.c daemon/base/names.h \
	daemon/base/pairs.c daemon/base/pairs.h \
	daemon/base/point_tree.c daemon/base/point_tree.h \
	daemon/base/point_tree_box.c daemon/base/point_tree_box.h \
	daemon/base/point_tree_node.h \
	daemon/base/point_tree_search.c \
	daemon/base/queue.h \
	daemon/base/text.c daemon/base/text.h \
	daemon/base/vec3.h \
	daemon/base/wire.c daemon/base/wire.h \
	daemon/explain/excerpt.c daemon/explain/excerpt.h \
	daemon/explain/explain.c daemon/explain/explain.h \
	daemon/explain/remedy.c daemon/explain/remedy.h \
	daemon/explain/summary.c daemon/explain/summary.h \
	daemon/explain/table.c daemon/explain/table.h \
	daemon/explain/wording.c daemon/explain/wording.h \
	daemon/rules/actor.c daemon/rules/actor.h \
	daemon/rules/attack.c \
	daemon/rules/awareness.c \
	daemon/rules/fear.c \
	daemon/rules/fight.c \
	daemon/rules/greet.c \
	daemon/rules/law.c \
	daemon/rules/leash.c \
	daemon/rules/look.c \
	daemon/rules/rules.h \
	daemon/rules/selection.c \
	daemon/rules/settings.c daemon/rules/settings.h \
	daemon/rules/storm.c \
	daemon/rules/verdict.c daemon/rules/verdict.h \
	daemon/sim/agenda.c daemon/sim/agenda.h \
	daemon/sim/alarms.c daemon/sim/alarms.h \
	daemon/sim/attacks.c daemon/sim/attacks.h \
	daemon/sim/change.c daemon/sim/change.h \
	daemon/sim/combat.c daemon/sim/combat.h \
	daemon/sim/dossier.c daemon/sim/dossier.h \
	daemon/sim/earshot.c daemon/sim/earshot.h \
	daemon/sim/event.c daemon/sim/event.h \
	daemon/sim/event_log.c daemon/sim/event_log.h \
	daemon/sim/footprint.c daemon/sim/footprint.h \
	daemon/sim/last_blows.c daemon/sim/last_blows.h \
	daemon/sim/leftovers.c \
	daemon/sim/limits.h \
	daemon/sim/neighbours.c daemon/sim/neighbours.h \
	daemon/sim/outcome.c daemon/sim/outcome.h \
	daemon/sim/region.c daemon/sim/region.h \
	daemon/sim/reports.c daemon/sim/reports.h \
	daemon/sim/restoration.c daemon/sim/restoration.h \
	daemon/sim/rhythm.c daemon/sim/rhythm.h \
	daemon/sim/roster.c daemon/sim/roster.h \
	daemon/sim/scan.c daemon/sim/scan.h \
	daemon/sim/sides.c daemon/sim/sides.h \
	daemon/sim/sight.c daemon/sim/sight.h \
	daemon/sim/snapshot.c daemon/sim/snapshot.h \
	daemon/sim/space.c daemon/sim/space.h \
	daemon/sim/update.h \
	daemon/sim/update_apply.c \
	daemon/sim/update_check.c \
	daemon/sim/update_fingerprint.c \
	daemon/sim/world.c daemon/sim/world.h

# Storage, use cases and HTTP.
libdaemon_a_SOURCES = \
	api/actor_options.c api/actor_options.h \
	api/actors.c \
	api/archive/comparison.c api/archive/comparison.h \
	api/archive/cue.c api/archive/cue.h \
	api/archive/exporter.c api/archive/exporter.h \
	api/archive/flat_event.c api/archive/flat_event.h \
	api/archive/format.h \
	api/archive/importer.c api/archive/importer.h \
	api/archive/lines.c api/archive/lines.h \
	api/archive/memory_json.c api/archive/memory_json.h \
	api/archive/replay.c api/archive/replay.h \
	api/archive/scribe.c api/archive/scribe.h \
	api/binary_moves.c api/binary_moves.h \
	api/buffered.c api/buffered.h \
	api/connections.c api/connections.h \
	api/cors.c api/cors.h \
	api/cursor.c api/cursor.h \
	api/decode.c api/decode.h \
	api/decode_update.c api/decode_update.h \
	api/download.c api/download.h \
	api/encode.c api/encode.h \
	api/encode_events.c api/encode_events.h \
	api/encode_explanation.c api/encode_explanation.h \
	api/encode_update.c api/encode_update.h \
	api/event_options.c api/event_options.h \
	api/exchange.c api/exchange.h \
	api/explanations.c \
	api/exposition.c api/exposition.h \
	api/field_out.c api/field_out.h \
	api/filters.c api/filters.h \
	api/following.c api/following.h \
	api/foreign_body.c api/foreign_body.h \
	api/guards.c api/guards.h \
	api/holds.c \
	api/inspector.c api/inspector.h \
	api/json_out.c api/json_out.h \
	api/linger.c api/linger.h \
	api/listener.c api/listener.h \
	api/long_poll.c \
	api/malformed.c api/malformed.h \
	api/metrics.c \
	api/mistyped.c api/mistyped.h \
	api/offload.c api/offload.h \
	api/paging.c api/paging.h \
	api/parse.c api/parse.h \
	api/problem.c api/problem.h \
	api/query.c api/query.h \
	api/recordings.c \
	api/request.c api/request.h \
	api/router.c api/router.h \
	api/routes.c api/routes.h \
	api/server.c api/server.h \
	api/sharing.c \
	api/socket.c \
	api/spaces.c \
	api/status.c \
	api/stream.c \
	api/tcp_counts.c api/tcp_counts.h \
	api/traffic.c api/traffic.h \
	api/transfers.c \
	api/watch.c api/watch.h \
	api/websocket.c api/websocket.h \
	api/worlds.c \
	daemon/service/access.c daemon/service/access.h \
	daemon/service/answer.c daemon/service/answer.h \
	daemon/service/awake.c daemon/service/awake.h \
	daemon/service/clients.c daemon/service/clients.h \
	daemon/service/commit.c daemon/service/commit.h \
	daemon/service/digest.h \
	daemon/service/enrolment.c daemon/service/enrolment.h \
	daemon/service/feed.c daemon/service/feed.h \
	daemon/service/holds.c daemon/service/holds.h \
	daemon/service/host.c daemon/service/host.h \
	daemon/service/job.h \
	daemon/service/job_steps.c daemon/service/job_steps.h \
	daemon/service/members.c daemon/service/members.h \
	daemon/service/quota.c daemon/service/quota.h \
	daemon/service/realtime.c daemon/service/realtime.h \
	daemon/service/receipts.c daemon/service/receipts.h \
	daemon/service/recording.c daemon/service/recording.h \
	daemon/service/role.h \
	daemon/service/service.c daemon/service/service.h \
	daemon/service/subscriber.c daemon/service/subscriber.h \
	daemon/service/token.c daemon/service/token.h \
	daemon/service/turns.c daemon/service/turns.h \
	daemon/service/undo.c daemon/service/undo.h \
	daemon/service/upkeep.c daemon/service/upkeep.h \
	daemon/store/backup.c daemon/store/backup.h \
	daemon/store/batch.c daemon/store/batch.h \
	daemon/store/cleaner.c daemon/store/cleaner.h \
	daemon/store/columns.c daemon/store/columns.h \
	daemon/store/database.c daemon/store/database.h \
	daemon/store/file_check.c daemon/store/file_check.h \
	daemon/store/journal.c daemon/store/journal.h \
	daemon/store/ledger.c daemon/store/ledger.h \
	daemon/store/load.c daemon/store/load.h \
	daemon/store/mind_record.c daemon/store/mind_record.h \
	daemon/store/probe.c daemon/store/probe.h \
	daemon/store/query.c daemon/store/query.h \
	daemon/store/recordings.c daemon/store/recordings.h \
	daemon/store/reserve.c daemon/store/reserve.h \
	daemon/store/statements.c daemon/store/statements.h \
	daemon/store/store.c daemon/store/store.h \
	daemon/store/sweeper.c daemon/store/sweeper.h \
	daemon/store/worker.c daemon/store/worker.h \
	daemon/store/writer.c daemon/store/writer.h

bin_PROGRAMS = npcd
npcd_SOURCES = \
	daemon/backup_command.c daemon/backup_command.h \
	daemon/demo/body.c daemon/demo/body.h \
	daemon/demo/cast.c daemon/demo/cast.h \
	daemon/demo/connection.c daemon/demo/connection.h \
	daemon/demo/demo.c daemon/demo/demo.h \
	daemon/demo/npc.c daemon/demo/npc.h \
	daemon/demo/player.c daemon/demo/player.h \
	daemon/demo/script.c daemon/demo/script.h \
	daemon/demo/town.c daemon/demo/town.h \
	daemon/demo/updates.c daemon/demo/updates.h \
	daemon/demo/wall.c daemon/demo/wall.h \
	daemon/main.c \
	daemon/options.c daemon/options.h \
	daemon/replay_command.c daemon/replay_command.h \
	daemon/supervisor.c daemon/supervisor.h
npcd_LDADD = libdaemon.a libcore.a $(LIBRARIES_LIBS) -lm

include api/inspector/local.mk

# Migrations run in the order of this list.
EMBEDDED = schema/001_worlds.sql schema/002_clients.sql schema/003_parts.sql schema/004_recordings.sql \
	schema/005_holds.sql schema/006_discards.sql api/openapi.json $(INSPECTOR)
nodist_libdaemon_a_SOURCES = embedded.c
embedded.c: scripts/embed $(EMBEDDED) Makefile
	$(AM_V_GEN)$(SHELL) $(srcdir)/scripts/embed $(srcdir) $(EMBEDDED) >$@.new && mv $@.new $@

check_PROGRAMS =
TESTS =
EXTRA_DIST = LICENSE README.md $(EMBEDDED) \
	.ci/run .clang-format .clang-tidy .flake8 \
	$(srcdir)/docs/* \
	scripts/check-dist scripts/check-run scripts/in-debian scripts/make-root \
	scripts/common.sh scripts/suites.sh scripts/embed scripts/includes.awk scripts/lint scripts/run scripts/test
CLEANFILES = embedded.c

include tests/unit/local.mk
include tests/e2e/local.mk
include tests/browser/local.mk
include tests/clients/luanti/local.mk
include tests/clients/c/local.mk
include tests/clients/godot/local.mk
include tests/clients/packages/local.mk
include tests/bench/local.mk
include tests/faults/local.mk
include tests/fuzz/local.mk
include tests/deploy/local.mk
include deploy/local.mk
