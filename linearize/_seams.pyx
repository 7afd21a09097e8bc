"""The tree engine's features that look at the words on the edges of ordered subtrees."""

from ._family cimport add_succession, capital_rank
from ._hashing cimport fold, join
from ._ngram cimport END, START, Context, Ngram
from ._weights cimport T, add2, add3, add4, add5, total, weigh


cdef inline float lift(Ngram model, int previous, int word) noexcept nogil:
    """How much likelier `word` is after `previous` than anywhere."""
    return model.bigram(previous, word, model.find(previous, word)) - model.unigram(word)


cdef inline float join_lift(Ngram model, int a, int b, int c, int d) noexcept nogil:
    """How much likelier c and d are after a and b than by themselves; a and d may be NONE."""
    cdef Context before = model.after(b), after, beyond
    if a != NONE:
        after = model.after(a)
        model.score(&after, b, &before)
    cdef float score = model.score(&before, c, &after) - model.unigram(c)
    if d != NONE and after.length > 1:
        score += model.score(&after, d, &beyond) - model.bigram(c, d, model.find(c, d))
    return score


cdef float score_seam(Sink* sink, Language language, const Member* family,
                      const Variant* a, const Variant* b, int side) noexcept nogil:
    """`a` comes just before `b`."""
    cdef const Token* x = a.last[0]
    cdef const Token* y = b.first[0]
    cdef const Token* w = a.last[1]
    cdef const Token* z = b.first[1]
    cdef atom_t kinds = fold(fold(a.member.kind, side), b.member.kind)
    add_succession(sink, a.member, b.member, family, side)
    add2(sink, T("seam word word"), x.word, y.word)
    add2(sink, T("seam xpos xpos"), x.xpos, y.xpos)
    add2(sink, T("seam word xpos"), x.word, y.xpos)
    add2(sink, T("seam xpos word"), x.xpos, y.word)
    add2(sink, T("seam class class"), x.word_class, y.word_class)
    add3(sink, T("seam kinds upos upos"), kinds, x.upos, y.upos)
    add2(sink, T("seam kinds word ."), kinds, x.word)
    add2(sink, T("seam kinds . word"), kinds, y.word)
    add3(sink, T("seam kinds closing opening"), kinds, a.closing, b.opening)
    add4(sink, T("seam role edges side"), b.member.role, b.opening, b.closing, side)
    add3(sink, T("seam role first side"), b.member.kind, y.word, side)
    add2(sink, T("seam upos capital"), x.upos, y.capital)
    add3(sink, T("seam xpos xpos xpos"), x.xpos, y.xpos, z.xpos if z else 0)
    add3(sink, T("seam xpos. xpos xpos"), w.xpos if w else 0, x.xpos, y.xpos)
    cdef float words = join_lift(
        language.word_model, w.word_id if w else NONE, x.word_id, y.word_id, z.word_id if z else NONE
    )
    cdef float classes = lift(language.class_model, x.word_class, y.word_class)
    return (
        weigh(sink, T("word model"), words) + weigh(sink, T("class model"), classes)
        + weigh(sink, join(T("word model kinds"), kinds), 0.5 * words) + total(sink)
    )


cdef float score_triple(Sink* sink, const Member* family,
                        const Member* a, const Member* b, const Member* c, int side) noexcept nogil:
    """`a` is NULL at the family's start, and `c` at its end."""
    cdef atom_t upos = family.token.upos
    add4(sink, T("roles roles roles"), a.role if a else 0, b.role, c.role if c else 0, side)
    add5(sink, T("kinds kinds kinds"), a.kind if a else 0, b.kind, c.kind if c else 0, side, upos)
    add4(sink, T("kinds word kinds"), a.kind if a else 0, b.token.word, c.kind if c else 0, side)
    return total(sink)


cdef float score_edge(Sink* sink, Language language, const Member* family,
                      const Variant* outer, int side) noexcept nogil:
    """`outer` is the family's first member (side 0) or its last."""
    cdef const Token* word = outer.last[0] if side else outer.first[0]
    cdef atom_t role = fold(outer.member.role, side)
    add2(sink, T("edge role upos"), role, family.token.upos)
    add2(sink, T("edge role above"), role, family.role)
    add2(sink, T("edge role siblings"), role, family.parts)
    add2(sink, T("edge role marks"), role, family.marks)
    add3(sink, T("edge role inner"), role, outer.opening, outer.closing)
    add3(sink, T("edge word above"), word.word, family.kind, side)
    add3(sink, T("edge xpos above"), word.xpos, family.kind, side)
    add3(sink, T("edge capital"), capital_rank(word), family.capital, side)
    if family.token.head >= 0:
        return total(sink)
    add2(sink, T("sentence word"), word.word, side)
    add3(sink, T("sentence xpos marks"), word.xpos, family.marks, side)
    add3(sink, T("sentence capital"), word.capital, family.capital, side)
    cdef float words = (
        lift(language.word_model, word.word_id, END) if side
        else lift(language.word_model, START, word.word_id)
    )
    return weigh(sink, T("word model"), words) + total(sink)
