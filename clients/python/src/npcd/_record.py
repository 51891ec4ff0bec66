"""What the game has said of one actor, template, behaviour or space."""

from dataclasses import dataclass, field

from ._values import Fields, Vector


@dataclass(eq=False, slots=True)
class Record:
    """Changes join `fields` once accepted, so a bad value never replaces a good one."""
    id: str
    fields: Fields = field(default_factory=dict)
    changes: Fields = field(default_factory=dict)
    whole: bool = True  # the daemon must hear all of it
    name: bytes = b""  # the id as binary moves have it
    position: Vector | None = None
    facing: Vector | None = None
    written: float | None = None
    retry_at: float = 0  # until when it waits for its template
    kind: str | None = None  # that it was created with, if that is known
    own: bool = False  # the game has given all that creates it, so it lives and ends with the game
    foreign: bool = False  # another client has authority over it
    keeps_home: bool = False  # for its routine, whatever space it goes to
    removed: bool = False

    def latest(self, name: str) -> object:
        return self.changes.get(name, self.fields.get(name))


def overlay(fields: Fields, changes: Fields) -> Fields:
    """The fields after the changes. Each is replaced whole, but for `vars`, which merge by key."""
    merged = fields | changes
    before, given = fields.get("vars"), changes.get("vars") or {}
    if isinstance(before, dict) and isinstance(given, dict):
        merged["vars"] = before | given
    return merged
