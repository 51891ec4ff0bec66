"""HAProxy's runtime API, for a router that runs deploy/haproxy/haproxy.cfg."""

import socket
import zlib
from collections.abc import Iterable

from .basics import Failure, split_address

MAX_NODES = 16
REPLY_SECONDS = 10


def parse_map(lines: Iterable[str]) -> dict[str, str]:
    """As in HAProxy, the first line for a name counts."""
    entries: dict[str, str] = {}
    for line in lines:
        name, *rest = line.split(maxsplit=1) or ["#"]
        if not name.startswith("#"):
            entries.setdefault(name, "".join(rest).strip())
    return entries


class Router:
    def __init__(self, address: str) -> None:
        self.address = address
        names = ["NPCD_ROUTER_MAP", "NPCD_HASHED_NODES", *(f"NPCD_NODE_{index}" for index in range(MAX_NODES))]
        lines = self._ask(";".join(f"show env {name}" for name in names)).splitlines()
        variables = dict(line.split("=", 1) for line in lines if line.startswith("NPCD_"))
        try:
            self._map = variables["NPCD_ROUTER_MAP"].replace(" ", "\\ ")
            self.hashed_nodes = int(variables["NPCD_HASHED_NODES"])
        except (KeyError, ValueError):
            raise Failure(f"{address} is not the runtime API of a router with npcd's haproxy.cfg") from None
        self.nodes = {f"node{index}": variables[f"NPCD_NODE_{index}"]
                      for index in range(MAX_NODES) if f"NPCD_NODE_{index}" in variables}

    def __str__(self) -> str:
        return f"the router at {self.address}"

    def _connect(self) -> socket.socket:
        if is_tcp(self.address):
            return socket.create_connection(split_address(self.address), REPLY_SECONDS)
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(REPLY_SECONDS)
            connection.connect(self.address)
            return connection.dup()

    def _ask(self, command: str) -> str:
        try:
            with self._connect() as connection, connection.makefile(errors="replace") as reply:
                connection.sendall(command.encode() + b"\n")
                text = reply.read()
        except OSError as error:
            raise Failure(f"{self} does not answer: {error}") from error
        # Without this, a router that has just died would seem to have an empty map.
        if not text.endswith("\n"):
            raise Failure(f"{self} broke off its answer")
        return text.strip()

    def entries(self) -> dict[str, str]:
        lines = self._ask(f"show map {self._map}").splitlines()
        if not all(line.startswith("0x") for line in lines):
            raise Failure(f"{self} does not show its map: {lines[0]}")
        return parse_map(line.partition(" ")[2] for line in lines)

    def hashed_node(self, name: str) -> str:
        return f"node{zlib.crc32(name.encode()) % max(self.hashed_nodes, 1)}"

    def route(self, name: str, node: str) -> None:
        verb = "set" if name in self.entries() else "add"
        complaint = self._ask(f"{verb} map {self._map} {name} {node}")
        if self.entries().get(name) != node:
            raise Failure(f"{self} does not show {name} on {node}: {complaint}")


def is_tcp(address: str) -> bool:
    return ":" in address and "/" not in address


def find_routers(addresses: Iterable[str]) -> list[Router]:
    """A host name stands for all its addresses of one family, as that of a headless Service does."""
    found = []
    for address in addresses:
        if not is_tcp(address):
            found.append(address)
            continue
        host, port = split_address(address)
        try:
            records = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        except OSError as error:
            raise Failure(f"the router's name {host} does not resolve: {error}") from error
        family = min(record[0] for record in records)
        found += sorted({f"{record[4][0]}:{port}" for record in records if record[0] == family})

    first, *others = routers = [Router(address) for address in found]
    for other in others:
        if (other.hashed_nodes, other.nodes.keys()) != (first.hashed_nodes, first.nodes.keys()):
            raise Failure(f"{first} and {other} differ in their nodes or in NPCD_HASHED_NODES")
    return routers
