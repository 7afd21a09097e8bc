"""The training loop of one component: the mix of inputs, epochs, and the choice of the best one."""

import logging
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from heapq import nsmallest
from random import Random
from time import perf_counter
from typing import Any

import numpy as np

from linearize.core.budget import Budget
from linearize.core.sentence import Sentence, Word
from linearize.core.steps import run_alone
from linearize.encoding._bag import Bag
from linearize.encoding.task import Result, Task
from linearize.engines.base import Curriculum, Engine, Trainable
from linearize.engines.grammar.rules import RuleSet
from linearize.engines.parser.parser import Parser
from linearize.evaluation.report import corpus_bleu
from linearize.language._language import Language
from linearize.language.corpus import fold_of
from linearize.scoring._weights import Learner, Weights
from linearize.storage.model_file import Part
from linearize.treebank.alternatives import Alternatives
from linearize.treebank.scrambling import Setting, hide, shuffle
from linearize.treebank.trees import Gold, Tree, projective, with_marks
from .checkpoint import Checkpoint

logger = logging.getLogger(__name__)

Progress = Callable[[Sequence[int], str], Iterable[int]]
LEARNER = "learner"  # the checkpoint's part for the component in training
WEIGHTS_PER_WORD = 256  # small treebanks get small tables
MIN_TABLE_BITS = 16
RECORDED_OPTIONS = ("unscaled", "ngram")
PARSED_LENGTHS = range(4, 26)
MAX_PARSED, MAX_EXTRA_PARSED = 100_000, 250_000
# After pretraining, this many runs share the epochs and are averaged, since where pretraining ends is partly chance.
PRETRAINED_RUNS = 2
PRETRAINING_INERTIA = 0.1  # the share of AdaGrad's sums that is kept, so that the treebank can overrule the parses
DISTRACTORS = (0.3, 1, 1, 1, 2)  # The number of distractors per optional word is drawn from these.
# The shares of examples that are degraded to resemble users' input.
LOWER_CASED = 0.06
MARKED = 0.7  # This share of the examples made from lemmas get `lin` marks.
WITHOUT_XPOS = 0.12
WITHOUT_UPOS = 0.03
WITHOUT_MORPHOLOGY = 0.15


