"""`make install`, from the tarball and from a clone, outside the checkout."""

import os
import shutil

from example import check_the_example
from harness import Daemon
from programs import CHECKOUT, succeed

# The package and the image are built with the default flags. Here those would only triple the time.
QUICKLY = ["CFLAGS=-O0", "CXXFLAGS=-O0"]
JOBS = f"-j{os.cpu_count()}"

INSTALLED = ["bin/npcd", "share/bash-completion/completions/npcd", "share/man/man1/npcd.1",
             "share/npcd/cast.json"]


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def check_the_installed(prefix, folder, monkeypatch):
    assert files_in(prefix) == INSTALLED
    monkeypatch.setenv("NPCD", str(prefix / "bin/npcd"))
    daemon = Daemon(folder).start()
    try:
        check_the_example(f"localhost:{daemon.port}")
    finally:
        daemon.stop()


def test_the_tarball_installs_under_destdir_and_runs_the_example(packaged, tmp_path, monkeypatch):
    [tarball] = packaged.glob("npcd-*.tar.gz")
    succeed("tar", "-xf", tarball, "-C", tmp_path)
    [source] = tmp_path.iterdir()
    staged = tmp_path / "staged"
    succeed("./configure", *QUICKLY, cwd=source)
    succeed("make", JOBS, "install", f"DESTDIR={staged}", cwd=source)

    check_the_installed(staged / "usr/local", tmp_path, monkeypatch)

    succeed("make", "uninstall", f"DESTDIR={staged}", cwd=source)
    assert files_in(staged) == []


def test_a_clone_installs_under_a_prefix_and_runs_the_example(tmp_path, monkeypatch):
    source, prefix = tmp_path / "clone", tmp_path / "prefix"
    succeed("git", "clone", "--depth=1", CHECKOUT.as_uri(), source)
    succeed("autoreconf", "-i", cwd=source)
    succeed("./configure", f"--prefix={prefix}", *QUICKLY, cwd=source)
    succeed("make", JOBS, "install", cwd=source)
    shutil.rmtree(source)

    check_the_installed(prefix, tmp_path, monkeypatch)
