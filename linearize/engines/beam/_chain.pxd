from linearize.encoding._bag cimport Token
from linearize.scoring._family cimport Member
from linearize.core._hashing cimport atom_t
from linearize.scoring._weights cimport Accumulator


# A form with one of its likely tags, the dropping of an optional word, or an end of the sentence.
cdef struct Option:
    const Token* token
    const Member* member
    int index               # the token's index; -1 for the start or end of the sentence
    atom_t tag              # the tag's index + 1
    atom_t upos
    float logprob           # the log probability of the tag, given the word alone
    bint verbal, nominal
    bint dropped
    const Option* edges[2]  # a phrase's first and last words; else the option itself


# The left context of a prefix that features may read: its last words and a few earlier facts.
cdef struct Trail:
    const Option* last[3]
    const Option* verb    # the latest verb or auxiliary
    const Option* anchor  # the latest verb, noun or adposition before the last word
    atom_t brackets       # the bracket or quotation mark that is open
    int verbs_left        # required verbs that are still unplaced, by their likeliest tags
    int words_left        # required words that are still unplaced


cdef void describe_option(Option* option, atom_t upos) noexcept nogil
cdef void extend_trail(Trail* trail, const Option* option) noexcept nogil
cdef atom_t identify_trail(const Trail* trail) noexcept nogil
cdef void add_word(Accumulator* acc, const Option* b) noexcept nogil
cdef void add_drop(Accumulator* acc, const Option* b, const Token* tokens, int plenty) noexcept nogil
cdef void add_bigram(Accumulator* acc, const Option* left, const Option* right, const Token* tokens,
                     bint cased) noexcept nogil
cdef void add_trail(Accumulator* acc, const Trail* trail, const Option* unit) noexcept nogil
cdef void add_insertion(Accumulator* acc, const Member* host, const Member* previous, const Member* guest,
                        int side) noexcept nogil
