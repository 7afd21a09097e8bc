"""The beam engine's features: what a word adds to the words on its left.

For "home" after "The dog ran": add_word() sees "home" with a tag, and add_bigram() "ran home"; both go into tables.
add_trail() sees the last three words and the latest verb, so it runs for the best moves alone.
"""

from linearize.core._hashing cimport fold, string_atom
from linearize.scoring._weights cimport T, add1, add2, add3, add4

cdef atom_t VERB = string_atom("VERB"), AUX = string_atom("AUX"), NOUN = string_atom("NOUN")
cdef atom_t PROPN = string_atom("PROPN"), PRON = string_atom("PRON"), ADP = string_atom("ADP")
cdef atom_t SCONJ = string_atom("SCONJ")

cdef enum:
    BRACKETS = 8

# How given arcs relate two adjacent words. Lower values are sets of four flags, used for unrelated words.
cdef enum:
    HEAD_FIRST = 16, HEAD_SECOND, SIBLINGS, GRANDPARENT_SECOND, GRANDPARENT_FIRST

cdef atom_t[BRACKETS] OPENERS = [string_atom(mark) for mark in '([{<"“«（']
cdef atom_t[BRACKETS] CLOSERS = [string_atom(mark) for mark in ')]}>"”»）']


cdef void describe_option(Option* option, atom_t upos) noexcept nogil:
    option.upos = upos
    option.verbal = upos == VERB or upos == AUX
    option.nominal = upos == NOUN or upos == PROPN or upos == PRON


cdef void extend_trail(Trail* trail, const Option* option) noexcept nogil:
    cdef const Token* token = option.member.token
    if not token.optional:
        trail.verbs_left -= token.upos == VERB or token.upos == AUX
        trail.words_left -= 1
    if option.edges[0] != option:
        push_word(trail, option.edges[0])
    push_word(trail, option)
    if option.edges[1] != option:
        push_word(trail, option.edges[1])


cdef void push_word(Trail* trail, const Option* option) noexcept nogil:
    cdef const Option* previous = trail.last[0]
    cdef int i
    if previous.verbal or previous.nominal or previous.upos == ADP or previous.upos == SCONJ:
        trail.anchor = previous
    if option.verbal:
        trail.verb = option
    trail.last[2], trail.last[1], trail.last[0] = trail.last[1], previous, option
    for i in range(BRACKETS):
        if option.token.spelling.form == CLOSERS[i] and trail.brackets == OPENERS[i]:
            trail.brackets = 0
        elif option.token.spelling.form == OPENERS[i]:
            trail.brackets = OPENERS[i]


cdef atom_t identify_trail(const Trail* trail) noexcept nogil:
    """A key for recombination: of the prefixes with the same words and the same key, only the best is kept."""
    return fold(fold(trail.last[0].token.signature, trail.last[0].tag), trail.last[1].tag)


cdef void add_word(Accumulator* acc, const Option* b) noexcept nogil:
    """Add unigram features. In a whole sentence they only choose tags; in a prefix they also estimate future cost."""
    cdef const Token* y = b.token
    add2(acc, T("tag tagged"), b.tag, y.tagged)
    add2(acc, T("tag word"), b.tag, y.word)
    add2(acc, T("tag class"), b.tag, y.word_class)
    add2(acc, T("tag suffix"), b.tag, y.spelling.suffixes[2])
    add2(acc, T("tag capital"), b.tag, y.capital)
    add3(acc, T("tag size free"), b.tag, b.member.size, y.head < 0)
    if y.size > 1:
        add2(acc, T("tag parts"), b.tag, b.member.parts)
    if y.label:
        add2(acc, T("tag label"), b.tag, y.label)
    if y.part_count:
        add3(acc, T("phrase tag edges"), b.tag, b.edges[0].tag, b.edges[1].tag)


cdef void add_drop(Accumulator* acc, const Option* b, const Token* tokens, int plenty) noexcept nogil:
    """`plenty` says how many optional words the bag has for each required one."""
    cdef const Token* y = b.token
    add1(acc, T("drop plenty"), plenty)
    add2(acc, T("drop upos plenty"), y.upos, plenty)
    add2(acc, T("drop word copy"), y.word, min(b.index - y.duplicate, 3))
    add2(acc, T("drop upos copy"), y.upos, min(b.index - y.duplicate, 3))
    add2(acc, T("drop capital"), y.capital, y.head >= 0)
    if y.head >= 0:
        add2(acc, T("drop role xposh"), b.member.role, tokens[y.head].xpos)
        add2(acc, T("drop word xposh"), y.word, tokens[y.head].xpos)


cdef inline int kinship(const Option* a, const Option* b, const Token* tokens) noexcept nogil:
    cdef int above_a = a.token.head, above_b = b.token.head
    if a.index >= 0 and b.index >= 0:
        if above_a == b.index or above_b == a.index:
            return HEAD_SECOND if above_a == b.index else HEAD_FIRST
        if above_a >= 0 and above_a == above_b:
            return SIBLINGS
        if above_a >= 0 and tokens[above_a].head == b.index:
            return GRANDPARENT_SECOND
        if above_b >= 0 and tokens[above_b].head == a.index:
            return GRANDPARENT_FIRST
    return (above_a >= 0) + 2 * (above_b >= 0) + 4 * (a.token.size > 1) + 8 * (b.token.size > 1)


