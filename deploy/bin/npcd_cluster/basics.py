"""Failures, messages and the checks of input that every part needs."""

import re
import sys
from pathlib import Path


class Failure(Exception):
    """Something that the operator can mend. Its text names the cause, and never has a token."""


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def check_name(name: str, what: str) -> None:
    if not re.fullmatch(r"(?!\.)[A-Za-z0-9_.-]{1,64}", name):
        raise Failure(f"{what} is 1 to 64 of A-Z a-z 0-9 _ - . with no dot first, unlike {name!r}")


def split_address(address: str) -> tuple[str, int]:
    host, _, port = address.rpartition(":")
    if not re.fullmatch(r"[\w.:\[\]-]+", host) or not port.isdecimal() or not 0 < int(port) < 65536:
        raise Failure(f"an address is HOST:PORT, unlike {address!r}")
    return host.strip("[]"), int(port)


def read_token(path: Path) -> str:
    token = path.read_bytes().strip()
    if not re.fullmatch(rb"[!-~]{1,512}", token):
        raise Failure(f"{path} must hold a token: one word of printable ASCII, up to 512 characters")
    return token.decode()
