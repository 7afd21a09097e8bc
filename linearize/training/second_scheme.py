"""Training the parts for a second annotation scheme. They share the first one's Language, and have smaller tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any

from linearize.engines.attachment.attacher import Attacher
from linearize.engines.base import Curriculum, Engine, Trainable
from linearize.engines.beam.engine import BeamEngine
from linearize.engines.grammar.engine import GrammarEngine
from linearize.engines.parser.parser import Parser
from linearize.engines.tree.engine import TreeEngine
from linearize.language._language import Language
from linearize.language.corpus import known_values
from linearize.model._evidence import Evidence
from linearize.model.parts import SECOND
from linearize.model.schemes import Schemes
from linearize.scoring._weights import Learner, Weights
from linearize.storage.model_file import Part
from linearize.treebank.scrambling import Setting, hide
from linearize.treebank.trees import Tree
from .epochs import Trainer, roughen

# Plain bags go to the first scheme's engine, so this beam engine learns only from partial trees.
PARTIAL_TREES = (Setting(0.5, 0.5), Setting(1, 0.5, 1), Setting(1, 0.75, 1), Setting(0.5, 0.25, 0.5), Setting(1, 1, 1))
CURRICULA: dict[type[Trainable], Curriculum] = {
    TreeEngine: TreeEngine.curriculum._replace(table_bits=20),
    Attacher: Attacher.curriculum._replace(table_bits=18, epochs=4),
    Parser: Parser.curriculum._replace(table_bits=18, epochs=2, settings=(Setting(0, 0), *PARTIAL_TREES)),
    BeamEngine: BeamEngine.curriculum._replace(table_bits=19, epochs=3, settings=PARTIAL_TREES),
}
SPARSE_TREES = (Setting(1, 1), Setting(0, 1), Setting(0, 1, 1), Setting(0, 0.5), Setting(0, 0.25, 0.25))
# For the classifier that tells the two schemes apart.
TELLING = Curriculum(10, (*PARTIAL_TREES, *SPARSE_TREES), dropout=0.3, table_bits=16)
MAX_SUBTREE = 6  # words
MISNAMED_ROOTS = 0.2  # This share of the roots get the other scheme's label, as users write `root` or `ROOT` in either.


@dataclass
class SecondTrainer(Trainer):
    unseen_by: dict[tuple[str, ...], Language] = field(default_factory=dict)  # by a sentence's forms

    def held_out(self, index: int) -> Language:
        """The Language that has not seen this sentence, which the first scheme's treebank often has too."""
        return self.unseen_by.get(forms(self.trees[index]), self.language)


def forms(tree: Tree) -> tuple[str, ...]:
    return tuple(word.form for word in tree)


def second_trainer(first: Trainer, trees: list[Tree]) -> SecondTrainer:
    known = known_values([word for tree in trees for word in tree])
    folds = {fold: fold.knowing(known) for fold in first.folds}
    unseen_by = {forms(tree): folds[first.held_out(index)] for index, tree in enumerate(first.trees)}
    language = first.language.knowing(known)
    return SecondTrainer(trees, None, language, [], first.seed, first.progress, first.checkpoint, SECOND, unseen_by)


def fit_second_scheme(
    first: Trainer, trees: list[Tree], engines: Sequence[type[Engine]], epochs: int | None
) -> Iterator[tuple[str, tuple[Part, dict[str, Any]]]]:
    """Yield each part's name, with the part and its training record."""
    trainer, schemes = second_trainer(first, trees), fit_schemes(first.trees, trees, first.seed)
    yield Schemes.name, (schemes.pack(), {"sentences": len(trees), "words": sum(map(len, trees))})
    options = {"parses": True, **Parser.options_for(trees, first.language)}
    wanted = {Parser, *engines, *[Attacher] * (TreeEngine in engines)}
    for kind, curriculum in CURRICULA.items():
        if kind in wanted:
            yield SECOND + kind.name, trainer.fit(kind, options, curriculum, epochs)
    if GrammarEngine in engines:
        yield SECOND + GrammarEngine.name, trainer.induce_rules()


def fit_schemes(first: Sequence[Tree], second: Sequence[Tree], seed: int) -> Schemes:
    """Train the classifier that tells the schemes apart.

    The treebanks take turns, so that their sizes do not count as evidence.
    """
    random, learner = Random(seed), Learner(TELLING.table_bits, TELLING.dropout)
    for _ in range(TELLING.epochs * max(len(first), len(second))):
        setting = roughen(random.choice(TELLING.settings), random)
        for is_second, trees, others in (False, first, second), (True, second, first):
            words = random.choice(trees)
            if random.random() < MISNAMED_ROOTS:
                label = next(word.label for word in random.choice(others) if not word.head)
                words = tuple(word if word.head else replace(word, label=label) for word in words)
            for example in words, small_subtree(words, random):
                Evidence(hide(example, setting, random), learner).learn(is_second)
        learner.tick()
    return Schemes(Weights.quantize(learner.averaged()), known_values([word for tree in second for word in tree]))


def small_subtree(tree: Tree, random: Random) -> Tree:
    """The top few words of a random subtree.

    A whole tree has labels that reveal its scheme, and would teach little about short sentences.
    """
    kept = [random.choice(tree).head or 1]
    for head in kept:
        kept += [number for number, word in enumerate(tree, 1) if word.head == head][: MAX_SUBTREE - len(kept)]
    heads: dict[int | None, int] = {old: new for new, old in enumerate([0, *kept])}
    return tuple(replace(tree[number - 1], head=heads.get(tree[number - 1].head)) for number in kept)
