"""Writing a file so that a crash leaves either all of it or what was there before."""

import contextlib
import os
import stat
import tempfile
from pathlib import Path


def write_durably(path: Path, text: str) -> None:
    """A file that exists keeps its mode and its owner. A new one is private."""
    path = path.resolve()
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with open(descriptor, "w", encoding="utf-8", errors="surrogateescape") as file:
            if path.exists():
                old = path.stat()
                os.fchmod(descriptor, stat.S_IMODE(old.st_mode))
                # Only root may give a file away, but its group may be what lets HAProxy read it.
                os.fchown(descriptor, old.st_uid if os.geteuid() == 0 else -1, old.st_gid)
            file.write(text)
            file.flush()
            os.fsync(descriptor)
        os.replace(draft, path)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(draft)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
