"""Building the words that an engine orders from the decisions made for a tree."""

from collections.abc import Sequence

from linearize.core.sentence import Word
from linearize.finishing.forms._words import FULL_FORM
from .decisions import DEEP, Decisions
from .nodes import (
    AUXILIARIES,
    NO_FEATURES,
    NOTHING,
    DraftNode,
    Features,
    FunctionWord,
    as_features,
    only,
    written,
)
from .vocabulary import CLAUSE, FINITE, VERBS

CONTRACTING = ("AUX", "VERB", "PART")
AGREEING = ("Person", "Number")


class Builder:
    """Words are referred to by index: first the given ones, then the function words in the order they are added."""

    def __init__(self, decided: Decisions) -> None:
        self.nodes, self.vocabulary = decided.nodes, decided.vocabulary
        self.is_deep = decided.view == DEEP
        self.added: list[tuple[FunctionWord, int]] = []  # each with its head
        self.marks: dict[int, int] = {}  # The `lin` value of each word that gets one.
        self.later: dict[int, list[int]] = {}  # The `before` constraint of each word that gets one.
        self.feats = [node.feats for node in self.nodes]
        for node in decided.downwards:
            if not node.function_words and node.chain is NOTHING:
                continue
            function_words = [self.add(function_word, node) for function_word in node.function_words]
            if node.chain.value or node.chain.function_words or node.chain.order:
                self.add_chain(
                    node, dict(zip((each.relation for each in node.function_words), function_words, strict=True))
                )
            if function_words and not node.head and node.function_words[-1].upos == "PUNCT":
                self.marks[function_words[-1]] = self.reach(node, 1) + len(node.chain.order) + 1

    def add(self, function_word: FunctionWord, node: DraftNode) -> int:
        index = len(self.nodes) + len(self.added)
        self.added.append((function_word, index - 1 if function_word.label == "fixed" else node.index))
        return index

    def add_chain(self, node: DraftNode, function_words: dict[str, int]) -> None:
        """Add the clause's auxiliaries.

        A given auxiliary replaces the matching one of the chain. If it matches none, the given auxiliaries are left as
        they are.
        """
        chain, places = node.chain, dict[int, int]()
        for given in node.dependents(*AUXILIARIES):
            wanted = given.label, self.vocabulary.meaning(given)
            alike = (
                at
                for at, each in enumerate(chain.function_words)
                if (each.label, self.vocabulary.meaning(each)) == wanted
            )
            if (place := next((at for at in alike if at not in places), None)) is None:
                node.lost |= only(node.frame & node.feats, "Aspect", "Voice")
                return
            places[place] = given.index
        agreed = only(node.feats, *AGREEING) if node.upos in VERBS and chain.function_words else NO_FEATURES
        self.feats[node.index] = node.feats - only(node.feats, *CLAUSE) - agreed | as_features(chain.value)
        for place, function_word in enumerate(chain.function_words):
            feats = as_features(function_word.feats) | (agreed if FINITE in function_word.feats else NO_FEATURES)
            if place not in places:
                places[place] = self.add(
                    function_word._replace(feats=written(feats)) if agreed else function_word, node
                )
            elif not only(self.feats[places[place]], *CLAUSE):
                self.feats[places[place]] |= feats
        if chain.order:
            members = {str(place): index for place, index in places.items()} | {"head": node.index}
            order = [
                members[name] if name in members else self.find(name, node, function_words) for name in chain.order
            ]
            self.mark(node, order)
            if chain.order[0] == "question" and not self.is_deep:
                self.open_question(node, order)

    def open_question(self, node: DraftNode, order: Sequence[int]) -> None:
        """Keep adverbials after the first verb of a question, although they might precede it in a statement."""
        free = (each for each in node.dependents("advmod", "obl") if not (each.word.position or each.word.before))
        self.later[order[1]] = [each.index + 1 for each in free if each.index not in order and not each.word.optional]

    def find(self, name: str, node: DraftNode, function_words: dict[str, int]) -> int:
        """The index of the clause's subject, negation or question word, by `name`; -1 if there is none."""
        if name == "subject":
            return function_words.get("expl", (node.subject or node).index)
        if name == "negation":
            return next(
                (each.index for each in node.children if self.vocabulary.is_negator(each)),
                function_words.get("advmod", -1),
            )
        others = (each for each in node.children if each is not node.subject and each.relation not in ("conj", "advcl"))
        return next((each.index for each in others if self.vocabulary.asks(each)), -1)

    def mark(self, node: DraftNode, order: Sequence[int]) -> None:
        """Fix this order with `lin` values, further from the head than the dependents that came with their own."""
        order = [index for index in order if index >= 0]
        if not any(self.nodes[index].word.lin for index in order if index < len(self.nodes) and index != node.index):
            middle = order.index(node.index)
            for place, index in enumerate(order):
                if side := (place > middle) - (place < middle):
                    self.marks[index] = place - middle + side * self.reach(node, side)

    def reach(self, node: DraftNode, side: int) -> int:
        return max([0, *(side * (child.word.lin or 0) for child in node.children)])

    def words(self) -> list[Word]:
        words = [self.given(node, feats) for node, feats in zip(self.nodes, self.feats, strict=True)]
        for index, ((lemma, upos, xpos, feats, label), head) in enumerate(self.added, len(words)):
            word = Word(
                lemma,
                lemma=None if upos == "PUNCT" else lemma,
                upos=upos or None,
                xpos=xpos or None,
                feats=feats or None,
                head=head + 1,
                label=label,
                lin=self.marks.get(index),
                before=self.later.get(index),
                phrase_head=0 if " " in lemma else None,
                misc=FULL_FORM if upos in CONTRACTING and label != "case" and self.vocabulary.has_rules else None,
            )
            words.append(word)
        return words

    def given(self, node: DraftNode, feats: Features) -> Word:
        word, lemma = node.word, node.word.lemma
        if lemma and "Poss=Yes" in feats:
            lemma = self.vocabulary.possessives.get(node.lemma, lemma)
        elif self.is_deep and self.vocabulary.is_inflected(node):
            lemma = None
        return Word(
            lemma if lemma and word.form == word.lemma else word.form,
            lemma=lemma,
            upos=node.upos,
            xpos=word.xpos,
            feats=written(feats - only(feats, "ClauseType")) or None,
            head=word.head,
            label=node.label,
            lin=word.lin or self.marks.get(node.index),
            phrase_head=word.phrase_head,
            choices=word.choices,
            optional=word.optional,
            position=word.position,
            before=[*(word.before or ()), *self.later.get(node.index, ())],
        )
