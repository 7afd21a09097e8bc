"""Finding the words that a word might agree with, in a UD or ClearNLP tree. Word order is ignored."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from linearize.core.sentence import Word
from linearize.core.tree import Node
from linearize.english.words import RELATIVE_TAGS

# The first of these relations that a clause has marks its subject.
SUBJECTS = ("nsubj", "nsubjpass", "attr", "csubj", "csubjpass", "expl")
AUXILIARIES = ("aux", "auxpass", "cop")
RELATIVE_CLAUSES = ("acl", "relcl")
VERBS = ("VERB", "AUX", None)
MAX_AUXILIARIES = 4  # At most this many auxiliaries of each relation are used to describe a word's role.
MAX_STEPS = 20  # A chain of conjuncts is followed for at most this many steps.


class Link(NamedTuple):
    name: str
    source: int  # the index of the word to agree with
    conjunction: str | None = None  # the lemma that joins further words to it


def as_tree(words: Sequence[Word]) -> list[Node]:
    """The words as nodes with lower-cased relations, since some schemes write their labels in capitals."""
    nodes = Node.all_of(words)
    for node in nodes:
        node.relation = node.relation.lower()
    return nodes


def siblings(head: Node, relation: str) -> list[Node]:
    """The dependents with that relation, sorted so that the order of the input does not matter."""
    found = head.dependents(relation)
    return sorted(found, key=description) if len(found) > 1 else found


def description(node: Node) -> list[str]:
    word = node.word
    return [each or "" for each in (word.label, word.lemma, word.feats, word.xpos, word.upos, word.form)]


def first_dependent(head: Node, *relations: str) -> Node | None:
    found = head.dependents(*relations)
    return min(found, key=lambda each: (relations.index(each.relation), description(each))) if found else None


def roles_of(node: Node) -> tuple[str, ...]:
    """The word's syntactic roles, most specific last.

    They tell, say, a finite verb from a participle where the features do not.
    """
    clause = node.head if node.head and node.relation in AUXILIARIES else node
    auxiliaries = (each for name in AUXILIARIES for each in siblings(clause, name)[:MAX_AUXILIARIES])
    if node.word.upos not in VERBS or not (
        lemmas := sorted(each.word.lemma or "" for each in auxiliaries if each is not node)
    ):
        return (node.relation,)
    return f"{node.relation} +", " ".join([node.relation if clause is not node else "", *lemmas]).lower()


def links_of(node: Node) -> Iterator[Link]:
    """The links across which the word may agree. A link's name encodes all that decides whether the two words agree."""
    upos, head = node.word.upos, node.head
    if upos in ("NOUN", "PROPN", "PRON"):  # Nouns and pronouns are the sources of agreement, not its targets.
        return
    is_auxiliary = node.relation in AUXILIARIES
    subject = subject_of(head if head and is_auxiliary else node)
    if head and node.relation == "cop" and head.word.upos == "VERB":  # The trouble is that dogs bark.
        subject = next((each for each in siblings(head, "nsubj") if each.label == "nsubj:outer"), subject)
    if subject:
        auxiliary = first_dependent(node, *reversed(AUXILIARIES))
        name = f"subject {'verb' if upos in VERBS else upos} {auxiliary.word.lemma if auxiliary else ''}"
        yield Link(name, subject.index, conjunction_of(subject))
    if head and not is_auxiliary:
        yield Link(f"head {node.relation} {upos}", head.index, conjunction_of(head))


def subject_of(clause: Node) -> Node | None:
    """The clause's subject. A conjunct may share the first conjunct's, and a relative pronoun stands for its noun."""
    subject = None
    for _ in range(MAX_STEPS):
        subject = subject or first_dependent(clause, *SUBJECTS)
        if (head := clause.head) is None or clause.relation != "conj":
            break
        clause = head
    return head if subject and clause.relation in RELATIVE_CLAUSES and is_relative(subject.word) else subject


def is_relative(word: Word) -> bool:
    is_bare = word.upos == "PRON" and not word.feats and not word.xpos
    return is_bare or word.xpos in RELATIVE_TAGS or "Rel" in (word.feats or "")


def conjunction_of(node: Node) -> str | None:
    """The lemma of the conjunction that coordinates the word, which may depend on the first conjunct or a later one."""
    for _ in range(MAX_STEPS):
        if not (conjuncts := siblings(node, "conj")):
            break
        for found in (each for conjunct in (node, *conjuncts) for each in siblings(conjunct, "cc")):
            if found.label != "cc:preconj":
                return (found.word.lemma or found.word.form).lower()
        node = conjuncts[0]
    return None