cdef void add_bigram(Accumulator* acc, const Option* left, const Option* right, const Token* tokens,
                     bint cased) noexcept nogil:
    cdef const Option* a = left.edges[1]
    cdef const Option* b = right.edges[0]
    cdef const Token* x = a.token
    cdef const Token* y = b.token
    cdef int kin = kinship(left, right, tokens)
    add2(acc, T("tag tag"), a.tag, b.tag)
    add2(acc, T("upos upos"), a.upos, b.upos)
    add2(acc, T("word word"), x.word, y.word)
    add2(acc, T("word tag"), x.word, b.tag)
    if x.form_count > 1 or x.optional:
        add2(acc, T("word initial"), x.word, y.spelling.initial)
    add2(acc, T("tag . word"), a.tag, y.word)
    add2(acc, T("class class"), x.word_class, y.word_class)
    add2(acc, T("class tag"), x.word_class, b.tag)
    add2(acc, T("tag . class"), a.tag, y.word_class)
    add3(acc, T("upos capital cased"), a.upos, y.capital, cased)
    add3(acc, T("shape shape cased"), x.spelling.shape, y.spelling.shape, cased)
    add2(acc, T("capital capital"), x.capital, y.capital)
    add3(acc, T("upos shape upos"), a.upos, y.spelling.shape, b.upos)
    if kin:
        add1(acc, T("kin"), kin)
        add3(acc, T("kin upos upos"), kin, a.upos, b.upos)
        add3(acc, T("kin tag tag"), kin, a.tag, b.tag)
    if left.token.label or right.token.label:
        add3(acc, T("kin label label"), kin, left.token.label or a.upos, right.token.label or b.upos)
    if a != left or b != right:
        add2(acc, T("heads tag tag"), left.tag, right.tag)
        add2(acc, T("heads word word"), left.token.word, right.token.word)


cdef void add_trail(Accumulator* acc, const Trail* trail, const Option* unit) noexcept nogil:
    cdef const Option* c = unit.edges[0]
    cdef const Option* a = trail.last[1]
    cdef const Option* b = trail.last[0]
    cdef const Option* verb = trail.verb
    cdef const Option* anchor = trail.anchor
    cdef const Token* z = c.token
    add3(acc, T("tag tag tag"), a.tag, b.tag, c.tag)
    add4(acc, T("upos upos upos upos"), trail.last[2].upos, a.upos, b.upos, c.upos)
    add3(acc, T("word upos tag"), a.token.word, b.upos, c.tag)
    add3(acc, T("tag word tag"), a.tag, b.token.word, c.tag)
    add3(acc, T("upos upos word"), a.upos, b.upos, z.word)
    add2(acc, T("word _ word"), a.token.word, z.word)
    add3(acc, T("class upos class"), a.token.word_class, b.upos, z.word_class)
    add3(acc, T("verb tag upos tag"), verb.tag, b.upos, c.tag)
    add2(acc, T("verb word word"), verb.token.word, z.word)
    add3(acc, T("verb word upos upos"), verb.token.word, b.upos, c.upos)
    add3(acc, T("anchor tag tag tag"), anchor.tag, b.tag, c.tag)
    add4(acc, T("anchor verb upos tag"), anchor.upos, verb.upos, b.upos, c.tag)
    add2(acc, T("anchor class class"), anchor.token.word_class, z.word_class)
    add4(acc, T("verbs left"), min(trail.verbs_left, 2), verb.upos, b.upos, c.tag)
    add2(acc, T("words left tag"), min(trail.words_left, 5), c.tag)
    add2(acc, T("brackets word"), trail.brackets, z.word if not (c.verbal or c.nominal) else c.upos)
    if c != unit:
        add2(acc, T("verb word head"), verb.token.word, unit.token.word)
        add3(acc, T("anchor verb head"), anchor.tag, verb.upos, unit.tag)


cdef void add_insertion(Accumulator* acc, const Member* host, const Member* previous, const Member* guest,
                        int side) noexcept nogil:
    """A fragment starts inside the given subtree of `host`, after its member `previous`."""
    cdef const Token* h = host.token
    cdef const Token* m = guest.token
    add3(acc, T("inside upos kind"), side, h.upos, guest.kind)
    add4(acc, T("inside upos kind role"), side, h.upos, previous.kind, guest.role)
    add3(acc, T("inside upos kind ."), side, h.upos, previous.role)
    add3(acc, T("inside upos word"), side, h.upos, m.word)
    add3(acc, T("inside word kind"), side, h.word, guest.kind)
    add4(acc, T("inside upos upos size"), side, h.upos, m.upos, guest.size)
    add4(acc, T("inside parts kind"), side, h.upos, host.parts, guest.kind)
    add4(acc, T("inside upos upos parts"), side, h.upos, m.upos, guest.parts)
