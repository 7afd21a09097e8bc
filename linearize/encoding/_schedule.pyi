from collections.abc import Sequence

from linearize.core._windows import PositionWindows

class Schedule(PositionWindows):
    work: int
    def nearest(self, order: Sequence[int]) -> list[int]: ...
