"""The package's files, as Debian's and systemd's checkers see them."""

import re

import pytest

from flags import flags_of
from programs import DEPLOY, succeed

UNIT = DEPLOY / "systemd/npcd.service"


@pytest.fixture(scope="module")
def unpacked(deb, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unpacked")
    succeed("dpkg-deb", "--extract", deb, folder)
    return folder


def test_lintian_finds_no_fault_in_the_source_or_the_binaries(packaged):
    [changes] = packaged.glob("*.changes")
    said = succeed("lintian", "--allow-root", "--no-cfg", "--no-override", "--display-info", changes)
    # The one remark is on a script that Debian's policy leaves optional.
    assert [line for line in said.splitlines() if not re.match(r"I: .*-no-init\.d-script ", line)] == []


def test_it_holds_the_manual_and_the_completion(unpacked):
    for path in "man/man1/npcd.1.gz", "bash-completion/completions/npcd", "doc/npcd/docs/api.md":
        assert (unpacked / "usr/share" / path).is_file()


def test_it_holds_the_starter_cast(unpacked):
    assert (unpacked / "usr/share/npcd/cast.json").read_text() == (DEPLOY / "cast.json").read_text()


def test_the_unit_is_rated_as_little_exposed():
    # In tenths, on a scale to 10. Nearly all that is left is for using the network.
    succeed("systemd-analyze", "security", "--offline=true", "--threshold=12", UNIT)


def test_the_environment_file_shows_real_variables_at_their_defaults():
    defaults = {"NPCD" + flag[1:].upper().replace("-", "_"): default.replace(" GiB", "G")
                for flag, (_, default) in flags_of("npcd").items()}
    defaults.update(re.findall(r"^Environment=(\w+)=(.*)$", UNIT.read_text(), re.M))
    shown = dict(re.findall(r"^#(\w+)=(.*)$", (DEPLOY / "systemd/npcd.env").read_text(), re.M))
    del shown["NPCD_ADMIN_TOKEN_FILE"]
    assert shown and shown.items() <= defaults.items()
