"""A treebank's splits, and shuffled input made from them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import click

import linearize
from linearize import Sentence
from linearize.core.budget import Budget
from linearize.encoding._bag import Bag
from linearize.encoding.task import Task

SEED = 0
SPLITS = ("train", "dev", "test")
SETTINGS = {  # the shares of tags and heads, and whether labels are given
    "bag": (0, 0, False),
    "pos": (1, 0, False),
    "half": (0.5, 0.5, False),
    "tree": (1, 1, False),
    "labelled": (1, 1, True),
}
PENN_SECTIONS = {"train": range(2, 22), "dev": [22], "test": [23]}


@dataclass
class Treebank:
    name: str
    paths: dict[str, list[Path]]  # by split
    phrases: bool = False
    limits: dict[str, int] = field(default_factory=dict)  # on the sentences of a split
    loaded: dict[str, list[Sentence]] = field(default_factory=dict)

    @classmethod
    def find(cls, folder: Path) -> "Treebank":
        """A folder with the Penn Treebank's sections, or with files named for their splits."""
        sections = sorted(folder.rglob("wsj_[0-9][0-9][0-9][0-9].[mM][rR][gG]*"))
        sections = sections or sorted(folder.rglob("WSJ_[0-9][0-9][0-9][0-9].MRG"))
        if sections:
            paths = {
                split: [path for path in sections if int(path.name[4:6]) in PENN_SECTIONS[split]] for split in SPLITS
            }
        else:
            files = [path for path in sorted(folder.glob("*")) if {".conllu", ".mrg"} & set(path.suffixes)]
            gold = [path for path in files if not {".shallow", ".deep"} & set(path.suffixes)]
            paths = {split: [path for path in gold if split in path.name] for split in SPLITS}
        if not paths["train"] or not paths["dev"]:
            raise click.ClickException(f"{folder}: there are no train and dev files; run `make data`, or name another")
        return cls(folder.resolve().name, paths)

    @property
    def is_penn(self) -> bool:
        return ".mrg" in self.paths["train"][0].name.lower()

    def gold(self, split: str = "dev") -> list[Sentence]:
        if split not in self.loaded:
            sentences = [sentence for path in self.paths[split] for sentence in linearize.read(path) if sentence.words]
            self.loaded[split] = evenly(sentences, self.limits.get(split, len(sentences)))
        return self.loaded[split]

    def inputs(self, setting: str, split: str = "dev") -> list[Sentence]:
        """The treebank's own shuffled input if it has one, and else a scramble."""
        path = self.paths[split][0].parent / "inputs" / f"{split}.{setting}.conllu.gz"
        if path.exists() and not self.phrases:
            return evenly(list(linearize.read(path)), len(self.gold(split)))
        return self.scrambled(*SETTINGS[setting], split=split)

    def scrambled(self, tags: float, heads: float, labels: bool = False, split: str = "dev") -> list[Sentence]:
        gold = self.gold(split)
        return list(linearize.scramble(gold, tags=tags, heads=heads, labels=labels, phrases=self.phrases, seed=SEED))


def evenly(sentences: Sequence[Sentence], count: int) -> list[Sentence]:
    """Treebanks are sorted by genre, so a part is taken at even steps."""
    count = min(count, len(sentences))
    return [sentences[index * len(sentences) // count] for index in range(count)]


def task_for(model: linearize.Linearizer, sentence: Sentence, budget: Budget) -> Task:
    """For a benchmark that drives a kernel itself."""
    return Task(sentence.words, Bag(sentence.words, model.model.language), budget, {}, model.model.tuning)
