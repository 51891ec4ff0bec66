"""scripts/includes.awk, on small trees of its own."""

import subprocess

import pytest

from contract import ROOT


@pytest.fixture
def complaints(tmp_path):
    """Checks files under daemon/, each given with what it includes."""
    def check(files):
        for name, headers in files.items():
            path = tmp_path / "daemon" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text("".join(f"#include {header}\n" if "<" in header else f'#include "{header}"\n'
                                    for header in headers))
        result = subprocess.run(["awk", "-f", ROOT / "scripts/includes.awk", *(f"daemon/{n}" for n in files)],
                                cwd=tmp_path, capture_output=True, text=True)
        assert (result.returncode, result.stderr) == (1 if result.stdout else 0, "")
        return result.stdout.splitlines()
    return check


def test_a_diamond_and_a_modules_own_header_are_no_rings(complaints):
    assert complaints({"rules/a.c": ["rules/a.h", "rules/b.h", "rules/c.h"], "rules/b.c": ["rules/d.h"],
                       "rules/c.h": ["rules/d.h"], "rules/d.c": ["rules/d.h", "base/list.h"]}) == []


def test_a_ring_through_sources_and_headers_is_named_once_with_its_lines(complaints):
    assert complaints({"rules/outside.c": ["rules/a.h"], "rules/a.c": ["rules/a.h", "rules/b.h"],
                       "rules/b.h": ["rules/c.h"], "rules/c.c": ["rules/leaf.h", "rules/a.h"]}) == [
        "a ring of includes: daemon/rules/a -> daemon/rules/b -> daemon/rules/c -> daemon/rules/a",
        "    daemon/rules/a.c:2: includes daemon/rules/b.h",
        "    daemon/rules/b.h:1: includes daemon/rules/c.h",
        "    daemon/rules/c.c:2: includes daemon/rules/a.h"]


def test_every_ring_is_named_in_whatever_folder(complaints):
    said = complaints({"a.c": ["b.h"], "b.cpp": ["a.h"],
                       "explain/x.c": ["explain/deep/y.h"], "explain/deep/y.c": ["explain/x.h"]})
    assert [line for line in said if "->" in line] == [
        "a ring of includes: daemon/a -> daemon/b -> daemon/a",
        "a ring of includes: daemon/explain/x -> daemon/explain/deep/y -> daemon/explain/x"]


@pytest.mark.parametrize("files, complaint", [
    ({"base/a.c": ["sim/b.h"]}, "base may not include sim/b.h"),
    ({"sim/a.c": ["<sqlite3.h>"]}, "sqlite3.h is only for: store"),
    ({"sim/a.cpp": ["<recastnavigation/Recast.h>"]}, "recastnavigation is only for: nav"),
    ({"nav/a.h": ["<tiny_gltf.h>"], "sim/b.c": ["nav/a.h"]}, "daemon/nav/a.h brings in tiny_gltf.h"),
    ({"store/a.h": ["<sqlite3.h>"], "service/b.c": ["store/a.h"]}, "daemon/store/a.h brings in sqlite3.h")])
def test_layers_and_libraries_are_kept(complaints, files, complaint):
    [said] = complaints(files)
    assert complaint in said
