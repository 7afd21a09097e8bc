# The tree engine's features that look at the words on the edges of ordered subtrees.
#
# Between "the old dog" and "ran home", add_seam() sees "old dog | ran home" and the two members' roles.
# Binary features are left in the accumulator; real-valued ones are weighted at once, and their score is returned.

from linearize.core._hashing cimport atom_t, fold, join
from linearize.encoding._bag cimport Token
from linearize.language._language cimport Language
from linearize.language._ngram cimport END, START, Context, Ngram
from linearize.scoring._family cimport Member, add_succession, capital_rank, size_class
from linearize.scoring._weights cimport Accumulator, T, add2, add3, add4, add5, weigh, weigh_softly


# One order of a subtree, or a head by itself.
cdef struct Variant:
    const Member* member
    float score
    int token
    int last_step            # the last step of its family's order; NONE for a single word
    const Token* first[2]    # its outermost words, from the outside in; NULL past a single word
    const Token* last[2]
    Context context          # the word model's context after its last two words
    int bigram               # the word model's node for its first two words
    atom_t opening, closing  # the roles of its family's first and last members


# The state of a family's partial order, including its latest member.
cdef struct FamilyProgress:
    int count     # the number of members placed
    int distance  # words since the head, counting it; 0 until it is placed
    int run       # words since the latest member that is punctuation
    atom_t mark   # that member's role


cdef inline FamilyProgress progress_with(FamilyProgress so_far, const Member* member, bint is_head) noexcept nogil:
    cdef int size = 1 if is_head else member.token.size
    return FamilyProgress(
        so_far.count + 1, so_far.distance + size if so_far.distance else is_head,
        0 if member.is_mark else so_far.run + size, member.role if member.is_mark else so_far.mark,
    )


cdef inline float affinity(Ngram model, int previous, int word) noexcept nogil:
    """How much likelier `word` is after `previous` than anywhere."""
    return model.bigram(previous, word, model.find(previous, word)) - model.unigram(word)


cdef inline void look_up_edges(Variant* variant, Ngram model) noexcept nogil:
    cdef Context before
    if variant.last[1] == NULL:
        variant.context = model.after(variant.last[0].word_id)
    else:
        before = model.after(variant.last[1].word_id)
        model.score(&before, variant.last[0].word_id, &variant.context)
        variant.bigram = model.find(variant.first[0].word_id, variant.first[1].word_id)
    model.expect(&variant.context)


cdef inline float join_affinity(Ngram model, const Variant* a, const Variant* b) noexcept nogil:
    """How much likelier the first two words of `b` are after `a` than by themselves."""
    cdef Context after, beyond
    cdef int second, first = b.first[0].word_id
    cdef float score = model.score(&a.context, first, &after) - model.unigram(first)
    if b.first[1] != NULL and after.length > 1:
        second = b.first[1].word_id
        score += model.extend(&after, second, b.bigram, &beyond) - model.bigram(first, second, b.bigram)
    return score


cdef inline float add_seam(Accumulator* acc, Language language, const Member* family,
                           const Variant* a, const Variant* b, int side) noexcept nogil:
    """`a` comes just before `b`."""
    cdef const Token* x = a.last[0]
    cdef const Token* y = b.first[0]
    cdef const Token* w = a.last[1]
    cdef const Token* z = b.first[1]
    cdef atom_t kinds = fold(fold(a.member.kind, side), b.member.kind)
    add_succession(acc, a.member, b.member, family, side)
    add2(acc, T("seam word word"), x.word, y.word)
    add2(acc, T("seam xpos xpos"), x.xpos, y.xpos)
    add2(acc, T("seam word xpos"), x.word, y.xpos)
    add2(acc, T("seam xpos word"), x.xpos, y.word)
    add2(acc, T("seam class class"), x.word_class, y.word_class)
    add3(acc, T("seam kinds upos upos"), kinds, x.upos, y.upos)
    add2(acc, T("seam kinds word ."), kinds, x.word)
    add2(acc, T("seam kinds . word"), kinds, y.word)
    add3(acc, T("seam kinds closing opening"), kinds, a.closing, b.opening)
    add4(acc, T("seam role edges side"), b.member.role, b.opening, b.closing, side)
    add3(acc, T("seam role first side"), b.member.kind, y.word, side)
    add2(acc, T("seam upos capital"), x.upos, y.capital)
    add3(acc, T("seam xpos xpos xpos"), x.xpos, y.xpos, z.xpos if z else 0)
    add3(acc, T("seam xpos. xpos xpos"), w.xpos if w else 0, x.xpos, y.xpos)
    if acc.version >= 3:
        add2(acc, T("seam upos upos"), x.upos, y.upos)
        add2(acc, T("seam label label"), x.label, y.label)
        add3(acc, T("seam word kind"), x.word, b.member.kind, side)
        add3(acc, T("seam kind word"), a.member.kind, y.word, side)
        add2(acc, T("seam inflections"), fold(x.upos, x.inflection), fold(y.upos, y.inflection))
        add2(acc, T("seam ending initial"), x.spelling.suffixes[0], y.spelling.initial)
        add2(acc, T("seam ending xpos"), x.spelling.suffixes[0], y.xpos)
        add2(acc, T("seam lexeme lexeme"), x.lexeme, y.lexeme)
        add4(acc, T("seam role edges left"), a.member.role, a.opening, a.closing, side)
        add3(acc, T("seam first . word"), a.first[0].word, y.word if b.member.is_mark else b.member.kind, side)
        add3(acc, T("seam word . last"), x.word if a.member.is_mark else a.member.kind, b.last[0].word, side)
    if acc.version >= 2:
        add3(acc, T("seam word word word"), x.word, y.word, z.word if z else 0)
        add3(acc, T("seam word. word word"), w.word if w else 0, x.word, y.word)
        add3(acc, T("seam kinds class class"), kinds, x.word_class, y.word_class)
    cdef float words = join_affinity(language.word_model, a, b)
    cdef float classes = affinity(language.class_model, x.word_class, y.word_class)
    return (
        weigh(acc, T("word model"), words) + weigh(acc, T("class model"), classes)
        + weigh_softly(acc, join(T("word model kinds"), kinds), words)
    )


