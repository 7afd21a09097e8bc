"""Features of given arcs that do not depend on the order inside each subtree. The tree and beam engines share them.

The argument `family` is always the head, described as a dependent of its own head, so its role gives context.
The regret of "a before b" is how far it scores below the better of the two orders. If "the dog" scores 3 and "dog the"
-1, compare_pair() gives 0 and -4. A prefix is charged its regrets as soon as a word is placed, so that prefixes with
different words compare fairly.
"""

from libc.stdint cimport uint64_t

from linearize.encoding._bag cimport HABITS, MAX_TAG_FEATURES, NAME, SMALL_LEMMA, edge_word
from linearize.encoding._constraints cimport LEFT, RIGHT
from linearize.core._hashing cimport fold, string_atom
from linearize.core._memory cimport bit
from linearize.language._spelling cimport TITLE
from ._weights cimport Gradient, T, add1, add2, add3, add4, total

# Universal tags, so they hold for any language; a treebank without them only loses the features that use them.
cdef atom_t ADP = string_atom("ADP"), SCONJ = string_atom("SCONJ"), CCONJ = string_atom("CCONJ")
cdef atom_t PART = string_atom("PART"), PUNCT = string_atom("PUNCT"), CONJ = string_atom("CONJ")
cdef atom_t PRON = string_atom("PRON"), DET = string_atom("DET"), ADV = string_atom("ADV")
cdef atom_t CONJUNCT = string_atom("conj")
cdef atom_t QUESTION_MARK = ord("?")
cdef int SURE_START = 7, UNSEEN_HABIT = 4  # the highest capital_rank; the habit of a word that was never counted


cdef inline int marker_rank(const Token* token) noexcept nogil:
    if token.upos == CCONJ or token.upos == CONJ:
        return 4
    return 3 if token.upos == SCONJ else 2 if token.upos == ADP else token.upos == PART


cdef inline int rarity(const Token* token) noexcept nogil:
    """The bucketed frequency rank of the word. Word ids follow frequency, and 0 is unknown."""
    cdef unsigned rank = token.word_id - 1
    return (rank > 30) + (rank > 150) + (rank > 800) + (rank > 4000) + (not token.word_id)


cdef inline int compare(int a, int b) noexcept nogil:
    return (a > b) - (a < b)


cdef int capital_rank(const Token* token) noexcept nogil:
    """High for a capital on a word that seldom has one inside a sentence."""
    cdef int habit = token.capital % HABITS
    if token.spelling.case != TITLE or habit == NAME:
        return token.capital != 0
    return SURE_START if habit == SMALL_LEMMA else SURE_START - (habit or UNSEEN_HABIT)


cdef Families describe_families(Bag bag, void* zeros) noexcept nogil:
    """Describe every token as a member. `zeros` is zeroed memory for two members per token."""
    cdef Families families = Families(<Member*>zeros, <Member*>zeros + bag.length)
    cdef int index, child, rank, best_rank
    cdef uint64_t parts
    cdef bint subordinate
    cdef atom_t marker_tag
    cdef const Token* token
    cdef const Token* below
    cdef Member* member
    for index in reversed(range(bag.length)):
        token, member = &bag.tokens[index], &families.dependents[index]
        member.token = token
        member.size = size_class(token.size)
        member.capital = member.own_capital = capital_rank(edge_word(token, 0))
        member.tag, member.is_mark = fold(token.upos, token.inflection), token.upos == PUNCT
        families.heads[index] = member[0]
        families.heads[index].role = families.heads[index].kind = T("head")
        families.heads[index].size = 0
        subordinate = False
        best_rank = parts = marker_tag = 0
        child = index + 1
        while child < index + token.size:
            below = &bag.tokens[child]
            rank = marker_rank(below)
            subordinate |= below.upos == SCONJ
            if rank > best_rank:
                best_rank, member.marker, marker_tag = rank, below.word, below.upos
            if below.upos == PUNCT:
                member.marks += fold(below.word, 0)
                member.asks |= below.spelling.initial == QUESTION_MARK
            else:
                parts |= bit(fold(below.relation or below.upos, 0))
            if below.size == 1 and (below.upos == PRON or below.upos == DET or below.upos == ADV):
                member.opener += fold(below.xpos, 0)
            member.capital = max(member.capital, families.dependents[child].capital)
            child += below.size
        member.parts = fold(parts, 0)
        member.kind = token.relation or fold(token.upos, marker_tag)
        member.role = token.label or fold(token.xpos, marker_tag)
        if member.is_mark:
            member.role = token.word or member.role
        member.clause = fold(member.kind, subordinate)
    for index in range(bag.length):
        token = &bag.tokens[index]
        if token.relation == CONJUNCT and token.head >= 0:
            families.dependents[index].clause = families.dependents[token.head].clause
    return families


