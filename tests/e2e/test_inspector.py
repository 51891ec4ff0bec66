"""How the inspector is served. tests/browser has what it does."""

import re

import pytest

import contract

FOLDER = contract.ROOT / "api" / "inspector"
TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}

# types.js holds only comments, for the type checker.
FILES = sorted(path for path in FOLDER.rglob("*") if path.suffix in TYPES and path.name != "types.js")


def test_the_page_and_all_its_files_are_served_without_a_token(hub):
    page = hub.api.get("/")
    assert (page.status, page.headers["Content-Type"]) == (200, "text/html; charset=utf-8")
    assert page.body == (FOLDER / "index.html").read_bytes()
    assert FOLDER / "main.js" in FILES
    for path in FILES:
        reply = hub.api.get(f"/inspector/{path.relative_to(FOLDER)}")
        assert reply.status == 200, f"list {path.name} in api/inspector/local.mk"
        assert (reply.headers.get_content_type(), reply.body) == (TYPES[path.suffix], path.read_bytes())


@pytest.mark.parametrize("path", ["/", "/inspector/icon.svg", "/inspector/base/api.js"])
def test_the_policy_allows_nothing_but_the_daemon_itself(api, path):
    header = api.get(path).headers["Content-Security-Policy"]
    policy = dict(directive.split(" ", 1) for directive in header.split("; "))
    assert policy.pop("require-trusted-types-for") == "'script'"
    for name in ["default-src", "frame-ancestors", "base-uri", "form-action"]:
        assert policy[name] == "'none'"
    assert set(policy.values()) == {"'none'", "'self'"}


def test_the_links_of_the_page_are_relative_and_lead_somewhere(api):
    links = re.findall(r'(?:href|src)="([^"]*)"', api.get("/").body.decode())
    assert "inspector/main.js" in links
    assert [link for link in links if api.get("/" + link).status != 200] == []


@pytest.mark.parametrize("name", ["nothing.js", "index.html", "local.mk", "..%2Fopenapi.json", "", "base",
                                  "base/nothing.js", "%2E%2E/openapi.json", "%2E/index.html"])
def test_nothing_else_is_served(api, name):
    api.get(f"/inspector/{name}").refused("not_found")


def test_a_caller_is_told_its_role(hub):
    town = hub.enrol("alice").create_world()
    reader, writer = town.share(hub.enrol("rita"), "reader"), town.share(hub.enrol("walt"), "writer")
    views = [town, reader, writer, hub.admin.world("alice:town")]
    assert [world.get("/role").expect(200) for world in views] == [
        {"client": "alice", "role": "owner"}, {"client": "rita", "role": "reader"},
        {"client": "walt", "role": "writer"}, {"client": "default", "role": "owner"}]
