# Deferred and memoised sums of weights.
#
# Weights are seldom in the CPU's nearer caches, and total() waits for the slowest load. Deferred sums share that wait:
#
#     for each candidate:
#         add2(acc, ...)                  # prefetches its weights
#         defer(sums, acc, &score, 0, 0)  # in place of score += total(acc)
#     settle(sums, acc)
#
# A memo keeps a sum under a key that covers all that its features depend on. A later memo may overwrite it.

from libc.stdint cimport int8_t

from linearize.core._hashing cimport atom_t
from ._weights cimport BATCH, Accumulator, check_room, subtotal, units_of

cdef enum:
    MAX_DEFERRED = 48
    MAX_TERMS = 256  # features in one deferred sum


cdef struct Memo:
    atom_t key
    float score


cdef struct Deferred:
    int end        # where its features end in the accumulator
    float start    # a constant that is added to the features' weights
    float* target  # the score that it is added to, or NULL
    atom_t key     # the key of its memo; 0 makes a memo that is never read


cdef struct Sums:
    Memo* memos
    int shift  # a key's high bits are its slot
    int count
    Deferred deferred[MAX_DEFERRED]


cdef inline void open_sums(Sums* sums, void* zeros, int bits) noexcept nogil:
    """`zeros` is zeroed memory for 2 ** bits memos."""
    sums.memos, sums.shift, sums.count = <Memo*>zeros, 64 - bits, 0


cdef inline Memo* memo_for(const Sums* sums, atom_t key) noexcept nogil:
    return &sums.memos[key >> sums.shift]


cdef inline bint recall(const Sums* sums, const Accumulator* acc, atom_t key, float* score) noexcept nogil:
    """Add the key's memoised sum to `score`, if there is one. Memos are bypassed while a gradient is recorded."""
    cdef const Memo* memo = memo_for(sums, key)
    if memo.key != key or acc.gradient != NULL:
        return False
    score[0] += memo.score
    return True


cdef inline float remember(Sums* sums, atom_t key, float score) noexcept nogil:
    memo_for(sums, key)[0] = Memo(key, score)
    return score


cdef inline void settle(Sums* sums, Accumulator* acc) noexcept nogil:
    """Finish the deferred sums, in their order. Until then, total() must not be called."""
    cdef int[BATCH + 1] before  # prefix sums of the features' weights, in units
    cdef int i, first = 0, units = 0
    cdef const Deferred* each
    cdef float score
    check_room(acc.count)
    before[0] = 0
    for i in range(acc.count if acc.width == 1 else 0):  # one loop for all the sums keeps many loads under way
        units += units_of((<const int8_t*>acc.table)[acc.slots[i]])
        before[i + 1] = units
    for i in range(sums.count):
        each = &sums.deferred[i]
        score = (before[each.end] - before[first]) * acc.unit if acc.width == 1 else subtotal(acc, first, each.end)
        score, first = remember(sums, each.key, each.start + score), each.end
        if each.target:
            each.target[0] += score
    sums.count = acc.count = 0


cdef inline void defer(Sums* sums, Accumulator* acc, float* target, float start, atom_t key) noexcept nogil:
    """Defer summing `start` and the weights of the features that were added since the last call."""
    sums.deferred[sums.count] = Deferred(acc.count, start, target, key)
    sums.count += 1
    if sums.count == MAX_DEFERRED or acc.count > BATCH - MAX_TERMS:
        settle(sums, acc)
