"""`complete` on trees: the shared task's deep track in DATA's folders, the clause features, and the speed."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from time import process_time

import click

import linearize
from linearize import Linearizer, Sentence
from linearize.completion.trees.deep import deep_tree, paired_examples
from linearize.completion.trees.nodes import REALISED, as_features, only
from linearize.completion.trees.vocabulary import Vocabulary
from linearize.english.learnt import with_english
from linearize.treebank.trees import gold_trees
from . import results
from .clauses import clauses
from .data import Treebank
from .results import Results, Values, bleu_with_interval

BUNDLED, OWN, PAIRED = "sr20_en_ewt", ("sr19/en_lines", "sr19/fr_sequoia"), ("sr19_en_partut", "sr19/en_lines")
RUNS = 5  # of which the fastest counts


def deep(folder: Path, split: str) -> list[Sentence]:
    return list(linearize.read(folder / f"{split}.deep.conllu.gz", format="sr"))


def deep_score(model: Linearizer, folder: Path, split: str) -> Values:
    gold, inputs = Treebank.find(folder).gold(split), deep(folder, split)
    outputs = list(model.order_many(inputs, complete=True))
    length = 100 * sum(len(each.words) for each in outputs) / sum(map(len, gold))
    return {"score": bleu_with_interval(gold, outputs, "sr"), "length, % of gold": length}


def derivation(folder: Path) -> Values:
    """How the trees that training derives from the gold ones compare with the real ones."""
    gold, counts = Treebank.find(folder).gold("train"), Counter[str]()
    trees = gold_trees(gold)
    vocabulary, _ = with_english(Vocabulary.learn(trees), trees)
    for real in paired_examples(deep(folder, "train"), gold):
        derived = deep_tree(real.tree, vocabulary)
        ours = dict(zip(derived.places, derived.words, strict=True))
        counts.update(real=len(real.words), derived=len(ours))
        for place, word in zip(real.places, real.words, strict=True):
            if other := ours.get(place):
                features = [only(as_features(each.feats), *REALISED) for each in (word, other)]
                counts.update(both=1, label=word.label == other.label, features=features[0] == features[1])
    return {
        "words, F1": 200 * counts["both"] / (counts["real"] + counts["derived"]),
        "same label, %": 100 * counts["label"] / counts["both"],
        "same features to realise, %": 100 * counts["features"] / counts["both"],
    }


def clause_accuracy() -> Values:
    cases = list(clauses())
    outputs = linearize.load().order_many((each.words() for each in cases), complete=True, detokenize=True)
    right = sum(output.text == case.second_opinion() for case, output in zip(cases, outputs, strict=True))
    return {"clauses": len(cases), "exactly as pyrealb has them, %": 100 * right / len(cases)}


def speed(sentences: Sequence[Sentence]) -> Values:
    def seconds(inputs: Iterable[Sentence]) -> float:
        started = process_time()
        for _ in linearize.load().order_many(inputs, complete=True):
            pass
        return process_time() - started

    words = sum(map(len, sentences)) / len(sentences)
    return {"given words": words, "trees/s": len(sentences) / min(seconds(sentences) for _ in range(RUNS))}


@click.command(help=__doc__)
@click.argument("data", type=Path)
@click.option("--split", "splits", multiple=True, default=["dev"])
@click.option("--table", "tables", multiple=True, default=["deep", "derivation", "clauses", "speed"])
@results.option
def main(data: Path, splits: list[str], tables: list[str], folder_of_results: Path) -> None:
    @cache
    def own(name: str) -> Linearizer:
        folder = data / name
        return linearize.train(Treebank.find(folder).gold("train"), deep=deep(folder, "train"), engine="tree")

    def score(name: str, split: str) -> Values:
        return deep_score(linearize.load() if name == BUNDLED else own(name), data / name, split)

    rows: list[tuple[str, str, Callable[[], Values]]] = [
        ("deep", f"{Path(name).name}, {split}", partial(score, name, split))
        for name in (BUNDLED, *OWN)
        for split in splits
    ]
    rows += [("derivation", Path(name).name, partial(derivation, data / name)) for name in PAIRED]
    rows += [("clauses", "all combinations", clause_accuracy)] * bool(find_spec("pyrealb"))
    rows += [("speed", "deep dev", lambda: speed(deep(data / BUNDLED, "dev")))]
    rows += [("speed", "clauses", lambda: speed([Sentence(each.words()) for each in clauses()][::3]))]
    for table, label, measure in rows:
        if table in tables:
            Results(folder_of_results, "completion").row(table, label, measure)


if __name__ == "__main__":
    main()
