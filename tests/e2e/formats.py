"""What is recorded beside a format fixture. tests/fixtures/make-fixture and test_formats.py both ask this."""

from contract import ROOT
from harness import ADMIN_TOKEN, Account

FIXTURES = ROOT / "tests" / "fixtures"


def observe(daemon, questions):
    """Reads the fixture's world, repeats its keyed update, and then plays on."""
    admin = Account(daemon, "default", ADMIN_TOKEN)
    town = admin.world(questions["world"])
    seen = town.snapshot()
    seen["after_old_cursor"] = town.events(after=questions["old_cursor"])
    if "recording" in seen["world"]:
        seen["recording"] = town.download("/recording").decode().splitlines()
    seen["duplicate"] = town.update(**questions["keyed_update"])
    if "templates" in questions["keyed_update"]:
        seen["templates"] = town.pages("/templates")
    for level in seen["levels"][0]["levels"]:
        seen["navmesh"] = town.get(f"/levels/{level['id']}/navmesh").expect(200)
        del level["memory"]  # which is no part of the format
    if questions["tokens"]:
        seen["clients"] = admin.api.pages("/v1/clients")
        seen["members"] = town.pages("/members")
        seen["worlds_of_clients"] = {name: Account(daemon, name, token).world_ids()
                                     for name, token in questions["tokens"].items()}
    if questions.get("held"):
        seen["holds"] = admin.api.pages("/v1/holds")
        seen["held_world"] = admin.world(questions["held"]).get().json["code"]

    # New events have new cursors at every start.
    seen["further_events"] = [{key: value for key, value in event.items() if key != "cursor"}
                              for event in town.update(**questions["further_update"])["events"]]
    if "navmesh" in seen:
        seen["further_positions"] = town.actors(space="keep", fields="position")
    return seen
