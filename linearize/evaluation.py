"""Scoring output against references."""

from collections.abc import Iterable
from dataclasses import dataclass

from .errors import InputError
from .sentence import Ordering, SentenceLike, as_sentence


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    """Corpus BLEU over words joined by spaces, with sacrebleu's signature, and counts of sentences."""

    bleu: float
    signature: str
    sentences: int
    exact: int
    not_permutations: int


def evaluate(gold: Iterable[SentenceLike], output: Iterable[SentenceLike]) -> Evaluation:
    """Compare each output with the reference in the same position."""
    from sacrebleu.metrics.bleu import BLEU  # slow to import, and ordering does not need it

    references, outputs = texts(gold), texts(output)
    if len(references) != len(outputs):
        raise InputError(f"{len(outputs)} outputs for {len(references)} references; give one for each, in order")
    if not references:
        raise InputError("there is nothing to evaluate; give at least one sentence")
    metric = BLEU(tokenize="none", force=True)
    pairs = [(reference.split(), text.split()) for reference, text in zip(references, outputs, strict=True)]
    return Evaluation(
        bleu=metric.corpus_score(outputs, [references]).score,
        signature=str(metric.get_signature()),
        sentences=len(pairs),
        exact=sum(reference == words for reference, words in pairs),
        not_permutations=sum(sorted(reference) != sorted(words) for reference, words in pairs),
    )


def texts(sentences: Iterable[SentenceLike]) -> list[str]:
    return [(item if isinstance(item, Ordering) else as_sentence(item)).text for item in sentences]
