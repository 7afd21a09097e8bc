from linearize.core._windows cimport Window, PositionWindows, first_place, last_place

cdef enum:
    MAX_LENGTHS = 64
    RULED_OUT = 0


# The state of the constraints after a prefix of the sentence. In memory it is followed by an int for each token: the
# number of tokens that must still come before it, or NONE once it is placed.
cdef struct Agenda:
    int said, dropped
    short due[MAX_LENGTHS]  # by target length: the place by which the next word's window must close, or RULED_OUT


cdef class Schedule(PositionWindows):
    cdef size_t agenda_size        # in bytes
    cdef int targets[MAX_LENGTHS]  # the lengths that a search may aim at
    cdef int target_count
    cdef int* followers  # the tokens that must follow token i are at first_follower[i] : first_follower[i + 1]
    cdef int* first_follower
    cdef int* closing              # scratch: the number of windows that close at each place
    cdef void start(self, Agenda* agenda) noexcept nogil
    cdef void say(self, Agenda* agenda, int token) noexcept nogil
    cdef void drop(self, Agenda* agenda) noexcept nogil
    cdef int find_due(self, const Agenda* agenda, int length) noexcept nogil


cdef inline int* waiting_of(const Agenda* agenda) noexcept nogil:
    return <int*>(agenda + 1)


cdef inline bint suits(Schedule self, const Agenda* agenda, int token, int target) noexcept nogil:
    cdef const Window* window = &self.windows[token]
    cdef int length = self.targets[target]
    return (
        first_place(window, length) <= agenda.said + 1
        and last_place(window, length) + window.optional <= agenda.due[target]
    )


cdef inline bint may_say(Schedule self, const Agenda* agenda, int token) noexcept nogil:
    """Whether the token may come next, and leave a way to meet all the constraints."""
    cdef int target
    for target in range(0 if waiting_of(agenda)[token] else self.target_count):
        if suits(self, agenda, token, target):
            return True
    return False


cdef inline bint may_drop(Schedule self, const Agenda* agenda, int count) noexcept nogil:
    """Whether `count` more optional words can be dropped."""
    cdef int target
    for target in range(self.target_count):
        if agenda.due[target] != RULED_OUT:
            return self.targets[target] + agenda.dropped + count <= self.size
    return False
