"""What is slow to make, and so is made once."""

import functools
import os
import shutil

import pytest

pytest.register_assert_rewrite("dockerfile", "example", "flags", "programs", "roots")

from programs import CHECKOUT, succeed  # noqa: E402 (these must come after the line above)
from roots import Root  # noqa: E402


@pytest.fixture(scope="session")
def packaged(tmp_path_factory):
    """The folder that scripts/package has filled."""
    folder = tmp_path_factory.mktemp("packaged")
    succeed(CHECKOUT / "scripts/package", folder)
    return folder


@pytest.fixture(scope="session")
def deb(packaged):
    [path] = packaged.glob("npcd_*.deb")
    return path


@pytest.fixture(scope="session")
def roots_folder(tmp_path_factory):
    """Roots are large, so this is not among the folders that pytest keeps."""
    if os.geteuid() != 0:
        pytest.fail("debootstrap and systemd-nspawn need root: sudo NPCD=... tests/deploy/run install",
                    pytrace=False)
    folder = tmp_path_factory.mktemp("roots")
    yield folder
    shutil.rmtree(folder)


@pytest.fixture(scope="session")
def base_root(roots_folder):
    """Gives a minimal root of a Debian release, to be copied."""
    return functools.cache(lambda suite: Root(roots_folder / suite).bootstrap(suite))
