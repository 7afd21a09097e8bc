"""The orders of a bag that are one move away from a given order, scored by the beam engine.

A move (a, b, c) lets the runs order[a:b] and order[b:c] change places, of which one has at most MAX_RUN words.
So (1, 2, 3) turns "The ran dog ." into "The dog ran .". Every move is ranked by the engine's tables, in which it
changes three edges and a few regrets, and the most promising ones are scored in full.

    neighbours = Neighbours(bag, weights)  # of words without heads, choices or constraints; a few dozen at most
    neighbours.aim(order, 0, len(order), 30)
    budget.run(neighbours)
    neighbours.moves_found()
"""

from libc.math cimport INFINITY

from linearize.core._memory cimport NONE
from linearize.encoding._bag cimport Bag
from linearize.scoring._weights cimport Weights
from ._beam cimport BeamSearch
from ._moves cimport Transition, Stops, select_best, stops_for
from ._prefix cimport END_OPTION, START_OPTION, Prefix

cdef float RUN_COST = 4  # the penalty for moving several words, since a misplaced run is rarer than a misplaced word

cdef enum:
    MAX_RUN = 3
    WIDTH = 2  # only tags are searched


cdef class Neighbours(BeamSearch):
    cdef int* by_source
    cdef float* joints  # [a + 1, b + 1] for input indices: their best edge; index 0 stands for the start, or the end
    cdef bint has_joints
    cdef int* order
    cdef int first, last, tries, found
    cdef Transition* candidates
    cdef Stops* candidate_stops
    cdef readonly float staying  # the score of the unchanged order

    def __init__(self, Bag bag not None, Weights weights not None):
        cdef int most = MAX_RUN * bag.length * bag.length + 1
        BeamSearch.__init__(self, bag, weights, width=WIDTH)
        self.by_source = bag.invert_sources(self.pool)
        self.force_input()
        self.joints = <float*>self.pool.alloc(bag.length + 1, (bag.length + 1) * sizeof(float))
        self.order = <int*>self.pool.alloc(bag.length, sizeof(int))
        self.candidates = <Transition*>self.pool.alloc(most, sizeof(Transition))
        self.candidate_stops = <Stops*>self.pool.alloc(stops_for(most), sizeof(Stops))

    cdef void fill_joints(self) noexcept nogil:
        cdef int a, b
        cdef float* joint
        for a in range((self.bag.length + 1) * (self.bag.length + 1)):
            self.joints[a] = -INFINITY
        for a in range(self.option_count):
            for b in range(self.option_count):
                if a != END_OPTION and b != START_OPTION:
                    joint = self.joint(self.source(a), self.source(b))
                    joint[0] = max(joint[0], self.edges[a * self.option_count + b])

    cdef int source(self, int option) noexcept nogil:
        return self.options[option].token.source if option > END_OPTION else NONE

    cdef float* joint(self, int first, int second) noexcept nogil:
        return &self.joints[(first + 1) * (self.bag.length + 1) + second + 1]

    cdef float estimate(self, const int* order, int a, int b, int c) noexcept nogil:
        cdef int i, j, x, y, length = self.bag.length
        cdef int before = order[a - 1] if a else NONE, after = order[c] if c < length else NONE
        cdef float gain = (
            self.joint(before, order[b])[0] - self.joint(before, order[a])[0]
            + self.joint(order[c - 1], order[a])[0] - self.joint(order[b - 1], order[b])[0]
            + self.joint(order[b - 1], after)[0] - self.joint(order[c - 1], after)[0]
        )
        for i in range(a, b):
            for j in range(b, c):
                x, y = self.by_source[order[i]], self.by_source[order[j]]
                gain += self.regrets[x * length + y] - self.regrets[y * length + x]
        return gain - cost(a, b, c)

    cdef float follow(self, const int* order, int a, int b, int c) noexcept nogil:
        """Search the tags of the order after a move, and return its score."""
        cdef int i, place
        for i in range(self.bag.length):
            place = i if i < a or i >= c else i + b - a if i < a + c - b else i - (c - b)
            self.forced[i] = self.by_source[order[place]]
        self.placed, self.link_count, self.count = 0, 0, 1
        self.start(<Prefix*>self.beam)
        while self.placed <= self.bag.length:
            self.step()
        return self.moves[0].score

    def aim(self, list order not None, int first, int last, int tries):
        """Set up the next run to score the best `tries` moves within order[first:last]."""
        if sorted(order) != list(range(self.bag.length)) or not 0 <= first <= last <= self.bag.length:
            raise ValueError("this is no order of the bag")
        for place in range(self.bag.length):
            self.order[place] = order[place]
        self.first, self.last, self.tries = first, last, tries

    cdef bint work(self, long long work) except -1 nogil:
        """Do all the work in one call, since the bags are small."""
        cdef int a, b, c, last = self.last
        cdef Transition* move
        if not self.has_joints:
            work = 1LL << 62
            self.prepare(&work)
            self.fill_joints()
        self.found, self.has_joints = 0, True
        for a in range(self.first, last):
            for b in range(a + 1, last):
                for c in range(b + 1, 1 + (last if b - a <= MAX_RUN else min(last, b + MAX_RUN))):
                    self.candidates[self.found] = Transition(self.estimate(self.order, a, b, c), a, b, c)
                    self.found += 1
        if self.found > self.tries:
            select_best(self.candidates, self.found, self.tries, self.candidate_stops)
            self.found = self.tries
        self.staying = self.follow(self.order, 0, 0, 0)
        for a in range(self.found):
            move = &self.candidates[a]
            move.score = self.follow(self.order, move.prefix, move.option, move.slot)
        return True

    def moves_found(self):
        """For each move: what it gains less its cost, the move, and the score of the order after it."""
        cdef Transition move
        return [
            (move.score - self.staying - cost(move.prefix, move.option, move.slot),
             (move.prefix, move.option, move.slot), move.score)
            for move in self.candidates[:self.found]
        ]


cdef inline float cost(int a, int b, int c) noexcept nogil:
    return RUN_COST * (b - a > 1 and c - b > 1)
