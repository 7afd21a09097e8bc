"""Table 1 of Zhang (2013): the features of best-first search, scored one action at a time.

Names follow the table: w is WORD and p is POS; h is the head, m the modifier, s and s2 its siblings,
b a word between h and m, B the first word of the right subtree; l and r mark outermost dependents.
Beyond the table, lx is the label of x, and there are features of spelling, of word choice and of n-gram models.

"The dog" scores score_word() for each word, score_completion() for "The", which can take no more dependents, and
score_join() for the arc and the boundary between them. As a whole sentence it adds score_sentence().
"""

from libc.string cimport memset

from .scoring._freedom cimport add_freedom, freedom
from .core._hashing cimport fold, join
from .encoding._constraints cimport LEFT, RIGHT
from .language._language cimport Language
from .core._memory cimport bit, lowest_bit, prefetch
from .language._ngram cimport END, START, Context, Ngram
from .scoring._sums cimport defer, memo_for, recall
from .scoring._weights cimport T, add1, add2, add3, add4, add5, bucket, total


cdef inline int norm(int value) noexcept nogil:
    """The paper's classes of sizes and distances."""
    return value if value <= 5 else 6 if value <= 10 else 7 if value <= 20 else 8 if value <= 40 else 9


cdef inline int lift_class(Ngram model, int earlier, int previous, int word) noexcept nogil:
    """The bucketed gain in the word's log probability from knowing `previous`.

    If `earlier` is not -1, it is the further gain from knowing `earlier` too.
    """
    cdef Context before, context, after
    cdef float bigram = model.bigram(previous, word, model.find(previous, word))
    if earlier < 0:
        return bucket(bigram - model.unigram(word), 3, 30)
    before = model.after(earlier)
    model.score(&before, previous, &context)
    return bucket(model.score(&context, word, &after) - bigram, 3, 30)


cdef void from_leaf(Subtree* subtree, int leaf, const Leaf* leaves) noexcept nogil:
    memset(subtree, 0, sizeof(Subtree))
    subtree.root = leaf
    subtree.sides[LEFT].edge[0], subtree.sides[RIGHT].edge[0] = leaves[leaf].edges[LEFT], leaves[leaf].edges[RIGHT]
    subtree.size, subtree.required = 1, not leaves[leaf].form.optional
    subtree.label = -1
    subtree.dependent = -1


cdef void attach(Subtree* joined, const Subtree* head, const Subtree* dependent, int side,
                 const Leaf* leaves) noexcept nogil:
    """Describe the subtree that has `dependent` on `side` of `head`; scores are left to the caller."""
    cdef Side* near = &joined.sides[side]
    cdef const Side* facing = &dependent.sides[1 - side]
    cdef int i
    joined[0] = head[0]
    joined.size += dependent.size
    joined.required += dependent.required
    joined.label = -1
    for i in range(3):
        if i < dependent.size:
            near.edge[i] = dependent.sides[side].edge[i]
        else:
            near.edge[i] = head.sides[side].edge[i - dependent.size]
        if i >= head.size:
            joined.sides[1 - side].edge[i] = facing.edge[i - head.size]
    near.neighbour = near.neighbour or facing.edge[0]
    near.inner = near.outer
    near.outer = dependent.root
    near.inner_label = near.outer_label
    near.outer_label = leaves[dependent.root].form.label
    near.valency += 1
    near.width += dependent.size
    near.tags |= dependent.sides[LEFT].tags | dependent.sides[RIGHT].tags | bit(leaves[dependent.root].pos - 1)
    near.structure = fold(near.structure, identify(dependent))


cdef atom_t identify(const Subtree* subtree) noexcept nogil:
    """Equal for subtrees with the same words, tags and tree, however they were derived."""
    return fold(fold(subtree.root, subtree.sides[LEFT].structure), subtree.sides[RIGHT].structure)


# The keys of a join's groups of features that depend on two or three leaves alone.
cdef struct Keys:
    atom_t arc, sibling, bigram


cdef inline int distance(const Subtree* head, const Subtree* dependent, int side) noexcept nogil:
    return 2 * norm(head.sides[side].width + dependent.sides[1 - side].width + 1) + side


