"""Words that list their dependents as `children`, as a flat list with heads.

    flattened([Word("ran", children=["dog", "fast"])])  # "ran" with the head 0, and the others with 1
"""

from ._word cimport Word, copied

from linearize.core._word import MAX_WORDS
from linearize.core.errors import InputError

MAX_DEPTH = 100
TOO_DEEP = f"the words are nested past the limit of {MAX_DEPTH} levels; give such a tree with `head` numbers"


def flattened(list words not None):
    """Each word is followed by its dependents. Those with one label are bound to the order in which they are listed.

    It stops just past the limit on a sentence's words, which is enough for them to be refused.
    """
    cdef list found = []
    for word in words:
        if isinstance(word, Word) and (<Word>word).children is not None:
            add_words(words, 0, 1, found)
            return found
    return words


cdef int add_words(words, int head, int depth, list found) except -1:
    cdef Word word, flat, earlier
    cdef dict latest = {}  # the last sibling with each label
    for each in words:
        if len(found) > MAX_WORDS:
            break
        check(each, len(found) + 1, head, depth)
        word = each
        flat = copied(word)
        found.append(flat)
        if head or word.children is not None:
            flat.head = head
        if head and isinstance(word.label, str) and not word.optional:
            earlier, latest[word.label] = latest.get(word.label), flat
            if earlier is not None and isinstance(earlier.before or (), tuple):
                earlier.before = (*(earlier.before or ()), len(found))
        if word.children:
            add_words(word.children, len(found), depth + 1, found)
    return 0


cdef int check(given, int number, int head, int depth) except -1:
    if not isinstance(given, Word):
        raise InputError(f"word {number} is {repr(given)[:40]}; give a string or a Word")
    cdef Word word = given
    if depth > MAX_DEPTH:
        raise InputError(TOO_DEEP)
    if word.head is not None and (head or word.children is not None):
        place = "is among another word's `children`" if head else "has `children`"
        raise InputError(f"word {number} ({repr(word.form)[:40]}) {place} and also a `head`; give only one of them")
    if word.children is not None and not isinstance(word.children, tuple):
        raise InputError(f"the children of word {number} are {repr(word.children)[:40]}; give a list of words")
    for choice in word.choices if isinstance(word.choices, tuple) else ():
        if isinstance(choice, Word) and choice.children:
            raise InputError(f"a choice of word {number} has `children`; give them to the word itself")
    return 0
