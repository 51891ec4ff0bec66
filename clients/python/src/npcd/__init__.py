"""A client for npcd, the daemon that runs NPC AI for game servers."""

from .client import Client
from .events import (Action, Answer, Arrived, Attack, Authority, Awareness, Crime, Entered, Event, FoundBody,
                     Level, Path, Problem, Ray, Removed, Reset, Route, SightQuery, Status, Storm, Woke)

__all__ = ["Action", "Answer", "Arrived", "Attack", "Authority", "Awareness", "Client", "Crime", "Entered",
           "Event", "FoundBody", "Level", "Path", "Problem", "Ray", "Removed", "Reset", "Route", "SightQuery",
           "Status", "Storm", "Woke"]
