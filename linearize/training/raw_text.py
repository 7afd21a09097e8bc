"""Tokenising raw text in the manner of the treebank or, without one, of the tokenised text."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from textwrap import wrap

from linearize.core._word import MAX_WORDS
from linearize.core.sentence import Sentence
from linearize.finishing._conventions import WITHOUT_SPACES
from linearize.finishing.detokenizer import Detokenizer
from linearize.finishing.splitter import Splitter


def tokenized(lines: Iterable[str], treebank: Sequence[Sentence], text: Sequence[str]) -> Iterator[str]:
    splitter = learn_splitter(treebank, text)
    for line in lines:
        pieces = wrap(line, MAX_WORDS, break_on_hyphens=False)  # the splitter stops past a sentence's limit
        yield " ".join(token for piece in pieces for token in splitter.split(piece).seen)


def learn_splitter(treebank: Sequence[Sentence], text: Sequence[str] = ()) -> Splitter:
    """With no tokens to learn from, marks are split off, and a script without spaces falls into characters."""
    counts = Counter(word.form.lower() for sentence in treebank for word in sentence)
    counts = counts or Counter(form for line in text for form in line.lower().split())
    total = counts.total()

    def share(form: str) -> float:
        return counts[form] / total if total else float(bool(WITHOUT_SPACES.fullmatch(form)))

    return Splitter(share, Detokenizer.train(treebank) if treebank else None)
