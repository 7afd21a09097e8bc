"""A linear classifier over features that are tuples of strings, for decisions outside the searches.

    features = hash_features([("a", "apple"), ("a",)])  # a form with the next one, and by itself
    classify(weights, features, ["a", "an"])            # "an"
"""

from cpython.bytes cimport PyBytes_FromStringAndSize

from linearize.core._hashing cimport atom_t, fold, string_atom
from ._weights cimport BATCH, Learner, Sink, Weights, add1, total

cdef float MARGIN = 1
cdef float RATE = 0.2


def hash_features(list features not None):
    """A feature's place in the list is its template."""
    cdef bytes hashed = PyBytes_FromStringAndSize(NULL, len(features) * sizeof(atom_t))
    cdef atom_t* keys = <atom_t*><char*>hashed
    cdef Py_ssize_t i
    for i in range(len(features)):
        keys[i] = fold(i, 0)
        for value in <tuple?>features[i]:
            keys[i] = fold(keys[i], <atom_t>value if isinstance(value, int) else string_atom(value))
    return hashed


cdef float score(Sink* sink, bytes features, object outcome) except? -1:
    cdef const atom_t* keys = <const atom_t*><const char*>features
    cdef atom_t name = string_atom(outcome)
    cdef float earlier = 0
    cdef size_t i
    for i in range(len(features) // sizeof(atom_t)):
        if sink.count == BATCH:
            earlier += total(sink)
        add1(sink, name, keys[i])
    return earlier + total(sink)


def classify(Weights weights not None, bytes features not None, outcomes, right=None, leads=None):
    """The best outcome, and the first in a tie. Given the `right` one, a Learner also learns from it.

    `leads` has a head start for each outcome.
    """
    cdef Sink sink
    weights.open(&sink)
    scores = [score(&sink, features, outcome) - MARGIN * (outcome == right) for outcome in outcomes]
    if leads is not None:
        scores = [each + lead for each, lead in zip(scores, leads)]
    best = outcomes[scores.index(max(scores))]
    if right is not None and best != right:
        (<Learner?>weights).record(&sink, 1)
        score(&sink, features, right)
        sink.scale = -1
        score(&sink, features, best)
        (<Learner>weights).step_adagrad(RATE)
    return best
