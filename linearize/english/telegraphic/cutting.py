"""Cutting a sentence down to a telegraphic line, to find out how often `expand` gives it back."""

from linearize.english.forms import Forms
from linearize.treebank.trees import Tree
from .offer import LINKING, PAST, PRESENT
from .signals import read_signals

LENGTHS = range(3, 13)  # words of the sentence
LEFT_OUT = LINKING | PRESENT | PAST | {"will", "."}


def telegraphed(tree: Tree, forms: Forms) -> str | None:
    """None if the line would not signal the sentence's tense, or the sentence has a contraction or unusual marks."""
    is_plain = all(word.form.isalnum() or word.form == "," for word in tree[:-1]) and tree[-1].form in ".?"
    if len(tree) not in LENGTHS or not is_plain:
        return None
    kept = [word for word in tree if word.form.lower() not in LEFT_OUT or word.upos == "VERB"]
    line = [forms.lemma(word.form, word.xpos or "") if word.upos == "VERB" else word.form.lower() for word in kept]
    if len(line) < LENGTHS.start - 1:
        return None
    signals = read_signals(line, forms)
    is_past, is_future = any(word.xpos == "VBD" for word in tree), any(word.form == "will" for word in tree)
    return " ".join(line).replace(" ?", "?") if is_past == signals.is_past and is_future <= signals.is_future else None
