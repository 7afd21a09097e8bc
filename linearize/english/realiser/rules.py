"""The order in which the rules apply: to a tree of content words, and to parsed text that was edited."""

from dataclasses import replace

from linearize.english.forms import Forms
from linearize.english.grammar import lexicon
from linearize.english.grammar.nodes import NOUNS
from . import clauses, nominals, ordering, slots
from .tree import Phrase, Tree

AFTER_SUBJECT = ("advmod", "obl", "prep", "xcomp", "obj")  # in a question


def complete(tree: Tree) -> None:
    """Lists come first and clauses last, as each step needs what the one before decides."""
    for node in tree.downwards:
        if node.children and node.first("conj"):
            nominals.complete_list(tree, node)
    for node in tree.downwards:
        if node.upos in NOUNS:
            nominals.complete_noun(tree, node)
    for node in tree.downwards:
        if node.upos in ("ADJ", "ADV") and "Degree" in node.feats:
            nominals.compare(tree, node)
        elif node.upos in (*NOUNS, "PRON", "DET", "NUM", "SYM"):
            nominals.complete_nominal(tree, node)
    for node in tree.downwards:
        if node.relation == "amod" and node.children:
            ordering.lift_comparisons(node)
        if clauses.is_clause(node):
            clauses.complete_clause(tree, node)
            split_particle(tree, node)
        elif is_negated_phrase(node):
            tree.add("not", "PART", "RB", "advmod", node, slots.NOT)


def is_negated_phrase(node: Phrase) -> bool:
    """Whether it asks for a `not` that it lacks. Words such as `no` and `nor` are negative by themselves."""
    if node.feats.get("Polarity") != "Neg" or node.lemma in lexicon.NEGATORS or node.upos in ("INTJ", "DET", "CCONJ"):
        return False
    return not any(child.is_negator for child in node.children)


def edit(tree: Tree) -> None:
    """Parsed text gets only what its features ask for."""
    inflector, share = tree.forms.inflector, tree.forms.language.share
    for node, word in zip(tree.nodes, inflector.out_of_context(tree.given, share), strict=True):
        if word.form.lower() != node.form.lower() and is_meant(node, word.form, tree.forms):
            node.form = word.form
    for node in tree.downwards:
        if node.upos in NOUNS and "Definite" in node.feats:
            nominals.complete_noun(tree, node)
        elif node.upos in ("ADJ", "ADV") and " " in node.form and "Degree" in node.feats:
            nominals.compare(tree, node)
        if clauses.is_clause(node) and clauses.is_edited(node):
            clauses.complete_clause(tree, node)
            for child in node.children if node.is_inverted else ():
                child.slot = child.slot or (slots.AFTER_SUBJECT if child.relation in AFTER_SUBJECT else None)
    for node in tree.nodes[len(tree.given) :]:
        node.slot = node.slot or (slots.BY_LABEL["det"] if node.relation == "det" else None)


def is_meant(node: Phrase, form: str, forms: Forms) -> bool:
    """Whether a word's tags ask for another form because they were edited, and not because a parser mistook the word.

    Then they contradict each other, or else the form is one that exists.
    """
    if forms.inflector.tags([replace(node.word, head=None)])[0][1] != node.xpos:
        return True
    is_word = node.form.isalpha() and len(node.lemma) > 1 and "Typo" not in node.feats
    return is_word and forms.language.share(form.lower().partition(" ")[0]) > 0


def split_particle(tree: Tree, verb: Phrase) -> None:
    """A pronoun stands inside a verb of two words: picked it up."""
    start, _, particle = verb.form.partition(" ")
    if verb.is_open and particle in lexicon.SEPARABLE_PARTICLES and (taken := verb.first("obj")) and taken.is_personal:
        verb.form = start
        tree.add(particle, "ADP", "RP", "compound:prt", verb)
