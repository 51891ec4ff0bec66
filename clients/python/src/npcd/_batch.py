"""What goes to the daemon in one turn, and its form on the wire."""

import json
import struct
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ._values import Fields, Vector

_HEADER = struct.Struct("<4sBBHI")
_VECTOR = struct.Struct("<3f")

# An id behind its length byte, a position and a facing.
Move = tuple[bytes, Vector, Vector | None]


@dataclass
class Entry:
    """One item of an update. The sender takes out the fields that are refused, or marks it as a whole."""
    section: str  # its key in the update, such as "actors", "remove" or "hour"
    id: str | None  # a noise may have no actor
    fields: Fields = field(default_factory=dict)
    refused: bool = False
    fault: str = ""  # the field for which it was refused
    cut: Fields = field(default_factory=dict)  # the fields taken out for a fault in one of their items


@dataclass
class Question:
    """A request that changes nothing. It comes back with its reply or its refusal, to be settled."""
    path: str
    settle: Callable[["Question"], None]
    body: bytes | None = None
    reply: Any = None
    asked: float = 0
    answered: float = 0


@dataclass
class Batch:
    """Requests to be sent in order, moves first. It comes back with the ids that the replies named."""
    moves: list[list[Move]] = field(default_factory=list)
    updates: list[list[Entry]] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    times: list[tuple[float, float]] = field(default_factory=list)  # of each reply: the world's, and ours
    unknown: set[str] = field(default_factory=set)
    denied: set[str] = field(default_factory=set)


def encode_moves(moves: list[Move]) -> bytes:
    """Either all have a facing or none has."""
    pack = _VECTOR.pack
    parts = [_HEADER.pack(b"NPCM", 1, moves[0][2] is not None, 0, len(moves))]
    for name, position, facing in moves:
        parts += name, pack(*position)
        if facing:
            parts.append(pack(*facing))
    return b"".join(parts)


def encode_update(entries: list[Entry]) -> bytes:
    update: Fields = {}
    for entry in entries:
        if entry.section == "hour":
            update.update(entry.fields)
            continue
        item = (entry.id if entry.section in ("remove", "remove_behaviours")
                else entry.fields if entry.section == "reports"
                else {**entry.fields, "id": entry.id})
        update.setdefault(entry.section, []).append(item)
    return json.dumps(update, separators=(",", ":")).encode()


def locate(entries: list[Entry], pointer: str) -> tuple[Entry | None, str, str]:
    """The entry, the field and the item of it that a refusal's pointer names, as in /spaces/0/doors/3."""
    _, section, index, name, item, *_ = pointer.split("/") + [""] * 4
    listed = [entry for entry in entries if entry.section == section]
    if not index.isdecimal() or int(index) >= len(listed):
        return None, "", ""
    return listed[int(index)], name.replace("~1", "/").replace("~0", "~"), item
