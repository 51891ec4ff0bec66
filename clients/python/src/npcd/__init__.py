"""A client for npcd, the daemon that runs NPC AI for game servers."""

from .client import Client
from .events import (Action, Attack, Authority, Awareness, Event, Problem, Removed, SightQuery, Status,
                     Storm)

__all__ = ["Action", "Attack", "Authority", "Awareness", "Client", "Event", "Problem", "Removed",
           "SightQuery", "Status", "Storm"]
