from linearize.encoding._bag cimport Bag, Token
from linearize.core._hashing cimport atom_t
from ._sums cimport Sums, defer
from ._weights cimport Accumulator


# A member of a family: a head by itself, or one of its given dependents with its whole subtree.
cdef struct Member:
    const Token* token
    atom_t role           # the label; without one, a hash of the XPOS and the marker's tag
    atom_t kind           # a coarser role: the label without its subtype, or else from the UPOS
    atom_t tag            # its root's UPOS and inflection
    atom_t marker         # the subtree's adposition or conjunction, if its root has one
    atom_t marks          # the punctuation among its root's dependents
    atom_t parts          # the set of its root's dependents' kinds
    atom_t opener         # the tags of the pronouns, determiners and adverbs among those dependents
    atom_t clause         # the kind, and whether a conjunction subordinates it; a conjunct has its head's
    bint asks             # whether `marks` includes a question mark
    int size              # the subtree's size, bucketed by size_class()
    int capital           # the highest capital_rank() in the subtree, a sign that it starts the sentence
    int own_capital       # the capital_rank() of its root
    bint is_mark          # whether its root is punctuation
    const Token* carrier  # if it is lifted, the member from whose subtree it comes; else NULL


# The two ways in which each token of a bag can be a member.
cdef struct Families:
    Member* dependents  # each token as a dependent, or as the root of a fragment
    Member* heads       # each token as the head of its own family


cdef Families describe_families(Bag bag, void* zeros) noexcept nogil
cdef int capital_rank(const Token* token) noexcept nogil
cdef void add_pair(Accumulator* acc, const Families* families, int a, int b) noexcept nogil
cdef void record_regret(Accumulator* acc, const Families* families, int a, int b) noexcept nogil
cdef void add_succession(Accumulator* acc, const Member* a, const Member* b, const Member* family,
                         int side) noexcept nogil


cdef inline int size_class(int size) noexcept nogil:
    return size if size <= 3 else 4 if size <= 5 else 5 if size <= 8 else 6 if size <= 14 else 7


cdef inline void defer_pair(Sums* sums, Accumulator* acc, const Families* families, int a, int b, float* forward,
                            float* backward) noexcept nogil:
    """After settle(), `forward` and `backward` hold the scores of "a before b" and of the reverse."""
    forward[0] = backward[0] = 0
    add_pair(acc, families, a, b)
    defer(sums, acc, forward, 0, 0)
    add_pair(acc, families, b, a)
    defer(sums, acc, backward, 0, 0)


cdef inline float compare_pair(float* forward, float* backward) noexcept nogil:
    """Turn the scores of the two ways round into their regrets, and return the better score."""
    cdef float first = forward[0], second = backward[0]
    forward[0], backward[0] = min(first - second, <float>0), min(second - first, <float>0)
    return max(first, second)
