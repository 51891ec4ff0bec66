"""The rule by which a series of samples has levelled off.

The run is cut into quarters, and the first is for warming up. The median of the last may be at most 5% above
that of the second. Medians pass over a spike or a saw-tooth, while a steady leak moves them by all that it
loses in half the run.
"""
from collections.abc import Sequence

from report import Row, Target

LEVEL = Target("<=", 1.05, "x")


def levelling(name: str, samples: Sequence[float], unit: str) -> Row:
    quarter = len(samples) // 4
    return Row(f"{name}, last quarter", samples[-quarter:], unit, LEVEL,
               Row(f"{name}, second quarter", samples[quarter:2 * quarter], unit))
