"""The parser's feature templates. In their names, h is a head, m its dependent, s the sibling between them, and g a
dependent of m. The first version of the templates has only one stage for arcs, and no morphology.
"""

from libc.stdint cimport uint64_t

from linearize.core._hashing cimport fold
from linearize.core._memory cimport bit
from linearize.scoring._weights cimport T, add1, add2, add3, add4, add5
from ._eisner cimport NO_WORD

cdef int ROOT_DISTANCE = 16  # larger than any value of distance_class()
cdef int MAX_KIN = 32        # children and siblings that a word is judged by


cdef inline int distance_class(int head, int dependent) noexcept nogil:
    cdef int distance = abs(head - dependent)
    return 2 * (distance if distance <= 5 else 6 if distance <= 10 else 7) + (head < dependent)


cdef inline int side_of(int head, int dependent) noexcept nogil:
    return 2 if head == 0 else head < dependent


cdef inline atom_t second_guess(const Token* token) noexcept nogil:
    return token.guesses.tags[1] + 1 if token.guesses.count > 1 else 0


cdef void add_tag_features(Accumulator* acc, const Node* node) noexcept nogil:
    cdef const Token* token = node.token
    cdef const Token* before = (node - 1).token
    cdef const Token* after = (node + 1).token
    add1(acc, T("tag word"), token.word)
    add2(acc, T("tag guesses"), token.guesses.tags[0], second_guess(token))
    add1(acc, T("tag class"), token.word_class)
    add1(acc, T("tag suffix"), token.spelling.suffixes[2])
    add3(acc, T("tag shape"), token.spelling.shape, token.capital, (node - 1).tag == 0)
    add2(acc, T("tag label size"), token.label, token.size > 1)
    add1(acc, T("tag -1"), (node - 1).tag)
    add2(acc, T("tag -2 -1"), (node - 2).tag, (node - 1).tag)
    add2(acc, T("tag -1 +1"), (node - 1).tag, after.xpos)
    add2(acc, T("tag +1 +2"), after.upos, (node + 2).token.upos)
    add2(acc, T("tag -1 word"), (node - 1).tag, token.word)
    add2(acc, T("tag word +1"), token.word, after.xpos)
    add1(acc, T("tag word-1"), before.word)
    add1(acc, T("tag word+1"), after.word)
    add1(acc, T("tag class+1"), after.word_class)
    add1(acc, T("tag word-2"), (node - 2).token.word)
    add1(acc, T("tag word+2"), (node + 2).token.word)
    if acc.version < 2:
        return
    add1(acc, T("tag suffix 1"), token.spelling.suffixes[0])
    add2(acc, T("tag suffix 2"), token.spelling.suffixes[1], token.spelling.case)
    add2(acc, T("tag initial"), token.spelling.initial, token.spelling.case)
    add3(acc, T("tag cases"), before.spelling.shape, token.spelling.shape, after.spelling.shape)
    add2(acc, T("tag word-1 word"), before.word, token.word)
    add2(acc, T("tag word word+1"), token.word, after.word)
    add1(acc, T("tag class-1"), before.word_class)
    add2(acc, T("tag class-1 guess"), before.word_class, token.xpos)
    add2(acc, T("tag guess class+1"), token.xpos, after.word_class)
    add2(acc, T("tag guesses+1"), after.xpos, second_guess(after))
    add3(acc, T("tag -1 guesses"), (node - 1).tag, token.xpos, second_guess(token))


