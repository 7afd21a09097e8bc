from cymem.cymem cimport Pool
from libc.stdint cimport uint64_t

from .encoding._bag cimport FREE, Bag, Token
from .encoding._constraints cimport may_extend
from ._features cimport Leaf, Subtree, Features
from .core._hashing cimport atom_t
from .core._kernel cimport Kernel
from .scoring._hint cimport Inversions
from .scoring._weights cimport Weights


# A hypothesis that is scored but not built.
cdef struct Candidate:
    float score
    float total
    int head       # a subtree index; a leaf index if there is no dependent
    int dependent  # a subtree index, or -1
    short side
    short ended    # whether it is scored as a whole sentence


# A binary max-heap.
cdef struct Heap:
    Candidate* items
    size_t count, capacity


cdef struct Goal:
    float score
    int subtree
    atom_t text  # identifies the sequence of forms


cdef struct Accepted:
    atom_t identity
    float total


# The words of one subtree, as the constraints see them.
cdef struct Words:
    const uint64_t* usage
    const int* counter


cdef int heap_push(Heap* heap, Candidate candidate) except -1 nogil
cdef Candidate heap_pop(Heap* heap) noexcept nogil


cdef class Search(Kernel):
    cdef Pool pool
    cdef Bag bag
    cdef Weights weights
    cdef Features features
    cdef bint scaled
    cdef bint in_order             # whether only the input's order is allowed
    cdef Inversions inversions     # None without a hint
    cdef readonly long long steps  # the number of hypotheses scored so far
    cdef long long step_limit
    cdef readonly int collections
    cdef int leaves_queued
    cdef atom_t* labels            # the labels that the search may assign
    cdef int label_count
    cdef float* costs              # the cost of using each form, by `form_id`

    cdef Leaf* leaves
    cdef int* first_leaf  # the leaves of token i are first_leaf[i] : first_leaf[i + 1]; edge words come last

    cdef Subtree* subtrees   # every hypothesis that was built; parts come before the whole
    cdef uint64_t* usage     # `blocks` words for each subtree: packed counts of the words that it uses
    cdef int subtree_count, subtree_capacity, collect_at, blocks
    cdef int* counter        # the bit at which each token's count begins
    cdef uint64_t* headroom  # added to a count, it carries into a guard bit if the bag has too few
    cdef uint64_t* guards

    cdef Heap agenda
    cdef Heap chart          # scores are negated, so that the worst is on top; `head` is the subtree
    cdef size_t chart_limit, agenda_limit
    cdef Accepted* accepted  # recently accepted subtrees, by identity
    cdef Goal* goals         # the best ones with distinct texts, best first
    cdef int goal_count, goal_limit
    cdef int* sequence       # scratch: subtrees in surface order

    cdef int kind(self, int token) noexcept nogil
    cdef uint64_t tags_of(self, const Token* form) noexcept
    cdef int lay_out_leaves(self) except -1
    cdef int lay_out_counters(self) except -1
    cdef void describe(self, Candidate candidate, Subtree* subtree) noexcept nogil
    cdef void start_scoring(self, Candidate* candidate, int head, int dependent, int side) noexcept nogil
    cdef float hint_cost(self, int left, int right) noexcept nogil
    cdef void finish_scoring(self, Candidate* candidate) noexcept nogil
    cdef float score_end(self, const Subtree* subtree) noexcept nogil
    cdef void end(self, Candidate* candidate) noexcept nogil
    cdef int choose_label(self, const Subtree* subtree) noexcept nogil
    cdef Candidate propose(self, int head, int dependent, int side) noexcept nogil
    cdef int build(self, Candidate candidate) except -1 nogil
    cdef int offer(self, Candidate candidate) except -1 nogil
    cdef int enqueue(self, Candidate candidate) except -1 nogil
    cdef int add_goal(self, Candidate candidate) except -1 nogil
    cdef int enqueue_leaf(self) except -1 nogil
    cdef int list_joins(self, Candidate* batch, int head, int dependent) noexcept nogil
    cdef int enqueue_batch(self, Candidate* batch, int count) except -1 nogil
    cdef int expand(self, int subtree) except -1 nogil
    cdef bint step(self) except -1 nogil
    cdef void prune_agenda(self) noexcept nogil
    cdef int collect_garbage(self) except -1 nogil
    cdef void flatten(self, int subtree) noexcept nogil
    cdef tuple read(self, int subtree)
    cdef const Token* form_of(self, int subtree) noexcept nogil
    cdef int find_leaf(self, int token, int tag) except -1


cdef inline float scale(Search search, int size) noexcept nogil:
    """One over the number of actions that build a hypothesis."""
    return <float>1 / (2 * size - 1) if search.scaled else 1


cdef inline bint collide(Search search, const uint64_t* first, const uint64_t* second) noexcept nogil:
    cdef int block
    for block in range(search.blocks):
        if (first[block] + second[block] + search.headroom[block]) & search.guards[block]:
            return True
    return False


cdef inline bint may_attach(Search search, const Subtree* head, const Subtree* dependent) noexcept nogil:
    """A word becomes a dependent only once it has all its given dependents, so there are no dead ends."""
    cdef int given = search.bag.tokens[search.leaves[dependent.root].token].head
    return not dependent.missing and (given == FREE or given == search.leaves[head.root].token)


cdef inline bint lacks_head(Search search, int leaf) noexcept nogil:
    """Whether a subtree with this root waits for its given head."""
    return search.leaves[leaf].form.head >= 0


cdef inline int edge_source(Search search, const Subtree* subtree, int side) noexcept nogil:
    return search.bag.tokens[search.leaves[subtree.sides[side].edge[0]].token].source


cdef inline bint uses(const void* words, int token) noexcept nogil:
    """Whether the subtree contains the token, which must have no duplicate."""
    cdef int counter = (<Words*>words).counter[token]
    return (<Words*>words).usage[counter // 64] >> counter % 64 & 1


cdef inline bint may_join(Search search, int head, int dependent, int side) noexcept nogil:
    cdef const Subtree* inner = &search.subtrees[head]
    cdef const Subtree* outer = &search.subtrees[dependent]
    cdef Words words = Words(&search.usage[<size_t>head * search.blocks], search.counter)
    if search.in_order and edge_source(search, outer, 1 - side) - edge_source(search, inner, side) != 2 * side - 1:
        return False
    return may_extend(
        search.bag.constraints, search.leaves[inner.root].token, search.leaves[outer.root].token, side, uses, &words
    )
