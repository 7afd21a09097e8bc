"""Scoring output against references."""

import math
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import compress
from operator import or_
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

from linearize.core.errors import InputError
from linearize.core.sentence import Ordering, Sentence
from linearize.linearizer import Linearizer
from linearize.treebank.trees import has_crossing_arcs
from .arcs import ArcLengths, heads_of
from .distances import ulam
from .references import Orders, aligned, as_references, describe, text_of, warn_of_joined
from .shared_task import SIZES, dist, ngrams, nist

if TYPE_CHECKING:
    from .metrics import Bleu


@dataclass(frozen=True, kw_only=True)
class Scores:
    """The scores of the first order in each n-best list, and as an upper bound the oracle scores of the best.

    `ulam` is one minus Ulam's distance: the mean share of a sentence's words that need not be moved.
    """

    sentences: int
    bleu: float
    ulam: float
    upper_bleu: float
    upper_ulam: float


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """Another output's BLEU, and the paired bootstrap's p-value for its difference from the first."""

    bleu: float
    confidence: float
    p_value: float


@dataclass(frozen=True, kw_only=True)
class Evaluation(Scores):
    """BLEU is sacrebleu's over words joined by spaces. `subsets` has "covered" and "non_projective", unless empty.

    `bleu` ± `confidence` is a 95% interval, if that or a comparison was asked for. `nist` and `dist` come with the
    shared task's metric. `arc_length` and `gold_arc_length` are means in words, or None where there are no trees.
    """

    signature: str
    exact: int
    lists: int  # outputs with more than one order
    not_permutations: int
    subsets: dict[str, Scores]
    sentence_coverage: float | None
    configuration_coverage: float | None
    confidence: float | None
    comparison: Comparison | None
    nist: float | None = None
    dist: float | None = None
    arc_length: float | None = None
    gold_arc_length: float | None = None


class Judged(NamedTuple):
    first: str
    counts: list[int]  # for BLEU
    upper_counts: list[int]
    ulam: float
    upper_ulam: float
    orders: int


