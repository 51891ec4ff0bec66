"""A thief wakes a baker and picks her pocket. She runs to tell a guard, who hunts him down."""

import math
import os
import time
from collections import defaultdict

import npcd

FRAME = 1 / 30
SPEED = 5
HOMES = {"thief": [2.0, 0.0, 19.0], "baker": [0.0, 0.0, 14.0], "guard": [0.0, 0.0, 0.0]}
places = dict(HOMES)
headings = dict.fromkeys(HOMES, math.pi)
orders: dict[str, npcd.Action] = {}
bounties: dict[str, float] = defaultdict(float)


def act(event: npcd.Action) -> None:
    print(f"{event.actor}: {event.action} {event.target or ''}".rstrip())
    orders[event.actor] = event


def add_bounty(event: npcd.Crime) -> None:
    print(f"{event.actor} learns of a {event.crime} by {event.target}")
    bounties[event.target] += event.bounty
    ai.set_actor(event.target, bounty=bounties[event.target])


def carry_out(order: npcd.Action) -> None:
    """One frame of an action: turns the NPC, and walks it."""
    npc, (x, y, z) = order.actor, places[order.actor]
    is_seeking = order.action in ("search", "investigate")  # it must not be led to its target
    goal = places[order.target] if order.target and not is_seeking else order.point or HOMES[npc]
    if order.action == "flee":
        goal = [x + 100 * (x - goal[0]), y, z + 100 * (z - goal[2])]
    has_arrived = math.hypot(goal[0] - x, goal[2] - z) < 1
    if is_seeking and has_arrived:
        headings[npc] += 2 * FRAME  # it looks about
    else:
        headings[npc] = math.atan2(goal[0] - x, goal[2] - z)
    facing = [math.sin(headings[npc]), 0, math.cos(headings[npc])]
    stride = 0 if has_arrived or order.action in ("look_at", "greet") else SPEED * FRAME
    places[npc] = [x + stride * facing[0], y, z + stride * facing[2]]
    ai.move(npc, places[npc], facing)


def play_until_beside_thief(npc: str) -> None:
    while math.dist(places[npc], places["thief"]) > 1.5:
        for order in orders.values():
            if order.action != "none":
                carry_out(order)
        ai.flush()  # once a frame: calls the handlers, and sends what has changed
        time.sleep(FRAME)


with npcd.Client("python", url=os.environ.get("NPCD_URL", "http://127.0.0.1:7168"),
                 up="y", units_per_metre=1, settings={"rules": "living"}) as ai:
    ai.on(npcd.Action, act)
    ai.on(npcd.Crime, add_bounty)
    ai.on(npcd.Woke, lambda event: print(f"{event.actor} wakes"))
    ai.on(npcd.FoundBody, lambda event: print(f"{event.actor} finds {event.target} dead"))
    ai.on(npcd.Reset, lambda event: ai.set_actor(event.actor, health=100))
    ai.set_actor("thief", kind="player", position=places["thief"])
    ai.set_actor("baker", kind="npc", position=places["baker"], facing=[0, 0, -1], asleep=True)
    ai.set_actor("guard", kind="npc", position=places["guard"], facing=[0, 0, -1], guard=True)

    ai.noise(places["thief"], 10, actor="thief")
    play_until_beside_thief("baker")
    ai.crime("thief", "pickpocket", target="baker")
    play_until_beside_thief("guard")
    print("The guard has caught the thief.")
