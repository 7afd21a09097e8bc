"""A tree that is being realised: its words, those that rules add, and the guesses for what the input leaves out."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from linearize.completion.trees.decisions import Decisions
from linearize.completion.trees.nodes import DraftNode, FunctionWord
from linearize.core.sentence import Word
from linearize.english.forms import Forms
from linearize.english.grammar import lexicon
from linearize.english.grammar.nodes import VERBS, Constituent, implied_tag
from linearize.english.grammar.verbs import Frame
from .slots import Slot, at

FUNCTION_RELATIONS = frozenset(["det", "case", "aux", "cop", "mark", "cc", "punct", "prep"])


class Phrase(Constituent):
    slot: Slot | None = None
    frame: Frame | None = None  # of a clause
    main_form: str | None = None  # of a clause's main verb, which a conjunct may share
    realised: str | None = None  # the features of the form that a rule has given it
    shift = 0.0  # of the places in a clause whose predicate is fronted
    is_inverted = is_finite_be = False
    is_fronted = False  # as a question word or a relative word is
    is_guessed = False  # as a preposition that nothing asked for is
    served: "Phrase | None" = None  # the head of an added word, even if it has been moved
    later: Sequence["Phrase"] = ()  # siblings that must follow it


class Tree:
    def __init__(
        self, words: Sequence[Word], order: Sequence[int], forms: Forms, predict: Callable[[list[Word]], Decisions]
    ) -> None:
        """`order` has heads before their dependents, and owes nothing to the input's. `predict` makes the guesses."""
        self.given, self.forms, self.predict = words, forms, predict
        self.nodes = Phrase.all_of(words, order)
        self.downwards = [self.nodes[index] for index in order]
        self.lost: list[tuple[int, str]] = []  # the features that cannot be realised, each with its word's index
        self.is_parsed = is_parsed_text(self.nodes)
        for node in [node for node in self.downwards if node.relation in ("prep", "agent") and not self.is_parsed]:
            with_noun_as_head(node)
            self.downwards = [each for root in self.downwards if not root.head for each in root.subtree()]
        for node in self.downwards:
            if not node.head or not node.label:
                node.relabel(self.guess(node).label if node.head else "root")
            node.upos = node.upos or implied_tag(node)
        for node in self.downwards:
            node.upos = node.upos or (
                node.head.upos if node.head and node.relation == "conj" else self.guess(node).upos
            )

    @cached_property
    def predictions(self) -> Decisions:
        """The learnt completer's, which are made only if a rule needs one."""
        nodes = self.nodes[: len(self.given)]
        heads = [node.head.index + 1 if node.head else 0 for node in nodes]
        pairs = zip(nodes, heads, strict=True)
        return self.predict([replace(each.word, upos=each.upos, label=each.label, head=head) for each, head in pairs])

    def guess(self, node: Phrase) -> DraftNode:
        return self.predictions.nodes[node.index]

    def guessed_words(self, node: Phrase, *relations: str) -> list[FunctionWord]:
        """Parsed text lacks nothing that its features do not ask for."""
        if self.is_parsed or node.word.optional or node.word.position == 1:
            return []
        return [each for each in self.guess(node).function_words if each.relation in relations]

    def add(self, form: str, upos: str, xpos: str, label: str, head: Phrase, place: float | None = None) -> Phrase:
        node = Phrase(Word(form, lemma=form, upos=upos, xpos=xpos, label=label), len(self.nodes))
        node.attach(head)
        node.served, node.slot = head, None if place is None else at(place)
        self.nodes.append(node)
        return node

    def lose(self, node: Phrase, *names: str) -> None:
        self.lost += [(node.index, f"{name}={node.feats[name]}") for name in names if name in node.feats]


def is_parsed_text(nodes: Sequence[Phrase]) -> bool:
    """Whether a parser made the tree of a whole sentence: all is tagged, and its function words were not removed."""
    if 2 * sum(bool(node.xpos and node.label) for node in nodes) <= len(nodes) or not all(
        node.xpos for node in nodes if node.children
    ):
        return False
    has_function_words = any(node.relation in FUNCTION_RELATIONS or node.upos == "AUX" for node in nodes)
    return has_function_words or not any(node.upos in VERBS and node.first("nsubj") for node in nodes)


def with_noun_as_head(preposition: Phrase) -> None:
    """Turn spaCy's prepositional phrase into UD's."""
    if not (head := preposition.head) or not (noun := preposition.first("pobj", "pcomp")):
        preposition.relabel("compound:prt")
        return
    is_clause, is_adverbial = noun.relation == "pcomp", head.upos not in ("NOUN", "PROPN", "PRON", "NUM")
    if is_clause:
        noun.relabel("advcl" if is_adverbial else "acl")
    else:
        noun.relabel("obl:agent" if preposition.relation == "agent" else "obl" if is_adverbial else "nmod")
    noun.attach(head)
    for child in [*preposition.children, preposition]:
        child.attach(noun)
    preposition.relabel("mark" if is_clause else "case")


def is_time_adverbial(noun: Phrase) -> bool:
    """Whether it needs no preposition: yesterday, last week, every day."""
    is_picked = any(
        child.lemma in lexicon.SEQUENCING or child.lemma in ("this", "every", "each") for child in noun.children
    )
    return noun.lemma in lexicon.TIME_ADVERBS or (noun.lemma in lexicon.TIME_NOUNS and is_picked)
