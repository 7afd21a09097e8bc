"""Drafts for an English tree. Rules add its words and make their forms, and leave to an engine only what usage decides.

The learnt completer is asked only for what the input leaves out: labels, tags, an article, a preposition.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from linearize.completion.draft import Draft
from linearize.completion.trees.completer import Completer
from linearize.completion.trees.guesses import Change, Predictions
from linearize.completion.trees.nodes import as_features
from linearize.completion.trees.proposer import MAX_DRAFTS, has_order, require_room
from linearize.core._windows import meets_constraints
from linearize.core.budget import Budget
from linearize.core.sentence import Sentence, Word
from linearize.core.tuning import Tuning
from linearize.encoding._bag import Bag
from linearize.english.forms import Forms
from . import clauses, ordering
from .output import as_word, finished
from .punctuation import plain_spacing
from .rules import complete, edit
from .tree import Tree

OWN_FEATURES = as_features("Definite=Zero|Restrictive=Yes|Restrictive=No|Reflex=Yes")  # Only the rules know these.


class Realiser:
    def __init__(self, completer: Completer, forms: Forms, tuning: Tuning) -> None:
        self.completer, self.forms, self.tuning = completer, forms, tuning
        self.known = completer.vocabulary.known | OWN_FEATURES

    def drafts(self, sentence: Sentence, words: Sequence[Word], bag: Bag, budget: Budget, count: int) -> list[Draft]:
        """The drafts, best first. `words` are the sentence's words, each with a head."""
        tree = self.realised(words, bag, None)
        drafts = [self.draft(sentence, tree)]
        guesses = tree.__dict__.get("predictions")
        for cost, change in guesses.changes(min(count - 1, MAX_DRAFTS)) if guesses and count > 1 else ():
            if budget.is_overdue():
                break
            draft = self.draft(sentence, self.realised(words, bag, change))
            drafts.append(draft._replace(score=-self.tuning.completion_weight * cost))
        return drafts

    def realised(self, words: Sequence[Word], bag: Bag, change: Change | None) -> Tree:
        language = self.forms.language
        predict = partial(Predictions, completer=self.completer, language=language, change=change)
        tree = Tree(words, bag.sources, self.forms, predict)
        if tree.is_parsed:
            edit(tree)
        else:
            complete(tree)
        for root in tree.downwards:
            if not root.head:
                clauses.add_final_mark(tree, root)
        return tree

    def warnings(self, tree: Tree) -> list[tuple[int, str]]:
        lost = list(tree.lost)
        for index, word in enumerate(() if tree.is_parsed else tree.given):
            if word.feats and not as_features(word.feats) <= self.known:
                lost += [(index, feature) for feature in sorted(as_features(word.feats) - self.known)]
        found = [(index, f"a word has {feature}, which the model cannot realise here") for index, feature in lost]
        stuck = (node for node in tree.nodes if node.frame and node.upos == "VERB" and node.word.lemma is None)
        cause = "a verb has no lemma, and so keeps its form whatever its features"
        return found + [(node.index, cause) for node in stuck if any(each.served for each in node.dependents("aux"))]

    def draft(self, sentence: Sentence, tree: Tree) -> Draft:
        """If the input's constraints go against grammar, adverbials are freed first, and then all the order."""
        require_room(sentence, len(tree.nodes))
        draft = partial(Draft, warnings=self.warnings(tree), is_inflected=True, space=plain_spacing)
        finish = partial(finished, tree, sentence.words, True)
        if tree.is_parsed and all(
            node.form == node.word.form and not node.served and not node.slot for node in tree.nodes
        ):
            return Draft(sentence.words, tuple, is_unchanged=True)
        words, roots = [as_word(tree, node) for node in tree.nodes], [node for node in tree.nodes if not node.head]
        is_constrained = any(word.position or word.before or word.lin for word in tree.given)
        is_settled = len(roots) == 1 and not any(word.optional or word.choices for word in words)
        unplaced = [node for node in tree.nodes if node.head and not node.slot and not tree.is_parsed]
        for is_relaxed in False, True:
            for node in unplaced:
                node.slot = ordering.slot_of(node, node.head or node, is_relaxed)
            order = ordering.whole_order(roots[0]) if is_settled else None
            if order and (not is_constrained or meets_constraints(words, order)):
                return draft(words, partial(finished, tree, sentence.words, False), order=order)
            pairs = zip(words, ordering.precedences(tree.nodes), strict=True)
            bound = [replace(word, before=[*(word.before or ()), *later]) for word, later in pairs]
            if not is_constrained or has_order(bound):
                return draft(bound, finish)
        if not has_order(words):
            words = [replace(word, head=given.head) for word, given in zip(words, tree.given, strict=False)]
        return draft(words, finish)
