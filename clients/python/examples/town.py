"""A wanted thief walks into town. A baker greets him, and a guard runs him down."""

import math
import os
import time

import npcd

FRAME = 1 / 30
places = {"thief": [0.0, 0.0, 8.0], "baker": [1.0, 0.0, 7.0], "guard": [0.0, 0.0, 0.0]}
chasing: set[str] = set()


def act(event: npcd.Action) -> None:
    print(f"{event.actor}: {event.action} {event.target or ''}")
    if event.action == "uphold_law":
        chasing.add(event.actor)
    else:
        chasing.discard(event.actor)


def walk(who: str, goal: list[float], speed: float) -> None:
    share = min(1, speed * FRAME / max(math.dist(places[who], goal), 1e-6))
    places[who] = [here + share * (there - here) for here, there in zip(places[who], goal)]
    ai.move(who, places[who])


with npcd.Client("python", url=os.environ.get("NPCD_URL", "http://127.0.0.1:7168"),
                 up="y", units_per_metre=1, settings={"scan_interval": 0.25}) as ai:
    ai.on(npcd.Action, act)
    ai.set_actor("thief", kind="player", position=places["thief"], bounty=1500)
    ai.set_actor("baker", kind="npc", position=places["baker"])
    ai.set_actor("guard", kind="npc", position=places["guard"], guard=True)

    while math.dist(places["guard"], places["thief"]) > 1:
        for npc in chasing:
            walk(npc, places["thief"], speed=4)
        ai.flush()  # once a frame: calls the handlers, and sends what has changed
        time.sleep(FRAME)
    print("The guard has caught the thief.")
