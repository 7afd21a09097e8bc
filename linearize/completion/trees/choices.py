"""The outcomes that each decision may have, ranked by frequency.

A slot is one kind of decision, such as `article`. A key has what constrains it, such as the given definiteness, and
allows only the outcomes that were seen with it. So the classifier cannot overrule a given feature.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

from ._features import MOST_OUTCOMES
from .nodes import FunctionWord, Outcome

Key = tuple[str, ...]
ClauseRule = tuple[str, Key, list[Outcome]]  # A slot and a key, with outcomes that replace those seen in training.
MIN_SHARE, MIN_COUNT = 0.001, 2  # An outcome other than its key's commonest needs this share and this count to be kept.
SURE = 0.99  # a key whose commonest outcome has this share needs no classifier


class Choices:
    def __init__(self, outcomes: Sequence[Outcome], allowed: Mapping[tuple[str, Key], tuple[int, ...]]) -> None:
        """`allowed` has the numbers of the outcomes for each slot and key, commonest first."""
        self.outcomes, self.allowed = outcomes, allowed

    @classmethod
    def learn(cls, seen: Counter[tuple[str, Key, Outcome]], rules: Iterable[ClauseRule]) -> Self:
        counts: dict[tuple[str, Key], Counter[Outcome]] = defaultdict(Counter)
        for (slot, key, outcome), count in seen.items():
            counts[slot, key][outcome] = count
        kept = {place: frequent(each) for place, each in counts.items()}
        kept |= {(slot, key): outcomes for slot, key, outcomes in rules}
        numbers: dict[Outcome, int] = {}
        for place in sorted(kept, key=lambda place: (place[0], -counts[place].total())):
            for outcome in kept[place]:
                numbers.setdefault(outcome, len(numbers))
        return cls(list(numbers), {place: tuple(numbers[each] for each in kept[place]) for place in kept})

    @cached_property
    def numbers(self) -> dict[Outcome, int]:
        return {outcome: number for number, outcome in enumerate(self.outcomes)}

    def case(self, slot: str, key: Key, right: Outcome) -> tuple[tuple[int, ...], int] | None:
        """The allowed outcomes and the right one, if there is something to learn."""
        allowed, number = self.allowed[slot, key], self.numbers.get(right, -1)
        return (allowed, number) if len(allowed) > 1 and number in allowed else None

    def pack(self) -> Any:
        return {"outcomes": self.outcomes, "allowed": [[*place, numbers] for place, numbers in self.allowed.items()]}

    @classmethod
    def unpack(cls, table: Any) -> Self:
        outcomes = [
            Outcome(str(value), tuple(FunctionWord(*map(str, each)) for each in function_words), tuple(map(str, order)))
            for value, function_words, order in table["outcomes"]
        ]
        allowed = {(slot, tuple(key)): tuple(map(int, numbers)) for slot, key, numbers in table["allowed"]}
        for numbers in allowed.values():
            if not (0 < len(numbers) <= MOST_OUTCOMES and 0 <= min(numbers) <= max(numbers) < len(outcomes)):
                raise ValueError("an outcome is out of range")
        return cls(outcomes, allowed)


def frequent(counts: Counter[Outcome]) -> list[Outcome]:
    if (usual := counts.most_common(1)[0])[1] >= SURE * counts.total():
        return [usual[0]]
    ranked, least = counts.most_common(MOST_OUTCOMES), max(MIN_COUNT, MIN_SHARE * counts.total())
    return [outcome for rank, (outcome, count) in enumerate(ranked) if not rank or count >= least]
