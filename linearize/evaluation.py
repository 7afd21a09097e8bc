"""Scoring output against references."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple, cast

from .errors import InputError
from .linearizer import Linearizer
from .sentence import Ordering, Sentence, SentenceLike, as_sentence
from .treebank import has_crossing_arcs

if TYPE_CHECKING:
    from sacrebleu.metrics.bleu import BLEU

Output = SentenceLike | Sequence[Ordering | Sentence]


@dataclass(frozen=True, kw_only=True)
class Scores:
    """The first of each n-best list against the references, and the upper bound: the best of each list.

    `ulam` is one minus Ulam's distance: the mean share of a sentence's words that need not be moved.
    """

    sentences: int
    bleu: float
    ulam: float
    upper_bleu: float
    upper_ulam: float


@dataclass(frozen=True, kw_only=True)
class Evaluation(Scores):
    """BLEU is sacrebleu's over words joined by spaces. `subsets` has "covered" and "non_projective" where any are."""

    signature: str
    exact: int
    not_permutations: int
    subsets: dict[str, Scores]
    sentence_coverage: float | None
    configuration_coverage: float | None


class Judged(NamedTuple):
    reference: str
    first: str
    closest: str  # by BLEU
    ulam: float
    upper_ulam: float


def evaluate(gold: Iterable[SentenceLike], output: Iterable[Output], *, model: Linearizer | None = None) -> Evaluation:
    """Compare each output, or n-best list, with the reference in the same position.

    With a `model`, also report how much of the gold trees its grammar covers.
    """
    from sacrebleu.metrics.bleu import BLEU  # slow to import, and ordering does not need it

    references, lists = [as_sentence(sentence) for sentence in gold], map(texts, output)  # lists can be huge
    judged = [judge(reference.text, candidates) for reference, candidates in zip(references, lists, strict=False)]
    if (count := len(judged) + sum(1 for _ in lists)) != len(references):
        raise InputError(f"{count} outputs for {len(references)} references; give one for each, in order")
    if not references:
        raise InputError("there is nothing to evaluate; give at least one sentence")
    metric = BLEU(tokenize="none", force=True)
    heads = [model.coverage(reference) for reference in references] if model else []
    flags = {
        "covered": [all(covered) for covered in heads],
        "non_projective": [has_crossing_arcs(each) for each in references],
    }
    return Evaluation(
        **vars(summarise(judged, metric)),
        signature=str(metric.get_signature()),
        exact=sum(each.reference.split() == each.first.split() for each in judged),
        not_permutations=sum(sorted(each.reference.split()) != sorted(each.first.split()) for each in judged),
        subsets={
            name: summarise(list(compress(judged, chosen)), metric) for name, chosen in flags.items() if any(chosen)
        },
        sentence_coverage=fmean(flags["covered"]) if model else None,
        configuration_coverage=fmean([covered for sentence in heads for covered in sentence] or [True])
        if model
        else None,
    )


def texts(output: Output) -> list[str]:
    if isinstance(output, list | tuple) and output and isinstance(output[0], Ordering | Sentence):
        return [each.text for each in cast(Sequence[Ordering | Sentence], output)]
    return [(output if isinstance(output, Ordering) else as_sentence(cast(SentenceLike, output))).text]


def summarise(judged: list[Judged], metric: "BLEU") -> Scores:
    references, firsts, closest, ulams, upper_ulams = zip(*judged, strict=True)
    bleu = metric.corpus_score(firsts, [references]).score
    upper_bleu = bleu if closest == firsts else metric.corpus_score(closest, [references]).score
    return Scores(
        sentences=len(judged), bleu=bleu, ulam=fmean(ulams), upper_bleu=upper_bleu, upper_ulam=fmean(upper_ulams)
    )


def judge(reference: str, candidates: list[str]) -> Judged:
    expected = reference.split()
    first_ulam = ulam(expected, candidates[0].split())
    if len(candidates) == 1 or reference in candidates:
        closest = reference if reference in candidates else candidates[0]
        return Judged(reference, candidates[0], closest, first_ulam, 1.0 if closest == reference else first_ulam)
    wanted = ngrams(expected)

    def smoothed_matches(text: str) -> int:
        return math.prod(1 + (found & right).total() for found, right in zip(ngrams(text.split()), wanted, strict=True))

    upper_ulam = max(ulam(expected, text.split()) for text in candidates)
    return Judged(reference, candidates[0], max(candidates, key=smoothed_matches), first_ulam, upper_ulam)


def ngrams(words: list[str]) -> list[Counter[tuple[str, ...]]]:
    return [Counter(zip(*(words[start:] for start in range(size)), strict=False)) for size in range(1, 5)]


def ulam(expected: list[str], found: list[str]) -> float:
    """The longest common subsequence, as a share of the longer list; by the bit-parallel method."""
    places: dict[str, int] = {}
    for index, word in enumerate(expected):
        places[word] = places.get(word, 0) | 1 << index
    row = everything = (1 << len(expected)) - 1
    for word in found:
        matches = row & places.get(word, 0)
        row = ((row + matches) | (row - matches)) & everything
    return (len(expected) - row.bit_count()) / max(len(expected), len(found)) if expected or found else 1.0
