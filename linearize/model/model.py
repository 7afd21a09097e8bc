"""An open model: its parts, each unpacked when it is first used, and any further scorers."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar, cast

from linearize.core.errors import ModelError, missing_extra
from linearize.core.lazy import Lazy
from linearize.core.sentence import Word, unconstrained
from linearize.core.tuning import Tuning, default_tuning
from linearize.encoding.task import Result
from linearize.scoring.scorer import Scorer
from linearize.storage.model_file import ModelFile
from linearize.storage.model_folder import ModelFolder
from .parts import DETOKENIZER, ENGINES, INFLECTOR, LANGUAGE, NETWORK, PARSER, SCHEMES, SECOND, TUNING, Key

if TYPE_CHECKING:
    from linearize.english.forms import Forms
    from linearize.finishing.splitter import Splitter

T = TypeVar("T")


class Model:
    def __init__(
        self,
        file: ModelFile | ModelFolder,
        lm: str | None = None,
        device: str | None = None,
        scorers: Sequence[Scorer] = (),
    ) -> None:
        """The pretrained model `lm` and the `scorers` add their scores to the network's."""
        self.file, self.lm, self.device, self.unpacked = file, lm, device, Lazy[Key[Any], Any](self.unpack)
        self.language, self.tuning = self[LANGUAGE], default_tuning()
        if TUNING in file.parts:
            self.tuning = file.unpack(TUNING, lambda part: Tuning.checked(part.settings))
        self.engines = [key for key in ENGINES.values() if key in self]
        if not self.engines:
            raise ModelError(f"{file.name}: the model has no engine that this release knows; upgrade linearize")
        self.given_scorers = tuple(scorers)
        self.scorers = self.given_scorers if lm is None else (self.pretrained(lm), *scorers)

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self.file, self.lm, self.device, self.given_scorers)

    def __repr__(self) -> str:
        """Models that give the same results look the same."""
        return f"Model({self.file.checksum.hex()}, lm={self.lm!r}, scorers={self.given_scorers!r})"

    def __contains__(self, key: Key[Any]) -> bool:
        return key.name in self.file.parts

    def __getitem__(self, key: Key[T]) -> T:
        return cast(T, self.unpacked[key])

    def get(self, key: Key[T]) -> T | None:
        return self[key] if key.name in self.file.parts else None

    def unpack(self, key: Key[Any]) -> Any:
        self.require(key)
        return self.file.unpack(key.name, key.kind.unpack)

    def require(self, key: Key[Any]) -> None:
        if key in self:
            return
        lack = f"{self.file.name}: the model has no {key.title}"
        if PARSER in self or key in (NETWORK, LANGUAGE):
            raise ModelError(f"{lack}; {key.advice}")
        raise ModelError(f"{lack}, as it was trained on text alone and knows no trees; train one on a treebank")

    @cached_property
    def splitter(self) -> "Splitter":
        from linearize.finishing.splitter import Splitter

        return Splitter(self.language.share, self.get(DETOKENIZER))

    @cached_property
    def forms(self) -> "Forms":
        """For a model of English."""
        from linearize.english.forms import Forms

        return Forms(self[INFLECTOR], self.language)

    def pretrained(self, name: str) -> Scorer:
        try:
            from linearize.scoring.pretrained.scorer import PretrainedScorer
        except ImportError:
            raise missing_extra("neural", "a pretrained language model") from None
        detokenizer = self.get(DETOKENIZER)
        return PretrainedScorer(name, self.device, detokenizer.join if detokenizer else None)

    @cached_property
    def second(self) -> "SecondScheme":
        return SecondScheme(self)

    def for_scheme(self, words: Sequence[Word]) -> "Model":
        """The model as it serves the annotation scheme that these words are in."""
        return self.second if SCHEMES in self and self[SCHEMES].is_second(words) else self

    def parse(self, words: Sequence[Word]) -> Sequence[Word]:
        """Words that are in order, with what the parser can add if they lack a tree."""
        if all(word.head is not None for word in words):
            return words
        bare, parser = [replace(unconstrained(word), head=None) for word in words], self[PARSER]
        if not parser.options["parses"]:
            return parser.tagged(bare, self.language)
        return self.analyse(bare)

    def analyse(self, words: Sequence[Word]) -> Sequence[Word]:
        """Words that are in order, with the tags, features, heads and labels that they lack."""
        return self[PARSER].annotate(words, self.language, Result(0, list(range(len(words)))), features=True)

    def tree_of(self, words: Sequence[Word], result: Result, work: float = math.inf) -> Sequence[Word]:
        """The words that come out, as a tree; from a model that knows no trees, with just what was given."""
        if PARSER not in self:
            return tuple(result.chosen(words))
        return self[PARSER].annotate(words, self.language, result, work)


class SecondScheme(Model):
    """The view of a model for its second annotation scheme. Where that has no part of its own, the first's serves."""

    def __init__(self, first: Model) -> None:
        self.first, self.file, self.lm, self.device = first, first.file, first.lm, first.device
        self.tuning, self.scorers, self.unpacked = first.tuning, first.scorers, Lazy[Key[Any], Any](self.unpack)
        self.language = first.language.knowing(first[SCHEMES].known)
        self.engines = [key for key in first.engines if SECOND + key.name in self.file.parts]

    def unpack(self, key: Key[Any]) -> Any:
        name = SECOND + key.name
        return self.file.unpack(name, key.kind.unpack) if name in self.file.parts else self.first[key]
