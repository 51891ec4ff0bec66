"""The game's behaviours, and the lists of them that its actors and templates have."""

import time
from collections.abc import Container, Iterable

from ._batch import Entry
from ._record import Record
from ._values import Fields

_WAIT = 1  # seconds until a list that names a lost behaviour is tried again


class Behaviours:
    def __init__(self) -> None:
        self._records: dict[str, Record] = {}
        self._changed: dict[str, Record] = {}
        self._removed: set[str] = set()  # since the last batch was taken
        self._known: set[str] = set()  # that the daemon has had, whoever sent them
        self._waiting: dict[Record, str] = {}  # those whose list is to be tried again, each with its section
        self._retry_at = 0.0

    @property
    def has_changes(self) -> bool:
        return bool(self._changed or self._removed)

    def set(self, id: str, fields: Fields) -> None:
        behaviour = self._changed[id] = self._records.setdefault(id, Record(id))
        behaviour.changes.update(fields)

    def remove(self, id: str, holders: Iterable[Record]) -> None:
        """Takes it out of the holders' lists as the daemon will, or a resend would be refused."""
        self._records.pop(id, None)
        self._changed.pop(id, None)
        self._known.discard(id)
        self._removed.add(id)
        for holder in holders:
            _strike(holder.fields, [id])
            _strike(holder.changes, [id])

    def resend_all(self) -> None:
        for behaviour in self._records.values():
            behaviour.whole = True
        self._changed.update(self._records)

    def take_changed(self) -> list[Record]:
        changed, self._changed = self._changed, {}
        return list(changed.values())

    def take_removals(self) -> list[Entry]:
        entries = [Entry("remove_behaviours", id) for id in sorted(self._removed)]
        self._removed.clear()
        return entries

    def retry_lists(self, now: float) -> list[tuple[str, Record]]:
        """Puts the lists that have waited among their holders' changes, and returns those by section."""
        if not self._waiting or now < self._retry_at:
            return []
        due = [(section, holder) for holder, section in self._waiting.items()
               if not holder.removed and "behaviours" in holder.fields]
        self._waiting = {}
        for _, holder in due:
            holder.changes.setdefault("behaviours", holder.fields["behaviours"])
        if due:
            self.resend_all()
        return due

    def settle(self, sent: Iterable[tuple[Entry, Record]]) -> None:
        """Before the entries are accepted. A list that was refused is kept if it names only behaviours that
        the daemon has had, as when the world has been lost and its owner has yet to send them again."""
        for entry, record in sent:
            if entry.section == "behaviours":
                if not entry.refused and record.id not in self._removed:
                    self._known.add(record.id)
                elif not record.fields and self._records.get(record.id) is record and not record.changes:
                    del self._records[record.id]  # or a resend would create it, with no conditions
                    self._changed.pop(record.id, None)
                continue
            _strike(entry.cut, self._removed)
            _strike(entry.fields, self._removed)
            if self._names_known(entry.cut.get("behaviours")):
                entry.fields["behaviours"] = entry.cut["behaviours"]
                self._waiting[record] = entry.section
                self._retry_at = time.monotonic() + _WAIT
            elif not entry.refused and isinstance(names := entry.fields.get("behaviours"), list):
                self._known.update(map(str, names))

    def _names_known(self, names: object) -> bool:
        """And each only once."""
        return isinstance(names, list) and len(self._known.intersection(map(str, names))) == len(names)


def _strike(fields: Fields, ids: Container[str]) -> None:
    if isinstance(names := fields.get("behaviours"), list):
        fields["behaviours"] = [name for name in names if str(name) not in ids]
