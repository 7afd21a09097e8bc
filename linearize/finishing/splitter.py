"""Tokenising raw text as the model's treebank does, and joining it again. The likeliest split of each word wins.

split = splitter.split("I don't!")
split.forms  # ["I", "don't", "!"], at split.spans in the line
split.seen  # ["I", "do n't", "!"]: a phrase keeps the treebank's tokens together
"""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple
from unicodedata import category

from linearize.core._word import MAX_WORDS
from linearize.core.lazy import clock
from linearize.core.sentence import Ordering, Piece, Spaced, Span, Word, spaced_text
from linearize.core.writing import CLOSERS, QUOTES, SENTENCE_ENDS, SINGLE_QUOTES, composed
from linearize.formats.raw import LINK, find_pieces, find_tokens
from ._conventions import FREE, LEFT, RIGHT, WITHOUT_SPACES, list_leanings, usual_spaces
from .detokenizer import Detokenizer

# Other spellings that a treebank may use for each mark.
SPELLINGS = {"“": '" ``', "”": "\" ''", "„": '"', "«": '"', "»": '"', "‘": "' `", "…": "...", "—": "--", "–": "-"}
SPELLINGS |= {"(": "-LRB-", ")": "-RRB-", "[": "-LSB-", "]": "-RSB-", "{": "-LCB-", "}": "-RCB-"}
QUOTATION_MARKS = ("“", "”"), ("‘", "’"), ("«", "»"), ("„", "“")
UNCUT = re.compile(r".*(://|\w@\w)|[:;]")  # Addresses and emoticons are never split.
FUSING = re.compile(r"\.\.|[!?][!?]|--|``|''")  # Without a space between them, these pairs would read as one mark.
CLOSING = CLOSERS + QUOTES + SINGLE_QUOTES
# A question or an exclamation in quotation marks or brackets may be inside a sentence.
SENTENCE_END = re.compile(rf"\.(?![.,;:!?])|[{SENTENCE_ENDS[1:]}]++(?![,;:{re.escape(CLOSING)}])")
APOSTROPHE = re.compile("['’]")
CLITIC = re.compile(r"['’]\w+|\w+['’]|\w['’]\w")
MAX_PIECE = 24  # characters
MAX_WORD = 60  # longer ones are not cut, unless their script has no spaces
UNSEEN, UNSEEN_LETTER, UNSEEN_MARK = 12, 2.5, 10  # the cost of an unseen piece, in natural logarithms
# The cost of an unseen letter in a script without spaces. With a lower one, unseen pieces would absorb known words.
UNSEEN_SYLLABLE = 8
# This is taken off the cost of a piece with an apostrophe, which is far likelier inside a word than its frequency
# suggests.
AFFINITY = 4
DISPUTED = set("?!:;«»%$£—―")  # languages differ on the spaces around these
ENDINGS = ".!?…"
MAX_ABBREVIATION = 6  # letters
DOUBT = 0.03  # A word may be an abbreviation if its frequency with a full stop is above this share of that without.


class Split(NamedTuple):
    line: str
    spans: list[Span]  # of each token's characters
    seen: list[str]  # each token as the treebank would have it

    @property
    def forms(self) -> list[str]:
        return [self.line[start:end] for start, end in self.spans]

    def sentences(self, needs_capital: bool = True) -> list[range]:
        """The indices of each one's tokens. A sentence ends in a mark that a space and a capital follow."""
        starts, has_ended = list[int](), False
        for index, ((_, before), (start, end)) in enumerate(pairwise([(0, 0), *self.spans])):
            form, is_spaced = self.line[start:end], before < start
            if not index or (has_ended and is_spaced and not (needs_capital and form[0].islower())):
                starts.append(index)
            has_ended = form == "." or not form.strip("?!") or (has_ended and not is_spaced and form in CLOSING)
        return [range(*pair) for pair in pairwise([*starts, len(self.spans)])]