cdef void add_pair(Accumulator* acc, const Families* families, int a, int b) noexcept nogil:
    """Token `a` comes somewhere before token `b`, as members of one family or as two fragments."""
    cdef const Member* x = &families.dependents[a]
    cdef const Member* y = &families.dependents[b]
    if x.token.head == b:
        add2(acc, T("< capital capital"), x.capital, families.heads[b].capital)
        add_direction(acc, x, y, LEFT)
    elif y.token.head == a:
        add2(acc, T("< capital capital"), families.heads[a].capital, y.capital)
        add_direction(acc, y, x, RIGHT)
    elif x.token.head >= 0:
        add2(acc, T("< capital capital"), x.capital, y.capital)
        add_siblings(acc, x, y, &families.dependents[x.token.head])
    else:
        add_fragments(acc, x, y)


cdef float score_pair(Accumulator* acc, const Families* families, int a, int b) noexcept nogil:
    add_pair(acc, families, a, b)
    return total(acc)


cdef void record_regret(Accumulator* acc, const Families* families, int a, int b) noexcept nogil:
    """Add the gradient of the regret of "a before b" to the accumulator's."""
    cdef Gradient* gradient = acc.gradient
    acc.gradient = NULL
    cdef float regret = score_pair(acc, families, a, b), reverse = score_pair(acc, families, b, a)
    compare_pair(&regret, &reverse)
    acc.gradient = gradient
    if regret < 0 or reverse == 0 and a > b:  # in a tie, exactly one of the two orders must count as the worse
        score_pair(acc, families, a, b)
        acc.scale = -acc.scale
        score_pair(acc, families, b, a)
        acc.scale = -acc.scale


cdef void add_fragments(Accumulator* acc, const Member* a, const Member* b) noexcept nogil:
    cdef const Token* x = a.token
    cdef const Token* y = b.token
    add2(acc, T("before xpos xpos"), x.xpos, y.xpos)
    add2(acc, T("before word upos"), x.word, y.upos)
    add2(acc, T("before upos word"), x.upos, y.word)
    add2(acc, T("before class class"), x.word_class, y.word_class)
    add2(acc, T("before capital"), a.capital, b.capital)
    if x.size > 1 or y.size > 1 or x.label or y.label or x.head != y.head:
        add4(acc, T("before kind kind roots"), a.kind, b.kind, x.head, y.head)
        add4(acc, T("before upos size"), x.upos, y.upos, a.size, b.size)
        add4(acc, T("before marker marks"), a.marker, a.marks, y.upos, y.head)
        add4(acc, T("before . marker marks"), b.marker, b.marks, x.upos, x.head)
        add3(acc, T("before parts ."), a.parts, x.upos, y.upos)
        add3(acc, T("before . parts"), b.parts, x.upos, y.upos)


