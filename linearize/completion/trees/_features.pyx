"""Features over facts about words, with templates that are data.

A feature table has a row of facts for each word. A template names facts of the words that a decision is about:
`0.form` is the first one's form, and `*.label` makes a feature for the label of each of some further words.

    table = FeatureTable([("dog", "nsubj"), ("bark", "root")], language)
    features = table.features(Templates(["0.form 1.class", "*.label"], ["form", "label"]), (0, 1), ())
    odds(weights, features, (0, 3))  # [-0.1, -2.4]: the log probabilities of outcomes 0 and 3
"""

from cymem.cymem cimport Pool
from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.stdint cimport uint32_t

from linearize.core._hashing cimport atom_t, fold, join, string_atom
from linearize.language._language cimport Language
from linearize.language._spelling cimport Spelling, spell
from linearize.scoring._classifier cimport Classifier
from linearize.scoring._weights cimport ROW, Learner, Weights, weigh_slot

cdef enum:
    MAX_TERMS = 6
    MAX_WORDS = 8  # A decision is about at most this many words, and as many further ones for `*`.
    MAX_FEATURES = 512
    MAX_OUTCOMES = 64
    EACH = MAX_WORDS

MOST_OUTCOMES = MAX_OUTCOMES
SPELT = ["class", "ending", "shape"]  # These facts are derived from the spelling of a row's first fact.
cdef float RATE = 0.12
cdef float SLIGHT = 0.01  # a smaller gradient is not worth a weight


cdef struct Template:
    atom_t name
    int count
    int words[MAX_TERMS]  # a place among the decision's words, or EACH
    int facts[MAX_TERMS]
    bint repeats


cdef class Templates:
    cdef Pool pool
    cdef Template* templates
    cdef int count, width

    def __init__(self, texts, facts, str name=""):
        cdef Template* template
        if sum([MAX_WORDS if "*" in text else 1 for text in texts]) > MAX_FEATURES:
            raise ValueError("the templates make too many features")
        columns, self.pool = [*SPELT, *facts], Pool()
        self.templates, self.width = <Template*>self.pool.alloc(len(texts) + 1, sizeof(Template)), len(columns)
        for text in texts:
            template = &self.templates[self.count]
            template.name, self.count = fold(string_atom(name), string_atom(text)), self.count + 1
            for term in text.split():
                word, _, fact = term.partition(".")
                if template.count == MAX_TERMS or not (word == "*" or 0 <= int(word) < MAX_WORDS):
                    raise ValueError(f"the template {text!r} is out of range")
                template.words[template.count] = EACH if word == "*" else int(word)
                template.facts[template.count] = columns.index(fact)
                template.repeats |= word == "*"
                template.count += 1


cdef inline atom_t as_atom(object fact) except? 0:
    return <atom_t>fact if isinstance(fact, int) else string_atom(fact)


cdef class FeatureTable:
    """A fact is a string, a number from 0 up, or None. Row -1 is blank, and stands for a missing word."""

    cdef Pool pool
    cdef atom_t* atoms
    cdef int length, width

    def __init__(self, list rows not None, Language language not None):
        cdef Spelling spelling
        cdef atom_t* atoms
        cdef int index, column, spelt = len(SPELT)
        self.pool, self.length, self.width = Pool(), len(rows), spelt + len(rows[0])
        self.atoms = <atom_t*>self.pool.alloc((self.length + 1) * self.width, sizeof(atom_t))
        for index in range(self.length):
            row, atoms = <tuple?>rows[index], self.row(index)
            if len(row) != self.width - spelt:
                raise ValueError("the rows differ in length")
            spell(str(row[0]), &spelling)
            atoms[0], atoms[1], atoms[2] = language.classes.get_class(&spelling), spelling.suffixes[2], spelling.shape
            for column in range(spelt, self.width):
                atoms[column] = as_atom(row[column - spelt])

    cdef inline atom_t* row(self, int index) except NULL:
        if not -1 <= index < self.length:
            raise IndexError("there is no such row")
        return self.atoms + (index + 1) * self.width

    def set(self, int index, int column, fact):
        column += len(SPELT)
        if not 0 <= column < self.width:
            raise IndexError("there is no such column")
        self.row(index)[column] = as_atom(fact)

    def features(self, Templates templates not None, tuple words not None, further):
        cdef atom_t* rows[MAX_WORDS + 1]
        cdef atom_t* others[MAX_WORDS]
        cdef uint32_t[MAX_FEATURES] keys
        cdef const Template* template
        cdef atom_t key
        cdef int i, term, other, count = 0, other_count = min(len(further), MAX_WORDS)
        if templates.width != self.width:
            raise ValueError("the templates are for other facts")
        for i in range(MAX_WORDS):
            rows[i] = self.row(words[i] if i < len(words) else -1)
        for i in range(other_count):
            others[i] = self.row(further[i])
        for i in range(templates.count):
            template = &templates.templates[i]
            for other in range(other_count if template.repeats else 1):
                rows[EACH], key = others[other], template.name
                for term in range(template.count):
                    key = fold(key, rows[template.words[term]][template.facts[term]])
                keys[count] = key >> 32
                count += 1
        return PyBytes_FromStringAndSize(<char*>keys, count * sizeof(uint32_t))


cdef class NumberedOutcomes(Classifier):
    """Common outcomes have low numbers, and so their weights for a feature lie side by side."""

    cdef const uint32_t* keys
    cdef int length, count
    cdef uint32_t numbers[MAX_OUTCOMES]
    cdef float log_probs[MAX_OUTCOMES]

    cdef float score(self, int outcome) noexcept nogil:
        cdef uint32_t number = self.numbers[outcome]
        cdef float score = 0
        cdef atom_t slot
        cdef int i
        for i in range(self.length):
            slot = (join(number // ROW, <atom_t>self.keys[i] << 16) >> self.acc.shift) + number % ROW
            score += weigh_slot(self.acc, slot, 1)
        return score


cdef NumberedOutcomes predicted(Weights weights, bytes features, tuple outcomes):
    """A classifier that has scored the outcomes. It points into `features`, which the caller must keep alive."""
    cdef NumberedOutcomes classifier = NumberedOutcomes.__new__(NumberedOutcomes)
    if len(outcomes) > MAX_OUTCOMES:
        raise ValueError("there are too many outcomes")
    classifier.use(weights)
    classifier.keys, classifier.length = <const uint32_t*><const char*>features, len(features) // sizeof(uint32_t)
    for outcome in outcomes:
        classifier.numbers[classifier.count], classifier.count = outcome, classifier.count + 1
    classifier.predict(classifier.log_probs, classifier.count)
    return classifier


def odds(Weights weights not None, bytes features not None, tuple outcomes not None):
    cdef NumberedOutcomes classifier = predicted(weights, features, outcomes)
    return [classifier.log_probs[i] for i in range(classifier.count)]


def learn(Learner learner not None, bytes features not None, tuple outcomes not None, uint32_t right):
    cdef NumberedOutcomes classifier = predicted(learner, features, outcomes)
    classifier.learn_softmax(classifier.log_probs, classifier.count, outcomes.index(right), SLIGHT)
    classifier.step(RATE)
    learner.tick()
