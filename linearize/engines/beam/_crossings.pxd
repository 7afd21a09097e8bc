# Detects early that constraints will force given arcs to cross, while the beam still holds prefixes that avoid it.
#
# If "dog" has the position 5, its subtree "The old dog" should not begin at the start of a full tree.

from cymem.cymem cimport Pool

from linearize.core._memory cimport NONE
from linearize.core._windows cimport first_place, last_place
from linearize.encoding._bag cimport Bag, Token
from linearize.encoding._schedule cimport Schedule
from ._prefix cimport Prefix, Prefixes, Progress, agenda_of, progress_of

cdef enum:
    CROSSING = 50  # the penalty for a move that makes given arcs cross, now or later


cdef inline int* find_ripeness(Bag bag, Schedule schedule, Pool pool) except? NULL:
    """By token, the place at which the last window in its subtree opens. NULL without arcs, or with optional words."""
    if bag.required < bag.length or bag.fragments == bag.length:
        return NULL
    cdef int* ripe = <int*>pool.alloc(bag.length, sizeof(int))
    cdef int token, head
    for token in reversed(range(bag.length)):
        head, ripe[token] = bag.tokens[token].head, max(ripe[token], first_place(&schedule.windows[token], bag.length))
        if head >= 0:
            ripe[head] = max(ripe[head], ripe[token])
    return ripe


cdef inline void foresee_crossings(Prefixes space, const Prefix* prefix, float* scores) noexcept nogil:
    """Charge, in score_structure()'s scores, for beginning a subtree that will have to be interrupted.

    The remaining words of the fragments already begun should come after the subtree. So it must not hold a word whose
    window opens too late for that, nor run past the earliest deadline among those words.
    """
    cdef const Progress* progress = progress_of(prefix)
    cdef const Token* tokens = space.bag.tokens
    cdef int i, root = 0, length = space.bag.length, said = agenda_of(space, prefix).said
    cdef int size, following, pending = 0, urgent = NONE, deadline = length + 1
    cdef float* charges = scores + length
    for i in range(length):
        root = i if tokens[i].head < 0 else root
        if progress[root].left < tokens[root].size and not progress[i].placed:
            pending += 1
            if last_place(&space.schedule.windows[i], length) < deadline:
                urgent, deadline = i, last_place(&space.schedule.windows[i], length)
    for i in range(length):
        root, size, charges[i] = i if tokens[i].head < 0 else root, tokens[i].size, 0
        if progress[i].left == size:
            following = pending - size + (tokens[root].size if progress[root].left == tokens[root].size else 0)
            if space.ripe[i] + following > length or (said + size >= deadline and not i <= urgent < i + size):
                charges[i] = CROSSING
            elif i != root:
                charges[i] = charges[tokens[i].head]
        scores[i] -= charges[i]
