"""Predicts what a nearly full tree leaves open, from the tree alone: heads, labels, alternatives and optional words.

Each prediction is a softmax over linear scores. No feature looks at the order, or at the answer when the bag has it, so
every word of a training tree is an example.

    classifier = AttachmentClassifier(bag, weights)  # "ran" over "dog", and an unattached "The": the tokens 0, 1 and 2
    classifier.heads(2)  # [-5.1, -0.01, -inf, -9.3]: the log probability of each head, and of being the root
"""

from cymem.cymem cimport Pool
from libc.math cimport INFINITY, expf, fabsf
from libc.stdint cimport uint64_t

from linearize.core._hashing cimport atom_t, fold, string_atom
from linearize.core._memory cimport NONE, bit
from linearize.encoding._bag cimport MAX_TAG_FEATURES, Bag, Token
from linearize.scoring._classifier cimport Classifier, log_softmax
from linearize.scoring._family cimport Families, Member, capital_rank, describe_families, size_class
from linearize.scoring._weights cimport ROW, Accumulator, T, Weights, total, total_rows, weigh
from linearize.scoring._weights cimport add1, add2, add3, add4, add5

cdef float RATE = 0.08
cdef float NEGLIGIBLE = 0.003  # an error in probability below this causes no update
cdef float SURE = -0.05  # a label above this log probability is fixed in the first pass
cdef int MAX_DEPTH = 3
cdef atom_t PUNCT = string_atom("PUNCT")

cdef enum:
    MAX_KIN = 16  # dependents of one head that features look at

cdef enum:
    HEADS, CHOICES, KEEPING  # the kinds of decision


# Features of a token and its ancestors only, so that they reveal nothing about a subtree that was detached from it.
cdef struct TokenContext:
    const Token* token
    atom_t label      # given or predicted; else 0
    atom_t tag        # the XPOS; the form of punctuation; the UPOS of a word with choices
    atom_t role       # the label, or else the tag
    atom_t stem       # the lemma, or else the word
    int depth
    int kin_count
    int kin[MAX_KIN]  # its first dependents