cdef inline Keys keys_of(const Features* features, const Subtree* head, const Subtree* dependent,
                         int side) noexcept nogil:
    cdef int inner = head.sides[side].edge[0], outer = dependent.sides[1 - side].edge[0]
    cdef atom_t salt = features.salt
    return Keys(
        join(join(join(T("arc") + salt, head.root), dependent.root), distance(head, dependent, side)),
        join(join(join(T("sibling") + salt, head.root), dependent.root), 2 * head.sides[side].outer + side),
        join(join(join(T("bigram") + salt, inner if side == RIGHT else outer), outer if side == RIGHT else inner), 0),
    )


cdef void expect_join(const Features* features, const Subtree* head, const Subtree* dependent, int side) noexcept nogil:
    """Prefetch the memos that score_join() will read."""
    cdef Keys keys = keys_of(features, head, dependent, side)
    prefetch(memo_for(&features.sums, keys.arc))
    prefetch(memo_for(&features.sums, keys.sibling))
    prefetch(memo_for(&features.sums, keys.bigram))


cdef inline void add_size(Accumulator* acc, const Leaf* h, int size) noexcept nogil:
    add3(acc, T("wh ph size"), h.word, h.pos, norm(size))
    add2(acc, T("wh size"), h.word, norm(size))
    add2(acc, T("ph size"), h.pos, norm(size))


cdef float score_word(Features* features, int leaf) noexcept nogil:
    cdef Accumulator* acc = &features.acc
    cdef const Leaf* h = &features.leaves[leaf]
    add_size(acc, h, 1)
    add2(acc, T("suffix1 p"), h.form.spelling.suffixes[0], h.pos)
    add2(acc, T("suffix2 p"), h.form.spelling.suffixes[1], h.pos)
    add2(acc, T("suffix3 p"), h.form.spelling.suffixes[2], h.pos)
    add2(acc, T("shape p"), h.form.spelling.shape, h.pos)
    if freedom(h.form):
        add_freedom(acc, h.form, h.pos, features.tokens, features.length)
    if h.form.part_count:
        add3(acc, T("p edges"), h.pos, features.leaves[h.edges[LEFT]].pos, features.leaves[h.edges[RIGHT]].pos)
    return total(acc)


cdef void add_arc(Accumulator* acc, const Leaf* h, const Leaf* m, int dir, int dist) noexcept nogil:
    add3(acc, T("wh ph dir"), h.word, h.pos, dir)
    add2(acc, T("wh dir"), h.word, dir)
    add2(acc, T("ph dir"), h.pos, dir)
    add3(acc, T("wm pm dir"), m.word, m.pos, dir)
    add2(acc, T("wm dir"), m.word, dir)
    add2(acc, T("pm dir"), m.pos, dir)
    add3(acc, T("wh ph dist"), h.word, h.pos, dist)
    add2(acc, T("wh dist"), h.word, dist)
    add2(acc, T("ph dist"), h.pos, dist)
    add3(acc, T("wm pm dist"), m.word, m.pos, dist)
    add2(acc, T("wm dist"), m.word, dist)
    add2(acc, T("pm dist"), m.pos, dist)
    add5(acc, T("wh ph wm pm dir"), h.word, h.pos, m.word, m.pos, dir)
    add5(acc, T("wh ph wm pm dist"), h.word, h.pos, m.word, m.pos, dist)
    add4(acc, T("wh ph pm dir"), h.word, h.pos, m.pos, dir)
    add4(acc, T("wh ph pm dist"), h.word, h.pos, m.pos, dist)
    add4(acc, T("ph wm pm dir"), h.pos, m.word, m.pos, dir)
    add4(acc, T("ph wm pm dist"), h.pos, m.word, m.pos, dist)
    add3(acc, T("ph pm dir"), h.pos, m.pos, dir)
    add3(acc, T("ph pm dist"), h.pos, m.pos, dist)
    cdef atom_t lm = m.form.label
    if lm:
        add2(acc, T("lm dist"), lm, dist)
        add3(acc, T("lm ph dir"), lm, h.pos, dir)
        add3(acc, T("lm pm dir"), lm, m.pos, dir)
        add3(acc, T("lm wh dir"), lm, h.word, dir)
        add3(acc, T("lm wm dir"), lm, m.word, dir)
        add4(acc, T("lm lh pm dir"), lm, h.form.label, m.pos, dir)


