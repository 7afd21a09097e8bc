"""Synthetic alternative forms and optional words from a treebank, for training and for two benchmark tasks."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from linearize.core._word import MAX_WORDS
from linearize.core.casing import cased_like
from linearize.core.sentence import Word
from .trees import Tree

FUNCTION_TAGS = frozenset(["ADP", "AUX", "DET", "PART", "CCONJ", "SCONJ"])
MIN_COUNT = 2  # A form must occur this often to be offered as an alternative.


class Alternatives:
    def __init__(self, trees: Sequence[Tree]) -> None:
        self.forms: dict[tuple[str | None, str | None], Counter[str]] = defaultdict(Counter)
        words = [word for tree in trees for word in tree]
        for word in words:
            if word.lemma is not None and " " not in word.form:
                self.forms[word.lemma, word.upos][word.form.lower()] += 1
        self.function_words = [word for word in words if word.upos in FUNCTION_TAGS]

    def other_forms(self, word: Word) -> list[str]:
        """The common forms of the word's lemma and UPOS, capitalised like its own; commonest first."""
        counts = self.forms.get((word.lemma, word.upos), Counter()) if " " not in word.form else Counter()
        forms = (cased_like(form, word.form) for form, count in counts.most_common() if count >= MIN_COUNT)
        return [form for form in dict.fromkeys(forms) if form.lower() != word.form.lower()]

    def with_choices(self, words: Sequence[Word], share: float, random: Random) -> list[Word]:
        """Give that share of the words choices, their own form first, and hide the XPOS and features that reveal it."""
        return [
            replace(word, choices=[word.form, *others], xpos=None, feats=None)
            if random.random() < share and (others := self.other_forms(word))
            else word
            for word in words
        ]

    def with_optional(self, words: Sequence[Word], share: float, ratio: float, random: Random) -> list[Word]:
        """Make that share of the function words optional, and append `ratio` distractors for each of them."""
        marked = [
            replace(word, optional=True) if word.upos in FUNCTION_TAGS and random.random() < share else word
            for word in words
        ]
        count = int(ratio * sum(bool(word.optional) for word in marked) + random.random())
        if not self.function_words:
            return marked
        hosts = [word.head for word in marked if word.optional and word.head] + [random.randint(1, len(words))]
        distractors = random.choices(self.function_words, k=min(count, MAX_WORDS - len(words)))
        return marked + [replace(word, optional=True, head=random.choice(hosts)) for word in distractors]
