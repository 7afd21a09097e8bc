"""Training input from a treebank: its trees with function words folded into features, or just left out."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

from linearize.core.sentence import Word, new_heads
from linearize.english.words import EMPHATIC, SUPPORT
from linearize.treebank.trees import Tree
from .decisions import UD
from .nodes import AUXILIARIES, REALISED, DraftNode, Features, as_features, only, written
from .vocabulary import CLAUSE, CLAUSE_TYPES, FINITE, NEGATIVE, NONFINITE, TENSE, VERBS, Vocabulary

UNLABELLED, UNTAGGED = 0.25, 0.25  # The shares of sentences that come without labels, and without tags.
UNFEATURED = (0, 0.5, 1)  # a sentence lacks one of these shares of the features that may be guessed
KEPT = (0, 0, 0, 0.5)  # a sentence keeps one of these shares of its function words
PLAIN = ("Tense=Pres", "Mood=Imp")  # The only tense features that may be hidden from a finite main clause.


class Instance(NamedTuple):
    view: str
    words: Sequence[Word]
    places: Sequence[int]  # Each word's index in `tree`, or -1 if it is not there.
    tree: Tree


def is_article(node: DraftNode) -> bool:
    return node.relation == "det" and bool(node.value("Definite")) and node.value("PronType") in ("", "Art")


def is_relative(node: DraftNode) -> bool:
    return (
        node.upos == "PRON" and "PronType=Rel" in node.feats and node.head is not None and node.head.relation == "acl"
    )


def is_bare(node: DraftNode) -> bool:
    """Whether the word can be removed without leaving another headless. The rest of a fixed phrase goes with it."""
    return node.head is not None and all(
        child.label in ("fixed", "punct") and not child.children for child in node.children
    )


def stop_of(root: DraftNode) -> DraftNode | None:
    """The mark that ends the sentence, ignoring closing quotes and brackets."""
    marks = [child for child in root.children if child.upos == "PUNCT" and child.index > root.index]
    return next((mark for mark in reversed(marks[-3:]) if mark.lemma in CLAUSE_TYPES), None)


def with_words(nodes: Sequence[DraftNode], kept: Mapping[int, Word]) -> list[Word]:
    """The kept words, given by their indices, with their heads counted anew."""
    numbers = new_heads(kept)
    return [
        Word(
            word.form,
            lemma=word.form,
            upos=word.upos,
            feats=word.feats,
            label=word.label,
            lin=word.lin,
            head=numbers[nodes[index].word.head],
        )
        for index, word in kept.items()
    ]


def with_dependents(gone: set[int], nodes: Sequence[DraftNode]) -> set[int]:
    return gone | {child.index for index in gone for child in nodes[index].children}


def content_tree(tree: Tree, vocabulary: Vocabulary, random: Random) -> Instance:
    """A tree of content words as a user might give it: with UD's labels, and a random amount left to guess."""
    nodes, keeps = DraftNode.all_of(tree), random.choice(KEPT)
    gone = {node.index for node in nodes if is_bare(node) and may_go(node, vocabulary) and random.random() >= keeps}
    gone = with_dependents(gone, nodes)
    # Only full sentences lose their tags or labels, so that untagged input is not taken for a heading.
    root, unfeatured = next(node for node in nodes if not node.head), random.choice(UNFEATURED)
    is_sentence = root.subject and (root.upos not in ("NOUN", "PROPN") or not unfeatured)
    labelled, tagged = (not is_sentence or random.random() >= share for share in (UNLABELLED, UNTAGGED))
    kept = {
        node.index: Word(
            node.word.lemma or node.word.form,
            upos=node.upos if tagged else None,
            label=node.label if labelled else None,
            feats=written(sparse(folded(node, gone, vocabulary), node, random, unfeatured, tagged)),
        )
        for node in nodes
        if node.index not in gone
    }
    return Instance(UD, with_words(nodes, kept), list(kept), tree)


def may_go(node: DraftNode, vocabulary: Vocabulary) -> bool:
    if node.relation in AUXILIARIES:
        return not vocabulary.meaning(node).startswith("Auxiliary") or (vocabulary.has_rules and node.lemma == SUPPORT)
    if node.relation in vocabulary.guessed:
        return node.lemma in vocabulary.guessed[node.relation]
    return node.upos == "PUNCT" or is_article(node) or is_relative(node) or vocabulary.is_negator(node)


def folded(node: DraftNode, gone: set[int], vocabulary: Vocabulary) -> Features:
    """The word's own features, and those that its removed function words expressed."""
    lost = [child for child in node.children if child.index in gone]
    feats = node.feats - only(node.feats, *CLAUSE) | only(true_frame(node, vocabulary), *CLAUSE)
    if node.upos in VERBS and (FINITE in node.feats or lost):
        feats -= only(feats, "Person", "Number")
    feats = feats.union(*(only(child.feats, "Definite") for child in lost if is_article(child)))
    if any(map(vocabulary.is_negator, lost)):
        feats |= {NEGATIVE}
    if not node.head and (stop := stop_of(node)) in lost:
        feats |= {f"ClauseType={CLAUSE_TYPES[stop.lemma]}"}
    return feats


def true_frame(node: DraftNode, vocabulary: Vocabulary) -> Features:
    """The clause's features, without the emphasis of an auxiliary that only a negation or a question called for."""
    frame = vocabulary.frame(node)
    return frame - {EMPHATIC} if vocabulary.has_rules else frame


def sparse(feats: Features, node: DraftNode, random: Random, share: float, is_tagged: bool) -> Features:
    """Randomly drop the features that may be guessed. An untagged word also loses most of its other features."""
    feats = feats if is_tagged else only(feats, *REALISED, "VerbForm", "Number") - {"Number=Sing"}
    tense = only(feats, *TENSE)
    is_plain = tense & NONFINITE or written(tense) in PLAIN or (node.head and written(tense) == "Tense=Past")
    for guessable in (
        only(feats, "Definite"),
        only(feats, "Case"),
        tense if is_plain else None,
        as_features("ClauseType=Dec"),
    ):
        if guessable and random.random() < share:
            feats -= guessable
    return feats
