"""Inflection: producing word forms from lemmas, tags and features.

Agreement and the Tagset complete each word's tags, and the Speller has the forms for them.
Where there are several forms, a classifier chooses by the neighbouring words.
"""

import json
from collections.abc import Callable, Container, Iterator, Sequence
from functools import lru_cache, partial
from typing import Any, Self

from linearize.core._table import forms_of, is_inflected, with_forms, word_at
from linearize.core._word import changed
from linearize.core.casing import cased_as, dotted_lower
from linearize.core.sentence import Word
from linearize.english.grammar.agreement import settled
from linearize.english.grammar.spelling import ruled_form
from linearize.scoring._classifier import classify
from linearize.scoring._weights import Weights
from linearize.storage.model_file import Part, as_array
from linearize.treebank.trees import Tree, sampled
from ._conventions import is_word
from .base import Example, Finisher, fit
from .capitals import with_capitals, with_first_capital
from .forms._neighbours import CLITIC_MARKS, MAX_SILENT, describe, is_clitic
from .forms._words import FULL_FORM, WordCache, find_bare, is_text, list_inflected, written
from .forms.agreement import Agreement
from .forms.given import GivenForms, plain
from .forms.learning import learn_tables
from .forms.lexicon import Lexicon
from .forms.resolver import AgreementResolver
from .forms.sounds import Sounds, learn_sound_forms
from .forms.speller import Speller
from .forms.tags import CACHED, TYPO, Tags, as_key, features, listed, tags_of
from .forms.tagset import Tagset

REPEATS = 2  # The classifier has few training examples, so each is used this many times.
GIVEN_LEAD = 4  # The classifier must prefer another form by this margin to replace the form in the input.
ENGLISH_LEMMAS = ("the", "be", "have", "and", "of")  # A treebank with all of these gets the rules of English.
COMPOSER = "suffixes."  # The prefix of the array names that hold the weights for composing suffixes.