cdef inline void add_triple(Accumulator* acc, const Member* family,
                            const Member* a, const Member* b, const Member* c, int side) noexcept nogil:
    """`a` is NULL at the family's start, and `c` at its end."""
    cdef atom_t upos = family.token.upos
    add4(acc, T("roles roles roles"), a.role if a else 0, b.role, c.role if c else 0, side)
    add5(acc, T("kinds kinds kinds"), a.kind if a else 0, b.kind, c.kind if c else 0, side, upos)
    if acc.version >= 3:
        add3(acc, T("role . role"), a.role if a else 0, c.role if c else 0, side)
    add4(acc, T("kinds word kinds"), a.kind if a else 0, b.token.word, c.kind if c else 0, side)


cdef inline atom_t identify_place(const FamilyProgress* so_far) noexcept nogil:
    """A memo key that covers all that add_place() reads of the partial order."""
    return join(join(so_far.mark, so_far.count), 8 * size_class(so_far.distance) + size_class(so_far.run))


cdef inline void add_place(Accumulator* acc, const Member* family, int size, const FamilyProgress* so_far,
                           const Member* c) noexcept nogil:
    """`c` comes next in a family of `size` members. Verbs and clitics may want the second place, or the last."""
    cdef int side = so_far.distance > 0, place = so_far.count, left = size - place
    if side:
        add3(acc, T("distance role size"), size_class(so_far.distance), c.role, c.size)
    if acc.version < 3:
        return
    add4(acc, T("place role above"), min(place, 4), c.role, family.kind, side)
    add3(acc, T("place word"), min(place, 3), c.token.word, side)
    add3(acc, T("left role"), min(left, 5), c.role, side)
    add3(acc, T("run role"), size_class(so_far.run), c.role, side)
    add3(acc, T("mark role"), so_far.mark, c.role, side)
    if c.token == family.token:
        add3(acc, T("place tag clause"), min(place, 4), family.tag, family.clause)
        add3(acc, T("left tag clause"), min(left, 4), family.tag, family.clause)
    else:
        add4(acc, T("place kind clause"), min(place, 3), c.kind, family.clause, side)
        add4(acc, T("place kind tag"), min(place, 3), c.kind, c.tag, side)


cdef inline float add_edge(Accumulator* acc, Language language, const Member* family,
                           const Variant* outer, int side) noexcept nogil:
    """`outer` is the family's first member (side 0) or its last."""
    cdef const Token* word = outer.last[0] if side else outer.first[0]
    cdef atom_t role = fold(outer.member.role, side)
    add2(acc, T("edge role upos"), role, family.token.upos)
    add2(acc, T("edge role above"), role, family.role)
    add2(acc, T("edge role siblings"), role, family.parts)
    add2(acc, T("edge role marks"), role, family.marks)
    add3(acc, T("edge role inner"), role, outer.opening, outer.closing)
    add3(acc, T("edge word above"), word.word, family.kind, side)
    add3(acc, T("edge xpos above"), word.xpos, family.kind, side)
    add3(acc, T("edge capital"), capital_rank(word), family.capital, side)
    if family.token.head >= 0:
        return 0
    add2(acc, T("sentence word"), word.word, side)
    add3(acc, T("sentence xpos marks"), word.xpos, family.marks, side)
    if acc.version >= 3:
        add2(acc, T("sentence initial"), word.spelling.initial, side)
        add2(acc, T("sentence upos"), word.upos, side)
        add3(acc, T("sentence case"), capital_rank(word), word.upos, side)
    add3(acc, T("sentence capital"), word.capital, family.capital, side)
    cdef float words = (
        affinity(language.word_model, word.word_id, END) if side
        else affinity(language.word_model, START, word.word_id)
    )
    return weigh(acc, T("word model"), words)
