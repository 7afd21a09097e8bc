"""Words whose lemmas list their morphemes, as in Korean: 펼치+었+으나 is written 펼쳤으나.

Syllables are decomposed into letters. At each morpheme boundary (a joint), the surrounding letters decide which of them
are replaced, and by what.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from typing import Any
from unicodedata import normalize

from .backoff import Case, answers, checked, learn_rules
from .edits import MAX_LETTERS

JOINT = "+"
MIN_SHARE = 0.05  # Rules are learnt only if this share of a treebank's lemmas list morphemes.
WINDOWS = ((0, 0), (0, 1), (1, 1), (1, 2), (2, 2), (2, 3), (3, 3), (4, 4), (6, 5))  # letters before and after
MARGIN = " " * max(map(max, WINDOWS))
REACH = 3  # A change within this many letters of a joint belongs to that joint.


class Joints:
    """A rule gives the numbers of letters to remove before and after the joint, and the text that replaces them."""

    def __init__(self, rules: Any) -> None:
        self.rules = checked(rules)
        parts = {rule: rule.split(" ", 2) for rule in self.rules.values()}
        self.changes = {rule: (int(before), int(after), text) for rule, (before, after, text) in parts.items()}

    def join(self, lemma: str) -> str:
        letters, written, done = normalize("NFD", lemma), "", 0
        for at in joints(letters):
            changes = (self.changes[rule] for rule in answers(self.rules, windows(letters, at)))
            if change := next((each for each in changes if done <= at - each[0]), None):
                before, after, text = change
                written, done = written + letters[done : at - before] + text, at + after + 1
        return normalize("NFC", written + letters[done:]) or lemma


def lists_morphemes(lemma: str) -> bool:
    return JOINT in lemma[1:-1] and len(lemma) <= MAX_LETTERS


def learn_joints(forms: Mapping[str, str]) -> dict[str, str]:
    stacks = {lemma: form[:MAX_LETTERS] for lemma, form in forms.items() if lists_morphemes(lemma)}
    if len(stacks) < MIN_SHARE * len(forms):
        return {}
    return learn_rules(case for lemma, form in stacks.items() for case in aligned(lemma, form))


def aligned(lemma: str, form: str) -> Iterator[Case]:
    letters, target = normalize("NFD", lemma), normalize("NFD", form)
    changes = defaultdict(list)
    for kind, start, end, first, last in SequenceMatcher(None, letters, target, autojunk=False).get_opcodes():
        distance, at = min((max(0, start - at, at + 1 - end), at) for at in joints(letters))
        if kind != "equal" and distance <= REACH:
            changes[at].append((start, end, first, last))
    for at, each in changes.items():
        (start, _, first, _), (_, end, _, last) = each[0], each[-1]
        if start <= at < end:
            yield windows(letters, at), f"{at - start} {end - at - 1} {target[first:last]}"


def joints(letters: str) -> list[int]:
    return [at for at, letter in enumerate(letters) if letter == JOINT]


def windows(letters: str, at: int) -> list[str]:
    padded, at = MARGIN + letters + MARGIN, at + len(MARGIN)
    return [padded[at - before : at + after + 1] for before, after in WINDOWS]
