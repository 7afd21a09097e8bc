from libc.stdint cimport uint64_t

from .encoding._bag cimport Token
from .core._hashing cimport atom_t
from .scoring._sums cimport Sums
from .scoring._weights cimport Accumulator

cdef enum:
    NOTHING = 0  # the leaf that stands for a missing position; all its atoms are 0
    MAX_JOINS = 8  # the most joins that may be scored between two calls of settle()


# A form with one of its tags, or the word at an edge of a phrase.
cdef struct Leaf:
    atom_t word
    atom_t pos    # the tag's index + 1
    const Token* form
    int token     # the first of the interchangeable tokens that it stands for
    int edges[2]  # the leaves of its first and last words


# What a subtree remembers of the words on one side of its root. Words are leaf indices.
cdef struct Side:
    int edge[3]       # the subtree's outermost words, from the outside in
    int neighbour     # the word next to the root
    int outer, inner  # the outermost dependent, and the one before it
    atom_t outer_label, inner_label
    int valency       # the number of dependents
    int width         # the number of words
    uint64_t tags     # the set of their tags
    atom_t structure  # identifies their order, tags and arcs


cdef struct Subtree:
    Side sides[2]
    int root                   # a leaf index
    int size                   # the number of words
    int required               # the number of words that are not optional
    bint ended                 # whether it is a whole sentence
    int label                  # index of the label that was built for its last arc, or -1
    int head, dependent, side  # the subtrees that it was built from; dependent is -1 for a single word
    int missing                # given dependents that the root still lacks
    float total                # the unscaled score
    float completion           # what the root scores when it takes no more dependents


cdef struct Features:
    Accumulator acc
    const Leaf* leaves
    const Token* tokens
    int length
    void* language  # the Language whose n-gram models are features, or NULL
    Sums sums       # deferred sums, with memos of the feature groups that depend on only two or three leaves
    atom_t salt     # part of every memo key, so changing it invalidates the memos


cdef void from_leaf(Subtree* subtree, int leaf, const Leaf* leaves) noexcept nogil
cdef void attach(Subtree* joined, const Subtree* head, const Subtree* dependent, int side,
                 const Leaf* leaves) noexcept nogil
cdef atom_t identify(const Subtree* subtree) noexcept nogil
cdef float score_word(Features* features, int leaf) noexcept nogil
cdef float score_completion(Features* features, const Subtree* subtree) noexcept nogil
cdef void expect_join(const Features* features, const Subtree* head, const Subtree* dependent, int side) noexcept nogil
cdef void score_join(Features* features, const Subtree* head, const Subtree* dependent, int side,
                     float* score) noexcept nogil
cdef void describe_arc(Features* features, const Subtree* head, const Subtree* dependent, int side) noexcept nogil
cdef float score_sentence(Features* features, const Subtree* subtree) noexcept nogil
