"""Joining words into text. A classifier decides each gap between two words: a space, none, or a contraction."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from itertools import chain
from typing import Any, Self

from linearize.core.casing import cased_as, with_capital
from linearize.core.sentence import Sentence, Spaced, Word
from linearize.english.grammar.lexicon import MEASURES
from linearize.scoring._classifier import classify
from linearize.scoring._weights import Weights
from linearize.treebank.trees import sampled
from . import elision
from .base import Example, Finisher, fit
from .capitals import tree_starts
from .contractions import Contraction, Contractions, lowered, unbound
from .conventions import PENN_MARKS, WITHOUT_SPACES, is_measure_mark, is_word, list_leanings, usual_spaces, without_penn
from .gaps import (
    CONTRACTED,
    GAPS,
    SPACE,
    TIGHT,
    describe_pair,
    describer,
    list_pairs,
    marks_spaces,
    read_gaps,
    text_of,
    with_whole_words,
)

MIN_SIGHTINGS = 3  # A mark must occur this often for the treebank's spacing to override the default rules.
MIN_PENN_SHARE = 0.05
UNSPACED_SCRIPT = "script"  # In the table of marks, this entry stands for all words in scripts without spaces.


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
        self.marks, self.knows_spaces = {None, *tables["marks"]}, bool(tables["spaced"])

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
        describe_gap = describer(words, gaps, cls.version)
        for index, (pair, gap) in enumerate(zip(list_pairs(words), gaps, strict=False)):
            if not beside or not beside.isdisjoint(pair[:2]):
                yield Example(describe_gap(index), GAPS, gap)
                yield Example(describe_pair(*pair), GAPS, gap)

    def space_out(self, words: Sequence[Word]) -> list[Spaced]:
        if self.elisions:
            words = elision.elide(words, self.elisions, self.weights)
        gaps: list[str] = []
        allowed = [GAPS] * len(words) if self.is_first_version else self.list_allowed(words)
        describe_gap = describer(words, gaps, self.weights.version)
        for index, outcomes in zip(range(len(words) - 1), allowed, strict=False):
            gaps.append(classify(self.weights, describe_gap(index), outcomes) if len(outcomes) > 1 else outcomes[0])
        tokens, start, written = [], 0, self.with_usual_marks(words)
        for end, gap in enumerate([*gaps, SPACE], 1):
            if gap != CONTRACTED:
                tokens.append(Spaced(start, end, self.contract(written[start:end]), gap == SPACE))
                start = end
        return tokens

    def with_usual_marks(self, words: Sequence[Word]) -> Sequence[Word]:
        """Replace Penn Treebank spellings with those of ordinary text, which the engines know."""
        if self.is_first_version:
            return words
        is_quoted = any(word.form == "'" for word in words)  # backticks are Penn's only if a quote closes them
        return [
            word if word.choices or word.form in self.marks or (word.form == "`" and not is_quoted) else respelt(word)
            for word in words
        ]

    def list_allowed(self, words: Sequence[Word]) -> Iterator[Sequence[str]]:
        """The outcomes allowed for each gap.

        The default rules decide at the start of a sentence, beside a mark that the treebank lacks, and between words
        that may not contract.
        """
        forms = [word.form for word in words]
        is_unseen = [as_mark(form) not in self.marks for form in forms]
        starts = tree_starts(words)
        for index, space in enumerate(usual_spaces(forms, list_leanings(forms))):
            left, right = words[index : index + 2]
            may_contract = self.contractions.allows(left, right)
            has_letters = (left.form[-1] + right.form[0]).isalnum()
            usual = [SPACE if space else TIGHT]
            if is_inner_hyphen(words, index) or is_inner_hyphen(words, index + 1):
                yield [TIGHT]
            elif (
                index + 1 in starts
                or (left.form in ".!?" and right.form.istitle())
                or is_unseen[index]
                or is_unseen[index + 1]
                or (has_letters and not may_contract)
                or (left.form == "," and right.form[0].isalpha())
                or (left.form[-1].isdigit() and right.form.lower() in MEASURES)
                or is_measure_mark(forms, index)
                or is_measure_mark(forms, index + 1)
            ):  # The first two conditions find the start of a new sentence.
                yield usual
            else:
                yield ([SPACE, TIGHT] if self.knows_spaces else usual) + [CONTRACTED] * may_contract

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


def is_inner_hyphen(words: Sequence[Word], index: int) -> bool:
    """Whether the word is tagged as a hyphen, and joins a modifier to its head: well-known."""
    if words[index].xpos != "HYPH" or not 0 < index < len(words) - 1:
        return False
    left, right = words[index - 1], words[index + 1]
    return left.head == index + 2 and left.form.isalnum() and right.form.isalnum() and right.upos != "PROPN"


def respelt(word: Word) -> Word:
    form = without_penn(word.form)
    return word if form == word.form else replace(word, form=form, lemma=word.lemma and without_penn(word.lemma))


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


def as_mark(form: str) -> str | None:
    """The entry that the table of marks needs for learnt spacing to apply to this form; None for a plain word."""
    if form in PENN_MARKS or not is_word(form):
        return form
    return UNSPACED_SCRIPT if WITHOUT_SPACES.search(form) else None
