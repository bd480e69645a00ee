"""The comparison with the baseline tells breaks from additions."""

import unittest

from api import promises

TOY = """
class Toy(Base):
    size: int
    def spin(self, turns: int, speed: float = 1, *, back: bool = False) -> int: ...
    def _wind(self) -> None: ...
"""


def keeps_promises(old, new):
    assert old in TOY
    return promises([TOY], ["Toy"]) <= promises([TOY.replace(old, new)], ["Toy"])


class Baseline(unittest.TestCase):
    def test_breaks_fail(self):
        for old, new in [
            ("Toy", "Top"),
            ("(Base)", ""),
            ("size: int", "size: str"),
            ("spin", "turn"),
            ("turns", "laps"),
            ("= 1", "= 2"),
            (" = 1", ""),
            ("turns: int,", "turns: int, lean: int = 0,"),
            ("*,", "*, lean: int,"),
            ("-> int", "-> None"),
        ]:
            self.assertFalse(keeps_promises(old, new), (old, new))

    def test_additions_pass(self):
        for old, new in [
            ("*,", "lean: int = 0, *,"),
            ("*,", "*, lean: int = 0,"),
            ("_wind", "wind"),
        ]:
            self.assertTrue(keeps_promises(old, new), (old, new))
