"""Training without a treebank: some sentences of the text stand in for one, to train the beam engine on bags."""

from collections.abc import Sequence

from linearize.core.errors import InputError
from linearize.core.sentence import Sentence, Word

MAX_SENTENCES = 15_000
MAX_LENGTH = 60


def borrow_sentences(text: Sequence[str]) -> tuple[list[Sentence], list[str]]:
    """Return evenly spread sentences as flat trees, whose arcs no engine sees, and the remaining lines."""
    usable = [index for index, line in enumerate(text) if len(line.split()) <= MAX_LENGTH]
    if not usable:
        raise InputError(f"the text has no line of 1 to {MAX_LENGTH} words; give a tokenised sentence a line")
    count = min(len(usable), MAX_SENTENCES)
    taken = dict.fromkeys(usable[rank * len(usable) // count] for rank in range(count))
    flat = [[Word(form, head=min(place, 1)) for place, form in enumerate(text[index].split())] for index in taken]
    return list(map(Sentence, flat)), [line for index, line in enumerate(text) if index not in taken]
