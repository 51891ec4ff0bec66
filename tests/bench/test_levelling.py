"""Holds the soak's rule to series whose nature is known."""
import random
import unittest
from collections.abc import Callable

from levelling import levelling

SECONDS = 1200


def is_level(extra: Callable[[int], float]) -> bool | None:
    """Of a noisy series that warms up to 100 in two minutes, with `extra` added at each second."""
    noise = random.Random(0).uniform
    return levelling("", [min(100, second / 1.2) + noise(-3, 3) + extra(second) for second in range(SECONDS)],
                     "").holds


class Levelling(unittest.TestCase):
    def test_what_is_bounded_passes(self) -> None:
        self.assertTrue(is_level(lambda _: 0))
        self.assertTrue(is_level(lambda second: second % 60))
        self.assertTrue(is_level(lambda second: 500 * (second > SECONDS - 10)))

    def test_a_leak_fails(self) -> None:
        self.assertFalse(is_level(lambda second: second / 80))
        self.assertFalse(is_level(lambda second: second % 60 + second / 40))

    def test_a_table_that_doubles_fails(self) -> None:
        self.assertFalse(is_level(lambda second: (1 << second.bit_length()) / 100))

    def test_a_late_leak_fails(self) -> None:
        self.assertFalse(is_level(lambda second: max(0, second - 800) / 20))


if __name__ == "__main__":
    unittest.main()
