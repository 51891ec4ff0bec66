"""Every worked example of the rules, through HTTP."""

import pytest

import contract
import scenarios


@pytest.mark.parametrize("scenario", scenarios.load())
def test_scenario(scenario, vacant):
    contract.check(scenario.world, "WorldFields")
    vacant.put("", scenario.world).expect(201)
    replied = []
    for line in scenario.lines:
        contract.check(line["update"], "Update")
        reply = vacant.update(**line["update"])
        scenarios.assert_events(reply["events"], line["events"])
        replied += reply["events"]
    assert vacant.history() == replied
