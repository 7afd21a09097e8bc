"""The view of a dependency tree for Python code that walks it."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Self

from ._word import Word


class Node:
    """A word with its head and its children. Its label starts as given, and the word itself never changes."""

    head: Self | None = None

    def __init__(self, word: Word, index: int) -> None:
        self.word, self.index, self.label, self.relation = word, index, word.label, relation_of(word.label)
        self.children: list[Self] = []

    @classmethod
    def all_of(cls, words: Sequence[Word], order: Iterable[int] | None = None) -> list[Self]:
        """By index. Each node's children stand in that order of indices, or else in the words'."""
        nodes = [cls(word, index) for index, word in enumerate(words)]
        for index in range(len(words)) if order is None else order:
            if head := words[index].head:
                nodes[index].head = nodes[head - 1]
                nodes[head - 1].children.append(nodes[index])
        return nodes

    def relabel(self, label: str | None) -> None:
        self.label, self.relation = label, relation_of(label)

    def dependents(self, *relations: str) -> list[Self]:
        return [child for child in self.children if child.relation in relations]


@lru_cache(1 << 12)
def relation_of(label: str | None) -> str:
    """The label without its subtype."""
    return (label or "").partition(":")[0]
