"""The game that `bench` measures: crowd.py URL ACTORS TICKS. Each tick is sent before the next begins."""

import json
import platform
import sys
import time

import npcd

url, count, ticks = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
ai = npcd.Client("crowd", url=url, ttl=600)
ai.on(npcd.Event, lambda event: None)
ids = [f"actor-{number}" for number in range(count)]


def finish_tick():
    ai.flush()
    while ai.pending:
        time.sleep(1 / 30)
        ai.flush()


for number, id in enumerate(ids):
    ai.set_actor(id, kind="npc" if number % 50 else "player", position=(number * 500, 0, 0))
finish_tick()

figures = {"runtime": f"Python {platform.python_version()}", "thread": [], "process": []}
for tick in range(1, ticks + 1):
    thread, process = time.thread_time(), time.process_time()
    for number, id in enumerate(ids):
        ai.move(id, (number * 500.0, tick * 0.5, float(tick)), (1.0, tick * 0.01, 0.0))
    finish_tick()
    figures["thread"].append(1000 * (time.thread_time() - thread))
    figures["process"].append(1000 * (time.process_time() - process))
print(json.dumps(figures))
