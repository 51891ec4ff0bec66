"""NPCD_ROUTER_INSPECTOR. tests/browser/test_proxy.py works the page itself through the router."""

import pytest

from cluster import name_on
from harness import ADMIN_TOKEN


def ask(router, path, method="GET", token=ADMIN_TOKEN):
    """The status, the headers and the body, at a path that the contract can't recognise."""
    with (router.api.with_token(token) if token else router.api).send(method, path) as call:
        call.response.begin()
        return call.response.status, call.response.headers, call.response.read().decode()


@pytest.mark.parametrize("setting", ["/tools/npcd", "/tools/npcd/", "/"])
def test_each_node_has_a_folder_with_the_page_and_its_own_worlds(cluster, setting):
    router, prefix = cluster.add_router("i", NPCD_ROUTER_INSPECTOR=setting), setting.rstrip("/")
    for path, location in [(prefix or "/", f"{prefix}/node0/"), (f"{prefix}/", f"{prefix}/node0/"),
                           (f"{prefix}/node2", "node2/")]:
        status, headers, _ = ask(router, path)
        assert (status, headers["Location"]) == (302, location)

    names = [name_on(index) for index in range(3)]
    for name in names:
        router.create_world(name)
    folder = f"{prefix}/node2"
    for path, words in [("/", "<!doctype html>"), ("/inspector/main.js", "import"),
                        ("/inspector/base/api.js", "export")]:
        status, headers, body = ask(router, folder + path, token=None)
        assert (status, headers["Npcd-Node"]) == (200, "node2") and words in body
    assert [name for name in names if f'"{name}"' in ask(router, f"{folder}/v1/worlds")[2]] == [names[2]]
    assert ask(router, f"{folder}/v1/worlds", token=None)[0] == 401

    # A world is never made or looked for on the wrong node, and the rest of a node stays out of reach.
    assert ask(router, f"{folder}/v1/worlds/{name_on(1, 'keep')}", "PUT")[0] == 201
    assert cluster.holders(name_on(1, "keep")) == [1]
    for path in ["/metrics", "/v1/clients", "/v1/holds", "/inspector/../metrics"]:
        assert ask(router, folder + path)[0] == 403
    assert [ask(router, path)[0] for path in ["/v1/worlds", f"{prefix}/v1/worlds"]] == [403, 403]


def test_it_is_off_unless_it_is_set(cluster):
    assert [ask(cluster.router, path)[0] for path in ["/", "/node0/", "/unset/node0/"]] == [403] * 3
