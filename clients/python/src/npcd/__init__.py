"""A client for npcd, the daemon that runs NPC AI for game servers."""

from .client import Client
from .events import (Action, Attack, Authority, Awareness, Crime, Event, FoundBody, Problem, Removed, Reset,
                     SightQuery, Status, Storm, Woke)

__all__ = ["Action", "Attack", "Authority", "Awareness", "Client", "Crime", "Event", "FoundBody", "Problem",
           "Removed", "Reset", "SightQuery", "Status", "Storm", "Woke"]
