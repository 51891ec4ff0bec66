"""The admin's calls to one npcd."""

import contextlib
import http.client
import json
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple, Optional
from urllib.parse import urlencode

from .basics import Failure, split_address

Json = dict[str, Any]

CONNECT_SECONDS = 5
REPLY_SECONDS = 30
TRANSFER_SECONDS = 600
PIECE_BYTES = 1 << 18


class Reply(NamedTuple):
    status: int
    body: Json


class Node:
    def __init__(self, name: str, address: str, token: str) -> None:
        self.name, self.address = name, address
        self._host, self._port = split_address(address)
        self._token = token

    def __str__(self) -> str:
        return self.name

    def with_token(self, token: str) -> "Node":
        return Node(self.name, self.address, token)

    @contextlib.contextmanager
    def _blamed(self) -> Iterator[None]:
        try:
            yield
        except (OSError, http.client.HTTPException) as error:
            raise Failure(f"{self} at {self.address} does not answer: {error}") from error

    @contextlib.contextmanager
    def _connection(self, seconds: float) -> Iterator[http.client.HTTPConnection]:
        connection = http.client.HTTPConnection(self._host, self._port, timeout=CONNECT_SECONDS)
        with self._blamed(), contextlib.closing(connection):
            connection.connect()
            connection.sock.settimeout(seconds)
            yield connection

    @property
    def _headers(self) -> dict[str, str]:
        # A node without tokens, which the router won't serve, refuses this Host.
        return {"Authorization": f"Bearer {self._token}", "Host": "npcd.invalid"}

    def _read(self, response: http.client.HTTPResponse, request: str, accept: Collection[int] = ()) -> Reply:
        try:
            body = json.loads(response.read() or "{}")
        except ValueError:
            body = None
        if not isinstance(body, dict):
            raise Failure(f"{self} at {self.address} does not answer as npcd does")
        if response.status >= 300 and response.status not in accept:
            raise Failure(f"{self} refuses {request}: {response.status} {body.get('code')}: {body.get('detail')}")
        return Reply(response.status, body)

    def call(self, method: str, path: str, body: Optional[Json] = None, accept: Collection[int] = ()) -> Reply:
        """Fails on any refusal but those in `accept`."""
        with self._connection(REPLY_SECONDS) as connection:
            connection.request(method, path, json.dumps(body) if body else None, self._headers)
            return self._read(connection.getresponse(), f"{method} {path}", accept)

    def _list(self, path: str, **query: str) -> Iterator[Json]:
        while True:
            page = self.call("GET", f"{path}?{urlencode(query)}").body
            yield from page[path.rpartition("/")[2]]
            if "next" not in page:
                return
            query["page"] = page["next"]

    def clients(self) -> set[str]:
        return {client["name"] for client in self._list("/v1/clients")}

    def holds(self) -> set[str]:
        return {hold["name"] for hold in self._list("/v1/holds")}

    def is_held(self, name: str) -> bool:
        return self.call("GET", f"/v1/holds/{name}", accept=[404]).status == 200

    def hold(self, name: str) -> None:
        self.call("PUT", f"/v1/holds/{name}")

    def release(self, name: str) -> None:
        self.call("DELETE", f"/v1/holds/{name}", accept=[404])

    def worlds(self, name: str) -> dict[str, Json]:
        """Every client's world of that name, under OWNER:NAME."""
        return {f"{owner}:{name}": world for owner in sorted(self.clients())
                for world in self._list("/v1/worlds", owner=owner) if world["id"].rpartition(":")[2] == name}

    def members(self, world: str) -> dict[str, str]:
        return {member["client"]: member["role"] for member in self._list(f"/v1/worlds/{world}/members")}

    @contextlib.contextmanager
    def export(self, world: str) -> Iterator[Iterator[bytes]]:
        def pieces() -> Iterator[bytes]:
            # This runs within the importing node's call, which must not get the blame.
            with self._blamed():
                while piece := response.read(PIECE_BYTES):
                    yield piece

        path = f"/v1/worlds/{world}/export"
        with self._connection(TRANSFER_SECONDS) as connection:
            connection.request("GET", path, headers=self._headers)
            response = connection.getresponse()
            if response.status != 200:
                self._read(response, f"GET {path}")
            yield pieces()

    def import_held(self, world: str, pieces: Iterator[bytes]) -> Json:
        path = f"/v1/worlds/{world}/import?force=true"
        with self._connection(TRANSFER_SECONDS) as connection:
            # A node that refuses may hang up before it has read all, and its reply says why.
            with contextlib.suppress(ConnectionError):
                connection.request("POST", path, pieces, self._headers)
            return self._read(connection.getresponse(), f"POST {path}").body
