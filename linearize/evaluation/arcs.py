"""The mean length of arcs, in words, also for output that is plain text."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from linearize.core.sentence import Ordering, Sentence

Heads = Sequence[int]  # from 1; 0 is a root


@dataclass
class ArcLengths:
    total: int = 0
    arcs: int = 0

    def add(self, heads: Heads, places: Sequence[int] | None = None) -> None:
        """`places` has each word's, if the words are in another order."""
        places = places or range(len(heads))
        lengths = [abs(places[index] - places[head - 1]) for index, head in enumerate(heads) if head]
        self.total, self.arcs = self.total + sum(lengths), self.arcs + len(lengths)

    def add_output(self, output: Sentence | Ordering, reference: str, heads: Heads) -> None:
        """By its own arcs. One that has none takes those of its reference, if it has the same words."""
        if own := heads_of(output):
            self.add(own)
        elif len(forms := reference.split()) == len(heads) and sorted(found := output.text.split()) == sorted(forms):
            self.add(heads, None if found == forms else find_places(forms, heads, found))

    @property
    def mean(self) -> float | None:
        return self.total / self.arcs if self.arcs else None


def heads_of(sentence: Sentence | Ordering) -> list[int]:
    """Empty unless it is a tree. An ordering counts as one if its input did; a parse would take long."""
    given = sentence.given if isinstance(sentence, Ordering) else sentence
    return [] if any(word.head is None for word in given) else [word.head or 0 for word in sentence.words]


def find_places(forms: Sequence[str], heads: Heads, found: Sequence[str]) -> list[int]:
    """Where each word of a tree went. Equal words are placed so that subtrees are whole, or else in their order."""
    dependents: list[list[int]] = [[] for _ in range(len(forms) + 1)]
    for index, head in enumerate(heads):
        dependents[head].append(index)

    def subtree(root: int) -> list[int]:
        words = [root]
        for word in words:
            words += dependents[word + 1]
        return words

    # A block of words is known by their number and by the sum of their hashes, whatever their order.
    blocks = [(1, hash(form)) for form in forms]
    for word in reversed(subtree(-1)[1:]):
        if head := heads[word]:
            blocks[head - 1] = blocks[head - 1][0] + blocks[word][0], blocks[head - 1][1] + blocks[word][1]
    sums, places = [0, *accumulate(map(hash, found))], [0] * len(forms)

    def divide(head: int, start: int, end: int) -> list[tuple[int, int]] | None:
        """Where each member of the family starts, if they fill the span as blocks. The largest are tried first."""
        waiting = defaultdict(list)
        for member in dependents[head + 1]:
            waiting[blocks[member]].append(member)
        if head >= 0:
            waiting[1, hash(forms[head])].append(head)
        sizes, starts = sorted({size for size, _ in waiting}, reverse=True), []
        while start < end:
            keys = ((size, sums[start + size] - sums[start]) for size in sizes if start + size <= end)
            if (key := next((key for key in keys if waiting.get(key)), None)) is None:
                return None
            starts.append((waiting[key].pop(0), start))
            start += key[0]
        return starts

    spans = [(-1, 0, len(forms))]
    for head, start, end in spans:
        if (starts := divide(head, start, end)) is None:
            free = defaultdict[str, deque[int]](deque)
            for place in range(start, end):
                free[found[place]].append(place)
            for word in sorted(set(subtree(head)) - {-1}):
                places[word] = free[forms[word]].popleft()
        for member, place in starts or ():
            places[member] = place
            if member != head and dependents[member + 1]:
                spans.append((member, place, place + blocks[member][0]))
    return places
