"""The training loop: epochs, the mix of inputs, and the choice of the best epoch."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from random import Random
from time import perf_counter
from typing import Any

from ._bag import Bag
from ._lexicon import Lexicon, choose_tags
from ._weights import Learner, Weights
from .budget import Budget
from .engines import ENGINES
from .engines.base import Engine, Gold, Setting
from .errors import InputError, require_count, require_share
from .evaluation import evaluate
from .linearizer import Linearizer
from .model import ModelFile, Part
from .scrambling import hide, shuffle
from .sentence import Sentence, SentenceLike, as_sentence, file_names
from .treebank import Tree, gold_trees

logger = logging.getLogger(__name__)

Progress = Callable[[Sequence[int], str], Iterable[int]]
WEIGHTS_PER_WORD = 256  # small treebanks get small tables


def train(
    sentences: Iterable[SentenceLike],
    *,
    dev: Iterable[SentenceLike] | None = None,
    engine: str | Iterable[str] | None = None,
    epochs: int | None = None,
    seed: int = 0,
    tags: float | None = None,
    heads: float | None = None,
    unscaled: bool = False,
    progress: Progress | None = None,
) -> Linearizer:
    """Train on sentences with complete trees. The same input and `seed` give the same model.

    `engine` names one or several, and defaults to all. With `dev`, each epoch's BLEU is logged and the best is kept.
    `tags` and `heads` fix the shares of words that have them in training; the default is a mix that serves all input.
    `unscaled` keeps best-first from dividing a score by the hypothesis's size.
    `progress(items, description)` may wrap each epoch's items, as tqdm does.
    """
    from importlib.metadata import version  # slow to import, and ordering does not need it

    require_count("epochs", epochs)
    require_share("tags", tags)
    require_share("heads", heads)
    engines = find_engines(engine)
    references = None if dev is None else [sentence for sentence in map(as_sentence, dev) if sentence.words]
    if references == []:
        raise InputError("there are no dev sentences; give some or leave the option out")
    treebank = [as_sentence(sentence) for sentence in sentences]
    trees = gold_trees(treebank)
    words = [word for tree in trees for word in tree]
    lexicon = Lexicon.count(choose_tags(words), words)
    run = Run(trees, references, lexicon, seed, tags, heads, progress or (lambda items, _: items))

    parts = {"lexicon": Part({"tags": lexicon.tags}, lexicon.pack())}
    record: dict[str, Any] = {
        "linearize": version("linearize"),
        "treebanks": file_names(treebank),
        "sentences": len(trees),
        "words": len(words),
        "seed": seed,
        "tags": tags,
        "heads": heads,
    }
    for kind in engines:
        options = {"unscaled": unscaled}
        parts[kind.name], history = run.fit(kind, options, epochs or kind.epochs)
        record[kind.name] = {**options, "templates": kind.templates, **history}
    return Linearizer(ModelFile.assemble({**parts, "training": Part(record, {})}))


def find_engines(names: str | Iterable[str] | None) -> list[type[Engine]]:
    wanted = {names} if isinstance(names, str) else set(names or ())
    if unknown := wanted - {"auto", *ENGINES}:
        raise ValueError(f"there is no engine {min(unknown)!r}; choose from {', '.join(ENGINES)}")
    return [kind for name, kind in ENGINES.items() if not wanted or wanted & {"auto", name}]


@dataclass
class Run:
    """What the engines of one training run share."""

    trees: list[Tree]
    dev: list[Sentence] | None
    lexicon: Lexicon
    seed: int
    tags: float | None
    heads: float | None
    progress: Progress

    def fit(self, kind: type[Engine], options: dict[str, Any], epochs: int) -> tuple[Part, dict[str, Any]]:
        """Train one engine; return it packed, and the record of its epochs."""
        random = Random(self.seed)
        wanted_bits = (WEIGHTS_PER_WORD * sum(map(len, self.trees))).bit_length()
        learner = Learner(min(kind.table_bits, wanted_bits))
        student, settings = kind(learner, options), self.settings(kind)
        golds = [self.gold(tree) for tree in self.trees]
        scores: list[float] = []
        for epoch in range(1, epochs + 1):
            started, title = perf_counter(), f"{kind.name} epoch {epoch}/{epochs}"
            for index in self.progress(random.sample(range(len(self.trees)), len(self.trees)), title):
                words = hide(self.trees[index], *random.choice(settings), random)
                student.learn(learner, Bag(words, self.lexicon), golds[index])
                learner.tick()
            report = f"{title}: {perf_counter() - started:.1f} s"
            if self.dev or epoch == epochs:
                part = kind(Weights.quantize(learner.averaged()), options).pack()
                if self.dev:
                    scores.append(self.dev_bleu(kind.unpack(part), self.dev, settings))
                    report += f", dev BLEU {scores[-1]:.2f}"
                if not scores or scores[-1] == max(scores):
                    best, kept = part, epoch
            logger.info(report)
        return best, {"epochs": epochs, "kept_epoch": kept, "dev_bleu": [round(score, 2) for score in scores]}

    def settings(self, kind: type[Engine]) -> list[Setting]:
        fixed = {name: share for name, share in (("tags", self.tags), ("heads", self.heads)) if share is not None}
        return [setting._replace(**fixed) for setting in kind.settings]  # type: ignore[arg-type]

    def gold(self, tree: Tree) -> Gold:
        return Gold([self.lexicon.tag_index(word.upos, word.xpos) for word in tree], [word.head or 0 for word in tree])

    def dev_bleu(self, engine: Engine, dev: list[Sentence], settings: list[Setting]) -> float:
        """BLEU on shuffled sentences that take the training settings in turn; every epoch sees the same input."""
        random, outputs = Random(self.seed), []
        for index, sentence in enumerate(dev):
            words = shuffle(hide(sentence.words, *settings[index % len(settings)], random), random)
            best = engine.search(Bag(words, self.lexicon), Budget(), 1)[0]
            outputs.append([words[position].form for position in best.order])
        return evaluate(dev, outputs).bleu
