"""Checking training sentences, and making their trees projective so that the engines can derive them."""

from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple, TypeVar

from linearize.core._word import sharing
from linearize.core.errors import InputError
from linearize.core.sentence import Sentence, Word, error_at, reworded, unconstrained
from linearize.core.writing import composed

Tree = tuple[Word, ...]
T = TypeVar("T")

MARKED_LABELS = ("punct", "compound", "conj", "fixed", "flat")
MAX_SAMPLE = 20_000


class Gold(NamedTuple):
    """The analysis of a training example, with a projective tree."""

    tags: list[int]
    heads: list[int]
    labels: list[str | None]
    feats: Sequence[str | None] = ()

    def label_indices(self, known: list[str]) -> list[int]:
        """The index of each word's label in `known`, or -1 if it is not there."""
        indices: dict[str | None, int] = {label: index for index, label in enumerate(known)}
        return [indices.get(label, -1) for label in self.labels]


def compacted(sentences: Iterable[Sentence]) -> list[Sentence]:
    """A treebank in a third of the memory: equal strings are shared, and DEPS, which no training reads, is dropped."""
    strings: dict[str | None, str | None] = {}
    kept = []
    for sentence in sentences:
        words = [sharing(word, strings) for word in sentence]
        kept.append(reworded(sentence, words, sentence.markup._replace(deps=())))
        kept[-1].lines = array("q", sentence.lines)
    return kept


def sampled(sentences: Sequence[T]) -> Sequence[T]:
    """A sample that is large enough for a small classifier, which holds all its examples in memory."""
    return sentences if len(sentences) <= MAX_SAMPLE else Random(0).sample(sentences, MAX_SAMPLE)


def gold_trees(sentences: Iterable[Sentence], delexicalize: bool = False) -> list[Tree]:
    """The sentences as trees, checked to be complete."""
    trees = []
    for sentence in sentences:
        for index, word in enumerate(sentence):
            if word.head is None:
                raise error_at(sentence, index, f"word {index + 1} has no head; train on a treebank of complete trees")
        if sentence.words:
            trees.append(tuple(plain(replace(word, xpos=None) if delexicalize else word) for word in sentence))
    if not trees:
        raise InputError("there are no sentences to train on; give a treebank with at least one")
    return trees


def plain(word: Word) -> Word:
    """The word as engines see it: in composed Unicode, and without constraints or alternatives."""
    word = unconstrained(word)
    form, lemma = composed(word.form), word.lemma and composed(word.lemma)
    if word.choices is None and (form, lemma) == (word.form, word.lemma):
        return word
    return replace(word, form=form, lemma=lemma, choices=None)


def with_marks(tree: Sequence[Word]) -> list[Word]:
    """The tree with `lin` (relative position) on the dependents that have it in the Surface Realisation Shared Task."""
    marked, ranks = list(tree), Counter[tuple[int | None, bool]]()
    for index in sorted(range(len(tree)), key=lambda index: abs(index + 1 - (tree[index].head or 0))):
        word = tree[index]
        if word.head and (word.label or "").partition(":")[0] in MARKED_LABELS:
            side = word.head, index >= word.head
            ranks[side] += 1
            marked[index] = replace(word, lin=ranks[side] if side[1] else -ranks[side])
    return marked


def projective(tree: Tree) -> Tree:
    heads = lift([word.head or 0 for word in tree])
    return tuple(
        word if word.head == head else replace(word, head=head) for word, head in zip(tree, heads, strict=True)
    )


def subtree_extents(words: Sequence[Word]) -> list[tuple[int, int, int]]:
    """For each word, where its subtree starts and ends, and how many words it has."""
    extents = [(index, index + 1, 1) for index in range(len(words))]
    for index, word in enumerate(words):
        head = word.head
        while head:
            start, end, size = extents[head - 1]
            extents[head - 1] = min(start, index), max(end, index + 1), size + 1
            head = words[head - 1].head
    return extents


def has_crossing_arcs(words: Iterable[Word]) -> bool:
    return bool(non_projective([0] + [word.head or 0 for word in words]))


def lift(heads: list[int]) -> list[int]:
    """Hang further roots from the first, then move crossing arcs up to the grandparent, shortest first."""
    root = heads.index(0) + 1
    parent = [0] + [head or (0 if number == root else root) for number, head in enumerate(heads, 1)]
    while crossing := non_projective(parent):
        word = min(crossing, key=lambda number: abs(parent[number] - number))
        parent[word] = parent[parent[word]]
    return parent[1:]


def non_projective(parent: list[int]) -> list[int]:
    """The words whose arc passes over a word that their head does not dominate."""
    dominated = [0] * len(parent)  # bit sets
    for number in range(1, len(parent)):
        ancestor = number
        while ancestor:
            dominated[ancestor] |= 1 << number
            ancestor = parent[ancestor]
    return [
        number
        for number, head in enumerate(parent)
        if head and ((1 << max(head, number)) - (1 << min(head, number))) & ~dominated[head]
    ]
