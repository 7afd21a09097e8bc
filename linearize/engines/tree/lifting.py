"""Orders in which arcs cross, as orders of a tree in which some words hang from an ancestor of their head.

Words are known by their indices in the input.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from linearize.core.sentence import Word, reordered
from linearize.encoding._bag import Bag

Lift = tuple[float, int, int]  # a score, a word and its host
Hosts = dict[int, int]  # for each lifted word, the ancestor that it is ordered with


class Lifted(NamedTuple):
    """A tree as the search takes it."""

    bag: Bag
    origins: dict[int, int] | None = None  # the given head of each word that hangs from its host instead


class GivenTree:
    def __init__(self, words: Sequence[Word], bag: Bag) -> None:
        self.words, self.bag, sources = words, bag, bag.sources
        self.root = sources[0]
        upward = zip(reversed(sources), reversed(bag.outline()), strict=True)
        self.heads = {word: sources[outline[0]] for word, outline in upward if word != self.root}

    def hosts_in(self, order: Sequence[int]) -> Hosts:
        """The lowest lifts that give this order: a word rises until its host dominates all the words between them."""
        places, hosts = {word: place for place, word in enumerate(order)}, {}
        waiting: dict[int, list[tuple[int, int, int]]] = {word: [] for word in order}  # blocks: start, end and root
        for head in [*self.heads, self.root]:
            start, end, blocks, apart = places[head], places[head] + 1, sorted(waiting.pop(head)), []
            for block in blocks:
                end = block[1] if block[0] == end else end
            for block in reversed(blocks):
                start = block[0] if block[1] == start else start
                if not start <= block[0] < end:
                    apart.append(block)
                elif self.heads[block[2]] != head:
                    hosts[block[2]] = head
            if head != self.root:
                waiting[self.heads[head]] += [*apart, (start, end, head)]
        return hosts

    def lifted(self, hosts: Hosts, order: Sequence[int]) -> Lifted:
        """Build the lifted tree, numbered in `order`. A lifted word loses `lin`, which refers to its given head.

        An optional word that was required as a head must stay so when its dependents are lifted away.
        """
        words = [replace(word, optional=None) if word.optional else word for word in self.words]
        for word, host in hosts.items():
            words[word] = replace(words[word], head=host + 1, lin=None)
        places = {word: place for place, word in enumerate(order)}
        origins = {places[word]: places[self.heads[word]] for word in hosts}
        return Lifted(self.bag.alike(reordered(words, order)), origins)


def liftings(candidates: Sequence[Lift]) -> Iterator[Hosts]:
    """From scored lifts: the best set of them, and then those that differ from it in one word, best first."""
    ranked = sorted(candidates, key=lambda candidate: candidate[0])
    gains = {word: score for score, word, _ in ranked if score > 0}
    best = {word: host for score, word, host in ranked if score > 0}
    changes: list[tuple[float, int, int | None]] = [(gain, word, None) for word, gain in gains.items()]
    changes += [(gains.get(word, 0) - score, word, host) for score, word, host in ranked if best.get(word) != host]
    yield best
    for _, word, host in sorted(changes, key=lambda change: change[0]):
        yield {each: at for each, at in (best | {word: host}).items() if at is not None}
