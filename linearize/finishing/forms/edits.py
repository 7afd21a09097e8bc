"""Inflecting unseen lemmas by analogy with the seen lemmas that have the most similar endings."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

MAX_ENDING = 5
MAX_LETTERS = 100  # Only this many letters of a word are searched for an edit.
PRIOR = 2  # In smoothing, the estimate from a shorter ending counts as this many lemmas.
MIN_STEM = 3  # A shared stem must be this long for a change before it to count as a change of prefix.


class Edit(NamedTuple):
    old_start: str
    new_start: str
    old_end: str
    new_end: str

    def fits(self, lemma: str) -> bool:
        ends_fit = lemma.startswith(self.old_start) and lemma.endswith(self.old_end)
        return ends_fit and len(lemma) > len(self.old_start) + len(self.old_end)

    def apply(self, lemma: str) -> str:
        return self.new_start + lemma[len(self.old_start) : len(lemma) - len(self.old_end)] + self.new_end


def find_edit(lemma: str, form: str) -> Edit:
    """What changes around the longest stem that the two share."""
    if form.startswith(lemma):
        return Edit("", "", "", form[len(lemma) :])
    for size in range(min(len(lemma), len(form)), 0, -1):
        for start in range(len(lemma) - size + 1 if size >= MIN_STEM else 1):
            found = form.find(lemma[start : start + size])
            if found == 0 or (found > 0 and size >= MIN_STEM):
                return Edit(lemma[:start], form[:found], lemma[start + size :], form[found + size :])
    return Edit("", "", lemma, form)


class Analogies:
    """The edits from lemma to form, counted by the lemma's ending, for one combination of tags and features."""

    def __init__(self, forms: Mapping[str, str]) -> None:
        self.edits = {lemma: find_edit(lemma[:MAX_LETTERS], form[:MAX_LETTERS]) for lemma, form in forms.items()}
        self.lemmas, self.counts = {"": [*forms]}, {"": Counter(self.edits.values())}

    def count(self, ending: str) -> Mapping[Edit, int]:
        """The next shorter ending must have been counted."""
        if ending not in self.counts:
            if not (lemmas := [lemma for lemma in self.lemmas.get(ending[1:], ()) if lemma.endswith(ending)]):
                return {}
            self.lemmas[ending], self.counts[ending] = lemmas, Counter(map(self.edits.__getitem__, lemmas))
        return self.counts[ending]

    def inflect(self, lemma: str) -> tuple[float, str]:
        """The probability of the likeliest form, and that form. Counts are smoothed with those of shorter endings."""
        shares: dict[Edit, float] = {}
        for ending in endings(lemma):
            counts = {edit: count for edit, count in self.count(ending).items() if edit.fits(lemma)}
            total = sum(counts.values()) + PRIOR
            shares = {edit: (counts.get(edit, 0) + PRIOR * shares.get(edit, 0)) / total for edit in shares | counts}
        return max(((share, edit.apply(lemma)) for edit, share in shares.items()), default=(0, lemma))


def endings(lemma: str) -> list[str]:
    return [lemma[len(lemma) - size :] for size in range(min(len(lemma), MAX_ENDING) + 1)]
