"""The linear classifier for all decisions outside the searches. Each model component supplies only its features.

A subclass overrides score(), which adds the features of an outcome and returns their total. The same code then learns:

    classifier.predict(log_probs, count)                     # a softmax over the outcomes
    classifier.learn_softmax(log_probs, count, right, 0.01)  # or learn_logistic(), or push() for a hinge loss
    classifier.step(rate)                                    # AdaGrad

Features that do not depend on the outcome may instead be added once, and have a row of weights: see best_in_row().
From Python, features are tuples of strings:

    features = hash_features([("a", "apple"), ("a",)])  # a form with the next one, and by itself
    classify(weights, features, ["a", "an"])            # "an"
"""

from cpython.bytes cimport PyBytes_FromStringAndSize
from cymem.cymem cimport Pool
from libc.math cimport INFINITY, expf, fabsf, logf
from libc.stdlib cimport free

from linearize.core._hashing cimport atom_t, fold, string_atom
from linearize.core._memory cimport bit, lowest_bit, resize
from ._weights cimport BATCH, ROW, add1, note, total, total_rows

cdef float MARGIN = 1  # the margin of the hinge loss
cdef float RATE = 0.2  # the learning rate of classify()


cdef void log_softmax(float* scores, int count) noexcept nogil:
    cdef float top = -INFINITY, mass = 0
    cdef int i
    for i in range(count):
        top = max(top, scores[i])
    for i in range(count):
        mass += expf(scores[i] - top)
    top += logf(mass)
    for i in range(count):
        scores[i] -= top


cdef class Classifier:
    def __dealloc__(self):
        free(self.acc)

    cdef void use(self, Weights weights) except *:
        resize(&self.acc, 1, sizeof(Accumulator))
        self.weights, self.learner = weights, weights if isinstance(weights, Learner) else None
        weights.open(self.acc)

    cdef float score(self, int outcome) noexcept nogil:
        return 0

    cdef void predict(self, float* log_probs, int count) noexcept nogil:
        cdef int outcome
        for outcome in range(count):
            log_probs[outcome] = self.score(outcome)
        log_softmax(log_probs, count)

    cdef void push(self, int outcome, float amount) noexcept nogil:
        """Add the outcome's features, scaled by `amount`, to the gradient."""
        self.learner.record(self.acc, amount)
        self.score(outcome)
        self.learner.open(self.acc)

    cdef void learn_softmax(self, const float* log_probs, int count, int right, float negligible) noexcept nogil:
        """Add the softmax gradient. Outcomes whose error in probability is at most `negligible` are skipped."""
        cdef int outcome
        cdef float error
        for outcome in range(count):
            error = (outcome == right) - expf(log_probs[outcome])
            if fabsf(error) > negligible:
                self.push(outcome, error)

    cdef void learn_logistic(self, int outcome, bint is_true, float negligible) noexcept nogil:
        """Add the logistic gradient for an outcome whose score is its log odds."""
        cdef float error = is_true - 1 / (1 + expf(-self.score(outcome)))
        if fabsf(error) > negligible:
            self.push(outcome, error)

    cdef int best_in_row(self, uint64_t allowed, int right) noexcept nogil:
        """Return the best allowed outcome for the added features. Given the `right` one, also learn by hinge loss."""
        cdef float[ROW] scores
        cdef int outcome, best = lowest_bit(allowed)
        total_rows(self.acc, scores)
        if right >= 0:
            scores[right] -= MARGIN
        for outcome in range(ROW):
            if allowed & bit(outcome) and scores[outcome] > scores[best]:
                best = outcome
        if right >= 0 and best != right:
            self.push_in_row(right, 1)
            self.push_in_row(best, -1)
        self.acc.count = 0
        return best

    cdef void push_in_row(self, int outcome, float amount) noexcept nogil:
        cdef int i
        for i in range(self.acc.count):
            note(&self.learner.gradient, self.acc.slots[i] + outcome, amount)

    cdef void step(self, float rate) noexcept nogil:
        if self.learner is not None:
            self.learner.step_adagrad(rate)
            self.learner.open(self.acc)


cdef class NamedOutcomes(Classifier):
    """A classifier that conjoins each feature with the name of the outcome being scored."""

    cdef void read(self, bytes features) except *:
        self.keys, self.count = <const atom_t*><const char*>features, len(features) // sizeof(atom_t)

    cdef float score(self, int outcome) noexcept nogil:
        cdef float earlier = 0
        cdef size_t i
        for i in range(self.count):
            if self.acc.count == BATCH:
                earlier += total(self.acc)
            add1(self.acc, self.name, self.keys[i])
        return earlier + total(self.acc)


def hash_features(list features not None):
    """Hash a list of feature tuples. A feature's index in the list serves as its template."""
    cdef bytes hashed = PyBytes_FromStringAndSize(NULL, len(features) * sizeof(atom_t))
    cdef atom_t* keys = <atom_t*><char*>hashed
    cdef Py_ssize_t i
    for i in range(len(features)):
        keys[i] = fold(i, 0)
        for value in <tuple?>features[i]:
            keys[i] = fold(keys[i], <atom_t>value if isinstance(value, int) else string_atom(value))
    return hashed


def classify(Weights weights not None, bytes features not None, outcomes, right=None, leads=None):
    """The best outcome, and the first in a tie. Given the `right` one, a Learner also learns from it.

    `leads` holds a bias that is added to each outcome's score.
    """
    cdef NamedOutcomes classifier = NamedOutcomes.__new__(NamedOutcomes)
    cdef list scores = []
    classifier.use(weights if right is None else <Learner?>weights)
    classifier.read(features)
    for outcome in outcomes:
        classifier.name = string_atom(outcome)
        scores.append(classifier.score(0) - MARGIN * (outcome == right) + (leads[len(scores)] if leads else 0))
    best = outcomes[scores.index(max(scores))]
    if right is not None and best != right:
        for outcome, amount in (right, 1), (best, -1):
            classifier.name = string_atom(outcome)
            classifier.push(0, amount)
        classifier.step(RATE)
    return best


def rank(Weights weights not None, list candidates not None, str name, leads, right=None, float rate=RATE):
    """The log probabilities of candidates that each have features of their own, to whose scores `leads` are added.

    Each `name` has separate weights. Given the index of the `right` one, a Learner also learns from it.
    """
    cdef NamedOutcomes classifier = NamedOutcomes.__new__(NamedOutcomes)
    cdef bytes features
    cdef int index, count = len(candidates)
    cdef Pool pool = Pool()
    cdef float* scores = <float*>pool.alloc(count, sizeof(float))
    classifier.use(weights if right is None else <Learner?>weights)
    classifier.name = string_atom(name)
    for index, features in enumerate(candidates):
        classifier.read(features)
        scores[index] = classifier.score(0) + leads[index]
    log_softmax(scores, count)
    if right is not None:
        for index, features in enumerate(candidates):
            classifier.read(features)
            classifier.push(0, (index == right) - expf(scores[index]))
        classifier.step(rate)
    return [scores[index] for index in range(count)]
