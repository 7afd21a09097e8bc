"""Whether a form is right as it stands: a lemma where the tags ask for the base form, or a given form that fits them.

A given form may be left over from before an edit, as `sleeps` is once its tag is changed to VBD. So it stays only if
the treebank or the lexicon supports it.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, lru_cache

from .edits import MAX_LETTERS, Edit, find_edit
from .speller import Speller
from .tags import CACHED, TYPO, Tags, conflicts, features, tag_features

BASE_CLASSES = ("NOUN", "PROPN", "ADJ", "ADV", "VERB", "NUM", "INTJ", "SYM", "X", None)
BASE_FEATURES = {"Number": "Sing", "Case": "Nom", "Degree": "Pos", "VerbForm": "Inf"}
LEXICAL_FEATURES = ("NumType", "NumForm", "Foreign", "ExtPos", "NameType", "PronType")  # These change no form.
NOUN_FEATURES = ("Gender", "Animacy")  # These change no form of a noun.
FREE_FEATURES = frozenset(["Typo", "Abbr", "Style"])  # With these, any spelling may be meant.
# Tags ask for the base form if this share of their lemmas is unchanged, among at least this many lemmas.
MIN_PLAIN, MIN_BASE_LEMMAS = 0.9, 10
MIN_LEMMAS = 2  # An edit is accepted for a set of tags if this many lemmas show it.
SEPARATORS = re.compile(r"(?<=\w)[-.,](?=\w)|(?<=\w)\.$")

Spell = Callable[[str, Tags], list[str]]


class GivenForms:
    """All lemmas and forms passed to this class must be normalised with `as_key`."""

    def __init__(self, speller: Speller, spell: Spell) -> None:
        self.table, self.paradigms, self.spell = speller.table, speller.paradigms, spell
        self.is_base, self.fits = lru_cache(CACHED)(self.find_is_base), lru_cache(CACHED)(self.find_fits)
        self.edits, self.known_forms = lru_cache(CACHED)(self.find_edits), lru_cache(CACHED)(self.find_known_forms)
        self.edits_of = cache(self.find_edits_of)

    def find_is_base(self, tags: Tags) -> bool:
        """Whether the tags ask for the citation form, both by their features and by the treebank's evidence."""
        if not has_base_features(tags):
            return False
        cells = (self.table.forms[other] for other in self.alike(tags) if FREE_FEATURES.isdisjoint(features(other)))
        is_plain = [forms[0] == lemma for lemmas in cells for lemma, forms in lemmas.items()]
        return len(is_plain) >= MIN_BASE_LEMMAS and sum(is_plain) >= MIN_PLAIN * len(is_plain)

    def alike(self, tags: Tags) -> Iterator[Tags]:
        """The treebank's sets of tags that are compatible with these."""
        return (other for other in self.table.forms if are_compatible(tags, other))

    def find_fits(self, form: str, lemma: str, tags: Tags) -> bool:
        """Whether a form other than the lemma is acceptable under these tags."""
        usual = [lemma] if self.is_base(tags) else self.spell(lemma, tags)
        if plain(form) in map(plain, usual) or not FREE_FEATURES.isdisjoint(features(tags)):
            return True
        cells = self.paradigms.cells
        if listed := [place for place in cells if place[0] == tags[0] and cells[place].has(lemma, form)]:
            return self.paradigms.place(tags) in listed
        seen = [other for other in self.table.tags_of.get(lemma, ()) if has(self.table.forms[other][lemma], form)]
        if seen := [other for other in seen if TYPO not in tag_features(other)]:
            return any(are_compatible(tags, other) or self.spell(lemma, other)[0] == usual[0] for other in seen)
        return not self.is_base(tags) and find_edit(lemma[:MAX_LETTERS], form[:MAX_LETTERS]) in self.edits(tags)

    def is_seen(self, form: str, lemma: str, tags: Tags) -> bool:
        """Whether the form is the lemma's usual one under some set of tags that includes all of these."""
        fuller = (
            other for other in self.table.tags_of.get(lemma, ()) if tag_features(tags) <= self.table.tag_features[other]
        )
        return (
            bool(tags[2])
            and not self.is_base(tags)
            and any(self.table.forms[each][lemma][0] == form for each in fuller)
        )

    def find_edits_of(self, tags: Tags) -> set[tuple[Edit, str]]:
        lemmas = self.table.forms[tags].items()
        return {
            (find_edit(lemma[:MAX_LETTERS], form[:MAX_LETTERS]), lemma) for lemma, forms in lemmas for form in forms
        }

    def find_edits(self, tags: Tags) -> set[Edit]:
        """The ways in which forms with these tags differ from their lemmas."""
        found = set().union(*(self.edits_of(other) for other in self.alike(tags)))
        if place := self.paradigms.place(tags):
            cell = self.paradigms.cells[place]
            found |= {(find_edit(*pair), pair[0]) for pair in cell.exceptions.items()}
            found |= {(edit, str(copy)) for edit in cell.edits.values() for copy in range(MIN_LEMMAS)}
        return {edit for edit, count in Counter(edit for edit, _ in found).items() if count >= MIN_LEMMAS}

    def find_known_forms(self, tags: Tags) -> set[str]:
        """The forms that other lemmas have with these tags."""
        cells = (self.table.forms[other] for other in self.alike(tags))
        known = {plain(form) for lemmas in cells for lemma, forms in lemmas.items() for form in forms if form != lemma}
        place = self.paradigms.place(tags)
        return known.union(self.paradigms.cells[place].exceptions.values() if place else ())

    def is_inflected_lemma(self, lemma: str, tags: Tags, is_text: bool, share: Callable[[str], float]) -> bool:
        """Whether a parser left an inflected form, such as `schoolchildren`, as the lemma. It gets no second ending."""
        if self.table.seen(lemma, tags) or share(self.spell(lemma, tags)[0]):
            return False
        if any(are_compatible(tags, other) for other in self.table.tags_of.get(lemma, ())):
            return False
        if plain(lemma) in self.known_forms(tags):
            return is_text or "Number=Plur" in (tags[2] or "")
        if not is_text or not (place := self.paradigms.place(tags)):
            return False
        cell, is_open = self.paradigms.cells[place], tags[0] == "PROPN" or not lemma.isalpha()
        stems = (lemma.removesuffix(edit.new_end) + edit.old_end for edit in cell.edits.values())
        return any(stem != lemma and cell.inflect(stem) == lemma and (is_open or share(stem)) for stem in stems)


def has_base_features(tags: Tags) -> bool:
    lexical = (*LEXICAL_FEATURES, *(NOUN_FEATURES if tags[0] in ("NOUN", "PROPN") else ()))
    is_base = all(name in lexical or BASE_FEATURES.get(name) == value for name, value in features(tags).items())
    return is_base and tags[0] in BASE_CLASSES and any(tags[1:])


def are_compatible(tags: Tags, other: Tags) -> bool:
    """Whether two sets of tags may describe the same form. XPOS decides before UPOS, on which parsers differ."""
    if conflicts(tags, other):
        return False
    if tags[1] and other[1]:
        return tags[1] == other[1]
    return tags[0] in (other[0], None) and features(tags).keys() <= features(other).keys()


def has(forms: list[str], form: str) -> bool:
    return plain(form) in map(plain, forms)


@lru_cache(CACHED)
def plain(form: str) -> str:
    """Normalise a form, so that `1,000` equals `1000`, `p.m.` equals `pm`, and the two apostrophes are equal."""
    return SEPARATORS.sub("", form.replace("’", "'"))