cdef void add_arc_features(Accumulator* acc, const Node* nodes, int head, int dependent, atom_t stage) noexcept nogil:
    """Each stage has its own weights."""
    cdef const Node* h = &nodes[head]
    cdef const Node* m = &nodes[dependent]
    cdef int between, alike = 0, side = side_of(head, dependent)
    cdef int distance = distance_class(head, dependent) if head else ROOT_DISTANCE
    cdef uint64_t seen = 0
    add3(acc, stage + T("arc tag tag distance"), h.tag, m.tag, distance)
    add3(acc, stage + T("arc upos upos distance"), h.upos, m.upos, distance)
    add3(acc, stage + T("arc tag tag"), h.tag, m.tag, side)
    add3(acc, stage + T("arc word word"), h.token.word, m.token.word, side)
    add3(acc, stage + T("arc word upos"), h.token.word, m.upos, side)
    add3(acc, stage + T("arc upos word"), h.upos, m.token.word, distance)
    add3(acc, stage + T("arc tag word"), h.tag, m.token.word, side)
    add3(acc, stage + T("arc class class"), h.token.word_class, m.token.word_class, side)
    add3(acc, stage + T("arc class tag"), h.token.word_class, m.tag, side)
    add5(acc, stage + T("arc h h+1 m-1 m"), h.upos, (h + 1).upos, (m - 1).upos, m.upos, side)
    add5(acc, stage + T("arc h-1 h m-1 m"), (h - 1).upos, h.upos, (m - 1).upos, m.upos, side)
    add5(acc, stage + T("arc h h+1 m m+1"), h.upos, (h + 1).upos, m.upos, (m + 1).upos, side)
    add5(acc, stage + T("arc h-1 h m m+1"), (h - 1).upos, h.upos, m.upos, (m + 1).upos, side)
    add4(acc, stage + T("arc h-1 h m"), (h - 1).tag, h.tag, m.upos, side)
    add4(acc, stage + T("arc h h+1 m"), h.tag, (h + 1).tag, m.upos, side)
    add4(acc, stage + T("arc h m-1 m"), h.upos, (m - 1).tag, m.tag, side)
    add4(acc, stage + T("arc h m m+1"), h.upos, m.tag, (m + 1).tag, side)
    add5(acc, stage + T("arc h m-2 m-1 m"), h.upos, (m - 2).upos, (m - 1).upos, m.upos, side)
    add4(acc, stage + T("arc h word-1 m"), h.upos, (m - 1).token.word, m.upos, side)
    add4(acc, stage + T("arc h word-2 m"), h.upos, (m - 2).token.word, m.upos, side)
    add4(acc, stage + T("arc word-1 h m"), (h - 1).token.word, h.upos, m.upos, side)
    if m.token.label or h.token.label:
        add3(acc, stage + T("arc upos label"), h.upos, m.token.label, distance)
        add3(acc, stage + T("arc label label"), h.token.label, m.token.label, side)
    for between in range(min(head, dependent) + 1, max(head, dependent)):
        alike += nodes[between].upos == h.upos
        if not seen & bit(nodes[between].tag):
            seen |= bit(nodes[between].tag)
            add4(acc, stage + T("arc h b m"), h.upos, nodes[between].tag, m.upos, side)
    add4(acc, stage + T("arc alike between"), h.upos, m.upos, side, min(alike, 3))


