from cymem.cymem cimport Pool

cdef enum:
    FAR = 1 << 20  # beyond any place


# The places, from 1, that the constraints leave a word. Those from the end are added to the sentence's length.
cdef struct Window:
    int first, last
    int first_from_end, last_from_end
    bint optional


cdef class PositionWindows:
    cdef Pool pool
    cdef readonly int size, required
    cdef readonly list positions, later  # by word: its `position`, and the words that it must come before
    cdef readonly list lengths           # that a sentence which meets the constraints can have, shortest first
    cdef Window* windows
    cdef int* waiting    # by word: how many must come before it
    cdef int* occupants  # scratch, by place
    cdef list stuck      # words that are on a cycle or after one
    cdef int narrow(self) except -1
    cdef int thin_out(self, list order) except -1
    cdef int find_misfit(self, int length) except -2
    cdef list earlier(self)
    cdef list cycle(self)
    cdef set crowd(self, int length)


cdef inline int first_place(const Window* window, int length) noexcept nogil:
    return max(window.first, length + window.first_from_end)


cdef inline int last_place(const Window* window, int length) noexcept nogil:
    return min(window.last, length + window.last_from_end)
