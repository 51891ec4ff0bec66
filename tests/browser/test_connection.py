"""Tokens and roles, empty states, and finding the daemon again."""

import http.client
import http.server
import re
import threading

import pytest
from selenium.webdriver import Keys

from harness import GUARD, THIEF, npc

GONE = ("ERR_CONNECTION_REFUSED", "ERR_CONNECTION_RESET", "ERR_EMPTY_RESPONSE", "ERR_CONTENT_LENGTH_MISMATCH",
        "ERR_SOCKET_NOT_CONNECTED")


def shared_town(page, hub, role):
    """Opens alice's town as bob."""
    town, bob = hub.enrol("alice").create_world(), hub.enrol("bob")
    town.update(actors=[GUARD, THIEF], scan=True)
    town.share(bob, role)
    page.tolerate("401")
    page.open(hub, world="alice:town", actor="guard").sign_in(bob.token)
    page.sees("#role", f"bob · {role}")
    page.sees(".summary")
    return town


def test_empty_states_give_way_as_the_world_fills(page, daemon):
    page.open(daemon).sees("#notice", "No worlds yet", f"http://{daemon.address}/v1/worlds/town")
    assert page.texts("#gauges, #zoom") == []
    world = daemon.create_world()
    page.sees("#notice", "No actors yet")
    page.sees("#scale", " m")
    world.update(actors=[npc("settler", (90000, 90000, 0))])
    page.until(page.listed, ["settler"])
    page.sees_no("#notice")


def test_a_token_is_asked_for_kept_out_of_urls_and_forgotten(page, hub):
    alice = hub.enrol("alice")
    alice.create_world().update(actors=[GUARD, THIEF], scan=True)
    page.tolerate("401")
    page.open(hub).sign_in("wrong")
    page.sees("#token-fault", "No client has that token")
    page.sign_in("ключ")
    page.sees("#token-fault", "ASCII")
    page.sign_in(alice.token)
    page.sees(".event")
    urls = page.run("return [location.href, "
                    "...performance.getEntriesByType('resource').map(({name}) => name)];")
    assert any("/events" in url for url in urls)
    assert all(url.startswith(f"http://{hub.address}/") and alice.token not in url for url in urls)

    page.driver.refresh()
    page.sees("#role", "alice · owner")
    page.until(page.listed, ["thief", "guard"])
    page.click("#sign-out")
    page.sees("#sign-in")
    assert page.listed() == [] and page.texts(".event") == []
    assert page.run("return sessionStorage.length + localStorage.length;") == 0


@pytest.mark.firefox
def test_the_admin_sees_the_worlds_of_clients_by_owner(page, hub):
    hub.enrol("alice").create_world().update(actors=[GUARD])
    bob = hub.enrol("bob")
    bob.create_world("arena").update(actors=[THIEF])
    bob.create_world("docks")
    page.tolerate("401")
    page.open(hub).sign_in(hub.admin.token)
    page.until(page.listed, ["guard"])

    hub.admin.create_world("zoo")
    groups = ("return [...document.querySelectorAll('#world optgroup')]"
              ".map((group) => [group.label, ...[...group.children].map(({value}) => value)]);")
    page.until(lambda: page.run(groups),
               [["Yours", "zoo"], ["alice", "alice:town"], ["bob", "bob:arena", "bob:docks"]])
    page.choose("#world", "bob:arena")
    page.until(page.listed, ["thief"])


def secrets_on(page):
    """Where the word is in the page, shown or not, or in its fields, its address or its state."""
    everything = page.run("""
        const fields = [...document.querySelectorAll("input, textarea, select")].map(({value}) => value);
        const kept = [(await load("base/state")).state, (await load("base/feed")).entries];
        return `${document.documentElement.outerHTML} ${location} ${fields} ${JSON.stringify(kept)}`;""")
    return re.findall(".{0,80}secret.{0,40}", everything)