cdef void add_sibling(Accumulator* acc, const Leaf* h, const Leaf* m, const Leaf* s, int dir) noexcept nogil:
    add4(acc, T("ph pm ps dir"), h.pos, m.pos, s.pos, dir)
    add3(acc, T("ph ps dir"), h.pos, s.pos, dir)
    add3(acc, T("pm ps dir"), m.pos, s.pos, dir)
    add3(acc, T("wh ws dir"), h.word, s.word, dir)
    add3(acc, T("wm ws dir"), m.word, s.word, dir)
    add3(acc, T("ph ws dir"), h.pos, s.word, dir)
    add3(acc, T("pm ws dir"), m.pos, s.word, dir)
    add3(acc, T("wh ps dir"), h.word, s.pos, dir)
    add3(acc, T("wm ps dir"), m.word, s.pos, dir)


cdef void add_lifts(Features* features, const Token* a, const Token* b, const Token* c) noexcept nogil:
    """Add the n-gram models' features for two or three adjacent words; `a` is NULL for two."""
    cdef int words = lift_class((<Language>features.language).word_model, a.word_id if a else -1, b.word_id, c.word_id)
    add2(&features.acc, T("word lift"), a != NULL, words)
    if a == NULL:
        add1(
            &features.acc, T("class lift"),
            lift_class((<Language>features.language).class_model, -1, b.word_class, c.word_class),
        )


cdef void add_bigram(Features* features, const Leaf* a, const Leaf* b) noexcept nogil:
    cdef Accumulator* acc = &features.acc
    add2(acc, T("wB-1 wB"), a.word, b.word)
    add2(acc, T("pB-1 pB"), a.pos, b.pos)
    add2(acc, T("wB-1 pB"), a.word, b.pos)
    add2(acc, T("pB-1 wB"), a.pos, b.word)
    add2(acc, T("shapeB-1 shapeB"), a.form.spelling.shape, b.form.spelling.shape)
    add2(acc, T("shapeB pB"), b.form.spelling.shape, b.pos)
    if features.language:
        add_lifts(features, NULL, a.form, b.form)


cdef inline void add_trigrams(Features* features, const Side* before, const Side* after) noexcept nogil:
    cdef Accumulator* acc = &features.acc
    cdef const Leaf* leaves = features.leaves
    cdef const Leaf* a = &leaves[before.edge[1]]
    cdef const Leaf* b = &leaves[before.edge[0]]
    cdef const Leaf* c = &leaves[after.edge[0]]
    cdef const Leaf* d = &leaves[after.edge[1]]
    if after.edge[1] != NOTHING:
        add3(acc, T("wB-1 wB wB+1"), b.word, c.word, d.word)
        add3(acc, T("pB-1 pB pB+1"), b.pos, c.pos, d.pos)
        add3(acc, T("pB-1 wB pB+1"), b.pos, c.word, d.pos)
        if features.language:
            add_lifts(features, b.form, c.form, d.form)
    if before.edge[1] != NOTHING:
        add3(acc, T("wB-2 wB-1 wB"), a.word, b.word, c.word)
        add3(acc, T("pB-2 pB-1 pB"), a.pos, b.pos, c.pos)
        add3(acc, T("pB-2 wB-1 pB"), a.pos, b.word, c.pos)
        if features.language:
            add_lifts(features, a.form, b.form, c.form)


