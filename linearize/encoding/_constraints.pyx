"""Ordering constraints from the input. Searches query them with the functions in _constraints.pxd and _schedule.pxd.

A family is a head with its given dependents; each member, a dependent with its whole subtree, comes out as one block.
A pair (head, a, b) says that member a comes before member b. If tokens 1 and 2 depend on 0, with `lin` +1 and +2:

    Constraints(3, pairs_of_marks([(0, 1, 1), (0, 2, 2)])).pairs  # [(0, 0, 1), (0, 0, 2), (0, 1, 2)]

With `position` or `before` there is also a Schedule of the words. Only the Schedule is then binding, as arcs may have
to cross to meet it. On a full tree the pairs are equivalent to it, unless a token is `unpaired`.
"""


cdef class Constraints:
    def __init__(self, int length, list pairs not None, schedule=None, unpaired=None):
        cdef int head, member, other, side, slot, count = 0
        self.pairs, self.schedule, self.unpaired = pairs, schedule, unpaired
        if not pairs:
            return
        self.pool = Pool()
        self.bonds = <Bond*>self.pool.alloc(2 * len(pairs), sizeof(Bond))
        self.first = <int*>self.pool.alloc(2 * length, sizeof(int))
        for slot in range(2 * length):
            self.first[slot] = NONE
        for head, a, b in pairs:
            for member, other, side in ((a, b, RIGHT), (b, a, LEFT)):
                slot = 2 * member + (member == head)
                self.bonds[count], self.first[slot] = Bond(other, side, self.first[slot]), count
                count += 1
