"""Lazy n-best derivations of a tree, after Huang and Chiang (2005), without recursion.

A state is a subtree that comes out in a given number of blocks. A rule asks each dependent for the state with the
blocks that it expects, so derivations whose gaps do not fit are never made.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from heapq import heappop, heappush
from itertools import chain, count, islice
from typing import NamedTuple

from linearize.core.budget import Budget, OutOfTime
from linearize.encoding.task import Task
from linearize.scoring._hint import Inversions
from .candidates import Pairs, RuleCandidate, RuleCandidates, pairs_by_head
from .rules import Family, families, fan_outs
from .tables import Switches, Tables

Blocks = tuple[tuple[int, ...], ...]  # of tokens

WORK_PER_STEP, WORK_PER_PREFIX = 4000, 100
LARGE_FAMILY = 8  # members
HINT_RIVALS = 24  # ways
MAX_REPEATS = 2000  # derivations in a row that give known texts, before a state counts as exhausted


class Derivation(NamedTuple):
    logprob: float
    blocks: Blocks
    way: RuleCandidate | None  # None for a single word
    parts: Sequence["Derivation"]  # one for each of the way's tokens


class QueuedDerivation(NamedTuple):
    cost: float
    tie: int
    way: RuleCandidate
    states: Sequence["ForestState"]
    ranks: tuple[int, ...]  # the rank of the derivation taken from each state
    frozen: int  # ranks before this index stay, so that each candidate is reached once
    source: Iterator[RuleCandidate] | None  # yields the next candidate order; set only on an order's best derivation


class ForestState:
    __slots__ = ("expanding", "found", "heap", "repeats", "texts")

    def __init__(self, *found: Derivation) -> None:
        self.found = list(found)
        self.heap: list[QueuedDerivation] = []
        self.texts: set[tuple[tuple[int, ...], ...]] = set()
        self.expanding: QueuedDerivation | None = None  # the last one taken, until its successors are on the heap
        self.repeats = 0

    def lacks(self, rank: int) -> bool:
        """Whether the derivation of that rank may exist but is not found yet."""
        return len(self.found) <= rank and self.repeats < MAX_REPEATS and bool(self.heap or self.expanding)


class Forest:
    """Finds the `wanted` best derivations with distinct texts, a slice of work at a time."""

    def __init__(self, task: Task, tables: Mapping[bool, Tables], options: Switches, wanted: int) -> None:
        bag, self.budget, self.options, self.wanted = task.bag, task.budget, options, wanted
        _, self.duplicates, self.sizes, self.forms, *_ = zip(*bag.outline(), strict=True)
        self.words = [ForestState(Derivation(0.0, ((token,),), None, ())) for token in range(bag.length)]
        self.states = [{1: word} for word in self.words]  # by token and number of blocks
        self.unopened = [(family, tables[family.labelled]) for family in families(bag) if len(family.tokens) > 1]
        self.needed: list[tuple[ForestState, int]] = []
        self.pairs, self.ties = pairs_by_head(bag), count()
        self.is_greedy = self.guessed = False
        self.inversions, self.sources = task.hint and Inversions(bag, task.hint), bag.sources

    def advance(self, work: int) -> bool:
        for _ in range(1 + work // WORK_PER_STEP):
            if self.needed:
                self.step()
            elif self.unopened:
                family, tables = self.unopened.pop()
                if len(family.tokens) > LARGE_FAMILY:  # a large family takes a whole slice of work
                    if has_time(family, self.pairs[family.tokens[0]], self.budget):
                        self.open(family, tables)
                    elif self.is_greedy:
                        raise OutOfTime
                    else:  # Only the greedy finish runs inside the search, which can answer with a fallback.
                        self.unopened.append((family, tables))
                    return False
                self.open(family, tables)
            elif self.states[0][1].lacks(self.wanted - 1):
                self.needed.append((self.states[0][1], self.wanted - 1))
            else:
                return True
        return False

    def finish_greedily(self) -> None:
        self.is_greedy, self.wanted = True, 1
        self.needed.clear()

    def derivations(self) -> list[Derivation]:
        return self.states[0][1].found

    def open(self, family: Family, tables: Tables) -> None:
        """Make the head's states, each with its best derivation."""
        head = family.tokens[0]
        # Members with the same symbol are equally probable in any order, so try the shortest first.
        if len(family.tokens) > 2:
            ranked = sorted(zip(*family, strict=True), key=lambda pair: pair[0] != head and self.sizes[pair[0]])
            family = Family(*zip(*ranked, strict=True))
        candidates = RuleCandidates(tables, family, self.duplicates, self.options, self.pairs[head])
        self.guessed |= candidates.distribution.guessed
        states = {1: ForestState()}
        self.offer_next(states[1], head, self.plain_ways(candidates))
        for rule in candidates.distribution.gapped:
            for way in candidates.with_gaps(*rule, self.states):
                assert way.layout
                self.offer(states.setdefault(len(way.layout), ForestState()), head, way, None)
        self.states[head] = states
        for state in states.values():
            self.take(state)

    def plain_ways(self, candidates: RuleCandidates) -> Iterator[RuleCandidate]:
        """Best first. Under a hint, the likeliest ways compete with the hint's own."""
        ways, tokens = candidates.plain(self.is_greedy), candidates.family.tokens
        if not self.inversions:
            return ways
        hinted = candidates.in_order(sorted(tokens, key=self.sources.__getitem__))
        first = [*islice(ways, HINT_RIVALS), *[hinted] * (hinted.logprob > -math.inf)]
        return chain(sorted(first, key=lambda way: self.cost_of(way, tokens[0])), ways)

    def cost_of(self, way: RuleCandidate, head: int) -> float:
        return (self.inversions.of_family(list(way.tokens), head) if self.inversions else 0) - way.logprob

    def offer_next(self, state: ForestState, head: int, source: Iterator[RuleCandidate]) -> None:
        if way := next(source, None):
            self.offer(state, head, way, source)

    def offer(self, state: ForestState, head: int, way: RuleCandidate, source: Iterator[RuleCandidate] | None) -> None:
        parts = [
            self.words[token] if token == head else self.states[token][count]
            for token, count in zip(way.tokens, blocks_in(way), strict=True)
        ]
        cost = self.cost_of(way, head) - sum([part.found[0].logprob for part in parts])
        heappush(state.heap, QueuedDerivation(cost, next(self.ties), way, parts, (0,) * len(parts), 0, source))

    def step(self) -> None:
        state, rank = self.needed[-1]
        if not state.lacks(rank):
            self.needed.pop()
        elif state.expanding:
            self.expand(state, state.expanding)
        else:
            self.take(state)

    def expand(self, state: ForestState, taken: QueuedDerivation) -> None:
        cost, _, way, parts, ranks, frozen, source = taken
        indices = range(frozen, len(parts))
        if lacking := [(parts[index], ranks[index] + 1) for index in indices if parts[index].lacks(ranks[index] + 1)]:
            self.needed += lacking
            return
        state.expanding = None
        for index in indices:
            found, rank = parts[index].found, ranks[index]
            if rank + 1 < len(found):
                worse = cost + (found[rank].logprob - found[rank + 1].logprob)
                next_ranks = (*ranks[:index], rank + 1, *ranks[index + 1 :])
                heappush(state.heap, QueuedDerivation(worse, next(self.ties), way, parts, next_ranks, index, None))
        if source:
            self.offer_next(state, min(way.tokens), source)

    def take(self, state: ForestState) -> None:
        state.expanding = taken = heappop(state.heap)
        parts = [part.found[rank] for part, rank in zip(taken.states, taken.ranks, strict=True)]
        blocks = joined(taken.way, parts)
        text = tuple([tuple(map(self.forms.__getitem__, block)) for block in blocks])
        if text in state.texts:
            state.repeats += 1
        else:
            state.repeats = 0
            state.texts.add(text)
            state.found.append(Derivation(-taken.cost, blocks, taken.way, parts))


def has_time(family: Family, pairs: Pairs, budget: Budget) -> bool:
    """Whether the budget covers the family's first order, whose search cannot be interrupted."""
    size = len(family.tokens)
    kinds = min(size, len(set(family.members)) + 2 * len(pairs))
    return size * (size + kinds * (kinds + WORK_PER_PREFIX)) <= budget.affordable()


def blocks_in(way: RuleCandidate) -> Sequence[int]:
    """The number of blocks that the candidate expects of each member."""
    return fan_outs(way.layout, len(way.tokens)) if way.layout else [1] * len(way.tokens)


def joined(way: RuleCandidate, parts: Sequence[Derivation]) -> Blocks:
    if way.layout:
        return tuple(sum([parts[index].blocks[block] for index, block in pieces], ()) for pieces in way.layout)
    return (sum([part.blocks[0] for part in parts], ()),)


def ways_in(derivation: Derivation) -> Iterator[RuleCandidate]:
    stack = [derivation]
    while stack:
        _, _, way, parts = stack.pop()
        if way:
            yield way
            stack += parts