cdef inline void add_labels(Accumulator* acc, const Leaf* leaves, const Subtree* head, const Subtree* dependent,
                            int dir) noexcept nogil:
    """The siblings' labels are given or built. The modifier's is built after it is scored, so it counts if given."""
    cdef const Side* near = &head.sides[dir]
    cdef const Leaf* h = &leaves[head.root]
    cdef const Leaf* m = &leaves[dependent.root]
    cdef atom_t lm = m.form.label, ls = near.outer_label
    if lm:
        add3(acc, T("lm ls dir"), lm, ls, dir)
        add4(acc, T("lm ls ph dir"), lm, ls, h.pos, dir)
        add4(acc, T("lm ls ls2 dir"), lm, ls, near.inner_label, dir)
        add4(acc, T("lm ls wm dir"), lm, ls, m.word, dir)
        add4(acc, T("lm ls ws dir"), lm, ls, leaves[near.outer].word, dir)
        add4(acc, T("lm ls size dir"), lm, ls, norm(dependent.size), dir)
        add3(acc, T("lm w-far dir"), lm, leaves[dependent.sides[dir].edge[0]].word, dir)
        add4(acc, T("lm ls w-near dir"), lm, ls, leaves[dependent.sides[1 - dir].edge[0]].word, dir)
        add3(acc, T("lm shape0 dir"), lm, leaves[dependent.sides[LEFT].edge[0]].form.capital, dir)
    elif ls:
        add4(acc, T("ph pm ls dir"), h.pos, m.pos, ls, dir)


cdef void describe_arc(Features* features, const Subtree* head, const Subtree* dependent, int side) noexcept nogil:
    """Add the features that predict the label of a new arc."""
    cdef Accumulator* acc = &features.acc
    cdef const Leaf* h = &features.leaves[head.root]
    cdef const Leaf* m = &features.leaves[dependent.root]
    add3(acc, T("label ph pm dir"), h.pos, m.pos, side)
    add2(acc, T("label wm dir"), m.word, side)
    add3(acc, T("label wh pm dir"), h.word, m.pos, side)
    add3(acc, T("label ph lml dir"), h.pos, dependent.sides[LEFT].outer_label, side)
    add3(acc, T("label pm lml dir"), m.pos, dependent.sides[LEFT].outer_label, side)
    add3(acc, T("label pm ls dir"), m.pos, head.sides[side].outer_label, side)


cdef void score_join(Features* features, const Subtree* head, const Subtree* dependent, int side,
                     float* score) noexcept nogil:
    """Add the score of the new arc and word boundary to `score`, which is complete after the next settle()."""
    cdef Accumulator* acc = &features.acc
    cdef const Leaf* leaves = features.leaves
    cdef const Side* near = &head.sides[side]
    cdef const Side* facing = &dependent.sides[1 - side]
    cdef const Side* before = near if side == RIGHT else facing
    cdef const Side* after = facing if side == RIGHT else near
    cdef const Leaf* h = &leaves[head.root]
    cdef const Leaf* m = &leaves[dependent.root]
    cdef Keys keys = keys_of(features, head, dependent, side)
    if not recall(&features.sums, acc, keys.arc, score):
        add_arc(acc, h, m, side, distance(head, dependent, side))
        defer(&features.sums, acc, score, 0, keys.arc)
    if not recall(&features.sums, acc, keys.sibling, score):
        add_sibling(acc, h, m, &leaves[near.outer], side)
        defer(&features.sums, acc, score, 0, keys.sibling)
    if not recall(&features.sums, acc, keys.bigram, score):
        add_bigram(features, &leaves[before.edge[0]], &leaves[after.edge[0]])
        defer(&features.sums, acc, score, 0, keys.bigram)
    cdef atom_t pml = leaves[dependent.sides[LEFT].outer].pos, pmr = leaves[dependent.sides[RIGHT].outer].pos
    cdef atom_t ps = leaves[near.outer].pos, ps2 = leaves[near.inner].pos
    cdef atom_t beside_h = leaves[near.neighbour or facing.edge[0]].pos
    cdef atom_t beside_m = leaves[facing.neighbour or near.edge[0]].pos
    add_trigrams(features, before, after)
    add_labels(acc, leaves, head, dependent, side)
    add_size(acc, h, head.size + dependent.size)
    add5(acc, T("ph ph+-1 pm pm-+1 dir"), h.pos, beside_h, m.pos, beside_m, side)
    add4(acc, T("wh pm pml dir"), h.word, m.pos, pml, side)
    add4(acc, T("wh pm pmr dir"), h.word, m.pos, pmr, side)
    add4(acc, T("ph pm pml dir"), h.pos, m.pos, pml, side)
    add4(acc, T("ph pm pmr dir"), h.pos, m.pos, pmr, side)
    add5(acc, T("wh pm ps ps2 dir"), h.word, m.pos, ps, ps2, side)
    add5(acc, T("ph pm ps ps2 dir"), h.pos, m.pos, ps, ps2, side)
    cdef uint64_t between = near.tags | facing.tags
    while between:
        add4(acc, T("ph pm dir pb"), h.pos, m.pos, side, lowest_bit(between) + 1)
        between &= between - 1
    defer(&features.sums, acc, score, 0, 0)


