"""Learning-guided search: one training example for best-first, by section 3.2 of Zhang (2013).

Gold hypotheses are expanded as usual. When a wrong one reaches the top of the agenda it is dropped,
and the weights move just enough for the lowest gold hypothesis on the agenda to beat it by a margin.

    Budget().spend(LearningSearch(bag, learner, tags=[det, noun], heads=[2, 0]))  # learns "The dog"
"""

from libc.stdint cimport uint64_t
from preshed.maps cimport PreshMap, map_get

from linearize._features cimport (
    Subtree, describe_arc, identify, attach, score_completion, score_join, score_word, from_leaf,
)
from linearize._search cimport Candidate, Search, heap_pop, heap_push, scale
from linearize.core._hashing cimport atom_t, fold
from linearize.core._memory cimport NONE, bit
from linearize.encoding._bag cimport Bag, Token
from linearize.encoding._constraints cimport LEFT, RIGHT
from linearize.scoring._freedom cimport freedom
from linearize.scoring._sums cimport settle
from linearize.scoring._weights cimport Learner, learn_row

cdef float MARGIN = 1
cdef float LABEL_MARGIN = 2
cdef atom_t DECOY_ODDS = 2  # one word in this many is also tried with a wrong tag
# The paper updates on every wrong hypothesis that is popped. Most are stale by then, so more updates only cost time.
cdef size_t MISTAKES_PER_GOLD = 2


cdef inline atom_t gold_key(const Subtree* subtree) noexcept nogil:
    return identify(subtree) + subtree.ended


