"""The function words and punctuation marks that may be added to keywords."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

from linearize.core._word import MAX_WORDS
from linearize.core.sentence import Word
from linearize.treebank.alternatives import FUNCTION_TAGS
from linearize.treebank.trees import Tree
from .function_words import MARKS, is_mostly_safe, is_safe

ADDED_TAGS = FUNCTION_TAGS | {"PUNCT", "CONJ"}  # CONJ is the tag of UD v1.
SIZE, MAX_SIZE = 46, 76  # A bag is offered SIZE words, plus one for each word of its own, up to MAX_SIZE.
FINAL_MARK = ""  # the kind of all marks that mostly end a sentence
# An opening decides the final mark if this many of its sentences, and this share of them, end in that mark.
MIN_OPENINGS, TELLING_SHARE = 3, 0.7


class Inventory:
    def __init__(self, forms: Iterable[Any], kinds: Any, openings: Any) -> None:
        """`forms` has the most useful first, and common ones several times. `kinds` groups interchangeable forms.

        `openings` are the first one or two words of sentences that mostly end in an unusual mark, with that mark.
        """
        self.forms = [Word(form).form for form in forms][:MAX_SIZE]
        self.kinds = {str(form): str(kind) for form, kind in kinds.items()}
        self.openings = {str(opening): Word(mark).form for opening, mark in openings.items()}
        self.words = [Word(form, optional=True) for form in self.forms]

    @classmethod
    def learn(cls, trees: Sequence[Tree]) -> Self:
        uses, finals, worths = defaultdict[str, list[Word]](list), Counter[str](), defaultdict[Any, float](float)
        for tree in trees:
            finals[tree[-1].form] += tree[-1].upos == "PUNCT"
            copies = Counter[str]()
            for word in tree:
                if word.upos in ADDED_TAGS:
                    uses[form := word.form.lower()].append(word)
                    copies[form] += is_safe(word)
                    worths[form, copies[form]] += is_safe(word) / len(tree)  # bags of keywords are mostly short
        safe = {form for form, words in uses.items() if is_mostly_safe(words)}
        ranked = sorted(worths, key=lambda slot: (-worths[slot], slot))
        kinds = {
            form: FINAL_MARK if 2 * finals[form] > len(words) else commonest_lemma(words)
            for form, words in uses.items()
        }
        return cls([form for form, copy in ranked if copy and form in safe], kinds, telling_openings(trees, kinds))

    def kind(self, form: str) -> str:
        return self.kinds.get(form.lower(), form.lower())

    def kinds_in(self, words: Sequence[Word]) -> set[str]:
        return {self.kind(form) for word in words for form in spellings(word)}

    def offer(self, given: Sequence[Word]) -> list[Word]:
        """The optional words to add to a bag, leaving out every kind of word that the bag already has."""
        taken, size = self.kinds_in(given), min(SIZE + len(given), MAX_WORDS - len(given))
        return [word for word in self.words[:size] if self.kind(word.form) not in taken]

    def last_word(self, forms: Sequence[str]) -> str:
        """The sentence's last word, with a final mark replaced if the opening words call for another."""
        marks = (self.openings[opening] for opening in openings_of(forms) if opening in self.openings)
        return next(marks, forms[-1]) if self.kind(forms[-1]) == FINAL_MARK else forms[-1]


def openings_of(forms: Sequence[str]) -> list[str]:
    return [" ".join(forms[:length]).lower() for length in (2, 1)]


def telling_openings(trees: Sequence[Tree], kinds: Mapping[str, str]) -> dict[str, str]:
    """The openings that predict an unusual final mark.

    The search sees only three words back, and so would end most questions with a full stop.
    """
    ended = [[word.form for word in tree] for tree in trees if tree[-1].form in MARKS]
    endings, usual = defaultdict[str, Counter[str]](Counter), Counter(forms[-1] for forms in ended).most_common(1)
    for forms in ended:
        for opening in openings_of(forms) if kinds.get(forms[-1]) == FINAL_MARK else ():
            endings[opening][forms[-1]] += 1
    marks = {
        opening: mark
        for opening, counts in endings.items()
        for mark, count in counts.most_common(1)
        if count >= max(MIN_OPENINGS, TELLING_SHARE * counts.total())
    }
    return {opening: mark for opening, mark in marks.items() if mark != usual[0][0]}


def commonest_lemma(uses: Sequence[Word]) -> str:
    return Counter((word.lemma or word.form).lower() for word in uses).most_common(1)[0][0]


def spellings(word: Word) -> list[str]:
    return [each if isinstance(each, str) else each.form for each in word.choices or [word.form]]
