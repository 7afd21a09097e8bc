"""Logistic regression for lexical selection: how likely each form is to be wanted, given the bag and no order.

    classifier = SelectionClassifier(bag, weights)  # for "They", "is" or "are", and an optional "of"
    classifier.choices()  # by form: [0, -3.1, 0, 0], the log odds against the word's best form
    classifier.keeping()  # by form: [0, 0, 0, -2.4], the log odds of keeping an optional word
"""

from cymem.cymem cimport Pool

from linearize.core._hashing cimport join
from linearize.encoding._bag cimport Bag, Token
from linearize.scoring._classifier cimport Classifier
from linearize.scoring._freedom cimport add_freedom
from linearize.scoring._weights cimport Accumulator, T, Weights, add2, add3, add4, total, weigh

from ._fits cimport VIEWS, measure_fits

cdef enum:
    MAX_FITTED = 256  # the most forms for which fits are measured; in a larger bag every word has a good neighbour
    MAX_KIN = 30      # siblings, and dependents, that a word is paired with
    CLASSES = 8       # buckets for a bag's length, and for its share of required words
    MAX_COPY = 4

cdef enum:
    CHOOSING, KEEPING  # the two kinds of decision

cdef enum:
    HEAD, SIBLING, DEPENDENT

cdef float RATE = 0.02
cdef float MAX_FIT = 6
cdef float FIT_SCALE = 3  # makes the few real features learn faster than the many rare ones


cdef class SelectionClassifier(Classifier):
    cdef Pool pool
    cdef Bag bag
    cdef int index, question  # the token whose forms are being scored, and the kind of decision
    cdef float* fits  # [view, form]

    def __init__(self, Bag bag not None, Weights weights not None):
        cdef int view
        self.pool, self.bag = Pool(), bag
        self.fits = <float*>self.pool.alloc(VIEWS * bag.form_count, sizeof(float))
        for view in range(VIEWS if bag.form_count <= MAX_FITTED else 0):
            measure_fits(bag, view, self.fits + view * bag.form_count)
        self.use(weights)

    cdef float fit(self, const Token* token, int choice, int view, int question) noexcept nogil:
        """The form's clipped fit. When choosing among alternatives, it is relative to the commonest form's."""
        cdef const float* fits = self.fits + view * self.bag.form_count + token.forms[0].form_id
        return max(-MAX_FIT, min(fits[choice] - (fits[0] if question == CHOOSING else 0), MAX_FIT))

    cdef void add_kin(self, const Token* form, int question, const Token* kin, int kinship) noexcept nogil:
        add4(self.acc, T("word kin word"), question, kinship, form.word, kin.word)
        add4(self.acc, T("word kin xpos"), question, kinship, form.word, kin.xpos + kin.label + kin.optional)
        add4(self.acc, T("xpos kin word"), question, kinship, form.xpos, kin.word)
        add4(self.acc, T("xpos kin xpos"), question, kinship, form.xpos, kin.xpos + kin.label + kin.optional)

    cdef void add_family(self, const Token* token, const Token* form, int question) noexcept nogil:
        """Add features that pair the form with its given head, siblings and dependents."""
        cdef const Token* head = &self.bag.tokens[token.head] if token.head >= 0 else NULL
        if head:
            self.add_kin(form, question, head, HEAD)
            self.add_dependents(head, token, form, question, SIBLING)
        self.add_dependents(token, token, form, question, DEPENDENT)

    cdef void add_dependents(self, const Token* head, const Token* token, const Token* form, int question,
                             int kinship) noexcept nogil:
        cdef int child = 1, count = 0
        while child < head.size and count < MAX_KIN:
            if &head[child] != token:
                self.add_kin(form, question, &head[child], kinship)
            child, count = child + head[child].size, count + 1

    cdef float score(self, int choice) noexcept nogil:
        cdef Accumulator* acc = self.acc
        cdef int index = self.index, question = self.question
        cdef const Token* token = &self.bag.tokens[index]
        cdef const Token* form = &token.forms[choice]
        cdef int view, copy = min(index - token.duplicate, MAX_COPY)
        cdef int plenty = CLASSES * self.bag.required // self.bag.length
        cdef float fit, score = 0
        add_freedom(acc, form, form.xpos, self.bag.tokens, self.bag.length)
        self.add_family(token, form, question)
        add3(acc, T("label xpos"), question, form.label, form.xpos)
        for view in range(VIEWS):
            fit = self.fit(token, choice, view, question)
            score += weigh(acc, join(join(T("fit"), question), view), FIT_SCALE * fit)
            score += weigh(acc, join(join(join(T("fit xpos"), question), view), form.xpos), fit)
        if question == CHOOSING:
            score += weigh(acc, T("share"), FIT_SCALE * form.choice.log_share)
        else:
            score += weigh(acc, join(T("plenty"), plenty), FIT_SCALE)
            score += weigh(acc, join(T("copy"), copy), FIT_SCALE)
            add2(acc, T("word copy"), form.word, copy)
            add2(acc, T("word length"), form.word, min(self.bag.required // 3, CLASSES))
            add2(acc, T("capital cased"), form.capital, self.bag.cased)
        return score + total(acc)

    cdef list score_forms(self, int index):
        self.index, self.question = index, CHOOSING
        scores = [self.score(choice) for choice in range(self.bag.tokens[index].form_count)]
        best = max(scores)
        return [score - best for score in scores]

    cdef float score_keeping(self, int index) noexcept:
        self.index, self.question = index, KEEPING
        return self.score(0)

    def choices(self):
        cdef int index
        return [
            score for index in range(self.bag.length)
            for score in (self.score_forms(index) if self.bag.tokens[index].form_count > 1 else [0.0])
        ]

    def keeping(self):
        cdef int index
        return [
            self.score_keeping(index) if self.bag.tokens[index].optional else 0.0
            for index in range(self.bag.length) for _ in range(self.bag.tokens[index].form_count)
        ]

    def learn(self, int wanted):
        """One step. The input's first `wanted` words are the sentence, and each word's first choice is right."""
        cdef const Token* token
        cdef float* log_probs = <float*>self.pool.alloc(self.bag.form_count, sizeof(float))
        cdef int index, choice, right
        for index in range(self.bag.length):
            token, self.index, self.question = &self.bag.tokens[index], index, KEEPING
            if token.optional:
                self.learn_logistic(0, token.source < wanted, 0)
            if token.form_count > 1:
                self.question = CHOOSING
                right = [token.forms[choice].choice.index for choice in range(token.form_count)].index(0)
                self.predict(log_probs, token.form_count)
                self.learn_softmax(log_probs, token.form_count, right, 0)
        self.step(RATE)
