# The end-to-end tests: pytest, talking to the real daemon. `run` shows how to run only some of them.
TESTS += tests/e2e/run
AM_TESTS_ENVIRONMENT = NPCD='$(abs_builddir)/npcd$(EXEEXT)' PYTHON='$(PYTHON)'; export NPCD PYTHON;

EXTRA_DIST += \
	docs/sharing.md \
	tests/e2e/client.py \
	tests/e2e/conftest.py \
	tests/e2e/contract.py \
	tests/e2e/formats.py \
	tests/e2e/harness.py \
	tests/e2e/pytest.ini \
	tests/e2e/run \
	tests/e2e/scenarios.py \
	tests/e2e/sockets.py \
	tests/e2e/test_access.py \
	tests/e2e/test_actors.py \
	tests/e2e/test_authority.py \
	tests/e2e/test_binary_moves.py \
	tests/e2e/test_clients.py \
	tests/e2e/test_cors.py \
	tests/e2e/test_cursors.py \
	tests/e2e/test_database.py \
	tests/e2e/test_demo.py \
	tests/e2e/test_durability.py \
	tests/e2e/test_events.py \
	tests/e2e/test_explain.py \
	tests/e2e/test_formats.py \
	tests/e2e/test_guards.py \
	tests/e2e/test_http.py \
	tests/e2e/test_input.py \
	tests/e2e/test_keys.py \
	tests/e2e/test_limits.py \
	tests/e2e/test_members.py \
	tests/e2e/test_openapi.py \
	tests/e2e/test_problems.py \
	tests/e2e/test_program.py \
	tests/e2e/test_realtime.py \
	tests/e2e/test_revocation.py \
	tests/e2e/test_scenarios.py \
	tests/e2e/test_sharing_page.py \
	tests/e2e/test_sight.py \
	tests/e2e/test_socket.py \
	tests/e2e/test_socket_endings.py \
	tests/e2e/test_socket_frames.py \
	tests/e2e/test_spaces.py \
	tests/e2e/test_stream.py \
	tests/e2e/test_tokens.py \
	tests/e2e/test_two_servers.py \
	tests/e2e/test_updates.py \
	tests/e2e/test_worlds.py \
	tests/fixtures/format-1.db \
	tests/fixtures/format-1.json \
	tests/fixtures/format-2.db \
	tests/fixtures/format-2.json \
	tests/fixtures/format-3.db \
	tests/fixtures/format-3.json \
	tests/fixtures/make-fixture \
	tests/scenarios/README.md \
	tests/scenarios/attacks_and_storms.jsonl \
	tests/scenarios/fight.jsonl \
	tests/scenarios/greet_and_look.jsonl \
	tests/scenarios/law.jsonl \
	tests/scenarios/perception.jsonl \
	tests/scenarios/random_worlds.jsonl