cdef void add_finer_arc_features(Accumulator* acc, const Node* nodes, int head, int dependent) noexcept nogil:
    cdef const Node* h = &nodes[head]
    cdef const Node* m = &nodes[dependent]
    cdef const Token* hw = h.token
    cdef const Token* mw = m.token
    cdef int side = side_of(head, dependent), distance = distance_class(head, dependent) if head else ROOT_DISTANCE
    add3(acc, T("fine tag class"), h.tag, mw.word_class, side)
    add3(acc, T("fine word class"), hw.word, mw.word_class, side)
    add3(acc, T("fine class word"), hw.word_class, mw.word, side)
    add3(acc, T("fine word tag"), hw.word, m.tag, side)
    add3(acc, T("fine word upos distance"), hw.word, m.upos, distance)
    add3(acc, T("fine class upos distance"), hw.word_class, m.upos, distance)
    add3(acc, T("fine upos class distance"), h.upos, mw.word_class, distance)
    add2(acc, T("fine h distance"), h.tag, distance)
    add2(acc, T("fine m distance"), m.tag, distance)
    add3(acc, T("fine shapes"), hw.spelling.shape, mw.spelling.shape, distance)
    add4(acc, T("fine suffixes"), hw.spelling.suffixes[1], mw.spelling.suffixes[1], h.upos == m.upos, side)
    add5(acc, T("fine guesses"), hw.xpos, second_guess(hw), mw.xpos, second_guess(mw), side)
    add4(acc, T("fine h word+1 m"), h.upos, (h + 1).token.word, m.upos, side)
    add4(acc, T("fine h m word+1"), h.upos, m.upos, (m + 1).token.word, side)
    add4(acc, T("fine h-1 word m"), (h - 1).upos, h.upos, mw.word, side)
    add4(acc, T("fine h word m+1"), h.upos, mw.word, (m + 1).tag, side)
    add4(acc, T("fine h m-1 word"), h.upos, mw.word, (m - 1).tag, side)
    add5(acc, T("fine h m m+1 m+2"), h.upos, m.upos, (m + 1).upos, (m + 2).upos, side)
    add5(acc, T("fine h-2 h-1 h m"), (h - 2).upos, (h - 1).upos, h.upos, m.upos, side)


cdef void add_grandchild_features(
    Accumulator* acc, const Node* nodes, int head, const Side* side, atom_t where
) noexcept nogil:
    """The dependents that m has on one side, now that it takes no more there."""
    cdef const Node* h = &nodes[head]
    cdef const Node* m = &nodes[side.head]
    cdef const Node* g = &nodes[side.last]
    cdef const Node* next_g = &nodes[side.second]
    cdef int rank
    add4(acc, T("h m g tags"), where, h.tag, m.tag, g.tag)
    add4(acc, T("h m kinds"), where, h.upos, m.upos, side.kinds)
    add3(acc, T("m kinds"), where, m.tag, side.kinds)
    add3(acc, T("m word g"), where, m.token.word, g.upos)
    add4(acc, T("h m class g"), where, h.upos, m.token.word_class, g.upos)
    add4(acc, T("h word m g"), where, h.token.word, m.upos, g.upos)
    add4(acc, T("h class m g"), where, h.token.word_class, m.tag, g.upos)
    if side.last == NO_WORD:
        return
    add5(acc, T("h m g g"), where, h.upos, m.upos, g.upos, next_g.upos)
    add4(acc, T("h m g first"), where, h.upos, m.tag, nodes[side.first].token.word)
    add5(acc, T("h m g word distance"), where, h.upos, m.upos, g.token.word, distance_class(head, side.head))
    for rank in range(1 if side.second == NO_WORD else 2):
        g = next_g if rank else g
        add4(acc, T("h m g word"), where, h.upos, m.upos, g.token.word)
        add4(acc, T("h m tags g word"), where, h.tag, m.tag, g.token.word)
        add4(acc, T("h word m g word"), where, h.token.word, m.upos, g.token.word)
        add4(acc, T("h class m g word"), where, h.token.word_class, m.upos, g.token.word)
        add4(acc, T("h m word g word"), where, h.upos, m.token.word, g.token.word)
        add4(acc, T("h m class g word"), where, h.upos, m.token.word_class, g.token.word)
        add4(acc, T("h m classes g"), where, h.token.word_class, m.token.word_class, g.upos)