cdef class LearningSearch(Search):
    cdef Learner learner
    cdef list gold_tags        # by form: a bit set of the gold tags, which are allowed whatever the tag dictionary says
    cdef PreshMap gold         # identity of a gold hypothesis -> its number, from 1
    cdef PreshMap gold_labels  # identity of a complete dependent -> its label's index + 1
    cdef bint* proposed        # by gold number: whether the hypothesis has been enqueued
    cdef Candidate* waiting    # the gold part of the agenda; `agenda` holds the rest
    cdef int waiting_count
    cdef size_t mistakes, expanded

    def __init__(self, Bag bag not None, Learner learner not None, tags, heads, arcs=None, **options):
        """The bag's input starts with the gold sentence, which has each word's first choice.

        `tags`, `heads` (from 1) and `arcs` (indices of labels, or -1) are its projective tree.
        """
        cdef const Token* token
        self.gold_tags = [0] * bag.form_count
        for index in range(bag.length):
            token = &bag.tokens[index]
            for choice in range(token.form_count if token.source < len(tags) else 0):
                for owner in () if token.forms[choice].choice.index else (index, token.duplicate):
                    self.gold_tags[bag.tokens[owner].forms[choice].form_id] |= bit(tags[token.source])
        Search.__init__(self, bag, learner, steps=0, chart=2 ** 31, **options)
        self.learner = learner
        self.gold, self.gold_labels = PreshMap(), PreshMap()
        self.list_gold(tags, heads, arcs or [-1] * len(tags))
        self.proposed = <bint*>self.pool.alloc(len(self.gold) + 1, sizeof(bint))
        self.waiting = <Candidate*>self.pool.alloc(len(self.gold) + 1, sizeof(Candidate))

    cdef uint64_t tags_of(self, const Token* form) noexcept:
        return Search.tags_of(self, form) | <uint64_t>self.gold_tags[form.form_id]

    cdef int list_gold(self, tags, heads, arcs) except -1:
        """A gold hypothesis is a word with its nearest dependents on each side, those being complete."""
        cdef int word, dependent, length = len(tags)
        cdef Subtree* complete = <Subtree*>self.pool.alloc(length, sizeof(Subtree))
        cdef Subtree leftward, both, joined
        dependents = [[] for _ in range(length + 1)]
        for word in range(length):
            dependents[heads[word]].append(word)
        downward = list(dependents[0])
        for word in downward:
            downward += dependents[word + 1]
        tokens = {source: token for token, source in enumerate(self.bag.sources)}
        for word in reversed(downward):
            left = [dependent for dependent in reversed(dependents[word + 1]) if dependent < word]
            right = [dependent for dependent in dependents[word + 1] if dependent > word]
            from_leaf(&leftward, self.find_leaf(tokens[word], tags[word]), self.leaves)
            for taken in range(len(left) + 1):
                if taken:
                    attach(&joined, &leftward, &complete[<int>left[taken - 1]], LEFT, self.leaves)
                    leftward = joined
                both = leftward
                self.add_gold(&both)
                for dependent in right:
                    attach(&joined, &both, &complete[dependent], RIGHT, self.leaves)
                    both = joined
                    self.add_gold(&both)
            complete[word] = both
            self.gold_labels.set(identify(&both), <void*><size_t>(arcs[word] + 1))
        both.ended = True
        self.add_gold(&both)
        return 0

    cdef int add_gold(self, const Subtree* subtree) except -1:
        if self.gold.get(gold_key(subtree)) == NULL:
            self.gold.set(gold_key(subtree), <void*><size_t>(len(self.gold) + 1))
        return 0

    cdef int enqueue(self, Candidate candidate) except -1 nogil:
        cdef Subtree subtree
        self.describe(candidate, &subtree)
        cdef size_t number = <size_t>map_get(self.gold.c_map, gold_key(&subtree))
        if not number:
            # A lone distractor looks as good as a wanted word, so an update would only teach dropping both.
            if subtree.required or subtree.size > 1:
                heap_push(&self.agenda, candidate)
        elif not self.proposed[number]:
            self.proposed[number] = True
            self.waiting[self.waiting_count] = candidate
            self.waiting_count += 1
        return 0

    cdef int enqueue_leaf(self) except -1 nogil:
        """After the last leaf, distractors, wrong forms, and a few words with a wrong tag also enter the chart.

        Otherwise training would never see their effect on a subtree's score.
        """
        cdef int token, leaf, first, count
        cdef atom_t chance
        Search.enqueue_leaf(self)
        if self.leaves_queued + 1 < self.first_leaf[self.bag.length]:
            return 0
        for token in range(self.bag.length):
            first, count = self.first_leaf[token], self.first_leaf[token + 1] - self.first_leaf[token]
            chance = fold(self.learner.time, token)
            if freedom(&self.bag.tokens[token]):
                for leaf in range(first, first + count):
                    if self.leaves[leaf].pos == <atom_t>self.leaves[leaf].form.guesses.tags[0] + 1:
                        self.add_decoy(leaf)
            elif count > 1 and chance % DECOY_ODDS == 0:
                self.add_decoy(first + (chance >> 32) % count)
        return 0

    cdef int add_decoy(self, int leaf) except -1 nogil:
        cdef Candidate candidate = self.propose(leaf, NONE, LEFT)
        cdef Subtree subtree
        self.describe(candidate, &subtree)
        if not candidate.ended and map_get(self.gold.c_map, gold_key(&subtree)) == NULL:
            self.expand(self.build(candidate))
        return 0

    cdef float rescore(self, const Subtree* subtree) noexcept nogil:
        """The unscaled score under the present weights, from every action that built the subtree."""
        cdef float score = self.score_end(subtree) if subtree.ended else 0
        cdef const Subtree* dependent
        while subtree.dependent >= 0:
            dependent = &self.subtrees[subtree.dependent]
            score_join(&self.features, &self.subtrees[subtree.head], dependent, subtree.side, &score)
            settle(&self.features.sums, &self.features.acc)
            score += score_completion(&self.features, dependent) + self.rescore(dependent)
            subtree = &self.subtrees[subtree.head]
        return score + score_word(&self.features, subtree.root)

    cdef void refresh(self, Candidate* candidate, int direction) noexcept nogil:
        """Rescore a candidate; with a direction, also add its scaled features to the gradient."""
        cdef Subtree subtree
        self.describe(candidate[0], &subtree)
        if direction:
            self.learner.record(&self.features.acc, direction * scale(self, subtree.size))
        candidate.total = self.rescore(&subtree)
        candidate.score = candidate.total * scale(self, subtree.size)
        self.learner.open(&self.features.acc)

    cdef void update(self, Candidate* gold, Candidate* wrong) noexcept nogil:
        self.refresh(gold, 1)
        self.refresh(wrong, -1)
        if self.learner.step_to_margin(MARGIN):
            self.features.salt += 1
            self.refresh(gold, 0)

    cdef void learn_label(self, const Subtree* subtree) noexcept nogil:
        cdef const Subtree* dependent = &self.subtrees[subtree.dependent]
        cdef int right = <size_t>map_get(self.gold_labels.c_map, identify(dependent)) - 1
        if right >= 0 and right != subtree.label:
            describe_arc(&self.features, &self.subtrees[subtree.head], dependent, subtree.side)
            learn_row(&self.features.acc, &self.learner.gradient, right, subtree.label)
            self.features.acc.count = 0
            self.learner.step_to_margin(LABEL_MARGIN)

    cdef bint step(self) except -1 nogil:
        cdef int i, best = 0, worst = 0, subtree
        cdef Candidate wrong
        if not self.waiting_count:
            return True
        for i in range(self.waiting_count):
            if self.waiting[i].score > self.waiting[best].score:
                best = i
            if self.waiting[i].score < self.waiting[worst].score:
                worst = i
        if (
            self.agenda.count and self.agenda.items[0].score >= self.waiting[best].score
            and self.mistakes < MISTAKES_PER_GOLD * (self.expanded + 1)
        ):
            wrong = heap_pop(&self.agenda)
            self.mistakes += 1
            self.update(&self.waiting[worst], &wrong)
            return False
        self.refresh(&self.waiting[best], 0)
        subtree = self.build(self.waiting[best])
        self.waiting_count -= 1
        self.waiting[best] = self.waiting[self.waiting_count]
        if self.subtrees[subtree].label >= 0:
            self.learn_label(&self.subtrees[subtree])
        if self.subtrees[subtree].ended:
            return True
        self.expanded += 1
        self.expand(subtree)
        return False

    def update_between(self, gold, wrong):
        """For tests: one update between two derivations, as Search.score_derivation takes them."""
        cdef Candidate[2] pair
        cdef const Subtree* subtree
        for i, derivation in enumerate([gold, wrong]):
            index = self.replay(derivation)
            subtree = &self.subtrees[index]
            pair[i] = Candidate(0, 0, subtree.head, subtree.dependent, subtree.side, subtree.ended)
        self.update(&pair[0], &pair[1])
