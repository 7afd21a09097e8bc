"""Plain text: a sentence a line."""

from collections.abc import Iterable, Iterator, Sequence

from ..errors import InputError
from ..sentence import Ordering, Sentence, Word, located_sentence, split_line


def parse(lines: Iterable[str], source: str) -> Iterator[Sentence]:
    for number, line in enumerate(lines, 1):
        yield located_sentence([Word(form) for form in split_line(line)], None, source, (number,))


def render(sentence: Sentence | Ordering, number: int) -> str:
    text = sentence.text
    if "\n" in text or "\t" in text:
        raise InputError(f"sentence {number} has a tab or newline inside a word, which text cannot hold; remove it")
    if isinstance(sentence, Sentence) and any(len(word.form.split()) > 1 for word in sentence):
        # A sentence is input to later runs, so its units must survive; only a tab marks them.
        text = "\t".join(word.form for word in sentence) + ("\t" if len(sentence) == 1 else "")
    return text + "\n"


def render_list(orderings: Sequence[Ordering], number: int) -> str:
    return "".join(f"{number}\t{each.score:.4f}\t{render(each, number)}" for each in orderings)