cdef void add_opening_features(Accumulator* acc, const Node* nodes, const Side* head, const Side* inner) noexcept nogil:
    cdef const Node* h = &nodes[head.head]
    cdef const Node* m = &nodes[inner.head]
    cdef const Node* s = &nodes[head.last]
    cdef const Node* near = &nodes[head.end]  # These two are neighbours: h's words end, and m's begin.
    cdef const Node* far = &nodes[inner.end]
    cdef int side = side_of(head.head, inner.head)
    add4(acc, T("h s m tags"), side, h.tag, s.tag, m.tag)
    add4(acc, T("h s m"), side, h.upos, s.upos, m.upos)
    add4(acc, T("h word s m"), side, h.token.word, s.upos, m.upos)
    add4(acc, T("h class s m"), side, h.token.word_class, s.upos, m.upos)
    add4(acc, T("h s word m"), side, h.upos, s.token.word, m.upos)
    add4(acc, T("h s m word"), side, h.upos, s.upos, m.token.word)
    add4(acc, T("h s m class"), side, h.upos, s.tag, m.token.word_class)
    add4(acc, T("h kinds m"), side, h.upos, head.kinds, m.upos)
    add5(acc, T("h m seam"), side, h.upos, m.upos, near.tag, far.tag)
    add4(acc, T("h m near"), side, h.upos, m.upos, near.token.word)
    add4(acc, T("h m far"), side, h.upos, m.upos, far.token.word)
    add4(acc, T("h m gap"), side, h.upos, m.upos, distance_class(head.head, inner.end))
    add5(acc, T("h gap far"), side, h.upos, m.upos, far.upos, distance_class(head.head, inner.end))
    if head.last != NO_WORD:
        add3(acc, T("s m words"), side, s.token.word, m.token.word)
        add3(acc, T("s m classes"), side, s.token.word_class, m.token.word_class)
        add5(acc, T("h s s m"), side, h.upos, nodes[head.second].upos, s.upos, m.upos)
    add_grandchild_features(acc, nodes, head.head, inner, side)


cdef void add_closing_features(
    Accumulator* acc, const Node* nodes, const Side* head, const Side* inner, const Side* outer
) noexcept nogil:
    cdef const Node* h = &nodes[head.head]
    cdef const Node* m = &nodes[inner.head]
    cdef const Node* s = &nodes[head.last]
    cdef int side = side_of(head.head, inner.head)
    cdef const Side* left = inner if side else outer
    cdef const Side* right = outer if side else inner
    cdef const Node* marker = &nodes[left.last]
    cdef const Node* beyond = &nodes[outer.end + (1 if side else -1)]
    add5(acc, T("h m both kinds"), side, h.upos, m.upos, inner.kinds, outer.kinds)
    add4(acc, T("m word both"), side, m.token.word, marker.upos, nodes[right.first].upos)
    add5(acc, T("h m ends"), side, h.upos, m.upos, nodes[left.end].tag, nodes[right.end].tag)
    add4(acc, T("m end words"), side, m.upos, nodes[left.end].token.word, nodes[right.end].token.word)
    add5(acc, T("h m beyond"), side, h.upos, m.upos, nodes[outer.end].upos, beyond.tag)
    add4(acc, T("h m beyond word"), side, h.upos, m.upos, beyond.token.word)
    add4(acc, T("h m size"), side, h.upos, m.upos, distance_class(left.end, right.end))
    add5(acc, T("h s m marker"), side, h.upos, s.upos, m.upos, marker.token.word)
    add5(acc, T("h s m markers"), side, h.upos, fold(s.upos, m.upos), nodes[head.marker].tag, marker.tag)
    add4(acc, T("h marker words"), side, h.upos, nodes[head.marker].token.word, marker.token.word)
    add5(acc, T("h kinds m marker"), side, h.upos, head.kinds, m.upos, marker.upos)
    add5(acc, T("h-1 h m marker"), side, (h - 1).tag, h.tag, m.tag, marker.tag)
    add_grandchild_features(acc, nodes, head.head, outer, 3 + side)


