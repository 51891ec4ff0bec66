"""The two binaries, asked the same things."""

from collections.abc import Callable

from difference import same_json, same_problem
from server import Failure, Reply, Request, Server

Comparison = Callable[[str, str], str | None]


class Pair:
    def __init__(self, old: Server, new: Server) -> None:
        self.old, self.new = old, new
        self.both = old, new

    def ask(self, request: Request, same: Comparison = same_json,
            of_new: Request | None = None) -> list[Reply]:
        """Both replies, which are the same. `of_new` is for a request that has each one's own cursor."""
        self.old.send(request)
        self.new.send(of_new or request)
        old, new = self.old.receive(), self.new.receive()
        if old.status != new.status:
            found: str | None = f"the status was {old.status}, and is now {new.status}"
        else:
            found = (same_problem if old.status >= 400 else same)(old.text, new.text)
        if found:
            raise self.failure(found, request, old, new)
        if old.status >= 500:
            raise self.failure("both failed", request, old, new)
        return [old, new]

    def require(self, request: Request, same: Comparison = same_json,
                of_new: Request | None = None) -> list[str]:
        """Likewise for a request that must succeed, as two refusals would prove nothing."""
        old, new = self.ask(request, same, of_new)
        if old.status >= 400:
            raise self.failure("both refused", request, old, new)
        return [old.text, new.text]

    def failure(self, what: str, request: Request, old: Reply, new: Reply) -> Failure:
        (self.old.folder / "reply").write_text(old.text)
        (self.new.folder / "reply").write_text(new.text)
        (self.old.folder.parent / "request").write_text(f"{request}\n")
        return Failure(f"{what}\nrequest: {brief(str(request))}\n"
                       f"old: {old.status} {brief(old.text)}\nnew: {new.status} {brief(new.text)}")


def brief(text: str) -> str:
    return text.rstrip() if len(text) <= 2000 else f"{text[:2000]}... ({len(text)} characters)"