@pytest.mark.parametrize("route", ["signing out", pytest.param("a new token", marks=pytest.mark.firefox)])
def test_nothing_of_a_client_is_left_for_the_next(page, hub, route):
    alice, bob = hub.enrol("secret-alice"), hub.enrol("bob")
    alice.create_world("secret-town").update(
        templates=[{"id": "secret-sort", "guard": True}], behaviours=[{"id": "secret-habit"}],
        settings={"enemies": [["secret-reds", "secret-blues"]]}, scan=True,
        actors=[npc("secret-guard", template="secret-sort", space="secret-cellar"),
                {**THIEF, "id": "secret-thief", "space": "secret-cellar"}])
    bob.create_world("farm").update(actors=[GUARD, THIEF], scan=True)
    page.tolerate("401")
    page.open(hub, world="secret-town", actor="secret-guard").sign_in(alice.token)
    page.sees(".summary", "secret-thief")
    page.press(Keys.LEFT, holding=Keys.SHIFT)
    page.sees("#draft", "secret-guard")
    for tab in "relations", "behaviours", "templates":
        page.click(f"#tab-{tab}")
        page.until(lambda: "secret" in page.element(f"#pane-{tab}").get_property("innerHTML"), True)
    page.choose("#event-type", "action")
    page.click("#event-selected")
    for field in "#templates-filter", "#search", "#event-search":
        page.fill(field, "secret")
    page.sees(".event", "secret-guard")
    page.click("#event-hold")
    page.run('(await load("base/toast")).toast("A secret went wrong.", "bad");')

    if route == "signing out":
        page.click("#sign-out")
        page.click("#drop-draft-yes")
    else:
        hub.admin.api.put("/v1/clients/secret-alice").expect(200)
        page.sees("#token-fault", "replaced")
    page.sees("#sign-in")
    assert page.texts("#toast") == []
    page.until(lambda: secrets_on(page), [])

    page.sign_in(bob.token)
    page.until(page.listed, ["thief", "guard"])
    page.sees("#events", "notices", "wanted")
    assert secrets_on(page) == [] and page.texts("#draft") == []


def test_leaving_a_world_asks_before_it_drops_the_draft(page, hub):
    alice = hub.enrol("alice")
    alice.create_world().update(actors=[GUARD])
    alice.create_world("village").update(actors=[THIEF])
    page.tolerate("401")
    page.open(hub, world="town", actor="guard").sign_in(alice.token)
    page.sees(".summary")
    page.press(Keys.LEFT, holding=Keys.SHIFT)
    page.sees("#draft", "guard")

    def follow_link():
        page.run('location.hash = "world=village";')

    for leave in lambda: page.choose("#world", "village"), follow_link, lambda: page.click("#sign-out"):
        leave()
        page.click("#drop-draft-no")
        page.until(lambda: (page.value("#world"), "world=town" in page.driver.current_url), ("town", True))
        page.sees("#draft", "guard")
    follow_link()
    page.click("#drop-draft-yes")
    page.until(page.listed, ["thief"])
    page.sees_no("#draft")


def test_a_reader_previews_but_cannot_apply_or_pause(page, hub):
    town = shared_town(page, hub, "reader")
    before = town.snapshot()
    page.click("[data-key=uphold_law] .remedy")
    page.until(page.decision, ["look at", "thief"])
    page.sees("#draft-note", "reader")
    page.sees_disabled("#apply")
    assert page.texts("#transport") == []
    page.press("p", ".")
    page.press(Keys.ENTER, holding=Keys.CONTROL)
    assert town.snapshot() == before


def test_a_writer_applies_neither_settings_nor_to_the_actors_of_another(page, hub):
    town = shared_town(page, hub, "writer")
    page.press(Keys.LEFT, holding=Keys.SHIFT)
    page.click("#apply")
    page.until(lambda: town.actor("guard")["position"], [-35, 0, 0])
    page.sees_no("#draft")

    town.update(actors=[{"id": "guard", "authority": "alice"}])
    page.press(Keys.UP, holding=Keys.SHIFT)
    page.click("#apply")
    page.sees("#toast", "authority over guard")
    page.click("#tab-settings")
    page.fill("[data-field=seed] input", "7")
    page.sees("#draft-note", "owner")
    page.sees_disabled("#apply")
    assert page.texts("#transport") == []


