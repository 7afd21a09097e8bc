# Picking and sorting the best moves.
#
# The order of tied moves decides between tied sentences, so it must not change for released models.

from libc.stdint cimport uint64_t

from linearize.core._memory cimport bit, leading_zeros, lowest_bit

cdef enum:
    SHORT_SORT = 12  # up to this many moves are sorted by insertion


# A prefix, and the word that may follow it.
cdef struct Transition:
    float score
    int prefix
    int option
    int slot  # the index of its n-gram contexts in `scored`


cdef struct Partition:
    int last_high, first_low  # any move between them equals the pivot


# Where the two scans of a partition would stop among 64 moves, a bit for each.
cdef struct Stops:
    uint64_t rising, falling


cdef inline size_t stops_for(size_t moves) noexcept nogil:
    return moves // 64 + 1


cdef inline void mark_stops(const Transition* moves, int count, float pivot, Stops* stops) noexcept nogil:
    cdef uint64_t rising, falling
    cdef int block, i
    for block in range((count + 63) // 64):
        rising = falling = 0
        for i in reversed(range(64 * block, min(64 * block + 64, count))):
            rising = 2 * rising + (not moves[i].score > pivot)
            falling = 2 * falling + (not moves[i].score < pivot)
        stops[block] = Stops(rising, falling)


cdef inline Partition partition(Transition* moves, int count, Stops* stops) noexcept nogil:
    """Hoare's partition. Marking the stops beforehand removes the scans' branches, which are hard to predict."""
    mark_stops(moves, count, moves[(count - 1) // 2].score, stops)
    cdef int i = -1, j = count, next_i, next_j, low = 0, high = (count - 1) // 64
    cdef uint64_t rising = stops[low].rising, falling = stops[high].falling
    while i != j:
        while not rising and low < high:
            low += 1
            rising = stops[low].rising
        while not falling and high > i // 64:
            high -= 1
            falling = stops[high].falling
        next_i = 64 * low + lowest_bit(rising) if rising else count
        next_j = 64 * high + 63 - leading_zeros(falling) if falling else -1
        if next_i > next_j:
            return Partition(max(next_j, i), min(next_i, j))
        i, j = next_i, next_j
        moves[i], moves[j] = moves[j], moves[i]
        rising, falling = rising & (rising - 1), falling ^ bit(j)
    return Partition(j - 1, i + 1)


cdef inline void select_best(Transition* moves, int count, int wanted, Stops* stops) noexcept nogil:
    """Quickselect: the best `wanted` moves come first, the worst of them last."""
    cdef int low = 0, high = count - 1
    cdef Partition split
    while low < high:
        split = partition(moves + low, high + 1 - low, stops)
        if wanted - 1 <= low + split.last_high:
            high = low + split.last_high
        elif wanted - 1 >= low + split.first_low:
            low += split.first_low
        else:
            return


cdef inline void sort_moves(Transition* moves, int count, Stops* stops) noexcept nogil:
    """Best first."""
    cdef Transition move
    cdef int i, j
    if count > SHORT_SORT:
        select_best(moves, count, count // 2, stops)
        sort_moves(moves, count // 2 - 1, stops)
        sort_moves(moves + count // 2, count - count // 2, stops)
        return
    for i in range(1, count):
        move, j = moves[i], i
        while j and moves[j - 1].score < move.score:
            moves[j] = moves[j - 1]
            j -= 1
        moves[j] = move
