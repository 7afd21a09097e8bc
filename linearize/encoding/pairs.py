"""Turns `position` and `before` into ordered pairs within each family, assuming that every subtree is contiguous.

"a before b" orders the two members that hold a and b, in the lowest family that has both. Words that are fixed in an
unbroken run from the start or the end come before, or after, all others. Pairs cannot express other positions.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import count, pairwise, takewhile

from ._schedule import Schedule

Pair = tuple[int, int, int]  # a head, and two members of its family in their order
Miss = tuple[int, str]  # a token for which pairs are not enough, and why


def family_pairs(schedule: Schedule, sizes: Sequence[int], required: Sequence[int]) -> tuple[list[Pair], Miss | None]:
    """Return the pairs, and any token that they fail to cover. A family whose pairs contradict each other gets none."""
    later = [sum([1 << other for other in others]) for others in schedule.later]  # bit sets
    missed = [(token, "has a position in the middle") for token in add_runs(later, schedule.positions, required)]
    pairs: list[Pair] = []
    for head in reversed([token for token, size in enumerate(sizes) if size > 1]):
        spans = {head: 1 << head} | {child: ((1 << sizes[child]) - 1) << child for child in children(head, sizes)}
        members, whole = list(spans), sum(spans.values())
        family = [(a, b) for a in members if later[a] for b in holders(later[a] & whole & ~spans[a], members)]
        for member in spans:
            later[head] |= later[member]  # from here on, the head stands for its subtree
        if has_cycle(family):
            missed.append((head, "has dependents whose arcs must cross to meet the constraints"))
        else:
            pairs += [(head, *pair) for pair in family]
    return pairs, missed[0] if missed else None


def add_runs(later: list[int], positions: Sequence[int | None], required: Sequence[int]) -> list[int]:
    """Turn the positions at both ends into precedences, and return the tokens with other positions."""
    size = len(positions)
    fixed = {place % (size + 1): token for token, place in enumerate(positions) if place}
    start = [fixed.pop(place) for place in takewhile(fixed.__contains__, count(1))]
    end = [fixed.pop(place) for place in takewhile(fixed.__contains__, count(size, -1))]
    middle = set(required).difference(start, end)
    groups = [*[[token] for token in start], *filter(None, [middle]), *[[token] for token in reversed(end)]]
    for firsts, seconds in pairwise(groups):
        following = sum([1 << token for token in seconds])
        for token in firsts:
            later[token] |= following
    return list(fixed.values())


def children(head: int, sizes: Sequence[int]) -> Iterator[int]:
    child = head + 1
    while child < head + sizes[head]:
        yield child
        child += sizes[child]


def holders(tokens: int, members: Sequence[int]) -> Iterator[int]:
    """Yield the members that contain a token of the bit set. A member spans the tokens up to the next member."""
    while tokens:
        member = members[bisect_left(members, tokens.bit_length()) - 1]
        tokens &= (1 << member) - 1
        yield member


def has_cycle(pairs: Sequence[tuple[int, int]]) -> bool:
    if len(pairs) < 2:
        return False
    sorter = TopologicalSorter[int]()
    for first, second in pairs:
        sorter.add(second, first)
    try:
        sorter.prepare()
    except CycleError:
        return True
    return False
