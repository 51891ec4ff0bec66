"""All that the game has said, and which of it the daemon has yet to hear. For the game's thread alone."""

import time
from collections import deque
from collections.abc import Callable, Container, Iterable

from ._batch import Batch, Entry, Move
from ._behaviours import Behaviours
from ._day import Day
from ._paths import Paths
from ._record import Record, overlay
from ._reports import drop_removed_extras, maker_of, within_limit
from ._spaces import lacks_ids, merge, take_removals
from ._values import Fields, Vector, to_json, to_vector
from .events import Problem

_MAX_REPORTS = 20_000
_MAX_REPORT_AGE = 30
_SWEEP_INTERVAL = 0.1
_TEMPLATE_WAIT = 1

# Said again, these would put a walker back where it was, or create it there.
_PLACING = ("kind", "position", "facing", "space", "home")


class Mirror:
    def __init__(self, defaults: Fields, complain: Callable[[Problem], None], paths: Paths,
                 is_level_pending: Callable[[object], bool]) -> None:
        self.actors: dict[str, Record] = {}
        self.day = Day(complain)
        self._behaviours = Behaviours()
        self._spaces: dict[str, Record] = {}
        self._templates: dict[str, Record] = {}
        self._known_templates: set[str] = set()  # that the daemon has had, whoever sent them
        self._defaults = defaults
        self._complain = complain
        self._paths = paths
        self._is_level_pending = is_level_pending
        self._changed: dict[str, Record] = {}
        self._moved: dict[str, Record] = {}
        self._changed_spaces: dict[str, Record] = {}
        self._changed_templates: dict[str, Record] = {}
        self._removed: list[str] = []
        self._reports: deque[tuple[float, Fields, dict[str, Record]]] = deque(maxlen=_MAX_REPORTS)
        self._reports_said = 0
        self._in_flight: list[tuple[Entry, Record, bool]] = []
        self._next_sweep = 0.0
        self._has_walkers = False  # until it has, a move need not ask who moves the actor

    @property
    def has_changes(self) -> bool:
        return bool(self._changed or self._moved or self._changed_spaces or self._changed_templates
                    or self._removed or self._reports or self._behaviours.has_changes or self.day.is_due)

    @property
    def awaits_level(self) -> bool:
        """Whether any space's level is on its way."""
        return any(self._is_level_pending(space.latest("level")) for space in self._spaces.values())

    def mover_of(self, id: str) -> object:
        """The actor's `moved_by`, or None if that does not follow from what this game has said."""
        actor = self.actors.get(id)
        if actor is None:
            return None
        if mover := actor.latest("moved_by"):
            return mover
        template_id = actor.latest("template")
        if template_id and (template := self._templates.get(str(template_id))):
            return template.latest("moved_by") or "game"
        return "game" if template_id == "" else None

    def set_actor(self, id: str, fields: Fields) -> None:
        actor = self.actors.get(id)
        if actor is None:
            actor = self.actors[id] = Record(id)
        position, facing = fields.pop("position", None), fields.pop("facing", None)
        actor.changes = overlay(actor.changes, self._copy(id, fields))
        self.move(id, position, facing)
        if not actor.own:
            self._claim(actor)
        if actor.foreign and ("kind" in fields or "authority" in fields):
            actor.foreign = False
            actor.changes.setdefault("authority", self._defaults.get("authority", ""))
        self._changed[id] = actor

    def move(self, id: str, position: Iterable[float] | None, facing: Iterable[float] | None) -> None:
        actor = self.actors.get(id)
        if actor is None:
            return
        has_path = id in self._paths.last
        walks = (has_path or self._has_walkers) and self._walks(id)
        if position is not None:
            vector = to_vector(position)
            if vector is None:
                self._complain(Problem("invalid_value", "position must be three numbers within ±1e9", id))
            elif walks or has_path or vector != actor.position:
                actor.position = vector
                self._note_move(actor, "position", vector, walks)
                if not actor.own:
                    self._claim(actor)
        if facing is not None:
            vector = to_vector(facing)
            if vector is None or abs(vector[0]) + abs(vector[1]) + abs(vector[2]) < 1e-8:
                self._complain(Problem("invalid_value", "facing must be three numbers, not all 0", id))
            elif walks or vector != actor.facing:
                actor.facing = vector
                self._note_move(actor, "facing", vector, walks)

    def remove(self, id: str) -> None:
        actor = self.actors.get(id)
        if actor:
            self._forget(actor)
            if actor.written is not None and not actor.foreign:
                self._removed.append(id)

    def set_space(self, id: str, fields: Fields) -> None:
        space = self._changed_spaces[id] = self._spaces.setdefault(id, Record(id))
        changes = self._copy(id, fields)
        for name in [name for name, value in changes.items() if lacks_ids(name, value)]:
            self._complain(Problem("invalid_value", f"{name} must be a list, with a str for each id", id))
            del changes[name]
        space.changes = merge(space.changes, changes)

    def set_template(self, id: str, fields: Fields) -> None:
        template = self._changed_templates[id] = self._templates.setdefault(id, Record(id))
        template.changes = overlay(template.changes, self._copy(id, fields))

    def set_behaviour(self, id: str, fields: Fields) -> None:
        if (changes := self._copy_all(id, fields)) is not None:
            self._behaviours.set(id, changes)

    def remove_behaviour(self, id: str) -> None:
        self._behaviours.remove(id, (*self._templates.values(), *self.actors.values()))

    def report(self, **fields: object) -> None:
        if report := self._copy_all(maker_of(fields), fields):
            ids = {key: str(report[key]) for key in ("actor", "target") if key in report}
            named = {key: self.actors[id] for key, id in ids.items() if id in self.actors}
            self._reports.append((time.monotonic(), report, named))
            self._reports_said += 1

    def resend(self, id: str) -> None:
        """For an actor that the daemon doesn't have."""
        actor = self.actors.get(id)
        if actor is None or actor.foreign:
            return
        is_complete = actor.kind or "kind" in actor.changes or actor.fields.get("template")
        if actor.whole or (actor.own and is_complete):
            self._catch_up(actor)
            actor.whole = True
            self._changed[id] = actor
        elif actor.fields:
            self._forget(actor)
            detail = "a new actor needs a position, and a kind or a template"
            self._complain(Problem("actor_not_found", detail, id))

    def resend_all(self, walkers: Container[str]) -> None:
        """The `walkers` are in the daemon's hands, and stay where it has them."""
        for id, actor in self.actors.items():
            if id in walkers and not actor.whole:
                kept = {name: value for name, value in actor.fields.items() if name not in _PLACING}
                actor.changes = actor.changes if actor.foreign else overlay(kept, actor.changes)
            else:
                self._catch_up(actor)
                actor.whole = True
        for record in (*self._spaces.values(), *self._templates.values()):
            record.whole = True
        self._changed.update(self.actors)
        self._changed_spaces.update(self._spaces)
        self._changed_templates.update(self._templates)
        self._behaviours.resend_all()

    def note_holder(self, id: str, holder: str | None) -> None:
        """Stops writing an actor while it is another client's."""
        actor = self.actors.get(id)
        if actor and actor.fields and "authority" in self._defaults and "authority" not in actor.changes:
            actor.foreign = holder not in (None, "", self._defaults["authority"])
            actor.fields["authority"] = holder or ""
            self._changed[id] = actor

    def note_waking(self, id: str) -> None:
        """Or a resend would put it back to sleep."""
        actor = self.actors.get(id)
        if actor and not actor.foreign:
            self.set_actor(id, {"asleep": False})

    def note_routine(self, id: str) -> None:
        """Or a resend from another space would move the home that its routine goes by."""
        if actor := self.actors.get(id):
            actor.keeps_home = True

    def take(self) -> Batch | None:
        """The next batch, which must be settled before another is taken."""
        now = time.monotonic()
        self._keep_alive(now)
        for section, record in self._behaviours.retry_lists(now):
            (self._changed if section == "actors" else self._changed_templates)[record.id] = record
        if not self.has_changes:
            return None
        unready = {id: space for id, space in self._changed_spaces.items() if self._awaits_level(space)}
        ready = [space for id, space in self._changed_spaces.items() if id not in unready]
        cleared = [entry for space in ready if (entry := _take_removals(space))]
        spaces = [self._take_entry("spaces", space, {}) for space in ready]
        behaviours = [self._take_entry("behaviours", each, {}) for each in self._behaviours.take_changed()]
        templates = [self._take_entry("templates", each, {}) for each in self._changed_templates.values()]
        waiting = {id: actor for id, actor in self._changed.items()
                   if actor.retry_at > now or (unready and self._awaits_ground(actor, unready))}
        actors = [self._take_actor(actor, now) for id, actor in self._changed.items()
                  if not actor.foreign and id not in waiting]
        # An update removes after it creates, so an id that is used again must be removed by an earlier one.
        early = cleared + [Entry("remove", id) for id in self._removed if id in self.actors]
        early += self._behaviours.take_removals()
        late = [Entry("remove", id) for id in self._removed if id not in self.actors]
        reports, *overflow = within_limit(self._take_reports(now))
        changes = self.day.take() + spaces + behaviours + templates + actors
        batch = Batch(self._take_moves(now), [early, changes + late + reports, *overflow])
        self._changed, self._moved, self._removed = waiting, {}, []
        self._changed_spaces, self._changed_templates = unready, {}
        return batch

    def settle(self, batch: Batch) -> None:
        self.day.settle()
        self._behaviours.settle((entry, record) for entry, record, _ in self._in_flight)
        for entry, record, was_whole in self._in_flight:
            if not entry.refused:
                self._accept(entry, record, was_whole)
            elif entry.fault == "template" and self._has_lost_template(entry, record):
                self._await_template(entry, record)
            elif was_whole and entry.section == "actors" and not record.removed:
                record.fields, record.whole = {}, True
                if not record.changes:
                    self._forget(record)
        self._in_flight = []
        for id in batch.unknown:
            self.resend(id)
        for id in batch.denied:
            if (actor := self.actors.get(id)) and not actor.foreign:
                actor.foreign = True
                self._complain(Problem("not_authority", "another client has authority over it", id))

    def _claim(self, actor: Record) -> None:
        if "kind" in actor.changes or (actor.latest("template") and actor.position):
            actor.own = actor.whole = True
            self._changed[actor.id] = actor
            self._catch_up(actor)

    def _walks(self, id: str) -> bool:
        mover = self.mover_of(id)
        return mover == "npcd" if mover else id in self._paths.last

    def _note_move(self, actor: Record, name: str, vector: Vector, walks: bool) -> None:
        """A binary move has both a position and a facing, and of a walker's only the one given is new."""
        if walks:
            actor.changes[name] = vector
            self._changed[actor.id] = actor
        else:
            self._paths.last.pop(actor.id, None)
            self._moved[actor.id] = actor

    def _catch_up(self, actor: Record) -> None:
        """A walker is created again where it had got to, unless the game has just put it elsewhere."""
        pose = self._paths.pose(actor.id)
        if not pose or not actor.own or "position" in actor.changes or actor.id in self._moved:
            return
        if self._paths.last[actor.id].space == actor.fields.get("space", "main"):
            actor.position, actor.facing = pose[0], actor.changes.get("facing", pose[1])
        else:  # in the space that a link has led it to, it would lose its home
            actor.position = to_vector(actor.fields.get("home", ())) or actor.position

    def _awaits_level(self, space: Record) -> bool:
        return (space.whole or "level" in space.changes) and self._is_level_pending(space.latest("level"))

    def _awaits_ground(self, actor: Record, unready: Container[str]) -> bool:
        """A walker that came before its level would go through the walls."""
        return actor.whole and str(actor.latest("space") or "main") in unready and self._walks(actor.id)

    def _kind_from(self, template_id: object) -> str | None:
        """What the template makes of an actor with no kind: "" for nothing, None if that is not known."""
        template = self._templates.get(str(template_id))
        if template is None:
            return None if template_id else ""
        return str(template.fields.get("kind", "npc"))

    def _has_lost_template(self, entry: Entry, actor: Record) -> bool:
        """As when the world has been lost, and its owner has yet to send the templates again."""
        id = entry.fields["template"]
        return (actor.own and not actor.removed and str(id) in self._known_templates
                and (not actor.fields or actor.fields.get("template") == id))

    def _await_template(self, entry: Entry, actor: Record) -> None:
        actor.changes, actor.whole = overlay(entry.fields, actor.changes), True
        actor.retry_at = time.monotonic() + _TEMPLATE_WAIT
        self._changed[actor.id] = actor
        if template := self._templates.get(str(entry.fields["template"])):
            template.whole = True
            self._changed_templates[template.id] = template

    def _copy(self, id: str | None, fields: Fields) -> Fields:
        copy = {}
        self._has_walkers |= "moved_by" in fields
        if fields.pop("unset", None) is not None:  # a resend would bring the values back
            self._complain(Problem("unknown_field", "this client can't send unset", id))
        for name, value in fields.items():
            try:
                if value is not None:
                    copy[name] = to_json(value)
            except (TypeError, ValueError):
                self._complain(Problem("invalid_value", f"{name} must be finite, and fit JSON", id))
        return copy

    def _copy_all(self, id: str | None, fields: Fields) -> Fields | None:
        """None if any is bad."""
        copy = self._copy(id, fields)
        return copy if len(copy) == sum(value is not None for value in fields.values()) else None

    def _forget(self, actor: Record) -> None:
        actor.removed = True
        for index in self.actors, self._changed, self._moved:
            index.pop(actor.id, None)

    def _keep_alive(self, now: float) -> None:
        if now < self._next_sweep:
            return
        self._next_sweep = now + _SWEEP_INTERVAL
        for id, actor in self.actors.items():
            ttl = actor.fields.get("ttl")
            if ttl and now - (actor.written or 0) >= ttl / 3 and id not in self._moved and not actor.foreign:
                self._changed[id] = actor

    def _take_entry(self, section: str, record: Record, defaults: Fields) -> Entry:
        entry = Entry(section, record.id, record.changes)
        if record.whole:
            entry.fields = defaults | _merged(section, record.fields, record.changes)
        self._in_flight.append((entry, record, record.whole))
        record.changes, record.whole = {}, False
        return entry

    def _take_actor(self, actor: Record, now: float) -> Entry:
        if not actor.changes.get("routine", True):
            actor.keeps_home = False
        space = actor.fields.get("space", "main")
        if actor.changes.get("space", space) != space and not actor.keeps_home:
            actor.fields.pop("home", None)  # the daemon moves it to where the actor arrives
        if self._moved.pop(actor.id, None) or actor.whole:
            pose = {"position": actor.position, "facing": actor.facing}
            actor.changes.update((name, vector) for name, vector in pose.items() if vector)
        actor.written = now
        entry = self._take_entry("actors", actor, self._defaults if actor.own else {})
        # It keeps its kind, and must have that to be sent again, if its template no longer gives it.
        if actor.kind and "template" in entry.fields:
            if self._kind_from(entry.fields["template"]) not in (actor.kind, None):
                entry.fields.setdefault("kind", actor.kind)
        return entry

    def _take_moves(self, now: float) -> list[list[Move]]:
        turned: list[Move] = []
        plain: list[Move] = []
        for actor in self._moved.values():
            if actor.position and actor.name and not actor.foreign:
                actor.written = now
                (turned if actor.facing else plain).append((actor.name, actor.position, actor.facing))
        return [turned, plain]

    def _take_reports(self, now: float) -> list[Entry]:
        fresh = [(report, named) for said, report, named in self._reports if now - said < _MAX_REPORT_AGE]
        if dropped := self._reports_said - len(fresh):
            self._complain(Problem("reports_dropped", f"{dropped} reports were too old or too many to send"))
        self._reports.clear()
        self._reports_said = 0
        for report, named in fresh:
            drop_removed_extras(report, named)
        return [Entry("reports", maker_of(report), report) for report, named in fresh
                if all(self._may_name(report, actor) for actor in named.values())]

    def _may_name(self, report: Fields, actor: Record) -> bool:
        """A report on a removed actor must not fall on a new one with its id. A hit that goes with the
        removal counts as a last blow."""
        return not actor.removed or (report["type"] == "hit" and actor.written is not None
                                     and actor.id not in self.actors)

    def _accept(self, entry: Entry, record: Record, was_whole: bool) -> None:
        record.fields = _merged(entry.section, {} if was_whole else record.fields, entry.fields)
        if entry.section == "templates":
            self._known_templates.add(record.id)
        if entry.section == "actors":
            template = record.fields.get("template")
            if template:
                self._known_templates.add(str(template))
            if record.own and not record.kind:
                record.kind = record.fields.get("kind") or self._kind_from(template)
            name = record.id.encode()
            record.name = bytes([len(name)]) + name
            if record.position:  # or a resend would make its home wherever it stands by then
                record.fields.setdefault("home", entry.fields.get("position", record.position))


def _merged(section: str, fields: Fields, changes: Fields) -> Fields:
    return merge(fields, changes) if section == "spaces" else overlay(fields, changes)


def _take_removals(space: Record) -> Entry | None:
    removals = take_removals(space.changes)
    if not removals:
        return None
    space.fields = merge(space.fields, removals)
    take_removals(space.fields)
    return Entry("spaces", space.id, removals)