def test_it_carries_on_after_the_daemon_is_killed_and_restarted(page, daemon, town):
    page.show(town, "guard").tolerate(*GONE)
    earlier = page.until(lambda: page.texts(".event"), any)
    daemon.keep_address()
    daemon.kill()
    page.sees("#notice", "No connection")
    page.sees_disabled("#pause")

    daemon.start()
    town.update(remove=["thief"])
    page.until(page.listed, ["guard", "wolf"])
    page.until(page.decision, ["none"])
    page.sees("#events", "leaves the world")
    assert page.texts(".event")[-len(earlier):] == earlier
    assert len(page.texts(".event")) == len(town.history())
    assert page.texts("#notice") == page.texts(".gap") == []


def test_an_expired_cursor_is_noted_and_the_feed_goes_on(page, daemon, town):
    page.show(town).tolerate("410", *GONE)
    page.sees(".event")
    address = daemon.address
    daemon.keep_address().kill()

    # Out of the page's reach, the world is replaced by one with another history.
    daemon.environment["NPCD_LISTEN"] = "127.0.0.1:0"
    daemon.start()
    town.delete().expect(204)
    daemon.create_world().update(actors=[npc("heir"), npc("rat")], remove=["rat"])
    daemon.stop()
    daemon.environment["NPCD_LISTEN"] = address
    daemon.start()

    page.sees(".gap", "missing")
    page.sees(".event:first-child", "rat")
    page.until(page.listed, ["heir"])


def test_a_deleted_world_is_reopened_when_it_comes_back(page, daemon, town):
    page.show(town, "guard").tolerate("404", "410")
    page.sees(".card")
    town.delete().expect(204)
    page.sees("#notice", "No such world", "town")
    assert page.listed() == page.texts(".card") == []

    daemon.create_world(up="y").update(actors=[GUARD, npc("heir", (0, 0, 99))], scan=True)
    page.until(page.listed, ["guard", "heir"])
    page.until(page.decision, ["look at", "heir"])
    page.sees("#events", "heir")


def test_a_selected_actor_that_is_removed_says_so(page, town):
    page.show(town, "guard").tolerate("404")
    page.sees(".card")
    town.update(remove=["guard"])
    page.sees("#subject .error", 'no actor "guard"')
    assert page.texts(".card") == []


class PrefixProxy(http.server.ThreadingHTTPServer):
    """Serves a daemon under PREFIX. The next `losses` updates and patches are passed on, but get 502."""

    PREFIX = "/tools/npcd"

    def __init__(self, daemon, endings):
        class Handler(http.server.BaseHTTPRequestHandler):
            def do_GET(self):
                if not self.path.startswith(proxy.PREFIX + "/"):
                    return self.send_error(404)
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                headers = {name: value for name, value in self.headers.items() if name == "Authorization"}
                upstream = http.client.HTTPConnection(daemon.address)
                upstream.request(self.command, self.path.removeprefix(proxy.PREFIX), body, headers)
                reply = upstream.getresponse()
                if proxy.losses > 0 and (self.command == "PATCH" or "/updates" in self.path):
                    proxy.losses -= 1
                    return self.send_error(502)
                self.send_response_only(reply.status)
                for header in reply.getheaders():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(reply.read())

            do_POST = do_PUT = do_PATCH = do_GET

        super().__init__(("127.0.0.1", 0), Handler)
        proxy = endings.enter_context(self)
        self.losses = 0
        self.address = f"127.0.0.1:{self.server_port}"
        self.socket.listen(64)
        threading.Thread(target=self.serve_forever).start()
        endings.callback(self.shutdown)


def test_it_works_under_the_prefix_of_a_proxy(page, daemon, town, endings):
    page.open(PrefixProxy(daemon, endings), PrefixProxy.PREFIX, world="town", actor="guard")
    page.until(page.decision, ["uphold law", "thief"])
    page.sees(".event")


@pytest.mark.firefox
def test_the_policy_is_enforced_and_a_violation_would_fail_a_test(page, town):
    page.show(town)
    page.run('document.body.setAttribute("style", "display: none");')
    assert re.search("Content.Security.Policy", page.until(page.complaints, any)[0])
    assert page.run('try { document.body.innerHTML = "<b>"; } catch ({name}) { return name; }') == "TypeError"
    assert re.search("TrustedHTML|require-trusted-types-for", page.until(page.complaints, any)[0])
