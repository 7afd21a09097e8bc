"""The forms among which the search chooses for a keyword that is, or may be, a lemma."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from linearize.core.casing import cased_as, cased_like
from linearize.core.sentence import Word
from linearize.finishing.forms.tags import CACHED, TYPO, Tags, listed, tags_of
from linearize.finishing.inflector import Inflector
from linearize.language._language import Language
from linearize.treebank.alternatives import FUNCTION_TAGS
from linearize.treebank.trees import Tree

INFLECTED = ("NOUN", "VERB")  # a word that the treebank has as one of these may also be the other
UNASKED = frozenset([TYPO, "Abbr=Yes", "Degree=Cmp", "Degree=Sup", "Polarity=Neg", "Poss=Yes", "Reflex=Yes"])
MIN_SHARE = 0.015  # A set of tags counts if it has this share of the uses of a part of speech, or of a lemma.
RARE = 0.005  # A form with less than this share of its lemma's uses, or seen only once, may be a misspelling.
# At most MAX_FORMS other forms are offered for a word, and none in a bag of over MAX_KEYWORDS, where the search would
# take seconds.
MAX_FORMS, MAX_KEYWORDS = 7, 60


def usual_cells(trees: Sequence[Tree]) -> list[Tags]:
    words = [word for tree in trees for word in tree if word.upos in (*INFLECTED, "ADJ")]
    totals, counts = Counter(word.upos for word in words), Counter(map(tags_of, words))
    return [tags for tags, count in counts.most_common() if count >= MIN_SHARE * totals[tags[0]] and is_plain(tags)]


def is_plain(tags: Tags) -> bool:
    return UNASKED.isdisjoint(listed(tags))


def written_like(form: str, model: str) -> str:
    return cased_like(form, model) if model.isupper() and len(model) > 1 else cased_as(form, model)


class Lemmas:
    def __init__(self, cells: Sequence[Tags], inflector: Inflector, language: Language) -> None:
        self.cells, self.inflector, self.language, self.table = cells, inflector, language, inflector.speller.table
        verbs = (lemmas for (upos, _, _), lemmas in self.table.forms.items() if upos in (*INFLECTED, "AUX"))
        self.inflected = {forms[0] for lemmas in verbs for forms in lemmas.values()} - self.table.tags_of.keys()
        self.forms = lru_cache(CACHED)(self.find_forms)

    def with_choices(self, words: Sequence[Word]) -> list[Word]:
        """Give each lemma its forms as choices, its own form first.

        Words without a lemma count as lemmas, unless one of them is clearly inflected.
        """
        are_lemmas = self.inflected.isdisjoint(self.inflector.key(word.form) for word in words if not word.lemma)
        words = list(words)
        for index, word in enumerate(words):
            if word.choices or word.xpos or word.feats or " " in word.form or not (word.lemma or are_lemmas):
                continue
            lemma = self.inflector.key(word.lemma or word.form)
            is_open = self.inflector.key(word.form) == lemma and len(words) <= MAX_KEYWORDS
            others = [written_like(form, word.form) for form in self.forms(lemma, word.upos)] if is_open else []
            if others or word.lemma:
                words[index] = replace(word, choices=[word.form, *others])
        return words

    def find_forms(self, lemma: str, upos: str | None) -> list[str]:
        """The lemma's other forms, commonest first. Without a UPOS, only forms that the model has seen are given."""
        seen = self.inflector.resolver.tagset.sightings(lemma, (upos, None, None)) if self.inflector.resolver else {}
        total = sum(seen.values())
        kinds = {upos} if upos else {tags[0] for tags, count in seen.items() if count >= MIN_SHARE * total}
        if not upos and (not kinds or kinds & {*INFLECTED}):
            kinds |= {*INFLECTED}
        usual = (tags for tags, count in seen.items() if count > max(1, RARE * total))
        forms = {self.table.forms[tags][lemma][0] for tags in usual if is_plain(tags) and tags[0] != "PROPN"}
        if lemma.isalpha() and (upos or kinds.isdisjoint(FUNCTION_TAGS)):
            forms |= {self.inflector.spell(lemma, tags)[0] for tags in self.cells if tags[0] in kinds}
        shares = {form: self.language.share(form) for form in forms - {lemma} if form.isalpha()}
        ranked = sorted(shares, key=lambda form: (-shares[form], form))
        return [form for form in ranked if upos or shares[form]][:MAX_FORMS]
