"""The game's levels. Each goes up on a thread of its own, since actors must be kept alive during a bake."""

import threading
from dataclasses import dataclass, replace
from urllib.parse import quote

from ._link import Link, Refusal
from ._values import Fields
from .events import Level, Problem, build

_BAKE_TIMEOUT = 3600  # hanging up cancels the bake
_REFUSALS = (400, 403, 404, 409, 413, 422)


@dataclass(frozen=True)
class Upload:
    id: str
    file: bytes
    options: Fields
    if_missing: bool = False  # the daemon has had it, and may still


@dataclass(frozen=True)
class Outcome:
    upload: Upload
    news: Level | Problem | None


class Levels:
    def __init__(self, link: Link) -> None:
        self.link = link
        self._accepted: dict[str, Upload] = {}
        self._waiting: dict[str, Upload] = {}
        self._under_way: str | None = None

    @property
    def are_pending(self) -> bool:
        return bool(self._waiting) or self._under_way is not None

    def is_pending(self, id: object) -> bool:
        return isinstance(id, str) and (id in self._waiting or id == self._under_way)

    def add(self, upload: Upload) -> None:
        self._waiting[upload.id] = upload

    def restore_all(self) -> None:
        self._waiting = self._accepted | self._waiting

    def send_next(self) -> None:
        if self._waiting and self._under_way is None:
            self._under_way = next(iter(self._waiting))
            upload = self._waiting.pop(self._under_way)
            threading.Thread(target=self._run, args=[upload], name="npcd uploader", daemon=True).start()

    def settle(self, outcome: Outcome) -> None:
        upload, self._under_way = outcome.upload, None
        if not isinstance(outcome.news, Problem):
            self._accepted[upload.id] = replace(upload, if_missing=True)
        elif upload.id in self._accepted and not upload.if_missing:
            # The one that it was to replace may have been lost meanwhile.
            self._waiting.setdefault(upload.id, self._accepted[upload.id])

    def _run(self, upload: Upload) -> None:
        news = self._upload(upload)
        self.link.hang_up()
        self.link.post(Outcome(upload, news))

    def _upload(self, upload: Upload) -> Level | Problem | None:
        path = f"/levels/{quote(upload.id, safe='', errors='surrogatepass')}"
        if upload.if_missing and not isinstance(self.link.insist("GET", path, {}, None, _REFUSALS), Refusal):
            return None
        reply = self.link.insist("PUT", path, upload.options, upload.file, _REFUSALS, _BAKE_TIMEOUT)
        if isinstance(reply, Refusal):
            return Problem(reply.code, reply.detail, upload.id)
        return build(Level, reply) if reply else None
