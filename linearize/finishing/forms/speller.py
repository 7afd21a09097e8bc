"""Finding the forms of a lemma under a complete set of tags, from the most reliable source that has any."""

from functools import cache
from typing import Any

from linearize.scoring._weights import Weights
from .edits import Analogies
from .morphemes import Joints, lists_morphemes
from .paradigms import Paradigms
from .suffixes import Suffixes
from .table import AGREEMENT, FormTable
from .tags import TYPO, Tags, conflicts, listed, tag_features, with_features

MISSPELT = frozenset([TYPO, "Style=Expr"])
# Two sets of tags pool their lemmas if they give the same form this often. If their features conflict, they must also
# share this many lemmas.
ALIKE, MIN_SHARED = 0.88, 2
MAX_DIFFERENCE = 4  # Sets of tags that pool their lemmas may differ in at most this many tag features.
ENOUGH = 200  # A set of tags with this many lemmas borrows none from others.
SAME = 0.95  # Sets of tags that give the same form this often count as spelt alike.


class Speller:
    def __init__(self, tables: Any, weights: Weights) -> None:
        self.table, self.weights = FormTable(tables["forms"]), weights
        self.paradigms = Paradigms(tables.get("paradigms", ()), self.table.forms)
        self.joints = Joints(tables.get("joints", {}))
        self.suffixes = Suffixes(tables["suffixes"]) if tables.get("suffixes") else None
        self.analogies = cache(self.find_analogies)

    def forms(self, lemma: str, tags: Tags) -> list[str]:
        """The lemma's forms under these tags, lower-cased and likeliest first."""
        table = self.table
        if forms := table.seen(lemma, tags):
            return forms
        if MISSPELT & tag_features(tags):  # No new misspellings are generated.
            return self.forms(lemma, with_features(tags, set(listed(tags)) - MISSPELT))
        if self.joints.rules and lists_morphemes(lemma):
            return [self.joints.join(lemma)]
        place = self.paradigms.place(tags)
        if duplicate := self.duplicate(lemma, tags, place):
            return table.forms[duplicate][lemma]
        if place:
            return [self.paradigms.cells[place].inflect(lemma)]
        if self.suffixes and tags[2]:
            return [self.suffixes.compose(self.weights, lemma, tags)]
        return table.guess(lemma, tags, self.analogies)

    def find_analogies(self, tags: Tags) -> Analogies:
        """Rare tags also learn from tags that give the same forms, or that are only more or less specific."""
        table, ours = self.table, self.table.forms[tags]

        def is_alike(other: Tags) -> bool:
            is_shown = not conflicts(tags, other) or len(ours.keys() & table.forms[other].keys()) >= MIN_SHARED
            return is_shown and table.agreement(tags, other) >= ALIKE

        near = (
            other
            for other, theirs in table.tag_features.items()
            if len(theirs ^ table.tag_features[tags]) <= MAX_DIFFERENCE
        )
        kin = [
            other for other in near if other[0] == tags[0] and TYPO not in table.tag_features[other] and is_alike(other)
        ]
        return table.pooled([*kin, tags] if len(ours) < ENOUGH else [tags])

    def duplicate(self, lemma: str, tags: Tags, place: Tags | None) -> Tags | None:
        """The nearest set of tags that the lemma was seen with and that is spelt like this one."""
        table, wanted, ranks = self.table, tag_features(tags), {}
        closest = tags if tags in table.forms or self.suffixes else table.nearest(tags)[0]
        for other in table.tags_of.get(lemma, ()) if closest in table.forms else ():
            theirs = table.tag_features[other]
            if TYPO in theirs or len(listed(other)) > len(listed(tags)):  # such as an abbreviation
                continue
            is_placed = place and self.paradigms.place((tags[0], *other[1:])) == place
            share = table.agreement(closest, other)
            if (is_placed and share >= AGREEMENT) if place else share >= SAME:
                ranks[other] = -conflicts(other, tags), -len(theirs ^ wanted), share
        return max(ranks, key=ranks.__getitem__, default=None)