class Splitter:
    def __init__(self, share: Callable[[str], float], detokenizer: Detokenizer | None) -> None:
        """`share` gives the relative frequency of a lower-cased form."""
        self.share, self.detokenizer = share, detokenizer
        self.contractions = detokenizer.expansions() if detokenizer else {}
        self.as_seen = lru_cache(1 << 16)(self.spell_out)

    def split(self, line: str, pieces: Sequence[Piece] | None = None, deadline: float = math.inf) -> Split:
        """`pieces` may give the result of `find_pieces(line)`. After the deadline, only punctuation is split off."""
        spans: list[Span] = []
        for start, end in self.find_tokens(line, find_pieces(line) if pieces is None else pieces):
            if not WITHOUT_SPACES.search(line, start, end) or LINK.match(line, start, end):
                spans.append((start, end))
            elif len(spans) <= MAX_WORDS:
                for piece in self.cut(line[start:end][: MAX_PIECE * (MAX_WORDS + 1)], deadline):
                    spans.append((start, start := start + len(piece)))
        forms, is_refused = [line[start:end] for start, end in spans], len(spans) > MAX_WORDS
        return Split(line, spans, [form if is_refused or clock() > deadline else self.as_seen(form) for form in forms])

    def find_tokens(self, line: str, pieces: Sequence[Piece]) -> list[Span]:
        """A possible abbreviation keeps its full stop only if another mark in the line can end the sentence."""
        spans = find_tokens(line, pieces, self.may_be_abbreviation)
        ends = any(line[start] in ENDINGS for start, _ in spans)
        return spans if ends else find_tokens(line, pieces, self.is_abbreviation)

    def count_sentences(self, split: Split) -> int:
        """The number of tokens that end a sentence, which does not depend on the order of the line's words.

        A full stop does not count after a word with a capital that is ever an abbreviation, such as `No.` or `Sun.`
        """
        count, line = 0, split.line
        for (before, end), (start, _) in pairwise([(0, 0), *split.spans]):
            word = line[before:end] if end == start and line[start] == "." else ""
            is_doubtful = word.istitle() and len(word) <= MAX_ABBREVIATION and self.share(f"{word.lower()}.")
            count += bool(SENTENCE_END.match(line, start)) and not is_doubtful
        return count

    def is_abbreviation(self, word: str) -> bool:
        return word.isalpha() and self.share(f"{word.lower()}.") > self.share(word.lower())

    def may_be_abbreviation(self, word: str) -> bool:
        if len(word) == 1 and word.isupper():
            return True
        dotted = self.share(f"{word.lower()}.")
        is_short = word.isalpha() and len(word) <= MAX_ABBREVIATION
        return self.is_abbreviation(word) or (is_short and dotted > DOUBT * self.share(word.lower()))

    def spell_out(self, token: str) -> str:
        token = composed(token)
        if token in SPELLINGS:
            return max([token, *SPELLINGS[token].split()], key=lambda spelling: self.share(spelling.lower()))
        if len(token) > MAX_WORD or LINK.match(token) or UNCUT.match(token) or WITHOUT_SPACES.search(token):
            return token
        token = APOSTROPHE.sub(max("'’", key=self.share), token)
        ways = [self.cut(token)]
        if words := self.contractions.get(token.lower()):
            ways.append([words[0].capitalize() if token[0].isupper() else words[0], *words[1:]])
        return " ".join(min(ways, key=lambda pieces: sum(map(self.cost, pieces))))

    def cost(self, piece: str) -> float:
        if share := self.share(piece.lower()):
            return -math.log(share) - AFFINITY * bool(CLITIC.fullmatch(piece))
        each = UNSEEN_SYLLABLE if WITHOUT_SPACES.search(piece) else UNSEEN_LETTER
        return UNSEEN + sum(each if is_letter(character) else UNSEEN_MARK for character in piece)

    def cut(self, word: str, deadline: float = math.inf) -> list[str]:
        """The cheapest pieces, by dynamic programming. What is left at the deadline is one piece."""
        best = {0: (0.0, 0)}  # for each place: the cost up to there, and where the last piece starts
        for end in range(1, len(word) + 1):
            if clock() > deadline:
                best[len(word)] = 0, end - 1
                break
            ways = [
                (best[start][0] + self.cost(word[start:end]), start)
                for start in {0 if len(word) <= MAX_WORD else end - 1, *range(max(end - MAX_PIECE, 0), end)}
            ]
            best[end] = next(
                (
                    (cost, start)
                    for cost, start in sorted(ways)
                    if not start or self.may_part(word[best[start][1] : start], word[start:end])
                ),
                min(ways),
            )
        pieces, end = [], len(word)
        while end:
            pieces.append(word[best[end][1] : end])
            end = best[end][1]
        return pieces[::-1]

    def may_part(self, left: str, right: str) -> bool:
        """Whether to allow a split: beside a mark, in a script without spaces, or where the treebank joins words."""
        edges = left[-1] + right[0]
        if category(right[0]).startswith("M") or "." in edges or edges.isdigit():
            return False
        if WITHOUT_SPACES.search(edges):
            return True
        if not all(map(is_letter, edges)):
            return edges[0] != edges[1] and not any(mark in edges for mark in ",:")
        if CLITIC.fullmatch(right) and self.share(right.lower()):
            return True
        return self.detokenizer is not None and self.detokenizer.join(left, right, False, False) == left + right

    def restore(self, split: Split, ordering: Ordering, order: Sequence[int]) -> Ordering:
        """Convert an ordering of the tokens that the model saw into an ordering of the tokens as they were typed."""
        order, typed = with_marks_paired(order, split), split.forms
        spacing = self.space_out([typed[index] for index in order])

        def build_words() -> tuple[Word, ...]:
            return tuple(
                replace(word, form=typed[index], input_id=index + 1, phrase_head=None)
                for word, index in zip(ordering.words, order, strict=True)
            )

        return replace(ordering, text=spaced_text(spacing), build_words=build_words, spacing=spacing)

    def space_out(self, forms: list[str]) -> list[Spaced]:
        """Space raw tokens that are in any order. Words keep their typed spelling, so they are not contracted."""
        leanings = list_leanings(forms)
        leanings = [FREE if self.stands_apart(*each) else each[1] for each in zip(forms, leanings, strict=True)]
        gaps = zip(usual_spaces(forms, leanings), forms, forms[1:], strict=False)
        spaces = [*(space or bool(FUSING.fullmatch(left[-1] + right[0])) for space, left, right in gaps), True]
        return [Spaced(index, index + 1, form, spaces[index]) for index, form in enumerate(forms)]

    def respace(self, split: Split, order: Sequence[int], forms: Sequence[str]) -> str:
        """The reordered line, with these forms for its tokens.

        Tokens that stay adjacent keep their original spacing, unless their gap must change, as when a quotation mark
        now opens.
        """
        line, spans = split.line, split.spans
        before, after = self.space_out([*forms]), self.space_out([forms[index] for index in order])
        pieces = [line[: spans[0][0]]]
        for (left, right), token in zip(pairwise(order), after, strict=False):
            stays = right == left + 1 and token.space_after == before[left].space_after
            pieces += [token.form, line[spans[left][1] : spans[right][0]] if stays else " " * token.space_after]
        return "".join([*pieces, forms[order[-1]], line[spans[-1][1] :]])

    def stands_apart(self, mark: str, leaning: str) -> bool:
        """Whether the treebank has a space where most languages have none, as French does before `?`."""
        if leaning == FREE or self.detokenizer is None or not self.share(mark) or mark not in DISPUTED:
            return False
        word, join = "word", self.detokenizer.join
        pair = (mark, word, True, False) if leaning == RIGHT else (word, mark, False, leaning == LEFT and mark in "«»")
        return join(word, ".", False, False) is not None and join(*pair) is None


def is_letter(character: str) -> bool:
    return category(character)[0] in "LMN"


def with_marks_paired(order: Sequence[int], split: Split) -> list[int]:
    """Reassign the positions of tokens that look alike to the model, such as “, ” and ", whatever their input order.

    Quotation marks come in pairs that face inwards, and the others follow in alphabetical order.
    """
    forms, alike = split.forms, defaultdict[str, list[int]](list)
    for index in sorted(order, key=forms.__getitem__):
        alike[split.seen[index]].append(index)
    turns = {}
    for seen, indices in alike.items():
        paired: list[int] = []
        for pair in QUOTATION_MARKS if forms[indices[0]] != forms[indices[-1]] else ():
            sides = ([index for index in indices if forms[index] == mark and index not in paired] for mark in pair)
            paired += chain.from_iterable(zip(*sides, strict=False))
        turns[seen] = iter([*paired, *(index for index in indices if index not in paired)])
    return [next(turns[split.seen[index]]) for index in order]