def evaluate(
    gold: Iterable[Orders],
    output: Iterable[Orders],
    *,
    references: Iterable[Iterable[Orders]] = (),
    metric: str = "bleu",
    compare: Iterable[Orders] | None = None,
    confidence: bool = False,
    model: Linearizer | None = None,
) -> Evaluation:
    """Compare each output, or n-best list, with the references in the same position.

    Each of `references` is like `gold`, and gives every sentence one more reference, or an empty one for none.
    `metric="sr"` gives the Surface Realisation Shared Task's scores. `compare` is another output to test against.
    With a `model`, also report how much of the gold trees its grammar covers.
    """
    from .metrics import Bleu, half_interval, p_value

    if metric not in ("bleu", "sr"):
        raise ValueError(f"there is no metric {metric!r}; choose from bleu, sr")
    shared_task = metric == "sr"
    bleu, firsts, crossing, heads = Bleu(shared_task), [], [], []
    trees, gold_arcs, arcs = [], ArcLengths(), ArcLengths()
    for sentences in map(as_references, gold):
        trees.append((text_of(sentences[0], False), array("h", heads_of(sentences[0]))))
        gold_arcs.add(trees[-1][1])
        firsts.append(describe(sentences, shared_task))
        crossing.append(has_crossing_arcs(sentences[0]))
        heads += [model.coverage(sentences[0])] if model else []
    columns = [firsts]
    for more in references:
        if isinstance(more, str):
            raise ValueError("references is a list of lists of sentences, each as long as gold")
        lists = aligned(more, len(firsts), "further references")
        columns.append([describe(as_references(orders), shared_task) for orders in lists])
    expected = [[text for each in row for text in each.texts if text] or [""] for row in zip(*columns, strict=True)]

    judged = []
    for index, orders in enumerate(aligned(output, len(expected), "outputs")):  # lists can be huge, so are not kept
        judged.append(judge(expected[index], orders, bleu))
        arcs.add_output(orders[0], *trees[index])
    if not judged:
        raise InputError("there is nothing to evaluate; give at least one sentence")
    outputs, scores = [each.first for each in judged], summarise(judged, bleu)
    warn_of_joined(columns, outputs)
    interval = comparison = None
    if confidence or compare is not None:
        samples = bleu.resample([each.counts for each in judged])
        interval = half_interval(samples)
    if compare is not None:
        alternatives = enumerate(aligned(compare, len(expected), "outputs"))
        counts = [judge(expected[index], orders[:1], bleu).counts for index, orders in alternatives]
        other, others = bleu.score(counts), bleu.resample(counts)
        chance = p_value(other - scores.bleu, samples, others)
        comparison = Comparison(bleu=other, confidence=half_interval(others), p_value=chance)
    flags = {"covered": [all(covered) for covered in heads], "non_projective": crossing}
    configurations = [covered for sentence in heads for covered in sentence]
    pairs = list(zip(outputs, expected, strict=True))
    return Evaluation(
        **vars(scores),
        signature=bleu.signature(set(map(len, expected))),
        confidence=interval,
        comparison=comparison,
        exact=sum(found in texts for found, texts in pairs),
        lists=sum(each.orders > 1 for each in judged),
        not_permutations=sum(sorted(found.split()) not in map(sorted, map(str.split, texts)) for found, texts in pairs),
        subsets={
            name: summarise(list(compress(judged, chosen)), bleu) for name, chosen in flags.items() if any(chosen)
        },
        sentence_coverage=fmean(flags["covered"]) if model else None,
        configuration_coverage=fmean(configurations or [True]) if model else None,
        nist=nist(expected, outputs) if shared_task else None,
        dist=dist(expected, outputs) if shared_task else None,
        arc_length=arcs.mean,
        gold_arc_length=gold_arcs.mean,
    )


def corpus_bleu(references: Sequence[str], outputs: Sequence[str]) -> float:
    from .metrics import Bleu

    bleu = Bleu()
    return bleu.score([bleu.count(output, [reference]) for reference, output in zip(references, outputs, strict=True)])


def judge(references: list[str], orders: Sequence[Ordering | Sentence], bleu: "Bleu") -> Judged:
    def best_ulam(text: str) -> float:
        return max(ulam(reference.split(), text.split()) for reference in references)

    candidates = [text_of(each, bleu.shared_task) for each in orders]
    first, counts = candidates[0], bleu.count(candidates[0], references)
    first_ulam = best_ulam(first)
    if len(candidates) == 1:
        return Judged(first, counts, counts, first_ulam, first_ulam, 1)
    exact = next((text for text in candidates if text in references), None)
    best = closest(references, candidates) if exact is None else exact
    upper_ulam = max(map(best_ulam, candidates)) if exact is None else 1.0
    return Judged(first, counts, bleu.count(best, references), first_ulam, upper_ulam, len(candidates))


def closest(references: list[str], candidates: list[str]) -> str:
    """The candidate with the largest product of add-one smoothed n-gram matches, which approximates BLEU."""
    wanted = [reduce(or_, (Counter(ngrams(text.split(), size)) for text in references)) for size in SIZES]

    def matches(text: str) -> int:
        found = (Counter(ngrams(text.split(), size)) for size in SIZES)
        return math.prod(1 + (ours & theirs).total() for ours, theirs in zip(found, wanted, strict=True))

    return max(candidates, key=matches)


def summarise(judged: list[Judged], bleu: "Bleu") -> Scores:
    _, counts, upper_counts, ulams, upper_ulams, _ = zip(*judged, strict=True)
    return Scores(
        sentences=len(judged),
        bleu=bleu.score(counts),
        ulam=fmean(ulams),
        upper_bleu=bleu.score(upper_counts),
        upper_ulam=fmean(upper_ulams),
    )
