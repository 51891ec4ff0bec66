"""Without tokens, a web page must not be able to drive the daemon. Only the headers vary here: every request
goes to the daemon's own loopback port."""

import pytest


@pytest.mark.parametrize("host", ["localhost", "localhost:{port}", "LOCALHOST:{port}", "127.0.0.1",
                                  "127.0.0.1:{port}", "[::1]:{port}", "localhost:8080"])
def test_a_loopback_host_is_served(daemon, world, host):
    world.with_headers({"Host": host.format(port=daemon.port)}).get().expect(200)


@pytest.mark.parametrize("host", [
    "game.example", "game.example:{port}", "localhost.game.example", "127.0.0.1.game.example:{port}",
    "notlocalhost", "localhost:{port}@game.example", "192.0.2.1:{port}", "[2001:db8::1]:{port}"])
def test_any_other_host_is_forbidden(daemon, world, host):
    page = world.with_headers({"Host": host.format(port=daemon.port)})
    page.get().refused("forbidden", saying="Host")
    page.try_update(step=1).refused("forbidden")
    assert world.read()["time"] == 0


@pytest.mark.parametrize("name", ["127.0.0.1", "localhost"])
def test_its_own_origin_is_served(daemon, world, name):
    own = f"{name}:{daemon.port}"
    assert world.with_headers({"Host": own, "Origin": f"http://{own}"}).update(step=1)["time"] == 1


@pytest.mark.parametrize("origin", [
    "http://game.example", "http://game.example:{port}", "null", "http://127.0.0.1", "http://127.0.0.1:1",
    "http://127.0.0.1:{port}0", "http://127.0.0.1:{port}.game.example"])
def test_any_other_origin_is_forbidden(daemon, world, origin):
    page = world.with_headers({"Origin": origin.format(port=daemon.port)})
    page.try_update(step=1).refused("forbidden", saying="Origin")
    page.post(_method="DELETE").refused("forbidden")
    page.get("/stream").refused("forbidden")
    assert "Access-Control-Allow-Origin" not in page.request("OPTIONS", "/updates").headers
    assert world.read()["time"] == 0
