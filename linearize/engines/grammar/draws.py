"""Drawing derivations of a tree by their probability.

A rule with gaps needs dependents that split to fit it. So each subtree is first weighed, for each number of blocks,
from the leaves up; then ways are drawn from the root down, each by its probability times its dependents' weights.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, chain
from random import Random

from linearize.core.budget import OutOfTime
from linearize.encoding.task import Task
from .candidates import RuleCandidate, RuleCandidates, pairs_by_head
from .forest import Derivation, blocks_in, has_time, joined
from .rules import families
from .tables import Switches, Tables

MAX_LISTED = 6  # a family with pairs and at most this many members has all its orders listed, for exact sampling
Source = RuleCandidate | Callable[[Random], RuleCandidate]


class Urn:
    """A distribution over the orders of a subtree in a fixed number of blocks, built from their log weights."""

    def __init__(self, weighted: Sequence[tuple[float, Source]]) -> None:
        most, self.sources = max(weight for weight, _ in weighted), [source for _, source in weighted]
        self.sums = list(accumulate(math.exp(weight - most) for weight, _ in weighted))
        self.weight = most + math.log(self.sums[-1])

    def draw(self, random: Random) -> RuleCandidate:
        (source,) = random.choices(self.sources, cum_weights=self.sums)
        return source if isinstance(source, RuleCandidate) else source(random)


class Lottery:
    def __init__(self, task: Task, tables: Mapping[bool, Tables], options: Switches) -> None:
        self.task, self.tables, self.options = task, tables, options
        self.duplicates = [duplicate for _, duplicate, *_ in task.bag.outline()]
        self.weights = [{1: 0.0} for _ in self.duplicates]  # by token and number of blocks
        self.urns: dict[tuple[int, int], Urn] = {}
        self.guessed = False

    def fill(self) -> Iterator[None]:
        """Compute the subtrees' weights, yielding regularly so that the caller can check the clock."""
        pairs = pairs_by_head(self.task.bag)
        for family in reversed([family for family in families(self.task.bag) if len(family.tokens) > 1]):
            head = family.tokens[0]
            if not has_time(family, pairs[head], self.task.budget):
                raise OutOfTime
            candidates = RuleCandidates(
                self.tables[family.labelled], family, self.duplicates, self.options, pairs[head]
            )
            weighted: dict[int, list[tuple[float, Source]]] = {}  # by the number of blocks
            self.guessed |= candidates.distribution.guessed
            listed = [candidates.with_gaps(*rule, self.weights) for rule in candidates.distribution.gapped]
            if candidates.pairs and len(family.tokens) <= MAX_LISTED:
                listed.append(candidates.plain(False))
            else:
                self.guessed |= bool(candidates.pairs)
                share = candidates.distribution.rest + sum(candidates.distribution.shares)
                weighted[1] = [(math.log(share) + self.below(head, family.tokens), candidates.draw)]
            copies = Counter(self.duplicates[token] for token in family.tokens)
            swaps = sum(math.lgamma(count + 1) for count in copies.values())  # duplicates' swaps are not listed
            for way in chain(*listed):
                weight = way.logprob + swaps + self.below(head, way.tokens, blocks_in(way))
                weighted.setdefault(len(way.layout or [head]), []).append((weight, way))
                yield None
            self.urns |= {(head, blocks): Urn(each) for blocks, each in weighted.items()}
            self.weights[head] = {blocks: self.urns[head, blocks].weight for blocks in weighted}
            yield None

    def below(self, head: int, tokens: Sequence[int], blocks: Iterable[int] | None = None) -> float:
        pairs = zip(tokens, blocks or [1] * len(tokens), strict=True)
        return sum(self.weights[token][count] for token, count in pairs if token != head)

    def draw(self, random: Random) -> Derivation:
        needed, candidates = [(0, 1)] if self.urns else [], {}
        for head, blocks in needed:
            candidates[head] = way = self.urns[head, blocks].draw(random)
            pairs = zip(way.tokens, blocks_in(way), strict=True)
            needed += [pair for pair in pairs if pair[0] != head and pair in self.urns]
        built = [Derivation(0.0, ((token,),), None, ()) for token in range(len(self.duplicates))]
        for head, way in reversed(candidates.items()):
            parts = [built[token] for token in way.tokens]
            built[head] = Derivation(way.logprob + sum(part.logprob for part in parts), joined(way, parts), way, parts)
        return built[0]
