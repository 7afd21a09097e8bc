"""Training a whole model: its Language, its engines and its analyser."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from ._analysis import MAX_LABELS
from ._bag import Bag
from ._language import Language
from .analyser import Analyser
from .engines import ENGINES
from .engines.base import Engine, Weighted
from .engines.beam import Beam
from .engines.best_first import BestFirst
from .epochs import Progress, Trainer
from .errors import InputError, require_count, require_share
from .files import FilePath, read_lines
from .grammar.rules import RuleSet
from .language.arpa import read_arpa
from .language.corpus import Corpus
from .linearizer import Linearizer
from .model import ModelFile, Part
from .sentence import SentenceLike, as_sentence, file_names
from .threads import interruptibly
from .treebank import Tree, gold_trees

SMALL_TREEBANK = 150_000  # words; with fewer, the engines need twice the epochs


def train(
    sentences: Iterable[SentenceLike],
    *,
    dev: Iterable[SentenceLike] | None = None,
    engine: str | Iterable[str] | None = None,
    epochs: int | None = None,
    seed: int = 0,
    text: FilePath | Iterable[FilePath] = (),
    arpa: FilePath | None = None,
    delexicalize: bool = False,
    tags: float | None = None,
    heads: float | None = None,
    unscaled: bool = False,
    progress: Progress | None = None,
) -> Linearizer:
    """Train on sentences with complete trees. The same input and `seed` give the same model.

    `engine` names one or several, and defaults to all. With `dev`, each epoch's BLEU is logged and the best is kept.
    `text` names files of tokenised sentences for the n-gram model, and `arpa` a file that replaces that model.
    `delexicalize` ignores forms, lemmas and XPOS, so that the model can order the trees of another language.
    `tags` and `heads` fix the shares of words that have them in training; the default is a mix that serves all input.
    `unscaled` keeps best-first from dividing a score by the hypothesis's size.
    `progress(items, description)` may wrap each epoch's items, as tqdm does.
    """
    from importlib.metadata import version  # slow to import, and ordering does not need it

    require_count("epochs", epochs)
    require_share("tags", tags)
    require_share("heads", heads)
    engines = find_engines(engine)
    text_paths = [text] if isinstance(text, str | os.PathLike) else list(text)
    if delexicalize and (text_paths or arpa):
        raise ValueError("delexicalize leaves no words for text or arpa to score")
    references = None if dev is None else [sentence for sentence in map(as_sentence, dev) if sentence.words]
    if references == []:
        raise InputError("there are no dev sentences; give some or leave the option out")
    if references:
        gold_trees(references)  # refuses incomplete ones now, not after an epoch
    treebank = [as_sentence(sentence) for sentence in sentences]
    trees = gold_trees(treebank)
    if delexicalize:
        trees = [tuple(replace(word, xpos=None) for word in tree) for tree in trees]
    plain_text, imported = list(read_text(text_paths)), None if arpa is None else read_arpa(arpa)
    language, folds = interruptibly(lambda: Corpus(trees, plain_text, imported, delexicalize).languages())
    trainer = Trainer(trees, references, language, folds, seed, progress or (lambda items, _: items))

    parts = {"language": language.pack()}
    record: dict[str, Any] = {
        "linearize": version("linearize"),
        "treebanks": file_names(treebank),
        "sentences": len(trees),
        "words": sum(map(len, trees)),
        "text": [os.path.basename(path) for path in text_paths],
        "arpa": arpa and os.path.basename(arpa),
        "delexicalized": delexicalize,
        "seed": seed,
        "tags": tags,
        "heads": heads,
    }
    repeats = 2 if record["words"] < SMALL_TREEBANK else 1
    labels = Counter(word.label for tree in trees for word in tree if word.label)
    parses_text = bool(plain_text) and any(issubclass(kind, Weighted) and kind.pretrains for kind in engines)
    analysis = {
        "labels": [label for label, _ in labels.most_common(MAX_LABELS)],
        "parses": parses_text or Beam in engines,
    }
    parts[Analyser.name], record[Analyser.name] = trainer.fit(
        Analyser, analysis, Analyser.settings, epochs or Analyser.epochs
    )
    if parses_text:
        trainer.parse_text(Analyser.unpack(parts[Analyser.name]), plain_text)
    for kind in engines:
        if not issubclass(kind, Weighted):
            rules = induce_rules(trees, language)
            parts[kind.name], record[kind.name] = rules.pack(), {"rules": len(rules.counts)}
            continue
        options = {"unscaled": unscaled} if kind.name == BestFirst.name else {}
        settings = [setting.fixing(tags, 1 if kind.needs_tree else heads) for setting in kind.settings]
        parts[kind.name], history = trainer.fit(kind, options, settings, epochs or repeats * kind.epochs)
        record[kind.name] = {**options, **history}
    return Linearizer(interruptibly(lambda: ModelFile.assemble({**parts, "training": Part(record, {})})))


def induce_rules(trees: list[Tree], language: Language) -> RuleSet:
    names = {name for tree in trees for word in tree for name in (word.upos, word.xpos, word.label) if name}
    return RuleSet.induce((Bag(tree, language) for tree in trees), sorted(names))


def find_engines(names: str | Iterable[str] | None) -> list[type[Engine]]:
    wanted = {names} if isinstance(names, str) else set(names or ())
    if unknown := wanted - {"auto", *ENGINES}:
        raise ValueError(f"there is no engine {min(unknown)!r}; choose from {', '.join(ENGINES)}")
    return [kind for name, kind in ENGINES.items() if not wanted or wanted & {"auto", name}]


def read_text(paths: Iterable[FilePath]) -> Iterator[str]:
    return (line for path in paths for line in read_lines(path) if line.strip())
