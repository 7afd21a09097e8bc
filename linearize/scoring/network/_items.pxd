from cymem.cymem cimport Pool

from linearize.encoding._bag cimport Bag, Token

from ._features cimport Rows
from ._pairs cimport pair_t

cdef enum:
    BOUNDARY = 0  # the item that starts the sentence, and ends it
    NO_ITEM = -1
    LEFT = 0      # as a place: the item's word has yet to be placed
    UNCHOSEN = -1  # as a place: another form of its word was placed


cdef struct Item:
    Rows rows
    int token      # the index of its token in the bag; NO_ITEM for the boundary
    int following  # the next word of its phrase, or NO_ITEM
    int duplicate  # the first item that the network cannot tell from it


# What a prefix has done with the items.
cdef struct Placement:
    int length    # in words
    int tokens    # those of the bag that it has placed
    int inserted  # the words that it has inserted
    int anchor    # the last token that it placed, or NO_ITEM
    int required  # tokens that it has yet to place
    int forms     # the number of forms that are left, required or not
    int* places   # by item: its place from 1, LEFT or UNCHOSEN


cdef struct Route:
    int up, down  # steps in the given tree; `up` is NO_ITEM if there is no way


cdef class Items:
    cdef Pool pool
    cdef Bag bag
    cdef Item* items
    cdef readonly int count    # the bag's items, which are attended to
    cdef int targets           # those of them that may be pointed at; they come first
    cdef readonly list offered  # the words that may be inserted, as indices into the vocabulary's
    cdef int pointable         # the targets and the offered words
    cdef Route* routes         # scratch, by token
    cdef pair_t* token_pairs   # scratch, by token
    cdef int list_words(self, vocabulary, int longest) except -1
    cdef void find_routes(self, int start) noexcept nogil
    cdef void relate(self, int item, pair_t* pairs) noexcept nogil
    cdef void start(self, Placement* placement) noexcept nogil
    cdef void place(self, Placement* placement, int item) noexcept nogil
    cdef void survey(self, const Placement* placement, pair_t* pairs) noexcept nogil


cdef inline int item_of(Items items, int pointed) noexcept nogil:
    """The offered words follow the targets in what is pointed at, and all the bag's items in what is read."""
    return pointed if pointed < items.targets else pointed - items.targets + items.count


cdef inline int next_word(Items items, int item) noexcept nogil:
    return items.items[item].following if item < items.count else NO_ITEM


cdef inline int first_item(const Token* token) noexcept nogil:
    return 1 + token.forms[0].form_id
