"""Measures how well each form of a bag fits next to the other words, summed over all orders at once.

Every word that comes out needs one word before it and one after it, and a pair is worth its bigram's lift: how much
likelier the second word is after the first than anywhere. Belief propagation lets the words compete for neighbours.

In "They", "is" or "are", "happy", the fit of "are" is the higher, as "They" has no better word to follow it.
"""

from cymem.cymem cimport Pool
from libc.math cimport exp, log, pow

from linearize.encoding._bag cimport Token, edge_word
from linearize.encoding._constraints cimport LEFT, RIGHT
from linearize.language._ngram cimport END, START, Ngram

cdef int ROUNDS = 8
cdef double FLOOR = 1e-9  # keeps the message finite for a word with only one possible neighbour
cdef double SHARPNESS = 0.8  # the exponent of a lift, below 1 because bigram estimates are overconfident


# A form, or the boundary, which comes before the first word and after the last.
cdef struct Neighbour:
    const Token* form  # NULL for the boundary
    int word           # the token that it is a form of
    double prior       # its share among that token's forms
    double offers[2]   # by side: the sum of the messages from all its possible neighbours


cdef struct Graph:
    Neighbour* nodes
    int count
    double* lifts      # [earlier node, later node]
    double* claims[2]  # [node, other]: the node's message, the odds of `other` on that side without their lift
    double* totals     # by token: the total weight of all its forms, and of dropping it


cdef inline double log_lift(Ngram model, int previous, int word) noexcept nogil:
    return model.bigram(previous, word, model.find(previous, word)) - model.unigram(word)


cdef double lift(Ngram words, Ngram classes, int view, const Token* first, const Token* second) noexcept nogil:
    cdef const Token* a = edge_word(first, RIGHT) if first else NULL
    cdef const Token* b = edge_word(second, LEFT) if second else NULL
    cdef double total = 0
    if view != CLASSES:
        total += log_lift(words, a.word_id if a else START, b.word_id if b else END)
    if view != WORDS:
        total += log_lift(classes, a.word_class if a else START, b.word_class if b else END)
    return pow(10, SHARPNESS * (total / 2 if view == BOTH else total))


cdef inline double offer(const Graph* graph, int node, int other, int side) noexcept nogil:
    cdef int pair = other * graph.count + node if side == LEFT else node * graph.count + other
    return graph.lifts[pair] * graph.claims[1 - side][other * graph.count + node]


cdef void gather_offers(Graph* graph, int side) noexcept nogil:
    cdef Neighbour* node
    cdef int i, j
    for i in range(graph.count):
        node = &graph.nodes[i]
        node.offers[side] = FLOOR
        for j in range(graph.count):
            node.offers[side] += offer(graph, i, j, side)
        graph.totals[node.word] = node.form != NULL and node.form.optional  # dropping the word has weight 1
    for i in range(graph.count):
        node = &graph.nodes[i]
        graph.totals[node.word] += node.prior * node.offers[LEFT] * node.offers[RIGHT]


cdef void make_claims(Graph* graph, int side) noexcept nogil:
    """Update the messages. A message is stronger the less weight the node's token has without that pair."""
    cdef double rest, total
    cdef int i, j
    for i in range(graph.count):
        rest, total = graph.nodes[i].prior * graph.nodes[i].offers[1 - side], graph.totals[graph.nodes[i].word]
        for j in range(graph.count):
            graph.claims[side][i * graph.count + j] = rest / (total * (1 + FLOOR) - rest * offer(graph, i, j, side))


cdef int measure_fits(Bag bag, int view, float* fits) except -1:
    """Fill `fits`, by `form_id`, with the log weight of each form's neighbours. Time and memory are quadratic."""
    cdef Pool pool = Pool()
    cdef Ngram words = bag.language.word_model, classes = bag.language.class_model
    cdef Graph graph
    cdef const Token* form
    cdef int i, j, side, count = bag.form_count + 1
    cdef double places = 1 + (bag.required + bag.length) / 2.0
    graph.count, graph.nodes = count, <Neighbour*>pool.alloc(count, sizeof(Neighbour))
    graph.lifts = <double*>pool.alloc(3 * count * count + count, sizeof(double))
    for side in range(2):
        graph.claims[side] = graph.lifts + (1 + side) * count * count
    graph.totals = graph.lifts + 3 * count * count
    graph.nodes[count - 1] = Neighbour(NULL, bag.length, 1, [1, 1])
    for i in range(bag.length):
        for j in range(bag.tokens[i].form_count):
            form = &bag.tokens[i].forms[j]
            graph.nodes[form.form_id] = Neighbour(form, i, exp(form.choice.log_share), [1, 1])
    with nogil:
        for i in range(count):
            for j in range(count):
                graph.claims[RIGHT][i * count + j] = graph.nodes[i].prior
                if graph.nodes[i].word != graph.nodes[j].word:
                    graph.lifts[i * count + j] = (
                        lift(words, classes, view, graph.nodes[i].form, graph.nodes[j].form) / places
                    )
        for i in range(2 * ROUNDS):
            gather_offers(&graph, i % 2)
            make_claims(&graph, i % 2)
        for i in range(bag.form_count):
            fits[i] = log(graph.nodes[i].offers[LEFT] * graph.nodes[i].offers[RIGHT])
    return 0