cdef void add_direction(Accumulator* acc, const Member* d, const Member* family, int side) noexcept nogil:
    cdef const Token* h = family.token
    cdef const Token* m = d.token
    cdef atom_t role = fold(d.role, side), kind = fold(d.kind, side)
    cdef int i
    add2(acc, T("| kind uposh"), kind, h.upos)
    add3(acc, T("| role xposh xposm"), role, h.xpos, m.xpos)
    add3(acc, T("| role uposh wordm"), role, h.upos, m.word)
    add2(acc, T("| kind wordm"), kind, m.word)
    add3(acc, T("| kind xposh wordm"), kind, h.xpos, m.word)
    add2(acc, T("| role wordh"), role, h.word)
    add3(acc, T("| kind lemmah uposm"), kind, h.lemma or h.word, m.upos)
    add3(acc, T("| kind wordh wordm"), kind, h.word, m.word)
    add3(acc, T("| kind uposh classm"), kind, h.upos, m.word_class)
    add2(acc, T("| kind classh"), kind, h.word_class)
    add3(acc, T("| side classh classm"), side, h.word_class, m.word_class)
    add3(acc, T("| role uposh size"), role, h.upos, d.size)
    add3(acc, T("| kind uposh marker"), kind, h.upos, d.marker)
    add3(acc, T("| kind uposh marks"), kind, h.upos, d.marks)
    add3(acc, T("| kind uposh parts"), kind, h.upos, d.parts)
    add3(acc, T("| kind uposh opener"), kind, h.upos, d.opener)
    add3(acc, T("| role uposh above"), role, h.upos, family.role)
    add3(acc, T("| kind wordm above"), kind, m.word, family.kind)
    add3(acc, T("| role uposh siblings"), role, h.upos, family.parts)
    add3(acc, T("| role xposh outer marks"), role, h.xpos, family.marks)
    add3(acc, T("| kind uposh outer marker"), kind, h.upos, family.marker)
    add4(acc, T("| kind capital capital top"), kind, d.capital, capital_rank(h), h.head < 0)
    add4(acc, T("| kind shapeh shapem size"), kind, h.spelling.shape, m.spelling.shape, d.size)
    add3(acc, T("| kind endingh endingm"), kind, h.spelling.suffixes[0], m.upos)
    add3(acc, T("| kind uposh endingm"), kind, h.upos, m.spelling.suffixes[0])
    add3(acc, T("| kind uposh suffixm"), kind, h.upos, m.spelling.suffixes[2])
    if family.asks:
        add2(acc, T("| asks kind uposh"), kind, h.upos)
        add2(acc, T("| asks kind xposm"), kind, m.xpos)
        add2(acc, T("| asks kind opener"), kind, d.opener)
        add2(acc, T("| asks kind siblings"), kind, family.parts)
    for i in range(MAX_TAG_FEATURES):
        if m.tag_features[i]:
            add3(acc, T("| kind uposh traitm"), kind, h.upos, m.tag_features[i])
        if h.tag_features[i]:
            add3(acc, T("| kind uposm traith"), kind, m.upos, h.tag_features[i])
    if acc.version >= 3:
        add_direction_clues(acc, d, family, side)


