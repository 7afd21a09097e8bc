"""A realised tree as words: first for an engine to order, and then as the finished sentence."""

from collections.abc import Sequence

from linearize.completion.draft import ADDED, GUESSED
from linearize.core.casing import with_capital
from linearize.core.sentence import Word
from linearize.english.forms import FEATURES
from linearize.english.grammar.nodes import SPACY_LABELS
from linearize.finishing.capitals import first_word, takes_capital, tree_starts
from .punctuation import list_commas
from .tree import Phrase, Tree

USUAL_XPOS = {
    **{"ADJ": "JJ", "ADV": "RB", "ADP": "IN", "SCONJ": "IN", "DET": "DT", "NUM": "CD", "PRON": "PRP", "CCONJ": "CC"},
    **{"PART": "RB", "INTJ": "UH", "SYM": "SYM", "VERB": "VB", "AUX": "VB", "X": "FW"},
}


def as_word(tree: Tree, node: Phrase) -> Word:
    """The word as an engine gets it. Parsed text stays in its own scheme."""
    word = node.word
    return Word(
        node.form,
        lemma=word.lemma,
        upos=node.upos,
        xpos=node.xpos or USUAL_XPOS.get(node.upos or ""),
        feats=node.realised or word.feats if node.is_open or tree.is_parsed else None,
        head=node.head.index + 1 if node.head else 0,
        label=given_label(tree, node) if tree.is_parsed else node.label,
        phrase_head=word.phrase_head if node.form == word.form else None,
        choices=word.choices,
        optional=word.optional,
        lin=word.lin,
        position=word.position,
        before=word.before,
    )


def given_label(tree: Tree, node: Phrase) -> str | None:
    if not node.served:
        return node.word.label or node.label
    if any(word.label == "ROOT" for word in tree.given):
        return "neg" if node.is_negator else SPACY_LABELS.get(node.label or "", node.label)
    return node.label


def finished(tree: Tree, given: Sequence[Word], is_open: bool, ordered: Sequence[Word]) -> list[Word]:
    """Add the commas, fit `a` to the next sound, put the capital first, and restore what the input gave.

    A comma is left to usage only if the order `is_open` to it too.
    """
    nodes = [tree.nodes[(word.input_id or 0) - 1] for word in ordered]
    commas, room = {} if tree.is_parsed else list_commas(nodes), room_for_commas(nodes)
    commas = {place: comma for place, comma in commas.items() if place in room}
    forms, numbers, number = final_forms(tree, nodes, ordered), {-1: 0}, 0
    for place, node in enumerate(nodes):
        numbers[node.index] = number = number + 1 + (place in commas)
    words = []
    for place, (node, word) in enumerate(zip(nodes, ordered, strict=True)):
        if place in commas:
            head, misc = numbers[commas[place].head.index], GUESSED if commas[place].is_usage and is_open else ADDED
            words.append(Word(",", lemma=",", upos="PUNCT", xpos=",", label="punct", head=head, misc=misc))
        source = node.word if node.served else given[node.index]
        head = node.served.index if node.served else (tree.given[node.index].head or 0) - 1
        words.append(
            Word(
                forms[place],
                lemma=source.lemma or word.lemma,
                upos=source.upos or word.upos,
                xpos=word.xpos if node.served or (node.realised and tree.is_parsed) else source.xpos or word.xpos,
                feats=source.feats or word.feats or FEATURES.get(word.xpos or "" if word.lemma else ""),
                head=numbers[head],
                label=given_label(tree, node),
                misc=GUESSED if node.is_guessed else ADDED if node.served else source.misc,
                phrase_head=word.phrase_head,
                input_id=None if node.served else node.index + 1,
            )
        )
    return words


def room_for_commas(nodes: Sequence[Phrase]) -> range:
    """The places before which one moves no word from its given position, counted from the start or from the end."""
    positions = [(place, node.word.position) for place, node in enumerate(nodes) if node.word.position]
    first = max((place + 1 for place, position in positions if position > 0), default=0)
    return range(first, min((place + 1 for place, position in positions if position < 0), default=len(nodes) + 1))


def final_forms(tree: Tree, nodes: Sequence[Phrase], ordered: Sequence[Word]) -> list[str]:
    forms = [word.form for word in ordered]
    for place, node in enumerate(nodes):
        if node.lemma in ("a", "an") and node.upos == "DET" and node.is_open and (node.served or not tree.is_parsed):
            forms[place] = tree.forms.article(forms[place + 1 : place + 5])
        elif node.is_open and forms[place].istitle() and node.upos != "PROPN" and (node.word.lemma or "").islower():
            is_opening = node.lemma != "i" and (place == 0 or forms[place - 1][-1].isalnum() or forms[place - 1] == ",")
            titled = (each for each in tree.given if each.form.istitle() and (each.lemma or "").islower())
            forms[place] = forms[place].lower() if is_opening and len(list(titled)) == 1 else forms[place]
    for start in 0, *tree_starts(ordered):
        first = first_word(forms, start)
        if takes_capital(forms[first].partition(" ")[0]):
            forms[first] = with_capital(forms[first])
    return forms
