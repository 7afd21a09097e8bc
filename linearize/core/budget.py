"""How long a search may run. Kernels work in slices, so the clock and Ctrl-C are watched from here."""

import math
from collections.abc import Generator
from concurrent.futures import CancelledError
from dataclasses import dataclass, field, replace
from threading import Event
from typing import Protocol, TypeVar

from .errors import require_count
from .lazy import clock

UNLIMITED = 2**62
MAX_WIDTH = 100_000  # of a beam, or an n-best list
WORK_PER_SECOND = 10**8  # roughly
TIMED_SLICE, GREEDY_SLICE, UNTIMED_SLICE = 10_000, 50_000, 1_000_000
GRACE = 0.05  # seconds past the deadline, in which a search may finish in a hurry
MAX_STEP = 3_000_000  # under a timeout, the most work between two looks at the clock


class OutOfTime(Exception):
    """Even the quickest way to finish takes too long."""


class Sliced(Protocol):
    def advance(self, work: int) -> bool:
        """Work for about so many units, and return whether the search is over."""


class Narrowing(Sliced, Protocol):
    def finish_greedily(self) -> None:
        """Finish in the quickest way."""


T = TypeVar("T")
# A search is a generator. It yields each kernel that it needs run, and is told whether that ended in time.
Steps = Generator[tuple[Sliced, "Budget"], bool, T]


@dataclass(frozen=True, kw_only=True)
class Budget:
    timeout: float | None = None
    steps: int | None = None
    beam: int | None = None
    deadline: float = math.inf  # once the timeout is started
    stop: Event = field(default_factory=Event)  # Ctrl-C reaches the main thread alone; this ends the others' work

    def __post_init__(self) -> None:
        require_count("steps", self.steps, optional=True)
        require_count("beam", self.beam, MAX_WIDTH, optional=True)
        if self.timeout is not None and not 0 <= self.timeout < math.inf:
            raise ValueError(f"timeout must be a number of seconds from 0 up, not {self.timeout!r}")

    def started(self) -> "Budget":
        """For one sentence, from now, unless its clock is running already."""
        if self.timeout is None or self.deadline < math.inf:
            return self
        return replace(self, deadline=clock() + self.timeout)

    def leaving(self, share: float) -> "Budget":
        """Without that share of the time that is left."""
        if self.timeout is None:
            return self
        return replace(self, deadline=share * clock() + (1 - share) * self.deadline)

    def half(self) -> "Budget":
        return self.leaving(1 / 2)

    def sparing(self, work: float) -> "Budget":
        """With a deadline that leaves time for so much work afterwards."""
        return replace(self, deadline=self.deadline - max(0, work - MAX_STEP) / WORK_PER_SECOND)

    def affordable(self) -> float:
        """The work that may be begun now if it cannot be interrupted. Estimates are rough: half of the time."""
        if self.timeout is None:
            return math.inf
        return MAX_STEP + max(0, self.deadline - clock()) * WORK_PER_SECOND / 2

    def narrowed(self, width: int, work: int) -> int:
        """Under a timeout, no wider than keeps a step short, at so much work for each hypothesis."""
        return width if self.timeout is None else min(width, MAX_STEP // work)

    def is_overdue(self) -> bool:
        return self.timeout is not None and clock() > self.deadline + GRACE

    def step_limit(self, default: int) -> int:
        return min(self.steps or (default if self.timeout is None else UNLIMITED), UNLIMITED)

    def with_grace(self) -> "Budget":
        return replace(self, deadline=self.deadline + GRACE)

    def run(self, search: Sliced) -> bool:
        """Run a kernel here and now; return whether it ended before the time was up."""
        work = UNTIMED_SLICE if self.deadline == math.inf else TIMED_SLICE
        while clock() < self.deadline:
            if search.advance(work):
                return True
            if self.stop.is_set():
                raise CancelledError
        return False

    def spend(self, search: Sliced) -> Steps[bool]:
        """The same as a step of a search, so that the kernels of a block of sentences can run together."""
        return (yield search, self)

    def finish(self, search: Narrowing) -> Steps[bool]:
        """Have a kernel run to its end; return whether it had to finish greedily."""
        if (yield search, self):
            return False
        search.finish_greedily()
        while not search.advance(GREEDY_SLICE):
            if self.is_overdue():
                raise OutOfTime
        return True
