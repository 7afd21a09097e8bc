"""How long a search may run. Kernels work in slices, so the clock and Ctrl-C are watched from here."""

import math
from dataclasses import dataclass
from time import perf_counter
from typing import Protocol

from .errors import require_count

UNLIMITED = 2**62
# A unit of work takes a kernel about 10 ns.
TIMED_SLICE = 10_000
UNTIMED_SLICE = 1_000_000


class Sliced(Protocol):
    def advance(self, work: int) -> bool:
        """Work for about so many units, and return whether the search is over."""


@dataclass(frozen=True, kw_only=True)
class Budget:
    timeout: float | None = None
    steps: int | None = None

    def __post_init__(self) -> None:
        require_count("steps", self.steps)
        if self.timeout is not None and not 0 <= self.timeout < math.inf:
            raise ValueError(f"timeout must be a number of seconds from 0 up, not {self.timeout!r}")

    def step_limit(self, default: int) -> int:
        return min(self.steps or (default if self.timeout is None else UNLIMITED), UNLIMITED)

    def spend(self, search: Sliced) -> bool:
        """Run the search; return whether it ended before the time was up."""
        if self.timeout is None:
            while not search.advance(UNTIMED_SLICE):
                pass
            return True
        deadline = perf_counter() + self.timeout
        while perf_counter() < deadline:
            if search.advance(TIMED_SLICE):
                return True
        return False
