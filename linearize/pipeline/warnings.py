"""The warnings of one call or run. Each cause is logged where it first occurs, and its count when the run ends."""

import logging
from collections import Counter

logger = logging.getLogger(__name__)

Warnings = dict[tuple[str, int], str]  # of one sentence: the whole message, by its cause and its word's index
MAX_CAUSES = 10  # Any further ones are only counted.
OTHERS = "there were warnings of further kinds"


class Tally:
    def __init__(self) -> None:
        self.counts = Counter[str]()

    def add(self, warnings: Warnings) -> None:
        for (cause, _), message in warnings.items():
            if cause not in self.counts and len(self.counts) >= MAX_CAUSES:
                cause = OTHERS
            elif cause not in self.counts:
                logger.warning("%s", message)
            self.counts[cause] += 1

    def report(self) -> None:
        for cause, count in self.counts.items():
            if count > 1 or cause == OTHERS:
                logger.warning("warning: %s: %s in all", cause.partition(";")[0], f"{count:,} times")
