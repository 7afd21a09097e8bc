"""Decides which words `position`, `before` and `lin` allow next, so that no left-to-right search meets a dead end.

A word's window is the range of places that it may take. A word may come next if no unplaced word must precede it, its
window is open, and no other word needs the place: when the words whose windows close by some place are just enough to
fill every place up to there, one of them is due next.
If "c" has the position 3 and "a" and "b" come before it, then "a" or "b" is due at the start, and "d" must wait.

An Agenda holds the state. start() makes the first; may_say() and may_drop() ask it, and say() and drop() move it on.
Optional words leave the length open, so an agenda follows each length until a move rules it out.
"""

from libc.string cimport memcpy, memset

from linearize.core._memory cimport NONE


cdef class Schedule(PositionWindows):
    def __init__(self, words, sources):
        PositionWindows.__init__(self, words, sources)
        cdef int token, other, count = 0, lengths = len(self.lengths)
        if not lengths:
            raise ValueError("no order meets the constraints")
        self.target_count = min(lengths, MAX_LENGTHS)
        for other in range(self.target_count):  # evenly spread, if there are too many
            self.targets[other] = self.lengths[other * (lengths - 1) // max(self.target_count - 1, 1)]
        self.agenda_size = sizeof(Agenda) + self.size * sizeof(int)
        self.closing = <int*>self.pool.alloc(self.size + 1, sizeof(int))
        self.first_follower = <int*>self.pool.alloc(self.size + 1 + sum(map(len, self.later)), sizeof(int))
        self.followers = self.first_follower + self.size + 1
        for token in range(self.size):
            for other in <list>self.later[token]:
                self.followers[count] = other
                count += 1
            self.first_follower[token + 1] = count

    @property
    def work(self):
        """The worst-case work of one move."""
        return self.target_count * self.size

    cdef int find_due(self, const Agenda* agenda, int length) noexcept nogil:
        """The first place up to which the required words need every place; if there is none, one past the end."""
        cdef int token, place, count = 0
        memset(self.closing, 0, (length + 1) * sizeof(int))
        for token in range(self.size):
            if waiting_of(agenda)[token] != NONE and not self.windows[token].optional:
                self.closing[last_place(&self.windows[token], length)] += 1
        for place in range(agenda.said + 1, length + 1):
            count += self.closing[place]
            if count == place - agenda.said:
                return place
        return length + (agenda.said < length)

    cdef void start(self, Agenda* agenda) noexcept nogil:
        cdef int target
        agenda.said = agenda.dropped = 0
        memcpy(waiting_of(agenda), self.waiting, self.size * sizeof(int))
        for target in range(self.target_count):
            agenda.due[target] = self.find_due(agenda, self.targets[target])

    cdef void say(self, Agenda* agenda, int token) noexcept nogil:
        cdef int target, follower
        for target in range(self.target_count):
            if not suits(self, agenda, token, target):
                agenda.due[target] = RULED_OUT
        agenda.said += 1
        waiting_of(agenda)[token] = NONE
        for follower in range(self.first_follower[token], self.first_follower[token + 1]):
            waiting_of(agenda)[self.followers[follower]] -= 1
        for target in range(self.target_count):
            if agenda.due[target] != RULED_OUT:
                agenda.due[target] = self.find_due(agenda, self.targets[target])

    cdef void drop(self, Agenda* agenda) noexcept nogil:
        cdef int target
        agenda.dropped += 1
        for target in range(self.target_count):
            if self.targets[target] + agenda.dropped > self.size:
                agenda.due[target] = RULED_OUT

    def nearest(self, order):
        """Return a shortest sentence that meets the constraints, always taking the first allowed token of `order`."""
        cdef Agenda* agenda = <Agenda*>self.pool.alloc(1, self.agenda_size)
        cdef int target, token
        cdef list left = list(order), found = []
        self.start(agenda)
        for target in range(1, self.target_count):
            agenda.due[target] = RULED_OUT
        while agenda.said < self.targets[0]:
            for token in left:
                if may_say(self, agenda, token):
                    break
            self.say(agenda, token)
            left.remove(token)
            found.append(token)
        return found
