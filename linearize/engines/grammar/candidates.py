"""The candidate orders ("ways") that the grammar gives one family, with their probabilities."""

import math
from collections import defaultdict
from collections.abc import Container, Hashable, Iterator, Mapping, Sequence
from itertools import islice
from random import Random
from typing import NamedTuple, TypeVar

from linearize.encoding._bag import Bag
from .rules import Family, Layout, Pattern, fan_outs
from .tables import Level, Switches, Tables

MAX_FILLINGS = 5040  # the most ways to fill one rule with gaps; 7! covers seven members with the same symbol
MAX_TRIES = 50  # attempts to sample an order that satisfies the pairs
Pairs = Sequence[tuple[int, int]]  # pairs of a family's tokens: the first must come before the second
Key = TypeVar("Key", bound=Hashable)


class RuleCandidate(NamedTuple):
    logprob: float
    tokens: Sequence[int]  # the family's tokens, in surface order
    layout: Layout | None


class RuleCandidates:
    """The candidate orders of one family.

    `duplicates` gives each token's first equal sibling; orders that only swap duplicates are left out.
    """

    def __init__(
        self, tables: Tables, family: Family, duplicates: Sequence[int], options: Switches, pairs: Pairs
    ) -> None:
        self.tables, self.family, self.duplicates, self.pairs = tables, family, duplicates, pairs
        self.members = tables.view(family.members, Level.FINE)
        self.distribution = tables.distribution(tuple(sorted(self.members)), options)
        groups = group(family.tokens, self.members)
        self.pools = [groups[kind] for kind in self.distribution.kinds]  # the tokens of each kind
        if pairs:
            self.split_pools()

    def split_pools(self) -> None:
        """A token that is in a pair becomes a kind of its own, with its duplicates."""
        paired, kinds = {token for pair in self.pairs for token in pair}, []
        pools, self.pools = self.pools, []
        for kind, pool in zip(self.distribution.kinds, pools, strict=True):
            parts = group(pool, [self.duplicates[token] if token in paired else None for token in pool]).values()
            self.pools += parts
            kinds += [kind] * len(parts)
        kind_of, earlier = self.kinds_of_tokens(), [set[int]() for _ in kinds]
        for first, second in self.pairs:
            earlier[kind_of[second]].add(kind_of[first])
        self.distribution = self.distribution.narrowed(kinds, list(map(len, self.pools)), earlier)

    def kinds_of_tokens(self) -> dict[int, int]:
        return {token: kind for kind, pool in enumerate(self.pools) for token in pool}

    def plain(self, is_greedy: bool) -> Iterator[RuleCandidate]:
        """The ways without gaps, most probable first."""
        for logprob, sequence in self.distribution.ranked(is_greedy):
            for tokens in fillings(sequence, self.pools, self.duplicates):
                yield RuleCandidate(logprob, tokens, None)

    def draw(self, random: Random) -> RuleCandidate:
        """Sample an order without gaps. With pairs this is approximate, since no choice looks ahead to them."""
        distribution, sequences, kind_of = self.distribution, self.distribution.sequences(), self.kinds_of_tokens()
        rules = [(level, members) for level, rules in distribution.levels for members, _ in rules]
        for _ in range(MAX_TRIES):
            if rule := random.choices([*rules, None], [*distribution.shares, distribution.rest])[0]:
                groups = group(self.family.tokens, self.tables.view(self.members, rule[0]))
                tokens = dealt(rule[1], groups, random)
            else:
                tokens = dealt(sequences.draw(random), dict(enumerate(self.pools)), random)
            if (logprob := sequences.score([kind_of[token] for token in tokens])) > -math.inf:
                return RuleCandidate(logprob, tokens, None)
        return next(self.plain(True))

    def with_gaps(
        self, logprob: float, level: Level, pattern: Pattern, possible: Sequence[Container[int]]
    ) -> Iterator[RuleCandidate]:
        """The ways of one rule in which each subtree can have as many blocks as the rule expects of it."""
        assert pattern.layout
        groups = group(self.family.tokens, self.tables.view(self.family.members, level))
        blocks, head = fan_outs(pattern.layout, len(pattern.members)), self.family.tokens[0]

        def fits(token: int, count: int) -> bool:
            return count == 1 or (token != head and count in possible[token])

        if all(
            any(fits(token, count) for token in groups[member])
            for member, count in zip(pattern.members, blocks, strict=True)
        ):
            sequence = [list(groups).index(member) for member in pattern.members]
            for tokens in islice(fillings(sequence, list(groups.values()), self.duplicates), MAX_FILLINGS):
                if all(map(fits, tokens, blocks)) and self.keeps_pairs(tokens, pattern.layout):
                    yield RuleCandidate(logprob, tokens, pattern.layout)

    def keeps_pairs(self, tokens: Sequence[int], layout: Layout) -> bool:
        """Whether all the blocks of each pair's first come before all those of its second."""
        if not self.pairs:
            return True
        pieces = list(enumerate([tokens[index] for block in layout for index, _ in block]))
        starts, ends = ({token: place for place, token in each} for each in (pieces[::-1], pieces))
        return all(ends[first] < starts[second] for first, second in self.pairs)

    def in_order(self, tokens: Sequence[int]) -> RuleCandidate:
        kind_of = self.kinds_of_tokens()
        return RuleCandidate(self.distribution.sequences().score([kind_of[token] for token in tokens]), tokens, None)

    def score(self, pattern: Pattern, positions: Sequence[int]) -> float:
        """The log probability of the family with its tokens at these positions, where they form this pattern."""
        tokens = sorted(self.family.tokens, key=positions.__getitem__)
        if pattern.layout is None:
            return self.in_order(tokens).logprob
        if not self.keeps_pairs(tokens, pattern.layout):
            return -math.inf
        return max(
            (
                logprob
                for logprob, level, rule in self.distribution.gapped
                if rule == (tuple(self.tables.view(pattern.members, level)), pattern.layout)
            ),
            default=-math.inf,
        )


