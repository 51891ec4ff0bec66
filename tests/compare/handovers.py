"""The ways in which the new binary takes up a world in mid-play."""

import signal
from collections.abc import Callable
from functools import partial

from difference import difference, same_world
from play import WORLD, Play
from server import Failure, Request, parse


def across_retry(play: Play, interruption: Callable[[], None]) -> None:
    """An update with a key is sent before the interruption, and must be a duplicate after it."""
    play.inspect()  # the game then knows every actor's kind, and its update can't be refused
    update = {**play.game.update(), "key": f"key-{play.updates}", "limit": 200}
    request = Request("POST", f"{WORLD}/updates", update)
    play.updates += 1
    first = play.pair.require(request)[0]
    interruption()
    again = play.pair.require(request)[1]
    if found := difference({**parse(first), "duplicate": True}, parse(again)):
        raise Failure(f"a retry is not answered as a duplicate: {found}")
    play.tally.add("compared", "retries")
    play.follow(update)


def upgrade(how: signal.Signals, play: Play) -> None:
    """Both start again from the old one's database, so its cursors must work on both."""
    def interruption() -> None:
        for server in play.pair.both:
            server.end(how)
        play.pair.new.take_database_of(play.pair.old)
        play.cursors[1] = play.cursors[0]
        for server in play.pair.both:
            server.start()

    across_retry(play, interruption)


def restart(how: signal.Signals, play: Play) -> None:
    """The old one runs on, so whatever the new one fails to store will show."""
    def interruption() -> None:
        play.pair.new.end(how)
        play.pair.new.start()

    across_retry(play, interruption)


def move(whose: int, play: Play) -> None:
    """The new one imports the old one's export (0) or its own (1). So that `seq` agrees, both import."""
    play.check_recordings()
    exports = play.inspect()
    play.pair.require(Request("DELETE", WORLD))
    old, new = (Request("POST", f"{WORLD}/import", exports[index].encode()) for index in (0, whose))
    play.pair.require(old, same_world, of_new=new)
    play.furnish()


HANDOVERS: dict[str, Callable[[Play], None]] = {
    "old database after kill -9": partial(upgrade, signal.SIGKILL),
    "old database after a stop": partial(upgrade, signal.SIGTERM),
    "own database after kill -9": partial(restart, signal.SIGKILL),
    "own database after a stop": partial(restart, signal.SIGTERM),
    "old export": partial(move, 0),
    "own export": partial(move, 1),
}
