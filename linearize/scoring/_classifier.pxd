from libc.stdint cimport uint64_t

from linearize.core._hashing cimport atom_t
from ._weights cimport Learner, Accumulator, Weights


cdef class Classifier:
    cdef Weights weights
    cdef Learner learner  # None unless the weights are in training
    cdef Accumulator* acc  # It is large, so use() allocates it without zeroing it.

    cdef void use(self, Weights weights) except *
    cdef float score(self, int outcome) noexcept nogil
    cdef void predict(self, float* log_probs, int count) noexcept nogil
    cdef void push(self, int outcome, float amount) noexcept nogil
    cdef void learn_softmax(self, const float* log_probs, int count, int right, float negligible) noexcept nogil
    cdef void learn_logistic(self, int outcome, bint is_true, float negligible) noexcept nogil
    cdef int best_in_row(self, uint64_t allowed, int right) noexcept nogil
    cdef void push_in_row(self, int outcome, float amount) noexcept nogil
    cdef void step(self, float rate) noexcept nogil


cdef class NamedOutcomes(Classifier):
    cdef const atom_t* keys
    cdef size_t count
    cdef atom_t name

    cdef void read(self, bytes features) except *


cdef void log_softmax(float* scores, int count) noexcept nogil
