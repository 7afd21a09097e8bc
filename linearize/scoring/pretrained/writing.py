"""Text for the language model, written a word at a time and as people write it: `don't`, not `do n't`."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from linearize.core.writing import composed
from .trie import Trie, TrieNode

Joiner = Callable[[str, str, bool, bool], str | None]  # as Detokenizer.join


class WrittenText(NamedTuple):
    node: TrieNode  # its last token
    stem: TrieNode  # the token before its last piece
    piece: str  # what follows its last space, with that space; a further word may change its tokens
    last: str  # the last word
    odd: frozenset[str]  # the punctuation marks that it has an odd number of, such as an open quote


class TextBuilder:
    def __init__(self, trie: Trie, join: Joiner | None) -> None:
        self.encode, self.join = trie.causal.encode, cache(join or (lambda *_: None))
        self.empty = WrittenText(trie.root, trie.root, "", "", frozenset())

    def add(self, text: WrittenText, form: str) -> WrittenText:
        joined = self.join(text.last, form, text.last in text.odd, form in text.odd) if text.last else form
        if joined is None:
            stem, piece = text.node, " " + form
        elif text.piece.endswith(text.last):
            stem, piece = text.stem, text.piece.removesuffix(text.last) + joined
        else:
            stem, piece = text.stem, text.piece + form
        odd = text.odd if form[0].isalnum() else text.odd ^ {form}
        return WrittenText(stem.extended(self.encode(composed(piece))), stem, piece, form, odd)

    def write(self, forms: list[str]) -> WrittenText:
        text = self.empty
        for form in forms:
            text = self.add(text, form)
        return text