cdef float score_completion(Features* features, const Subtree* subtree) noexcept nogil:
    cdef Accumulator* acc = &features.acc
    cdef const Leaf* h = &features.leaves[subtree.root]
    cdef const Leaf* hl = &features.leaves[subtree.sides[LEFT].outer]
    cdef const Leaf* hr = &features.leaves[subtree.sides[RIGHT].outer]
    cdef int lval = subtree.sides[LEFT].valency, rval = subtree.sides[RIGHT].valency
    add4(acc, T("wh ph whl phl"), h.word, h.pos, hl.word, hl.pos)
    add2(acc, T("ph phl"), h.pos, hl.pos)
    add3(acc, T("wh ph phl"), h.word, h.pos, hl.pos)
    add3(acc, T("ph whl phl"), h.pos, hl.word, hl.pos)
    add4(acc, T("wh ph whr phr"), h.word, h.pos, hr.word, hr.pos)
    add2(acc, T("ph phr"), h.pos, hr.pos)
    add3(acc, T("wh ph phr"), h.word, h.pos, hr.pos)
    add3(acc, T("ph whr phr"), h.pos, hr.word, hr.pos)
    add3(acc, T("wh ph lval"), h.word, h.pos, lval)
    add3(acc, T("wh ph rval"), h.word, h.pos, rval)
    add4(acc, T("wh ph lval rval"), h.word, h.pos, lval, rval)
    add2(acc, T("ph lval"), h.pos, lval)
    add2(acc, T("ph rval"), h.pos, rval)
    add3(acc, T("ph lval rval"), h.pos, lval, rval)
    if hl.word and hl.form.label or hr.word and hr.form.label:
        add2(acc, T("lh lhl"), h.form.label, hl.form.label if hl.word else 0)
        add2(acc, T("lh lhr"), h.form.label, hr.form.label if hr.word else 0)
    return total(acc)


cdef float score_sentence(Features* features, const Subtree* subtree) noexcept nogil:
    """What a subtree gains by covering the sentence: its edges, and its root's completion."""
    cdef Accumulator* acc = &features.acc
    cdef const Leaf* leaves = features.leaves
    cdef const Side* first = &subtree.sides[LEFT]
    cdef const Side* last = &subtree.sides[RIGHT]
    add1(acc, T("w0"), leaves[first.edge[0]].word)
    add2(acc, T("w0 w1"), leaves[first.edge[0]].word, leaves[first.edge[1]].word)
    add1(acc, T("w-1"), leaves[last.edge[0]].word)
    add2(acc, T("w-1 w-2"), leaves[last.edge[0]].word, leaves[last.edge[1]].word)
    add1(acc, T("p0"), leaves[first.edge[0]].pos)
    add2(acc, T("p0 p1"), leaves[first.edge[0]].pos, leaves[first.edge[1]].pos)
    add3(acc, T("p0 p1 p2"), leaves[first.edge[0]].pos, leaves[first.edge[1]].pos, leaves[first.edge[2]].pos)
    add1(acc, T("p-1"), leaves[last.edge[0]].pos)
    add2(acc, T("p-1 p-2"), leaves[last.edge[0]].pos, leaves[last.edge[1]].pos)
    add3(acc, T("p-1 p-2 p-3"), leaves[last.edge[0]].pos, leaves[last.edge[1]].pos, leaves[last.edge[2]].pos)
    add1(acc, T("shape0"), leaves[first.edge[0]].form.spelling.shape)
    if features.language:
        add1(acc, T("start lift"), lift_class(
            (<Language>features.language).word_model, -1, START, leaves[first.edge[0]].form.word_id
        ))
        add1(acc, T("end lift"), lift_class(
            (<Language>features.language).word_model, -1, leaves[last.edge[0]].form.word_id, END
        ))
    return score_completion(features, subtree)  # its total() takes in the features above
