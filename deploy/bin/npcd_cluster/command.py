"""What the two commands share: their options for finding the nodes, and how they end."""

import argparse
import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Optional

from .basics import Failure, read_token, say
from .node import Node
from .router import find_routers


def make_parser(description: Optional[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter,
                                     allow_abbrev=False)
    parser.add_argument("--admin-token-file", metavar="PATH", type=Path,
                        default=os.environ.get("NPCD_ADMIN_TOKEN_FILE"),
                        help="the admin token that all nodes share (default: $NPCD_ADMIN_TOKEN_FILE)")
    parser.add_argument("--router", metavar="SOCKET", action="append",
                        help="a router's runtime API, as a path or HOST:PORT; repeat it for each router "
                             "(default: $NPCD_ROUTER_SOCKET, or /run/haproxy/admin.sock)")
    parser.add_argument("--node", metavar="NODE=HOST:PORT", action="append", default=[],
                        help="where to reach a node, if not at the address that the router has")
    return parser


def router_addresses(options: argparse.Namespace) -> list[str]:
    return options.router or [os.environ.get("NPCD_ROUTER_SOCKET", "/run/haproxy/admin.sock")]


def find_nodes(options: argparse.Namespace) -> dict[str, Node]:
    if not options.admin_token_file:
        raise Failure("give --admin-token-file, or set NPCD_ADMIN_TOKEN_FILE")
    token = read_token(options.admin_token_file)
    addresses = find_routers(router_addresses(options))[0].nodes
    for option in options.node:
        name, _, address = option.partition("=")
        if name not in addresses:
            raise Failure(f"--node takes NODE=HOST:PORT with one of {', '.join(addresses)}, not {option!r}")
        addresses[name] = address
    return {name: Node(name, address, token) for name, address in addresses.items()}


def run(main: Callable[[], None]) -> None:
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    try:
        main()
    except (Failure, OSError, KeyboardInterrupt) as error:
        say(f"{Path(sys.argv[0]).name}: {str(error) or 'interrupted'}")
        sys.exit(1)
