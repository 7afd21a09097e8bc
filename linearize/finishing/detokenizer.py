"""Joining words into text. A classifier decides each gap between two words: a space, none, or a contraction."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from itertools import chain
from typing import Any, Self

from linearize.core._table import forms_of
from linearize.core.casing import cased_as, with_capital
from linearize.core.sentence import Sentence, Spaced, Word
from linearize.scoring._classifier import classify
from linearize.scoring._weights import Weights
from linearize.treebank.trees import sampled
from . import elision
from ._conventions import PENN_MARKS
from ._gaps import Gaps, describe_pair, list_pairs
from ._spacing import Spacing, as_mark, list_tokens
from .base import Example, Finisher, fit
from .contractions import Contraction, Contractions, lowered, unbound
from .gaps import GAPS, SPACE, TIGHT, marks_spaces, read_gaps, text_of, with_whole_words

MIN_SIGHTINGS = 3  # A mark must occur this often for the treebank's spacing to override the default rules.
MIN_PENN_SHARE = 0.05


class Detokenizer(Finisher):
    """The tables list the treebank's contractions, elisions and punctuation marks, and say whether it records spaces.

    In version 1 there is one table, of the contractions that are not just their words run together.
    """

    name = "detokenizer"
    templates = "gaps/1"
    version = 2

    def __init__(self, tables: Any, weights: Weights) -> None:
        super().__init__(tables, weights)
        self.is_first_version = weights.version == 1
        if self.is_first_version:
            rows = [(words.split("\t"), str(form)) for words, form in tables.items()]
            tables = {"contractions": rows, "elisions": {}, "marks": [], "spaced": True}
        self.contractions = Contractions([Contraction(*row) for row in tables["contractions"]])
        self.elisions = {full: elision.Elision(*map(str, row)) for full, row in tables["elisions"].items()}
        self.spacing = Spacing(tables["marks"], self.contractions, bool(tables["spaced"]))

    @classmethod
    def train(cls, sentences: Sequence[Sentence]) -> Self:
        seen = [(each.words[start:end], row[1]) for each in sentences for start, end, row in each.markup.ranges]
        tables: dict[str, Any] = {
            "contractions": Contraction.count_all(seen),
            "elisions": elision.find_elisions(sentences),
            "marks": list_marks(sentences),
            "spaced": any(marks_spaces(each) or text_of(each) for each in sentences),
        }
        sentences = sampled(sentences)
        examples = chain(cls.list_examples(sentences), elision.list_examples(sentences, tables["elisions"]))
        return cls(tables, fit(list(examples), cls.version))

    @classmethod
    def list_examples(cls, sentences: Sequence[Sentence]) -> Iterator[Example]:
        is_marked = any(map(marks_spaces, sentences))
        for sentence in sentences:
            gaps = read_gaps(sentence, is_marked)
            yield from cls.gap_examples(sentence.words, gaps)
            if wholes := {row[1] for _, _, row in sentence.markup.ranges}:
                yield from cls.gap_examples(*with_whole_words(sentence, gaps), beside=wholes)

    @classmethod
    def gap_examples(
        cls, words: Sequence[Word], gaps: Sequence[str], beside: Set[str] = frozenset()
    ) -> Iterator[Example]:
        described, pairs = Gaps(words, cls.version), list_pairs(forms_of(words))
        for index, (pair, gap) in enumerate(zip(pairs, gaps, strict=False)):
            if not beside or not beside.isdisjoint(pair[:2]):
                yield Example(described.describe(index, gaps[index - 1] if index else None), GAPS, gap)
                yield Example(describe_pair(*pair), GAPS, gap)

    def space_out(self, words: Sequence[Word]) -> list[Spaced]:
        if self.elisions:
            words = elision.elide(words, self.elisions, self.weights)
        allowed = [GAPS] * len(words) if self.is_first_version else self.spacing.list_allowed(words)
        gaps = Gaps(words, self.weights.version).decide(self.weights, allowed)
        spells_all = self.is_first_version or self.contractions.marks_cuts
        return list_tokens(self.with_usual_marks(words), gaps, self.contract, spells_all)

    def with_usual_marks(self, words: Sequence[Word]) -> Sequence[Word]:
        return words if self.is_first_version else self.spacing.with_usual_marks(words)

    def join(self, left: str, right: str, left_is_odd: bool, right_is_odd: bool) -> str | None:
        """The two forms joined, or None if a space separates them.

        The flags say whether each has occurred an odd number of times, as an open quotation mark has.
        """
        gap = classify(self.weights, describe_pair(left, right, left_is_odd, right_is_odd), GAPS)
        return None if gap == SPACE else left + right if gap == TIGHT else self.contract([Word(left), Word(right)])

    def expansions(self) -> dict[str, list[str]]:
        """The words of each irregular contraction."""
        return {form: list(words) for words, form in self.contractions.irregular.items()}

    def contract(self, words: Sequence[Word]) -> str:
        joined = "".join(word.form for word in words)
        if self.is_first_version:
            form = self.contractions.wholes.get(lowered(words))
            return joined if form is None else form.upper() if joined.isupper() else cased_as(form, joined)
        if len(words) == 1:
            return (self.contractions.marks_cuts and unbound(joined)) or joined
        if (form := self.contractions.spell(words)) == joined.lower():
            return joined
        if joined.isupper():
            return form.upper()
        form = cased_as(form, joined)
        return with_capital(form) if joined[0].isupper() else form


def list_marks(sentences: Sequence[Sentence]) -> list[str]:
    """The marks whose spacing the treebank shows.

    A Penn spelling counts only if the treebank records real spacing, and the spelling is not rare compared with the
    usual one.
    """
    counts = Counter(as_mark(word.form) for sentence in sentences for word in sentence)
    is_marked = any(map(marks_spaces, sentences))
    for penn, usual in PENN_MARKS.items():
        if not is_marked or penn[1:-1].isalpha() or counts[penn] < MIN_PENN_SHARE * counts[usual]:
            del counts[penn]
    return sorted(mark for mark, count in counts.items() if mark and count >= MIN_SIGHTINGS)
