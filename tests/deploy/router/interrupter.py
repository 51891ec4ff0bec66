"""Runs a Python program, and sends it a signal just before one of the steps by which it changes something.

    interrupter.py SIGNAL STEP PROGRAM [ARGUMENT]...

STEP is a number, counting from 1, or a pattern for the first step that matches.
"""

import os
import re
import runpy
import signal
import socket
import sys

signal_name, wanted, *sys.argv = sys.argv[1:]
steps = []
send_all = socket.socket.sendall


def step(what):
    global wanted
    steps.append(what)
    if wanted and (int(wanted) == len(steps) if wanted.isdigit() else re.search(wanted, what)):
        wanted = None
        print(f"Interrupted before {what}", file=sys.stderr, flush=True)
        os.kill(os.getpid(), signal.Signals[signal_name])


def watched_send_all(connection, data):
    if match := re.match(rb"(PUT|POST|DELETE) \S+|(add|set) map", data):
        step(match[0].decode())
    elif data == b"0\r\n\r\n" or re.match(rb"[0-9A-F]+\r\n", data):
        step("the body's end" if data == b"0\r\n\r\n" else "a piece of the body")
    send_all(connection, data)


socket.socket.sendall = watched_send_all
sys.addaudithook(lambda event, _: event in ("os.rename", "subprocess.Popen") and step(event))
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.path[0] = os.path.dirname(sys.argv[0])
runpy.run_path(sys.argv[0], run_name="__main__")