cdef void add_direction_clues(Accumulator* acc, const Member* d, const Member* family, int side) noexcept nogil:
    """Add features for rich morphology and small treebanks: inflections, lemmas, spellings, and back-off features."""
    cdef const Token* h = family.token
    cdef const Token* m = d.token
    cdef atom_t role = fold(d.role, side), kind = fold(d.kind, side)
    add3(acc, T("| role tagh tagm"), role, family.tag, d.tag)
    add2(acc, T("| kind tagm"), kind, d.tag)
    add3(acc, T("| kind tagh above"), kind, family.tag, family.kind)
    add3(acc, T("| kind tagh clause"), kind, family.tag, family.clause)
    add3(acc, T("| kind uposh outer opener"), kind, h.upos, family.opener)
    add2(acc, T("| kind lexemem"), kind, m.lexeme)
    add2(acc, T("| kind lexemeh"), kind, h.lexeme)
    add3(acc, T("| side lexemeh lexemem"), side, h.lexeme, m.lexeme)
    add3(acc, T("| kind lexemeh marker"), kind, h.lexeme, d.marker)
    add2(acc, T("| kind lettersm"), kind, size_class(m.letters))
    add2(acc, T("| kind raritym"), kind, rarity(m))
    add2(acc, T("| kind rarityh"), kind, rarity(h))
    add2(acc, T("| kind initialm"), kind, m.spelling.initial)
    add2(acc, T("| kind initialh"), kind, h.spelling.initial)
    add2(acc, T("| kind two lastm"), kind, m.spelling.suffixes[1])
    add2(acc, T("| kind two lasth"), kind, h.spelling.suffixes[1])
    add1(acc, T("| role"), role)
    add2(acc, T("| side wordm"), side, m.word)
    add2(acc, T("| side initialm"), side, m.spelling.initial)
    add3(acc, T("| side upos upos"), side, h.upos, m.upos)
    add2(acc, T("| side size"), side, d.size)
    add2(acc, T("| side marker"), side, d.marker)
    add2(acc, T("| side marks"), side, d.marks)
    add2(acc, T("| side opener"), side, d.opener)
    add3(acc, T("| side tagh above"), side, family.tag, family.kind)
    add2(acc, T("| side lexemeh"), side, h.lexeme)


cdef void add_siblings(Accumulator* acc, const Member* a, const Member* b, const Member* family) noexcept nogil:
    cdef const Token* h = family.token
    cdef const Token* x = a.token
    cdef const Token* y = b.token
    cdef atom_t roles = fold(fold(a.role, 0), b.role), kinds = fold(fold(a.kind, 0), b.kind)
    add2(acc, T("< roles uposh"), roles, h.upos)
    add2(acc, T("< roles xposh"), roles, h.xpos)
    add3(acc, T("< kinds xpos xpos"), kinds, x.xpos, y.xpos)
    add3(acc, T("< kinds size size"), kinds, a.size, b.size)
    add2(acc, T("< size size"), a.size, b.size)
    add2(acc, T("< kinds word ."), kinds, x.word)
    add2(acc, T("< kinds . word"), kinds, y.word)
    add2(acc, T("< word word"), x.word, y.word)
    add2(acc, T("< kinds class ."), kinds, x.word_class)
    add2(acc, T("< kinds . class"), kinds, y.word_class)
    add2(acc, T("< kinds ending ."), kinds, x.spelling.suffixes[0])
    add2(acc, T("< kinds . ending"), kinds, y.spelling.suffixes[0])
    add2(acc, T("< kinds lemmah"), kinds, h.lemma or h.word)
    add2(acc, T("< kinds above"), kinds, family.kind)
    add2(acc, T("< roles outer marks"), roles, family.marks)
    if a.size > 1 or b.size > 1:
        add3(acc, T("< kinds marker marker"), kinds, a.marker, b.marker)
        add3(acc, T("< kinds marks marks"), kinds, a.marks, b.marks)
        add2(acc, T("< kinds parts ."), kinds, a.parts)
        add2(acc, T("< kinds . parts"), kinds, b.parts)
        add2(acc, T("< marker ."), a.marker, a.kind)
        add2(acc, T("< . marker"), b.marker, b.kind)
    if family.asks:
        add1(acc, T("< asks kinds"), kinds)
        add2(acc, T("< asks upos upos"), x.upos, y.upos)
        add3(acc, T("< asks kinds xpos xpos"), kinds, x.xpos, y.xpos)
    if x.feats or y.feats:
        add2(acc, T("< kinds feats ."), kinds, x.feats)
        add2(acc, T("< kinds . feats"), kinds, y.feats)
    if acc.version >= 3:
        add_sibling_clues(acc, a, b, family, kinds)


