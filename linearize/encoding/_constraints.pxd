from cymem.cymem cimport Pool

from linearize.core._memory cimport NONE

cdef enum:
    LEFT = 0
    RIGHT = 1

# A callback that says whether a search's hypothesis contains a token.
ctypedef bint (*Holds)(const void* hypothesis, int token) noexcept nogil


# One end of a pair: where another member of the family must stand.
cdef struct Bond:
    int other
    int side
    int next  # the same member's next bond, or NONE


cdef class Constraints:
    cdef readonly list pairs
    cdef readonly object schedule  # the words' Schedule if any has `position` or `before`; else None
    cdef readonly object unpaired  # a token whose constraint the pairs do not ensure, or None
    cdef Pool pool
    cdef Bond* bonds               # NULL if there are no pairs
    cdef int* first                # by token, its first bond as a dependent and then as a head


cdef inline int first_bond(Constraints self, int head, int member) noexcept nogil:
    return self.first[2 * member + (member == head)] if self.bonds else NONE


cdef inline bint may_come_next(Constraints self, int head, int member, Holds holds, const void* prefix) noexcept nogil:
    """For a search from left to right: whether the prefix holds all that must come before the member."""
    cdef int bond = first_bond(self, head, member)
    while bond != NONE and (self.bonds[bond].side == RIGHT or holds(prefix, self.bonds[bond].other)):
        bond = self.bonds[bond].next
    return bond == NONE


cdef inline bint may_stand(Constraints self, int head, int member, int side, int other) noexcept nogil:
    """Whether the member may stand on that side of another one."""
    cdef int bond = first_bond(self, head, member)
    while bond != NONE and (self.bonds[bond].other != other or self.bonds[bond].side != side):
        bond = self.bonds[bond].next
    return bond == NONE


cdef inline bint may_extend(Constraints self, int head, int member, int side, Holds holds,
                            const void* block) noexcept nogil:
    """For a search from the head outwards: whether the member may be next on that side, and leave no dead end."""
    cdef int bond = first_bond(self, head, member)
    cdef Bond tie
    while bond != NONE:
        tie = self.bonds[bond]
        if holds(block, tie.other):
            if tie.side == side:
                return False
        elif tie.side != side and not may_stand(self, head, tie.other, tie.side, head):
            return False  # the other would have to come between
        bond = tie.next
    return True
