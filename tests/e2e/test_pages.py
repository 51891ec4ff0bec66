"""The examples in the docs, run by a real shell with real curl, print what the pages show."""

import shlex

import contract
from pages import Page, shell

# What a curl call prints, by a key that only that reply has.
SCHEMA_OF_KEY = {"code": "Problem", "worlds": "WorldPage", "clients": "ClientPage", "token": "ClientToken",
                 "role": "Member", "owner": "World", "denied": "UpdateReply", "events": "EventPage"}


def test_sharing_a_world(start, tmp_path):
    page = Page("sharing.md")
    make_token, run_daemon = page.blocks("sh").splitlines()
    shell(make_token, tmp_path)
    for printed in page.play(start(*shlex.split(run_daemon.removeprefix("npcd "))), tmp_path):
        if printed.startswith("{"):
            reply = contract.parse(printed)
            contract.check(reply, next(name for key, name in SCHEMA_OF_KEY.items() if key in reply))


def test_why_did_it_do_that(start, tmp_path):
    Page("why.md").play(start(), tmp_path)


def test_exports_and_recordings(start, tmp_path):
    Page("formats.md").play(start(), tmp_path)


def test_templates(start, tmp_path):
    Page("api.md", "Templates").play(start(), tmp_path)


def test_levels(start, tmp_path):
    Page("levels.md").play(start(), tmp_path)