@dataclass
class Trainer:
    trees: list[Tree]
    dev: list[Sentence] | None
    language: Language
    folds: list[Language]
    seed: int
    progress: Progress
    checkpoint: Checkpoint
    prefix: str = ""  # The prefix of this trainer's part names in the checkpoint.

    def __post_init__(self) -> None:
        self.alternatives = Alternatives(self.trees)
        self.lifted = [projective(tree) for tree in self.trees]
        self.golds = [self.gold(tree) for tree in self.lifted]
        self.parsed_text: list[tuple[Tree, Language]] = []

    def fit(
        self, kind: type[Trainable], choices: dict[str, Any], curriculum: Curriculum, epochs: int | None
    ) -> tuple[Part, dict[str, Any]]:
        """Train a component; return it packed, and the record of its epochs. It takes its options from `choices`."""
        options = {name: check(choices[name]) for name, check in kind.option_types.items()}
        random, trees = Random(self.seed), self.lifted if curriculum.lifted else self.trees
        bits = (WEIGHTS_PER_WORD * sum(map(len, trees))).bit_length()
        bits = min(max(bits, MIN_TABLE_BITS), curriculum.table_bits)
        epochs, settings = epochs or curriculum.epochs, curriculum.settings
        pretrains = bool(curriculum.pretrained_epochs and self.parsed_text)
        runs = PRETRAINED_RUNS if pretrains and epochs >= 2 * PRETRAINED_RUNS else 1
        starts = [1 + run * epochs // runs for run in range(runs)]
        history: dict[str, Any] = {name: options[name] for name in RECORDED_OPTIONS if name in options}
        history |= {"templates": kind.name_templates(kind.version), "epochs": 0, "kept_epoch": 0, "dev_bleu": []}
        saved, learner = self.checkpoint.parts, Learner(bits, curriculum.dropout, kind.version)
        earlier = np.zeros_like(learner.array)  # the sum of the finished runs
        if (part := self.prefix + kind.name) in saved:
            history = saved[f"{part} history"].settings
            if history["epochs"] < epochs:
                state, arrays = saved[LEARNER]
                learner.restore(arrays, state["time"])
                earlier = arrays["earlier"]
                random.setstate((state["random"][0], tuple(state["random"][1]), None))
        for epoch in range(history["epochs"] + 1, epochs + 1):
            saved.pop(LEARNER, None)  # The saved state may be the previous component's, and is large.
            if epoch in starts:
                earlier, learner = earlier + learner.averaged(), Learner(bits, curriculum.dropout, kind.version)
            trainable = kind(learner, options)
            if epoch in starts and pretrains:
                self.pretrain(trainable, learner, settings, random)
            started, title = perf_counter(), f"{self.prefix}{kind.title or kind.name} epoch {epoch}/{epochs}"
            for index in self.progress(random.sample(range(len(trees)), len(trees)), title):
                words = self.example(trees[index], roughen(random.choice(settings), random), random)
                language = self.held_out(index) if trainable.jackknifed else self.language
                trainable.learn_example(learner, words, Bag(words, language), self.golds[index])
                learner.tick()
            report, scores = f"{title}: {perf_counter() - started:.1f} s", history["dev_bleu"]
            begun = sum(start <= epoch for start in starts)
            trained = kind(Weights.quantize((earlier + learner.averaged()) / np.float32(begun), kind.version), options)
            if self.dev and isinstance(trained, Engine):
                scores.append(round(self.dev_bleu(trained, self.dev, settings), 2))
                report += f", dev BLEU {scores[-1]:.2f}"
            if not scores or scores[-1] == max(scores):
                saved[part], history["kept_epoch"] = trained.pack(), epoch
            history["epochs"] = epoch
            saved[f"{part} history"] = Part(history, {})
            saved[LEARNER] = Part(
                {"time": learner.time, "random": random.getstate()}, {**learner.pack_state(), "earlier": earlier}
            )
            self.checkpoint.save()
            logger.info(report)
        return saved[part], history

    def induce_rules(self) -> tuple[Part, dict[str, Any]]:
        """Like `fit`, but for the grammar, whose rules are counted in one pass."""
        names = {name for tree in self.trees for word in tree for name in (word.upos, word.xpos, word.label) if name}
        rules = RuleSet.induce((Bag(tree, self.language) for tree in self.trees), sorted(names))
        return rules.pack(), {"rules": len(rules.counts)}

    def example(self, tree: Sequence[Word], setting: Setting, random: Random) -> list[Word]:
        if setting.lemma_cased and random.random() < MARKED:
            tree = with_marks(tree)
        if setting.choices:
            tree = self.alternatives.with_choices(tree, setting.choices, random)
        if setting.optional:
            tree = self.alternatives.with_optional(tree, setting.optional, random.choice(DISTRACTORS), random)
        return hide(tree, setting, random)

    def parse_text(self, parser: Parser, text: Sequence[str], extra: Sequence[str]) -> None:
        """Parse text for pretraining: the extra lines, which the Language has not seen, and short lines of `text`."""
        started = perf_counter()
        usable = [index for index, line in enumerate(text) if len(line.split()) in PARSED_LENGTHS]
        sample = Random(self.seed).sample(usable, min(len(usable), MAX_PARSED))
        lines = [(line, self.language) for line in extra]
        lines += [(text[index], self.held_out(len(self.trees) + index)) for index in sample]
        for index in self.progress(range(len(lines)), "parsing text"):
            line, language = lines[index]
            words = [Word(sys.intern(form)) for form in line.split()]
            tree = parser.annotate(words, self.language, Result(0, [*range(len(words))]))
            self.parsed_text.append((tuple(tree), language))
        logger.info(f"parsed {len(self.parsed_text)} sentences of text: {perf_counter() - started:.1f} s")

    def pretrain(self, trainable: Trainable, learner: Learner, settings: Sequence[Setting], random: Random) -> None:
        """One pass over the parsed text.

        It never calls `tick`, so it sets the starting weights but is not averaged in.
        """
        for index in self.progress(range(len(self.parsed_text)), f"{trainable.name} on parsed text"):
            tree, language = self.parsed_text[index]
            trainable.learn(learner, Bag(hide(tree, random.choice(settings), random), language), self.gold(tree))
        learner.pack_state()["sums"][:, 0] *= PRETRAINING_INERTIA

    def held_out(self, index: int) -> Language:
        """The Language that has not seen this sentence. Indices count the treebank's sentences and then the text's."""
        return self.folds[fold_of(index, len(self.trees))]

    def gold(self, tree: Tree) -> Gold:
        tags = [self.language.lexicon.tag_index(word.upos, word.xpos) for word in tree]
        return Gold(
            tags, [word.head or 0 for word in tree], [word.label for word in tree], [word.feats for word in tree]
        )

    def dev_bleu(self, engine: Engine, dev: list[Sentence], settings: Sequence[Setting]) -> float:
        """BLEU on shuffled sentences that take the training settings in turn; every epoch sees the same input."""
        random, outputs = Random(self.seed), []
        for index, sentence in enumerate(dev):
            words = shuffle(self.example(sentence.words, settings[index % len(settings)], random), random)
            best = run_alone(engine.search(Task(words, Bag(words, self.language), Budget(), {}), 1))[0]
            outputs.append(" ".join(best.forms(words)))
        return corpus_bleu([sentence.text for sentence in dev], outputs)


def sample_for_parsing(files: Sequence[Iterable[str]], seed: int) -> list[str]:
    """An equal random sample from each file, of the lines that are short enough to parse well."""
    random, sample = Random(seed), []
    for lines in files:
        usable = (line for line in lines if len(line.split()) in PARSED_LENGTHS)
        sample += nsmallest(MAX_EXTRA_PARSED // len(files), usable, key=lambda _: random.random())
    return random.sample(sample, len(sample))


def roughen(setting: Setting, random: Random) -> Setting:
    tag_draw = random.random()
    return setting._replace(
        cased=random.random() >= LOWER_CASED,
        xpos=tag_draw >= WITHOUT_XPOS,
        upos=tag_draw < 1 - WITHOUT_UPOS,
        morphology=random.random() >= WITHOUT_MORPHOLOGY,
    )
