"""What the page says when the view is not live, and when it can't tell how a write went."""

import re

import pytest
from selenium.webdriver import Keys

from harness import write_lock
from test_connection import PrefixProxy


def age_of_view(page):
    age = re.search(r"This view is (\d+) s old", page.text("#trouble"))
    return int(age[1]) if age else 0


@pytest.mark.firefox
def test_a_daemon_that_hangs_or_holds_the_world_is_not_live(page, daemon, town):
    town.patch("", {"clock": "realtime"}).expect(200)
    page.show(town).sees("#link", "Live")
    with daemon.paused():
        page.sees("#link", "Not answering")
        first = page.until(lambda: age_of_view(page), lambda age: age >= 2)
        page.until(lambda: age_of_view(page), lambda age: age > first)
    page.sees("#link", "Live")
    page.sees_no("#trouble")

    daemon.api.put("/v1/holds/town").expect(201)
    page.sees("#link", "Held")
    page.sees("#trouble", "holding this world")
    page.sees_disabled("#pause")

    page.tolerate("503", "404")
    town.delete(force="true").expect(204)
    page.sees("#notice", "holding the name", "town")
    page.sees("#link", "Held")
    daemon.api.delete("/v1/holds/town").expect(204)
    page.sees("#notice", "No such world")


def test_a_daemon_that_cannot_commit_is_not_live(page, daemon, town):
    page.show(town).tolerate("503")
    with write_lock(daemon.database):
        page.click("#pause")
        page.sees("#toast", "may or may not have gone through")
        page.sees("#link", "Can't save")
        page.sees("#trouble", "takes no changes")
    page.sees("#link", "Paused")


@pytest.mark.firefox
def test_a_write_whose_reply_is_lost_counts_once_and_is_never_called_failed(page, daemon, town, endings):
    proxy = PrefixProxy(daemon, endings)
    page.tolerate("502")
    page.open(proxy, proxy.PREFIX, world="town").sees("#link", "Paused")

    proxy.losses = 1
    reply = page.run('return (await load("base/api")).sendUpdate({step: 1});')
    assert (reply["duplicate"], town.read()["time"]) == (True, 1)

    proxy.losses = 1000
    page.click("#step")
    page.sees("#toast", "may or may not have gone through", "502")
    assert proxy.losses < 999 and town.read()["time"] == 2

    page.run('(await load("base/toast")).toast("", "good");')
    page.click("#pause")
    page.sees("#toast", "may or may not have gone through")
    page.sees("#link", "Live")


def test_an_events_time_leads_to_the_past_where_nothing_can_be_written(page, town):
    town.update(step=1)
    town.put("/recording", {"rolling": True}).expect(201)
    for name in "rat", "bat":
        town.update(step=1)
        town.emit(name)
    town.update(step=1)
    page.show(town).sees(".event:first-child", "bat")
    page.until(lambda: page.texts(".event .time:enabled"), ["0:03.0", "0:02.0"])
    assert "0:00.0" in page.texts(".event .time:disabled")

    page.element(".event > [data-actor=rat]").send_keys(Keys.LEFT)
    page.press(Keys.ENTER)
    page.sees("#link", "In the past")
    page.sees("#time", "0:02.0")
    page.sees(".event:first-child", "rat")
    page.sees_disabled("#pause", "#step")
    refusal = page.run('return (await load("base/api")).sendUpdate({step: 1}).catch(({code}) => code);')
    assert (refusal, town.read()["time"]) == ("looking_back", 4)

    page.tolerate("410")
    town.delete("/recording").expect(204)
    page.sees("#toast", "Back in the present")
    page.sees("#time", "0:04.0")
    page.sees(".event:first-child", "bat")
    page.sees_no(".event .time:enabled")
