"""Copies of the game's values, checked for what can't be put on the wire."""

import json
from collections.abc import Iterable
from typing import Any

Vector = tuple[float, float, float]
Fields = dict[str, Any]

_LIMIT = 1e9


def to_vector(value: Iterable[float]) -> Vector | None:
    """None unless it is three numbers in the daemon's range, which NaN is not."""
    try:
        x, y, z = value
        if -_LIMIT <= x <= _LIMIT and -_LIMIT <= y <= _LIMIT and -_LIMIT <= z <= _LIMIT:
            return float(x), float(y), float(z)
    except (TypeError, ValueError):
        pass
    return None


def _plain(value: Any) -> Any:
    """Lets through the vectors and scalars of libraries such as NumPy and pygame."""
    return value.tolist() if hasattr(value, "tolist") else list(value)


def to_json(value: object) -> Any:
    """A deep copy. Raises TypeError or ValueError for what JSON can't hold."""
    if isinstance(value, str) or (isinstance(value, (int, float)) and abs(value) <= _LIMIT):
        return value
    return json.loads(json.dumps(value, allow_nan=False, default=_plain))
