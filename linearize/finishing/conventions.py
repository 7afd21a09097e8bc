"""Default rules for spacing and spelling punctuation, which apply unless a treebank shows otherwise."""

import re
from collections.abc import Sequence
from unicodedata import category

from linearize.core.writing import CLOSERS, DASHES, OPENERS, STOPS, UNSPACED
from linearize.english.words import CLITICS

PENN_MARKS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}", "``": '"', "''": '"'}
PENN_MARKS |= {"`": "'"} | {
    cased(penn): usual for penn, usual in PENN_MARKS.items() for cased in (str.lower, str.title)
}
PENN_ESCAPE = re.compile(r"\\(?=[/*])")
# The marks that may close each opening quotation mark. Most of them can also open a quotation in some language.
QUOTATIONS = {'"': '" ”', "“": '” "', "”": "”", "„": '“ ” "', "«": "»", "»": "«", "‹": "›", "›": "‹", "``": "'' \""}
QUOTATIONS |= {"'": "' ’", "‘": "’ '", "‚": "‘ ’", "`": "' `"}
LEFT, RIGHT, BOTH, FREE = "left", "right", "both", "free"  # the sides on which a token touches its neighbours
LEANS_LEFT = re.compile(rf"[{re.escape(STOPS)}]+|[{re.escape(CLOSERS)}%‰’”]|''|(?i:-R[RSC]B-)|{CLITICS}")
LEANS_RIGHT = re.compile(rf"[{re.escape(OPENERS)}]|(?i:-L[RSC]B-)")
CURRENCY = "Sc"  # a category of Unicode
WITHOUT_SPACES = re.compile(f"[{UNSPACED}]")


def pair_quotations(forms: Sequence[str]) -> dict[int, str]:
    """Pair the quotation marks from left to right, and return by index the side on which each touches its neighbour."""
    leanings: dict[int, str] = {}
    opened: list[list[str]] = []  # what may close each open quotation
    last = {form: index for index, form in enumerate(forms)}
    for index, form in enumerate(forms):
        if opened and form in opened[-1]:
            leanings[index] = LEFT
            opened.pop()
        elif is_measure_mark(forms, index):
            continue
        elif form in QUOTATIONS and any(last.get(mark, 0) > index for mark in QUOTATIONS[form].split()):
            leanings[index] = RIGHT
            opened.append(QUOTATIONS[form].split())
    return leanings


def is_measure_mark(forms: Sequence[str], index: int) -> bool:
    """Whether a straight quote means inches or feet: it follows a number, as does the next one that could close it."""
    if forms[index] not in ('"', "'") or not index or not forms[index - 1][-1].isdigit():
        return False
    closer = next((later for later in range(index + 1, len(forms)) if forms[later] == forms[index]), None)
    return closer is None or forms[closer - 1][-1].isdigit()


def list_leanings(forms: Sequence[str]) -> list[str]:
    """The sides on which each form touches its neighbours."""
    paired = pair_quotations(forms)
    return [paired.get(index) or lone_leaning(forms, index) for index in range(len(forms))]


def lone_leaning(forms: Sequence[str], index: int) -> str:
    form, is_last = forms[index], index + 1 == len(forms)
    if LEANS_LEFT.fullmatch(form) or (form in ('"', "'", "»") and index):
        return LEFT
    if LEANS_RIGHT.fullmatch(form) or form in QUOTATIONS:
        return RIGHT
    if category(form[-1]) == CURRENCY and not any(map(str.isdigit, form)):
        return RIGHT if not is_last and forms[index + 1][0].isdigit() else FREE
    # A dash that opens a line of dialogue is followed by a space.
    return BOTH if len(form) == 1 and form in DASHES and index else FREE


def usual_spaces(forms: Sequence[str], leanings: Sequence[str]) -> list[bool]:
    """Whether a space follows each form but the last."""
    is_unspaced = 2 * sum(bool(WITHOUT_SPACES.search(form)) for form in forms) >= max(1, sum(map(is_word, forms)))
    return [
        leanings[index] not in (RIGHT, BOTH)
        and leanings[index + 1] not in (LEFT, BOTH)
        and not runs_on(forms[index][-1] + forms[index + 1][0], is_unspaced)
        for index in range(len(forms) - 1)
    ]


def runs_on(edges: str, is_unspaced: bool) -> bool:
    """Whether the script omits the space between the two characters in `edges`.

    Text in a script without spaces has one only between two foreign words. Other text omits it only between two words
    of such a script.
    """
    count = len(WITHOUT_SPACES.findall(edges))
    return (count > 0 or not edges.isalnum()) if is_unspaced else count == len(edges)


def is_word(form: str) -> bool:
    return any(map(str.isalnum, form))


def without_penn(form: str) -> str:
    """Replace Penn Treebank spellings such as `-LRB-` with the usual ones, also in each word of a phrase."""
    if " " in form:
        return " ".join(map(without_penn, form.split(" ")))
    return PENN_MARKS.get(form) or (PENN_ESCAPE.sub("", form) if is_word(form) else form)
