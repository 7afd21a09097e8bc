from cymem.cymem cimport Pool

from linearize.encoding._bag cimport Bag, Token
from linearize.encoding._schedule cimport Agenda, Schedule
from ._chain cimport Option, Trail
from linearize.scoring._family cimport Families, Member
from linearize.core._hashing cimport atom_t
from linearize.core._kernel cimport Kernel
from linearize.language._ngram cimport Context
from linearize.scoring._sums cimport Sums
from linearize.scoring._weights cimport Accumulator, Weights

cdef enum:
    START_OPTION = 0
    END_OPTION = 1


# How much of one token's given subtree a prefix has placed.
cdef struct Progress:
    float opening  # the token's regret as a dependent, against the siblings and head that are left
    float heading  # its regret as a head, against its own dependents that are left
    int left       # words of the subtree that are not placed
    int spare      # optional dependents that are neither placed nor dropped
    int latest     # its family's latest member
    int host       # for the root of a fragment: the token whose subtree it interrupts
    bint placed


# A prefix of a sentence. In memory it is followed by a Progress for each token, and by an Agenda under a Schedule.
cdef struct Prefix:
    float score
    Trail trail
    Context words, classes
    atom_t used   # identifies the set of placed tokens
    atom_t text   # identifies their forms, in order
    int open      # the innermost token whose subtree is begun and not finished, or NONE
    int option    # the last word
    bint closing  # whether the open family has begun to drop its optional words, and so must drop them all
    int link      # the index of its last back-pointer in the search


# Two forms' bigram in each n-gram model.
cdef struct Bigram:
    int word_node, class_node
    float words, classes


cdef class Prefixes(Kernel):
    cdef Pool pool
    cdef Bag bag
    cdef Weights weights
    cdef Accumulator acc
    cdef Families families
    cdef Token ends[2]
    cdef Member end_members[2]
    cdef Option* options
    cdef int option_count
    cdef Option* spare_edges     # room for the options at the edges of phrases
    cdef int* gates              # by option: where score_structure() says whether it may come next
    cdef int* first_option       # the options of token i are first_option[i] : first_option[i + 1]
    cdef size_t prefix_size      # in bytes
    cdef Bigram* bigrams         # [a + 1, b + 1] for forms; index 0 stands for the start, or the end
    cdef float* alone            # what each option scores by itself
    cdef float* balance          # [a + 1, b + 1] for tokens, their best edge; then the shifts of rows and columns
    cdef float* edges            # [a, b] for options, with what b scores alone
    cdef float* regrets          # [b, a] for members of one family: what "a before b" scores below the better way round
    cdef Sums sums
    cdef int prepared            # how many options prepare() has handled, summed over its passes
    cdef float keep_bonus
    cdef Schedule schedule       # None without `position` and `before`
    cdef int* ripe               # see find_ripeness()
    cdef bint orders_duplicates  # whether equal subtrees come in one order only

    cdef int list_options(self) except -1
    cdef void add_option(self, int index, const Token* form, int guess) noexcept
    cdef bint prepare(self, long long* work) noexcept nogil
    cdef Bigram* bigram(self, const Token* first, const Token* second) noexcept nogil
    cdef void fill_bigrams(self, const Token* form) noexcept nogil
    cdef void fill_row(self, int a) noexcept nogil
    cdef bint is_paired(self, int token, int other) noexcept nogil
    cdef void fill_regrets(self, int token) noexcept nogil
    cdef void balance_row(self, int a) noexcept nogil
    cdef float score_word(self, int option) noexcept nogil
    cdef float add_edge(self, int a, int b) noexcept nogil
    cdef float score_entry(self, const Prefix* prefix, int head, int token) noexcept nogil
    cdef void start(self, Prefix* prefix) noexcept nogil
    cdef int next_drop(self, const Prefix* prefix) noexcept nogil
    cdef void score_structure(self, const Prefix* prefix, float* scores) noexcept nogil
    cdef void score_unattached_words(self, const Prefix* prefix, float* scores) noexcept nogil
    cdef void score_families(self, const Prefix* prefix, float* scores) noexcept nogil
    cdef void apply_schedule(self, const Prefix* prefix, float* scores) noexcept nogil
    cdef float add_move(self, const Prefix* prefix, int option, Context* words, Context* classes) noexcept nogil
    cdef float score_trail(self, const Prefix* prefix, int option, Context* words, Context* classes) noexcept nogil
    cdef void extend(self, const Prefix* prefix, int option, Prefix* longer) noexcept nogil
    cdef void open_member(self, Progress* progress, int head, int member) noexcept nogil
    cdef void record_step(self, const Prefix* prefix, int option) noexcept nogil
    cdef void record_regrets(self, const Prefix* prefix, int head, int member) noexcept nogil


cdef inline Progress* progress_of(const Prefix* prefix) noexcept nogil:
    return <Progress*>(prefix + 1)


cdef inline Agenda* agenda_of(Prefixes space, const Prefix* prefix) noexcept nogil:
    return <Agenda*>(progress_of(prefix) + space.bag.length)


cdef inline Prefix* prefix_at(Prefixes space, void* prefixes, int index) noexcept nogil:
    return <Prefix*>(<char*>prefixes + index * space.prefix_size)