cdef void add_label_features(Accumulator* acc, const Node* nodes, int length, int word) noexcept nogil:
    cdef const Node* m = &nodes[word]
    cdef const Node* h = &nodes[m.head]
    cdef const Node* kin
    cdef atom_t labels = 0
    cdef int other, count = 0, side = side_of(m.head, word)
    add3(acc, T("label upos upos"), h.upos, m.upos, side)
    add3(acc, T("label tag tag"), h.tag, m.tag, side)
    add2(acc, T("label word"), m.token.word, side)
    add3(acc, T("label upos word"), h.upos, m.token.word, side)
    add3(acc, T("label word upos"), h.token.word, m.upos, side)
    add2(acc, T("label class"), m.token.word_class, side)
    add2(acc, T("label upos distance"), m.upos, distance_class(m.head, word))
    add3(acc, T("label around"), (m - 1).upos, m.upos, (m + 1).upos)
    add2(acc, T("label feats"), m.token.feats, side)
    for other in range(1, length + 1):
        kin = &nodes[other]
        if count < MAX_KIN and kin.head == word:
            count += 1
            add3(acc, T("label child upos"), m.upos, h.upos, kin.upos)
            add2(acc, T("label child word"), m.upos, kin.token.word)
            if acc.version >= 2:
                labels += fold(kin.label, other < word)
                add4(acc, T("label child label"), m.upos, side, kin.label, other < word)
                add5(acc, T("label child label tags"), m.upos, h.upos, side, kin.label, kin.tag)
                add3(acc, T("label child word head"), h.token.word, side, kin.token.word if other < word else 0)
                add4(acc, T("label child word upos"), h.upos, m.upos, side, kin.token.word)
        elif count < MAX_KIN and kin.head == m.head and other != word:
            count += 1
            add5(acc, T("label sibling"), m.upos, h.tag, side, other < word, kin.tag)
            if acc.version >= 2:
                add5(acc, T("label sibling label"), m.upos, side, other < word, other < m.head, kin.label)
                add4(acc, T("label sibling word"), m.upos, side, other < word, kin.token.word)
    if acc.version >= 2:
        add4(acc, T("label children"), m.upos, h.upos, side, labels)
        add3(acc, T("label words"), h.token.word, m.token.word, side)
        add3(acc, T("label classes"), h.token.word_class, m.token.word_class, side)
        add3(acc, T("label class upos"), h.token.word_class, m.upos, side)
        add3(acc, T("label upos class"), h.upos, m.token.word_class, side)
        add3(acc, T("label shapes"), h.token.spelling.shape, m.token.spelling.shape, distance_class(m.head, word))
        add3(acc, T("label tags distance"), h.upos, m.tag, distance_class(m.head, word))
        add4(acc, T("label grandparent"), nodes[h.head].upos if m.head else 0, h.upos, m.upos, side)
        add3(acc, T("label word-1"), (m - 1).token.word, m.upos, side)
        add3(acc, T("label word+1"), (m + 1).token.word, m.upos, side)
        add3(acc, T("label guesses"), m.token.xpos, second_guess(m.token), side)


cdef void add_morphology_features(Accumulator* acc, const Node* nodes, int length, int word) noexcept nogil:
    """Each tag has its own sets of features to choose from. A word agrees with its head, children or siblings."""
    cdef const Node* m = &nodes[word]
    cdef const Node* h = &nodes[m.head]
    cdef const Node* kin
    cdef int other, count = 0
    add2(acc, T("feats word"), m.tag, m.token.spelling.lower)
    add3(acc, T("feats word label"), m.tag, m.token.word, m.label)
    add2(acc, T("feats class"), m.tag, m.token.word_class)
    add2(acc, T("feats shape"), m.tag, m.token.spelling.shape)
    for other in range(3):
        add3(acc, T("feats suffix"), m.tag, other, m.token.spelling.suffixes[other])
    add3(acc, T("feats label"), m.tag, m.label, h.label)
    add4(acc, T("feats head"), m.tag, m.label, h.tag, h.token.spelling.suffixes[1])
    add2(acc, T("feats word-1"), m.tag, (m - 1).token.word)
    for other in range(1, length + 1):
        kin = &nodes[other]
        if count < MAX_KIN and other != word and (kin.head == word or (kin.head == m.head and other < m.head)):
            count += 1
            add5(acc, T("feats kin"), m.tag, kin.head == word, m.label, kin.label, kin.tag)
            add4(acc, T("feats kin word"), m.tag, kin.head == word, kin.label, kin.token.word)