def pairs_by_head(bag: Bag) -> defaultdict[int, list[tuple[int, int]]]:
    pairs = defaultdict(list)
    for head, first, second in bag.pairs:
        pairs[head].append((first, second))
    return pairs


def group(tokens: Sequence[int], members: Sequence[Key]) -> dict[Key, list[int]]:
    """Group the tokens by their members' keys."""
    groups: dict[Key, list[int]] = {}
    for token, member in zip(tokens, members, strict=True):
        groups.setdefault(member, []).append(token)
    return groups


def dealt(sequence: Sequence[Key], pools: Mapping[Key, list[int]], random: Random) -> list[int]:
    """The pools' tokens, put at random where `sequence` names their pool."""
    decks = {key: random.sample(pool, len(pool)) for key, pool in pools.items()}
    return [decks[key].pop() for key in sequence]


def fillings(sequence: Sequence[int], pools: Sequence[list[int]], duplicates: Sequence[int]) -> Iterator[list[int]]:
    """Each way to put the pools' tokens where `sequence` names their pool, starting with the pools' own order."""
    if len(pools) == len(sequence):
        yield [pools[index][0] for index in sequence]
        return
    firsts: dict[int, int] = {}  # duplicates are adjacent, and share a rank
    ranks = [[firsts.setdefault(duplicates[token], rank) for rank, token in enumerate(pool)] for pool in pools]
    while True:
        taken = [iter(arrange(pool, rank)) for pool, rank in zip(pools, ranks, strict=True)]
        yield [next(taken[index]) for index in sequence]
        if not any(map(permute, ranks)):
            return


def arrange(pool: list[int], ranks: list[int]) -> list[int]:
    used = [0] * len(pool)
    tokens = []
    for rank in ranks:
        tokens.append(pool[rank + used[rank]])
        used[rank] += 1
    return tokens


def permute(items: list[int]) -> bool:
    """Step to the next distinct permutation; after the last, go back to the first and return False."""
    pivot = len(items) - 2
    while pivot >= 0 and items[pivot] >= items[pivot + 1]:
        pivot -= 1
    if pivot >= 0:
        larger = max(index for index in range(pivot + 1, len(items)) if items[index] > items[pivot])
        items[pivot], items[larger] = items[larger], items[pivot]
    items[pivot + 1 :] = reversed(items[pivot + 1 :])
    return pivot >= 0
