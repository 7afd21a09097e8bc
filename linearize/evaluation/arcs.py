"""The mean length of arcs, in words, also for output that is plain text."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from linearize.core.sentence import Ordering, Sentence

Heads = Sequence[int]  # Heads count from 1, and 0 marks a root.


@dataclass
class ArcLengths:
    total: int = 0
    arcs: int = 0

    def add(self, heads: Heads, places: Sequence[int] | None = None) -> None:
        """Add a tree's arcs. `places` has each word's position, if the words were reordered."""
        places = places or range(len(heads))
        lengths = [abs(places[index] - places[head - 1]) for index, head in enumerate(heads) if head]
        self.total, self.arcs = self.total + sum(lengths), self.arcs + len(lengths)

    def add_output(self, output: Sentence | Ordering, reference: str, heads: Heads) -> None:
        """Add the output's own arcs or, if it has none but has the same words as its reference, the reference's."""
        if own := heads_of(output):
            self.add(own)
        elif len(forms := reference.split()) == len(heads) and sorted(found := output.text.split()) == sorted(forms):
            self.add(heads, None if found == forms else find_places(forms, heads, found))

    @property
    def mean(self) -> float | None:
        return self.total / self.arcs if self.arcs else None


def heads_of(sentence: Sentence | Ordering) -> list[int]:
    """The heads, or an empty list if any is missing.

    An ordering has heads only if its input did, since parsing it would be slow.
    """
    given = sentence.given if isinstance(sentence, Ordering) else sentence
    return [] if any(word.head is None for word in given) else [word.head or 0 for word in sentence.words]


def find_places(forms: Sequence[str], heads: Heads, found: Sequence[str]) -> list[int]:
    """The position in `found` of each word of a tree.

    Duplicates are placed so that subtrees are contiguous, or else in their original order.
    """
    dependents: list[list[int]] = [[] for _ in range(len(forms) + 1)]
    for index, head in enumerate(heads):
        dependents[head].append(index)

    def subtree(root: int) -> list[int]:
        words = [root]
        for word in words:
            words += dependents[word + 1]
        return words

    # A block of words is identified by its length and the sum of its hashes, whatever their order.
    blocks = [(1, hash(form)) for form in forms]
    for word in reversed(subtree(-1)[1:]):
        if head := heads[word]:
            blocks[head - 1] = blocks[head - 1][0] + blocks[word][0], blocks[head - 1][1] + blocks[word][1]
    sums, places = [0, *accumulate(map(hash, found))], [0] * len(forms)

    def divide(head: int, start: int, end: int) -> list[tuple[int, int]] | None:
        """Where the head and each dependent's subtree start, if they tile the span. Larger blocks are tried first."""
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