cdef void add_sibling_clues(Accumulator* acc, const Member* a, const Member* b, const Member* family,
                            atom_t kinds) noexcept nogil:
    """Add the sibling features that match add_direction_clues(). Those of `a` alone say how early it tends to come."""
    cdef const Token* x = a.token
    cdef const Token* y = b.token
    add1(acc, T("< kinds"), kinds)
    add2(acc, T("< kinds tag ."), kinds, a.tag)
    add2(acc, T("< kinds . tag"), kinds, b.tag)
    add2(acc, T("< tag tag"), a.tag, b.tag)
    add2(acc, T("< kinds tagh"), kinds, family.tag)
    add2(acc, T("< kinds lexeme ."), kinds, x.lexeme)
    add2(acc, T("< kinds . lexeme"), kinds, y.lexeme)
    add2(acc, T("< lexeme lexeme"), x.lexeme, y.lexeme)
    add2(acc, T("< role uposh"), a.role, family.token.upos)
    if not a.is_mark:
        add2(acc, T("< kind lexeme"), a.kind, x.lexeme)
        add2(acc, T("< kind class"), a.kind, x.word_class)
        add2(acc, T("< kind tag"), a.kind, a.tag)
        add2(acc, T("< kind size"), a.kind, a.size)
        add2(acc, T("< kind parts"), a.kind, a.parts)
        add2(acc, T("< kind marks"), a.kind, a.marks)
        add2(acc, T("< kind opener"), a.kind, a.opener)
        add2(acc, T("< kind rarity"), a.kind, rarity(x))
        add2(acc, T("< kind two last"), a.kind, x.spelling.suffixes[1])
    add2(acc, T("< kind initial"), a.kind, x.spelling.initial)
    add2(acc, T("< kind ending"), a.kind, x.spelling.suffixes[0])
    if a.kind == b.kind:
        add2(acc, T("< alike sizes"), a.kind, compare(x.size, y.size))
        add2(acc, T("< alike letters"), a.kind, compare(x.letters, y.letters))
        add2(acc, T("< alike rarities"), a.kind, compare(rarity(x), rarity(y)))
    if a.carrier == y or b.carrier == x:
        add2(acc, T("< carrier kind"), a.carrier == y, a.kind if a.carrier == y else b.kind)
        add2(acc, T("< carrier kinds"), a.carrier == y, kinds)


cdef void add_succession(Accumulator* acc, const Member* a, const Member* b, const Member* family,
                         int side) noexcept nogil:
    """`a` comes just before `b`, and `side` says whether the head is placed by then."""
    cdef const Token* h = family.token
    cdef atom_t roles = fold(fold(a.role, side), b.role), kinds = fold(fold(a.kind, side), b.kind)
    add2(acc, T("+ roles uposh"), roles, h.upos)
    add2(acc, T("+ kinds above"), kinds, family.kind)
    add3(acc, T("+ kinds xpos xpos"), kinds, a.token.xpos, b.token.xpos)
    add2(acc, T("+ kinds word ."), kinds, a.token.word)
    add2(acc, T("+ kinds . word"), kinds, b.token.word)
    add3(acc, T("+ kinds size size"), kinds, a.size, b.size)
    add3(acc, T("+ kinds word marker"), kinds, a.token.lemma or a.token.word, b.marker)
    add3(acc, T("+ kinds marks marks"), kinds, a.marks, b.marks)
    add2(acc, T("+ kinds siblings"), kinds, family.parts)
    if acc.version < 3:
        return
    add1(acc, T("+ kinds"), kinds)
    add3(acc, T("+ kinds tag tag"), kinds, a.tag, b.tag)
    add3(acc, T("+ kind size mark"), a.kind, a.size, b.role if b.is_mark else 0)
    add3(acc, T("+ mark kind size"), b.kind, b.size, a.role if a.is_mark else 0)
    add3(acc, T("+ marker kind"), a.marker, b.kind, side)
    add3(acc, T("+ kind marker"), a.kind, b.marker, side)
    if a.carrier == b.token or b.carrier == a.token:
        add1(acc, T("+ carrier"), 0)
        add1(acc, T("+ carrier kind"), a.kind if a.carrier == b.token else b.kind)
