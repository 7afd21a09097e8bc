"""A lexicon's forms, kept as spelling rules and their exceptions. The rules also serve lemmas that it lacks."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from .backoff import answers, checked, learn_rules
from .edits import MAX_LETTERS, Edit, endings, find_edit
from .tags import CACHED, Tags, conflicts, features, listed

MIN_SUPPORT = 3  # A spelling rule must get this many more lemmas right.


class Cell:
    """One place in the paradigms, such as the plural of nouns."""

    def __init__(self, rules: Any, exceptions: Any, variants: Any = None) -> None:
        """`variants` has further forms of some lemmas, which are accepted as input but never generated."""
        self.variants = {lemma: [*map(str, forms)] for lemma, forms in (variants or {}).items()}
        self.rules, self.exceptions = checked(rules), checked(exceptions)
        self.edits = {rule: Edit(*rule.split("\t")) for rule in set(self.rules.values())}

    @classmethod
    def learn(cls, forms: Mapping[str, str]) -> "Cell":
        edits = ((lemma, find_edit(lemma[:MAX_LETTERS], form[:MAX_LETTERS])) for lemma, form in forms.items())
        cases = ((endings(lemma), "\t".join(edit)) for lemma, edit in edits if "\t" not in "".join(edit))
        regular = cls(learn_rules(cases, MIN_SUPPORT), {})
        return cls(regular.rules, {lemma: form for lemma, form in forms.items() if regular.inflect(lemma) != form})

    def has(self, lemma: str, form: str) -> bool:
        return form == self.inflect(lemma) or form in self.variants.get(lemma, ())

    def inflect(self, lemma: str) -> str:
        if lemma in self.exceptions:
            return self.exceptions[lemma]
        first, hyphen, last = lemma.rpartition("-")
        if first and last:  # A compound such as re-run inflects like its last part.
            return first + hyphen + self.inflect(last)
        edits = (self.edits[rule] for rule in answers(self.rules, endings(lemma)))
        return next((edit.apply(lemma) for edit in edits if edit.fits(lemma)), lemma)


class Paradigms:
    def __init__(self, rows: Any, seen: Iterable[Tags]) -> None:
        """`seen` are the tags of the treebank."""
        self.cells: dict[Tags, Cell] = {(upos, None, feats): Cell(*cell) for upos, feats, *cell in rows}
        self.used: dict[str | None, set[str]] = defaultdict(set)
        for tags in seen if self.cells else ():
            self.used[tags[0]].update(features(tags))
        self.place = lru_cache(CACHED)(self.find_place)

    def find_place(self, tags: Tags) -> Tags | None:
        """The most specific cell whose features the tags all have, ignoring features that the treebank never uses."""
        given, ranks = features(tags), {}
        for cell in self.cells:
            if cell[0] in (tags[0], None) and not conflicts(cell, tags):
                missing = features(cell).keys() - given.keys()
                shared = len(listed(cell)) - len(missing)
                if not missing & self.used.get(tags[0], set()) and (shared or not given):
                    ranks[cell] = shared, -len(missing)
        return max(ranks, key=ranks.__getitem__, default=None)