cdef class AttachmentClassifier(Classifier):
    """With a Learner, each method also takes the right answer, and moves the weights towards it."""

    cdef Pool pool
    cdef Bag bag
    cdef int question, token  # the decision being scored, and the token that it is about
    cdef uint64_t dropped     # for KEEPING: a bit for each of the token's siblings, as its head lists them
    cdef Families families
    cdef Token nothing
    cdef TokenContext* nodes  # by token, and then one that stands above all fragments
    cdef float* scores        # by outcome of the current decision

    def __init__(self, Bag bag not None, Weights weights not None):
        cdef int i
        cdef TokenContext* node
        cdef TokenContext* head
        self.pool, self.bag = Pool(), bag
        self.use(weights)
        self.families = describe_families(bag, self.pool.alloc(2 * bag.length, sizeof(Member)))
        self.nodes = <TokenContext*>self.pool.alloc(bag.length + 1, sizeof(TokenContext))
        self.scores = <float*>self.pool.alloc(bag.form_count + ROW, sizeof(float))
        self.nodes[bag.length].token, self.nothing.head = &self.nothing, NONE
        for i in range(bag.length):
            node = &self.nodes[i]
            node.token = &bag.tokens[i]
            node.tag = node.token.xpos if node.token.form_count == 1 else fold(node.token.upos, 0)
            if node.token.upos == PUNCT:
                node.tag = node.token.word or node.tag
            node.stem = node.token.lemma or node.token.word
            self.set_label(i, node.token.label)
            head = self.above(node)
            node.depth = min(head.depth + 1, MAX_DEPTH)
            if head.kin_count < MAX_KIN:
                head.kin[head.kin_count], head.kin_count = i, head.kin_count + 1

    cdef inline TokenContext* above(self, const TokenContext* node) noexcept nogil:
        return &self.nodes[node.token.head if node.token.head >= 0 else self.bag.length]

    cdef void set_label(self, int token, atom_t label) noexcept nogil:
        cdef TokenContext* node = &self.nodes[token]
        node.label, node.role = label, label if label and node.token.upos != PUNCT else node.tag

    cdef int check(self, int token) except -1:
        if not 0 <= token < self.bag.length:
            raise IndexError("there is no such token")
        return 0

    cdef float score(self, int outcome) noexcept nogil:
        if self.question == HEADS:
            if self.token <= outcome < self.token + self.bag.tokens[self.token].size:
                return -INFINITY
            return self.score_arc(outcome, self.token)
        if self.question == CHOICES:
            return self.score_form(self.token, outcome)
        return self.score_keeping(self.token) if outcome else 0

    cdef list answer(self, int question, int token, int count, int right):
        """The log probability of each outcome."""
        self.question, self.token = question, token
        self.predict(self.scores, count)
        if right != NONE:
            self.learn_softmax(self.scores, count, right, NEGLIGIBLE)
            self.step(RATE)
        return [self.scores[outcome] for outcome in range(count)]

    # Heads

    cdef float score_arc(self, int head, int token) noexcept nogil:
        cdef Accumulator* acc = self.acc
        cdef const TokenContext* h = &self.nodes[head]
        cdef const TokenContext* g = self.above(h)
        cdef const TokenContext* s
        cdef const Member* d = &self.families.dependents[token]
        cdef const Token* m = d.token
        cdef atom_t upos = h.token.upos, roles = 0
        cdef int i, alike = 0, count = 0
        add2(acc, T("arc role tag"), d.role, h.tag)
        add3(acc, T("arc role upos role"), d.role, upos, h.role)
        add3(acc, T("arc role tag tag"), d.role, m.xpos, h.tag)
        add3(acc, T("arc upos upos depth"), m.upos, upos, h.depth)
        add2(acc, T("arc kind stem"), d.kind, h.stem)
        add2(acc, T("arc kind class"), d.kind, h.token.word_class)
        add2(acc, T("arc word stem"), m.word, h.stem)
        add2(acc, T("arc word class"), m.word, h.token.word_class)
        add2(acc, T("arc class stem"), m.word_class, h.stem)
        add3(acc, T("arc word tag"), d.kind, m.word, h.tag)
        add2(acc, T("arc word role"), m.word, h.role)
        add3(acc, T("arc class class"), d.kind, m.word_class, h.token.word_class)
        add3(acc, T("arc marker stem"), d.kind, d.marker, h.stem)
        add3(acc, T("arc marker class"), d.kind, d.marker, h.token.word_class)
        add4(acc, T("arc marker upos role"), d.kind, d.marker, upos, h.role)
        add3(acc, T("arc shape shape"), d.kind, m.spelling.shape, h.token.spelling.shape)
        add3(acc, T("arc feats feats"), d.kind, m.feats, h.token.feats)
        add4(acc, T("arc parts upos depth"), d.kind, d.parts, upos, h.depth)
        add4(acc, T("arc marks role depth"), d.kind, d.marks, h.role, h.depth)
        add4(acc, T("arc size role depth"), d.kind, d.size, h.role, h.depth)
        add4(acc, T("arc capital role depth"), d.capital, m.upos, h.role, h.depth)
        add3(acc, T("arc capital capital"), d.kind, d.capital, capital_rank(h.token))
        add4(acc, T("arc role role above"), d.role, h.role, g.token.upos, g.role)
        add3(acc, T("arc word upos above"), m.word, upos, g.stem)
        add3(acc, T("arc alike"), d.kind, m.spelling.suffixes[1] == h.token.spelling.suffixes[1], m.xpos == h.tag)
        for i in range(h.kin_count):
            if h.kin[i] != token:
                s = &self.nodes[h.kin[i]]
                add3(acc, T("arc role upos sibling"), d.role, upos, s.role)
                add4(acc, T("arc role role sibling"), d.role, h.role, s.role, s.token.upos)
                add3(acc, T("arc word sibling"), m.word, upos, s.role)
                add3(acc, T("arc role sibling word"), d.role, upos, s.token.word)
                add2(acc, T("arc word sibling word"), d.marker or m.word, s.token.word)
                add3(acc, T("arc feats sibling feats"), d.role, m.feats, fold(s.role, s.token.feats))
                add3(acc, T("arc capital sibling capital"), d.capital, capital_rank(s.token), m.upos)
                roles, count, alike = roles | bit(fold(s.role, 0)), count + 1, alike + (s.role == d.role)
        add3(acc, T("arc siblings"), d.role, upos, fold(roles, 0))
        add5(acc, T("arc counts"), d.role, upos, size_class(count), alike, h.depth)
        return total(acc)

    def heads(self, int token, int right=NONE):
        """The log probability of each token being this token's head, and last, of this token being the root."""
        self.check(token)
        return self.answer(HEADS, token, self.bag.length + 1, right)

    # Labels

    cdef void add_label_features(self, int token) noexcept nogil:
        cdef Accumulator* acc = self.acc
        cdef const TokenContext* m = &self.nodes[token]
        cdef const TokenContext* h = self.above(m)
        cdef const TokenContext* other
        cdef const Member* d = &self.families.dependents[token]
        cdef atom_t tags = fold(fold(m.token.upos, 0), h.token.upos)
        cdef int i
        add1(acc, T("label upos"), m.token.upos)
        add2(acc, T("label tag tag"), m.tag, h.tag)
        add2(acc, T("label word upos"), m.token.word, tags)
        if m.token.upos == PUNCT:
            return
        add3(acc, T("label role marked"), tags, h.role, d.marker != 0)
        add2(acc, T("label class"), tags, m.token.word_class)
        add3(acc, T("label stem marked"), m.token.upos, h.stem, d.marker != 0)
        add2(acc, T("label head class"), tags, h.token.word_class)
        add2(acc, T("label marker"), tags, d.marker)
        add2(acc, T("label feats"), tags, m.token.feats)
        add2(acc, T("label head feats"), tags, h.token.feats)
        add3(acc, T("label capital size"), tags, d.capital, d.size)
        add3(acc, T("label shapes"), tags, m.token.spelling.shape, h.token.spelling.shape)
        for i in range(m.kin_count):
            other = &self.nodes[m.kin[i]]
            add2(acc, T("label child"), tags, other.role)
            add2(acc, T("label child word"), m.token.upos, other.token.word if other.token.size == 1 else other.tag)
        for i in range(h.kin_count):
            if h.kin[i] != token:
                other = &self.nodes[h.kin[i]]
                add3(acc, T("label sibling"), tags, other.role, d.marker != 0)
                add3(acc, T("label sibling tag"), m.token.upos, h.tag, self.kind_of(h.kin[i]))

    cdef inline atom_t kind_of(self, int token) noexcept nogil:
        cdef const Member* member = &self.families.dependents[token]
        return fold(fold(self.nodes[token].tag, member.marker != 0), member.capital > 1)

    cdef int best_label(self, int token, int count) noexcept nogil:
        """Return the best label, leaving the log probabilities in `scores` and the features in the accumulator."""
        cdef int label, best = 0
        self.acc.count = 0
        self.add_label_features(token)
        total_rows(self.acc, self.scores)
        log_softmax(self.scores, count)
        for label in range(count):
            if self.scores[label] > self.scores[best]:
                best = label
        return best

    def labels(self, list tokens not None, list names not None, float margin):
        """By token, the labels within the margin of its best: a log probability and an index for each, best first.

        The most confident labels are fixed first and inform the others: a verb with a subject takes no second one.
        """
        cdef int token, best, count = min(len(names), ROW)
        found, doubts = {}, []
        for token in tokens:
            self.check(token)
            best = self.best_label(token, count)
            if self.scores[best] > SURE:
                found[token] = [(self.scores[best], best)]
                self.set_label(token, string_atom(names[best]))
            else:
                doubts.append((-self.scores[best], token))
        for _, token in sorted(doubts):
            best = self.best_label(token, count)
            near = [(self.scores[i], i) for i in range(count) if self.scores[i] >= self.scores[best] - margin]
            found[token] = sorted(near, reverse=True)
            self.set_label(token, string_atom(names[best]))
        self.acc.count = 0
        return found

    def learn_label(self, int token, int count, int right):
        cdef int label
        cdef float error
        self.check(token)
        self.best_label(token, min(count, ROW))
        for label in range(min(count, ROW)):
            error = (label == right) - expf(self.scores[label])
            if fabsf(error) > NEGLIGIBLE:
                self.push_in_row(label, error)
        self.step(RATE)

    # Choices

    cdef float score_form(self, int token, int index) noexcept nogil:
        cdef Accumulator* acc = self.acc
        cdef const TokenContext* m = &self.nodes[token]
        cdef const TokenContext* h = self.above(m)
        cdef const TokenContext* other
        cdef const Token* form = &m.token.forms[index]
        cdef atom_t word = form.word, tag = fold(form.xpos, form.spelling.suffixes[0])
        cdef int i, head = m.token.head if m.token.head >= 0 else token
        cdef bint marked
        add2(acc, T("form rivals"), word, form.choice.alternatives)
        add2(acc, T("form sightings"), tag, form.choice.sightings)
        add2(acc, T("form label"), word, m.label)
        add3(acc, T("form label tag"), word, m.label, h.tag)
        add2(acc, T("form stem"), word, h.stem)
        add2(acc, T("form initial"), word, h.token.spelling.initial)
        add3(acc, T("form initial siblings"), word, h.token.spelling.initial, self.families.dependents[head].parts)
        add2(acc, T("form parts"), word, self.families.dependents[token].parts)
        add3(acc, T("form's tag parts"), tag, self.families.dependents[token].parts, m.depth)
        add3(acc, T("form's tag class"), tag, form.word_class, h.token.word_class)
        add4(acc, T("form's tag marker"), tag, self.families.dependents[token].marker, h.token.upos, m.depth)
        add3(acc, T("form's tag capital"), tag, form.capital, m.label)
        add2(acc, T("form class"), word, h.token.word_class)
        add3(acc, T("form's tag label tag"), tag, m.label, h.tag)
        add3(acc, T("form's tag label stem"), tag, m.label, h.stem)
        add4(acc, T("form's tag label role size"), tag, m.label, h.role, m.kin_count)
        for i in range(MAX_TAG_FEATURES):
            if h.token.tag_features[i]:
                add3(acc, T("form's tag trait"), tag, m.label, h.token.tag_features[i])
        for i in range(m.kin_count):
            other = &self.nodes[m.kin[i]]
            add2(acc, T("form child"), word, other.role)
            add2(acc, T("form child stem"), word, other.stem)
            add3(acc, T("form's tag child"), tag, m.label, other.role)
            add3(acc, T("form's tag child tag"), tag, other.role, other.tag)
            add3(acc, T("form's tag child word"), tag, other.role, other.token.word)
            add2(acc, T("form's tag child stem"), tag, other.stem)
            add2(acc, T("form's tag child's tag"), tag, other.tag)
            add2(acc, T("form child's tag"), word, other.tag)
        for i in range(h.kin_count):
            if h.kin[i] != token:
                other = &self.nodes[h.kin[i]]
                marked = self.families.dependents[h.kin[i]].marker != 0
                add3(acc, T("form sibling tag"), word, other.role, other.tag)
                add3(acc, T("form sibling word"), word, other.role, other.token.word)
                add2(acc, T("form sibling stem"), word, other.stem)
                add3(acc, T("form sibling initial"), word, other.token.upos, other.token.spelling.initial)
                add4(acc, T("form sibling kind"), word, other.token.relation, other.tag, marked)
                add4(acc, T("form's tag sibling"), tag, m.label, other.role, other.tag)
        return total(acc) + weigh(acc, T("form share"), form.choice.log_share)

    def choices(self, int token, int right=NONE):
        """The log probability of each of the token's choices, with its index in the input; likeliest form first."""
        self.check(token)
        cdef const Token* forms = self.bag.tokens[token].forms
        indices = [forms[i].choice.index for i in range(self.bag.tokens[token].form_count)]
        log_probs = self.answer(CHOICES, token, len(indices), NONE if right == NONE else indices.index(right))
        return list(zip(log_probs, indices))

    # Optional words

    cdef float score_keeping(self, int token) noexcept nogil:
        cdef Accumulator* acc = self.acc
        cdef const TokenContext* m = &self.nodes[token]
        cdef const TokenContext* h = self.above(m)
        cdef const TokenContext* g = self.above(h)
        cdef const TokenContext* other
        cdef atom_t word = m.token.word, role = m.role, state
        cdef int i, kept = 0, waiting = 0, alternatives = 0
        add2(acc, T("keep role tag"), role, h.tag)
        add3(acc, T("keep role upos role"), role, h.token.upos, h.role)
        add3(acc, T("keep word tag"), word, role, h.tag)
        add3(acc, T("keep word role"), word, role, h.role)
        add2(acc, T("keep word stem"), word, h.stem)
        add2(acc, T("keep role stem"), role, h.stem)
        add2(acc, T("keep word class"), word, h.token.word_class)
        add3(acc, T("keep word initial"), word, h.token.spelling.initial, h.kin_count)
        add3(acc, T("keep feats feats"), role, m.token.feats, h.token.feats)
        add3(acc, T("keep word above"), word, h.role, g.stem)
        add3(acc, T("keep word above class"), word, h.role, g.token.word_class)
        add4(acc, T("keep role above"), role, h.role, h.tag, g.tag)
        add4(acc, T("keep capital"), capital_rank(m.token), m.token.upos, h.role, h.depth)
        for i in range(h.kin_count):
            if h.kin[i] != token:
                other = &self.nodes[h.kin[i]]
                if not other.token.optional:
                    state = T("required")
                elif h.kin[i] > token:
                    state, waiting, alternatives = T("waiting"), waiting + 1, alternatives + (other.role == role)
                elif self.dropped & bit(i):
                    state = T("dropped")
                else:
                    state, kept = T("kept"), kept + 1
                add4(acc, T("keep role sibling"), role, state, other.role, h.token.upos)
                add4(acc, T("keep role role sibling"), role, state, other.role, h.role)
                add4(acc, T("keep word sibling"), word, state, other.role, other.tag)
                add3(acc, T("keep word sibling word"), word, state, other.token.word)
                add4(acc, T("keep feats sibling feats"), m.token.feats, state, other.role, other.token.feats)
                add3(acc, T("keep capital sibling"), capital_rank(m.token), state, capital_rank(other.token))
        add4(acc, T("keep counts"), role, kept, waiting, alternatives)
        add4(acc, T("keep counts role"), role, h.role, kept, alternatives)
        add1(acc, T("keep word"), word)
        return total(acc)

    def keeping(self, int token, dropped, int right=NONE):
        """Log probabilities of dropping and of keeping the token. `dropped` has a bit per earlier dropped sibling."""
        self.check(token)
        cdef const TokenContext* head = self.above(&self.nodes[token])
        self.dropped = sum([(dropped >> head.kin[i] & 1) << i for i in range(head.kin_count)])
        return self.answer(KEEPING, token, 2, right)
