"""Default rules for spacing and spelling punctuation, which apply unless a treebank shows otherwise."""

import re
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


cpdef dict pair_quotations(list forms):
    """Pair the quotation marks from left to right, and return by index the side on which each touches its neighbour."""
    cdef dict leanings = {}
    cdef list opened = []  # what may close each open quotation
    if QUOTATIONS.keys().isdisjoint(forms):
        return leanings
    cdef dict last = {form: index for index, form in enumerate(forms)}
    for index, form in enumerate(forms):
        if opened and form in opened[len(opened) - 1]:
            leanings[index] = LEFT
            opened.pop()
        elif is_measure_mark(forms, index):
            continue
        elif form in QUOTATIONS and any([last.get(mark, 0) > index for mark in QUOTATIONS[form].split()]):
            leanings[index] = RIGHT
            opened.append(QUOTATIONS[form].split())
    return leanings


cpdef bint is_measure_mark(list forms, Py_ssize_t index) except -1:
    """Whether a straight quote means inches or feet: it follows a number, as does the next one that could close it."""
    cdef str form = forms[index]
    if form not in ('"', "'") or not index or not last_of(forms[index - 1]).isdigit():
        return False
    for later in range(index + 1, len(forms)):
        if forms[later] == form:
            return last_of(forms[later - 1]).isdigit()
    return True


cpdef list list_leanings(list forms):
    """The sides on which each form touches its neighbours."""
    cdef dict paired = pair_quotations(forms)
    return [paired and paired.get(index) or lone_leaning(forms, index) for index in range(len(forms))]


cdef str lone_leaning(list forms, Py_ssize_t index):
    cdef str form = forms[index]
    if form.isalnum():
        return FREE
    if LEANS_LEFT.fullmatch(form) or (form in ('"', "'", "»") and index):
        return LEFT
    if LEANS_RIGHT.fullmatch(form) or form in QUOTATIONS:
        return RIGHT
    if category(last_of(form)) == CURRENCY and not any(map(str.isdigit, form)):
        return RIGHT if index + 1 < len(forms) and first_of(forms[index + 1]).isdigit() else FREE
    # A dash that opens a line of dialogue is followed by a space.
    return BOTH if len(form) == 1 and form in DASHES and index else FREE


cpdef list usual_spaces(list forms, list leanings):
    """Whether a space follows each form but the last."""
    cdef Py_ssize_t unspaced = 0
    for form in forms:
        unspaced += has_unspaced_script(form)
    cdef bint is_unspaced = unspaced and 2 * unspaced >= sum(map(is_word, forms))
    return [
        leanings[index] is not RIGHT and leanings[index + 1] is not LEFT
        and leanings[index] is not BOTH and leanings[index + 1] is not BOTH
        and not (unspaced and runs_on(f"{last_of(forms[index])}{first_of(forms[index + 1])}", is_unspaced))
        for index in range(len(forms) - 1)
    ]


cdef bint runs_on(str edges, bint is_unspaced) except -1:
    """Whether the script omits the space between the two characters in `edges`.

    Text in a script without spaces has one only between two foreign words. Other text omits it only between two words
    of such a script.
    """
    count = len(WITHOUT_SPACES.findall(edges))
    return (count > 0 or not edges.isalnum()) if is_unspaced else count == len(edges)


cpdef bint has_unspaced_script(str form) except -1:
    for character in form:
        if character > 0x7f:
            return WITHOUT_SPACES.search(form) is not None
    return False


cpdef bint is_word(str form) except -1:
    for character in form:
        if character.isalnum():
            return True
    return False


cpdef str without_penn(str form):
    """Replace Penn Treebank spellings such as `-LRB-` with the usual ones, also in each word of a phrase."""
    if form.isalnum():
        return form
    if " " in form:
        return " ".join(map(without_penn, form.split(" ")))
    return PENN_MARKS.get(form) or (PENN_ESCAPE.sub("", form) if "\\" in form and is_word(form) else form)
