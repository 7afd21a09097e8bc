"""The decisions for the head of a clause: its features, its auxiliaries and its negation."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations

from linearize.encoding._bag import ROOT_LABEL
from linearize.finishing.forms.tags import CACHED
from .choices import Key
from .decisions import DEEP, UD, Decisions
from .nodes import AUXILIARIES, NO_FEATURES, NOTHING, DraftNode, Features, FunctionWord, as_features, only, written
from .vocabulary import CLAUSE, CLAUSE_TYPES, NEGATIVE, PARTICIPLE, TENSE, VERBS

VERB, COPULA, OTHER = "verb", "copula", "other"  # The kinds of word that may head a clause.
NEGATED = "negated"
# The kinds of question: the subject follows a verb, or the head is the question word.
INVERTED, ASKING = "inverted", "asking"
CLAUSE_PARTS = ("nsubj", "csubj", "expl", "mark", *AUXILIARIES)
MAIN_CLAUSES, CLAUSES = (ROOT_LABEL, "conj", "parataxis"), ("xcomp", "ccomp", "advcl", "acl", "csubj")
MAX_FRAME = 6  # features


def is_clause(node: DraftNode) -> bool:
    if node.upos in VERBS or node.relation in CLAUSES or implies_clause(node.feats):
        return True
    return bool(node.children and node.dependents(*CLAUSE_PARTS))


@lru_cache(CACHED)
def implies_clause(feats: Features) -> bool:
    return bool(only(feats, *CLAUSE, "ClauseType") - {"ClauseType=Dec"})


def clause_type(node: DraftNode) -> str:
    marks = (CLAUSE_TYPES.get(child.lemma) for child in node.children)
    return node.value("ClauseType") or next(filter(None, marks), "")


def complete_clause(tree: Decisions, node: DraftNode) -> None:
    if node.upos == "AUX" or (node.upos == "VERB" and node.lemma in tree.vocabulary.copulas):
        kind = COPULA
    else:
        kind = VERB if node.upos == "VERB" else OTHER
    node.frame = find_frame(tree, node, kind)
    tree.note(node, "frame", written(node.frame))
    if tree.view == UD and node.head and shares_auxiliaries(tree, node, node.head):
        node.chain = node.head.chain._replace(function_words=(), order=())
    else:
        add_chain(tree, node, kind)


def find_frame(tree: Decisions, node: DraftNode, kind: str) -> Features:
    """The clause's features.

    In deep input, the given ones are only hints for the classifier. Otherwise they are kept, and a missing tense is
    guessed.
    """
    frame = tree.vocabulary.frame(node)
    if tree.view == DEEP:
        found = tree.choose("clause", node, (DEEP, kind, written(frame)))
        return as_features(found.value) if found else frame
    if only(frame, *TENSE):
        return frame
    found = tree.choose("clause", node, (UD, kind, "subject" if node.subject else ""))
    return frame | as_features((found or NOTHING).value)


def shares_auxiliaries(tree: Decisions, node: DraftNode, head: DraftNode) -> bool:
    """Whether a conjunct shares the auxiliaries of its head, as in `is singing and dancing`."""
    is_alike = node.relation == "conj" and node.frame == head.frame and (node.upos in VERBS) == (head.upos in VERBS)
    return is_alike and not (node.dependents(*CLAUSE_PARTS) or is_negated(tree, node) or is_negated(tree, head))


def is_negated(tree: Decisions, node: DraftNode) -> bool:
    if any(map(tree.vocabulary.is_negator, node.children)):
        return True
    return NEGATIVE in node.feats and not any(child.lemma in tree.vocabulary.negatives for child in node.children)


def question(tree: Decisions, node: DraftNode) -> str:
    if node.relation not in MAIN_CLAUSES or clause_type(node) != "Int" or not (subject := node.subject):
        return ""
    return ASKING if tree.vocabulary.asks(node) else "" if tree.vocabulary.asks(subject) else INVERTED


def add_chain(tree: Decisions, node: DraftNode, kind: str) -> None:
    """Choose the auxiliaries and the verb's form. For an unseen frame, use the largest part of it that was seen."""
    for frame, key in chain_keys(kind, node.frame, NEGATED * is_negated(tree, node), question(tree, node)):
        if found := tree.choose("chain", node, key):
            node.lost |= (node.frame - frame) & node.feats
            function_words = tuple(
                each if each.lemma else with_modal(tree, node, each) for each in found.function_words
            )
            node.chain = found._replace(function_words=function_words)
            return


def with_modal(tree: Decisions, node: DraftNode, function_word: FunctionWord) -> FunctionWord:
    found = (tree.choose("modal", node, (feature,)) for feature in sorted(node.frame))
    return function_word._replace(lemma=next(filter(None, found), NOTHING).value)


def negate(tree: Decisions, node: DraftNode) -> None:
    is_done = any(map(tree.vocabulary.is_negator, node.children)) or not is_negated(tree, node)
    found = NOTHING if is_done else tree.choose("negation", node, (NEGATIVE,))
    node.lost |= NO_FEATURES if found else {NEGATIVE}
    node.feats = node.feats - {NEGATIVE} | as_features((found or NOTHING).value)
    node.function_words += (found or NOTHING).function_words


def chain_key(kind: str, frame: Features, negated: str, question: str) -> Key:
    return kind, written(frame), negated, question


def chain_keys(kind: str, frame: Features, negated: str, question: str) -> Iterator[tuple[Features, Key]]:
    """The exact key, and then keys with ever fewer of the frame's features. Tense and then mood are dropped last."""
    yield frame, chain_key(kind, frame, negated, question)
    ranked = sorted(frame, key=lambda each: (not each.startswith("Mood"), not each.startswith("Tense"), each))
    for size in reversed(range(MAX_FRAME + 1)):
        for part in map(frozenset, combinations(ranked[:MAX_FRAME], size)):
            for features in (negated, question), (negated, ""), ("", ""):
                yield part, chain_key(kind, part, *features)
            yield part, chain_key(kind, part | {PARTICIPLE}, "", "")  # The Slavic past tense is a participle.