class Inflector(Finisher):
    """A model of version 1 has only the tables `capitalises` and `forms`, and does not complete a word's tags."""

    name = "inflector"
    templates = "neighbours/1"
    version = 2

    def __init__(self, tables: Any, weights: Weights, composer: Weights | None = None) -> None:
        super().__init__(tables, weights)
        self.capitalises, self.dotted = bool(tables["capitalises"]), bool(tables.get("dotted"))
        self.lower = dotted_lower if self.dotted else str.lower
        self.key = lru_cache(CACHED)(partial(as_key, dotted=self.dotted))
        self.capitals = {self.key(lemma): lemma for lemma in tables.get("capitals", ())}
        self.composer, self.speller = composer, Speller(tables, composer or weights)
        self.sounds = Sounds(tables.get("onsets", {}), tables.get("sound forms", ()))
        table, self.resolver = self.speller.table, None
        if weights.version > 1:
            tagset = Tagset(table, tables["counts"], self.speller.paradigms.cells)
            self.resolver = AgreementResolver(tagset, Agreement(tables["agreement"]), self.key)
        self.spell = lru_cache(CACHED)(self.speller.forms if self.resolver else table.first_version)
        self.is_english = bool(self.resolver) and all(lemma in table.tags_of for lemma in ENGLISH_LEMMAS)
        self.given, self.rivals = GivenForms(self.speller, self.spell), WordCache(self.find_rivals)
        self.first_forms = lru_cache(lambda *how: WordCache(lambda word, tags: self.first_form(word, tags, *how)))

    def pack(self) -> Part:
        arrays = {COMPOSER + key: array for key, array in self.composer.pack().items()} if self.composer else {}
        return self.pack_with({}, {"tables": as_array(self.tables), **arrays})

    @classmethod
    def unpack(cls, part: Part) -> Self:
        tables, weights = json.loads(part.arrays["tables"].tobytes()), cls.unpack_weights(part)
        if not tables.get("suffixes"):
            return cls(tables, weights)
        return cls(tables, weights, Weights(part.arrays[f"{COMPOSER}levels"], part.arrays[f"{COMPOSER}unit"], 1))

    @classmethod
    def train(cls, trees: Sequence[Tree], lexicon: Lexicon | None = None) -> Self:
        tables, composer = learn_tables(trees, lexicon or Lexicon({}, {}))
        untrained = cls(tables, fit([], cls.version), composer)
        if untrained.sounds.onsets:
            tables["sound forms"] = learn_sound_forms(each for tree in trees for each in untrained.sounds_after(tree))
        trees = sampled(trees)
        examples = [example for tree in trees for example in untrained.examples(tree)]
        for tree, supplied in zip(trees, map(Agreement(tables["agreement"]).supplied, trees), strict=True):
            changed = [
                index for index, word in enumerate(supplied) if word is not tree[index] and untrained.knows(word)
            ]
            if changed:
                examples += untrained.examples(supplied, changed)
        return cls(tables, fit(examples * REPEATS, cls.version), composer)

    def knows(self, word: Word) -> bool:
        return bool(self.speller.table.seen(self.key(word.lemma or ""), tags_of(word)))

    def sounds_after(self, tree: Tree) -> Iterator[tuple[Tags, str, str, str]]:
        forms = [word.form for word in tree]
        for index, word in enumerate(tree):
            if word.lemma and TYPO not in (word.feats or "") and (onset := self.onset_after(forms, index)):
                yield tags_of(word), self.key(word.lemma), self.key(word.form), onset

    def examples(self, tree: Tree, only: Container[int] | None = None) -> Iterator[Example]:
        candidates = list(map(self.candidates, tree, self.tags(tree)))
        forms = [each[0] for each in candidates]
        for index, (word, outcomes) in enumerate(zip(tree, candidates, strict=True)):
            if len(outcomes) > 1 and (form := self.lower(word.form)) in outcomes:
                if only is None or index in only:
                    yield Example(self.describe(tree, forms, index), outcomes, form)
                forms[index] = form

    def inflect(
        self, words: Sequence[Word], share: Callable[[str], float], may_contract: bool = False
    ) -> Sequence[Word]:
        """Inflect words that are already in their final order."""
        return self.in_context(self.out_of_context(words, share), words, may_contract)

    def out_of_context(self, words: Sequence[Word], share: Callable[[str], float]) -> Sequence[Word]:
        """The likeliest forms, by which to order the words. `share` gives a form's frequency in the model's text."""
        in_text, ruled = is_text(words), self.with_rules(words)
        forms = self.first_forms(in_text, share).map(ruled, self.tags(ruled))
        # Writers often go against agreement, as in "the team are". It is enforced only where something was edited.
        if in_text and forms != (own := forms_of(words)):
            others = [index for index, form in enumerate(forms) if form.lower() != own[index].lower()]
            if all(self.fits_alone(word_at(words, index), share) for index in others):
                for index in others:
                    forms[index] = own[index]
        return written(words, forms)

    def with_rules(self, words: Sequence[Word]) -> Sequence[Word]:
        return settled(words, bare) if self.is_english and (bare := find_bare(words)) else words

    def fits_alone(self, word: Word, share: Callable[[str], float]) -> bool:
        """Whether the word's form suits its own tags and features, regardless of agreement."""
        if self.given.is_seen(self.key(word.form), self.key(word.lemma or ""), tags_of(word)):
            return True
        return self.first_form(word, self.tags([changed(word, head=None)])[0], True, share) == word.form

    def first_form(self, word: Word, tags: Tags, in_text: bool, share: Callable[[str], float]) -> str:
        """The given form if it is right, and else the likeliest."""
        if not is_inflected(word):
            return word.form
        best, form, lemma = self.candidates(word, tags)[0], self.key(word.form), self.key(word.lemma or "")
        if form == best:
            return self.cased(best, word) if word.form == word.lemma else word.form
        if not self.speller.table.forms or (word.misc == FULL_FORM and is_clitic(form)):
            return self.cased(best, word)
        if form != lemma:
            is_right = self.given.fits(form, lemma, tags)
        else:
            is_right = is_clitic(form) or not is_word(form) or (in_text and form in self.spell(lemma, tags))
            is_right = is_right or self.given.is_inflected_lemma(lemma, tags, in_text, share)
        return word.form if is_right else self.cased(best, word)

    def in_context(self, words: Sequence[Word], given: Sequence[Word], may_contract: bool = False) -> Sequence[Word]:
        """Choose the final forms of ordered words, starting from those of `out_of_context`.

        `given` has the same words as they were in the input.
        """
        forms, as_given, is_open, in_text = forms_of(words), forms_of(given), list_inflected(given), is_text(given)
        small, ruled = list(map(self.lower, forms)), with_forms(self.with_rules(with_forms(words, as_given)), forms)
        tags = self.tags(ruled)
        for index, outcomes in enumerate(self.rivals.map(ruled, tags)):
            if not outcomes or not is_open[index]:
                continue
            lemma, own = word_at(ruled, index).lemma or "", small[index]
            is_kept = in_text and forms[index] == as_given[index]
            if by_sound := self.sounds.forms.get((tags[index][0], outcomes[0])):
                # An initialism may be read as a word or as letters, so the given form before it stays.
                if not (is_kept and "".join(forms[index + 1 : index + 2])[:2].isupper()):
                    small[index] = by_sound.get(self.onset_after(forms, index) or "", outcomes[0])
            elif not is_kept or depends_on_context(own, self.key(lemma), outcomes):
                if not may_contract and not is_clitic(lemma):
                    outcomes = [form for form in outcomes if not is_clitic(form)] or outcomes
                leads = [GIVEN_LEAD * (plain(form) == plain(own)) for form in outcomes] if is_kept else None
                facts = self.describe(words, small, index)
                small[index] = classify(self.weights, facts, outcomes, leads=leads)
            if small[index] != own and not (is_kept and plain(small[index]) == plain(own)):
                forms[index] = self.cased(small[index], word_at(given, index))
        if self.capitalises and forms:
            forms = with_capitals(words, given, forms, is_open, self.dotted)
        return with_forms(words, forms)

    def find_rivals(self, word: Word, tags: Tags) -> list[str]:
        """The word's candidates if its neighbours have a say, and else none."""
        forms = self.candidates(word, tags) if word.lemma else []
        return forms if len(forms) > 1 or (forms and (tags[0], forms[0]) in self.sounds.forms) else []

    def with_first_capital(self, forms: Sequence[str]) -> list[str]:
        """Capitalise the first word even if it has no lemma to inflect, as with an inserted word."""
        return with_first_capital(forms, self.dotted) if self.capitalises else list(forms)

    def tags(self, words: Sequence[Word]) -> list[Tags]:
        """Each word's tags, with missing features filled in and any contradictory XPOS dropped.

        Word order is ignored.
        """
        return self.resolver.tags(words) if self.resolver else list(map(tags_of, words))

    def candidates(self, word: Word, tags: Tags) -> list[str]:
        """Lower-cased forms, likeliest first, for a word and its whole set of tags."""
        if not is_inflected(word) or not self.speller.table.forms:
            return [self.lower(word.form)]
        lemma = self.key(word.lemma or "")
        if self.is_english and (
            form := ruled_form(word.lemma or "", tags[0], features(tags), partial(self.head_form, tags))
        ):
            return [form]
        if word.xpos is None and word.feats is None:
            agrees = tags[2] and self.key(word.form) in (lemma, *self.spell(lemma, tags))
            if not agrees:  # nothing asks for another form
                return self.speller.table.seen(lemma, tags_of(word)) or [self.lower(word.form)]
        if self.given.is_base(tags) or (word.xpos == tags[1] and self.given.is_base(tags_of(word))):
            return [lemma]
        forms = self.spell(lemma, tags)
        if len(forms) > 1 and word.misc == FULL_FORM:
            return [form for form in forms if not any(mark in form for mark in CLITIC_MARKS)][:1] or forms
        # Features had to be filled in, so the word is not from a treebank.
        if len(forms) > 1 and len(listed(tags)) > len(listed(tags_of(word))):
            return [form for form in forms if not form.startswith(CLITIC_MARKS)] or forms
        return forms

    def head_form(self, tags: Tags, lemma: str) -> str:
        return lemma if self.given.is_base(tags) else min(self.spell(lemma, tags), key=is_clitic)

    def cased(self, form: str, word: Word) -> str:
        """Give `form` the capitals of the word's given form as far as the two match, or else those of its lemma."""
        lemma = word.lemma or ""
        if word.form != lemma and (like_given := cased_as(form, word.form, self.lower)) != form:
            return like_given
        if word.upos in ("ADJ", "PROPN"):
            lemma = self.capitals.get(lemma, lemma)
        return form if lemma.islower() else cased_as(form, lemma, self.lower)

    def onset_after(self, forms: Sequence[str], index: int) -> str | None:
        return next(filter(None, map(self.sounds.onset, forms[index + 1 : index + 2 + MAX_SILENT])), None)

    def describe(self, words: Sequence[Word], forms: list[str], index: int) -> bytes:
        return describe(words, forms, index, self.key(word_at(words, index).lemma or ""), self.weights.version)


def depends_on_context(form: str, lemma: str, outcomes: Sequence[str]) -> bool:
    """Whether new neighbours may make the form wrong, as with `le` and `l'`. Other variants are the author's choice."""
    return (plain(form) == plain(lemma) or form.endswith(CLITIC_MARKS)) and plain(form) in map(plain, outcomes)
