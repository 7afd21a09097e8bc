"""The public face of a model: each method makes a job, and takes it through the pipeline."""

import copy
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from .core._word import Word, choose
from .core.changes import Changes
from .core.errors import InputError
from .core.lazy import Lazy
from .core.options import Options
from .core.sentence import Markup, Ordering, Sentence, SentenceLike, as_sentence, reworded, spaced_text
from .core.steps import run_alone
from .formats import from_conllu
from .formats.raw import find_pieces
from .jobs.inflecting import InflectJob
from .jobs.ordering import OrderJob
from .jobs.sampling import SampleJob
from .model.model import Model
from .model.parts import DETOKENIZER, GRAMMAR
from .pipeline.job import Job
from .pipeline.run import run, run_one
from .storage.files import FilePath, replacing
from .storage.model_file import ModelFile
from .storage.model_folder import ModelFolder

if TYPE_CHECKING:
    from .engines.grammar.rules import Rule
    from .jobs.correcting import Correction
    from .jobs.rewriting import Parse
    from .jobs.scoring import Appraisal

DATA = Path(__file__).parent / "data"
BUNDLED = Lazy[str, Model](lambda language: Model(ModelFolder(DATA / language)))


class Linearizer:
    """A model, from `load` or `train`. It is thread-safe and picklable.

    The methods that order words share these options. `engine` is "auto", one of `engines`, "random" or "shortest".
    `timeout` is the seconds that one sentence's search may take. `steps` limits best-first, and `beam` is the other
    engines' width. `seed` decides samples and random orders.
    `network` says whether the model's network has a say; by default it has.
    `hint` takes the input's order as evidence.
    `complete` adds the missing function words and punctuation, and implies `inflect`.
    `inflect` makes forms from lemmas, and `detokenize` spaces the text as people do.
    `backoff`, `smoothing`, `rerank` and `gaps` are the grammar engine's, and are on unless set to False.
    `rules` is a file of edited rules for that engine, or a list of `Rule`s or lines.
    """

    def __init__(self, model: Model) -> None:
        self.model = model

    @property
    def engines(self) -> tuple[str, ...]:
        """The names of the engines that were trained."""
        return tuple(key.name for key in self.model.engines)

    @property
    def info(self) -> dict[str, Any]:
        """What the model is and how it was trained."""
        file, record = self.model.file, copy.deepcopy(self.model.file.record)
        return {"format": file.version, "bytes": file.size, "engines": list(self.engines), "training": record}

    def save(self, path: FilePath) -> None:
        """Write the model as one file; an existing one is replaced only once the new one is whole."""
        with replacing(path) as stream:
            stream.write(self.model.file.content)

    def order(self, words: SentenceLike, **options: Unpack[Options]) -> Ordering:
        """The best order of the words."""
        return self.nbest(words, 1, **options)[0]

    def nbest(self, words: SentenceLike, n: int, **options: Unpack[Options]) -> list[Ordering]:
        """Up to `n` orders with distinct texts, best first."""
        return run_one(ordering_job(OrderJob, self.model, options, n), words)

    def order_many(
        self,
        sentences: Iterable[SentenceLike],
        *,
        jobs: int = 1,
        scheduler: Any = None,
        on_error: str = "stop",
        **options: Unpack[Options],
    ) -> Iterator[Ordering]:
        """`order` for each sentence: lazy, and in input order.

        It runs on `jobs` threads, or on the Dask cluster with the address, or the Client, `scheduler`.
        With `on_error="skip"`, a bad sentence is logged and gives an empty ordering that has an `error`.
        """
        lists = self.nbest_many(sentences, 1, jobs=jobs, scheduler=scheduler, on_error=on_error, **options)
        return (orderings[0] for orderings in lists)

    def nbest_many(
        self,
        sentences: Iterable[SentenceLike],
        n: int,
        *,
        jobs: int = 1,
        scheduler: Any = None,
        on_error: str = "stop",
        **options: Unpack[Options],
    ) -> Iterator[list[Ordering]]:
        """`nbest` for each sentence, as `order_many` does `order`."""
        job = ordering_job(OrderJob, self.model, options, n)
        return run(job, sentences, jobs=jobs, scheduler=scheduler, on_error=on_error)

    def sample(self, words: SentenceLike, n: int, **options: Unpack[Options]) -> list[Ordering]:
        """`n` independent draws, scored by their log probability: the grammar's for a tree, the network's for a bag."""
        return run_one(ordering_job(SampleJob, self.model, options, n), words)

    def sample_many(
        self,
        sentences: Iterable[SentenceLike],
        n: int,
        *,
        jobs: int = 1,
        scheduler: Any = None,
        on_error: str = "stop",
        **options: Unpack[Options],
    ) -> Iterator[list[Ordering]]:
        """`sample` for each sentence, as `order_many` does `order`."""
        job = ordering_job(SampleJob, self.model, options, n)
        return run(job, sentences, jobs=jobs, scheduler=scheduler, on_error=on_error)

    def inflect(self, words: SentenceLike) -> Sentence:
        """The words in the order given, with forms made from their lemmas, tags and features."""
        sentence = as_sentence(words)
        return run_one(InflectJob(self.model, {}), reworded(sentence, settled(sentence), sentence.markup))

    def tokenize(self, text: str) -> Sentence:
        """A sentence as people type it, split into words and marks. As with `--from raw`, its orders are spaced."""
        if not isinstance(text, str):
            raise InputError(f"raw text is a string, not {type(text).__name__}")
        pieces = find_pieces(text)
        words = [Word(form) for form in self.model.splitter.split(text, pieces).forms]
        return reworded(Sentence(()), words, Markup(line=text, is_typed=True, pieces=pieces))

    def detokenize(self, words: SentenceLike) -> str:
        """The words in the order given, as people write them."""
        given, detokenizer = settled(as_sentence(words)), self.model[DETOKENIZER]
        return spaced_text(detokenizer.space_out(self.model.parse(given))) if given else ""

    def score(self, words: SentenceLike, **options: Unpack[Options]) -> float:
        """The score of the words in the order given, on the scale of `Ordering.score` for the same input.

        It is minus infinity for an order that the engine cannot produce, such as the beam with crossing arcs.
        Optional words count as present, and the best of any choices is taken.
        """
        from .jobs.scoring import ScoreJob

        return run_one(ScoreJob(self.model, options), words).score

    def appraise(self, words: SentenceLike, **options: Unpack[Options]) -> "Appraisal":
        """`score`, with each word's share of it."""
        from .jobs.scoring import AppraiseJob

        return run_one(AppraiseJob(self.model, options), words)

    def correct(self, words: SentenceLike, *, margin: float | None = None) -> "Correction":
        """The sentence with its clearly misplaced words moved, or else as it came. A larger `margin` changes less."""
        from .jobs.correcting import CorrectJob

        return run_one(CorrectJob(self.model, margin), words)

    def correct_many(
        self,
        sentences: Iterable[SentenceLike],
        *,
        margin: float | None = None,
        jobs: int = 1,
        scheduler: Any = None,
        on_error: str = "stop",
    ) -> "Iterator[Correction]":
        """`correct` for each sentence, as `order_many` does `order`."""
        from .jobs.correcting import CorrectJob

        return run(CorrectJob(self.model, margin), sentences, jobs=jobs, scheduler=scheduler, on_error=on_error)

    def expand(self, line: SentenceLike) -> Ordering:
        """A telegraphic line of English as a sentence. A line that is one already stays as it is."""
        return self.expansions(line, 1)[0]

    def expansions(self, line: SentenceLike, n: int) -> list[Ordering]:
        """Up to `n` readings of the line that differ in more than their articles, best first."""
        from .jobs.expanding import ExpandJob

        return run_one(ExpandJob(self.model, n), line)

    def parse(self, words: SentenceLike) -> "Parse":
        """English text with its tree, which the model makes unless it is given. `change` on the result rewrites it."""
        return self.rewrite(words)

    def rewrite(self, words: SentenceLike, **changes: Unpack[Changes]) -> "Parse":
        """The text with the main clause of each sentence changed, and all else as it came."""
        from .jobs.rewriting import RewriteJob

        return run_one(RewriteJob(self.model, changes), from_conllu(words) if isinstance(words, str) else words)

    def rewrite_many(
        self,
        sentences: Iterable[SentenceLike],
        *,
        jobs: int = 1,
        scheduler: Any = None,
        on_error: str = "stop",
        **changes: Unpack[Changes],
    ) -> "Iterator[Parse]":
        """`rewrite` for each sentence, as `order_many` does `order`."""
        from .jobs.rewriting import RewriteJob

        return run(RewriteJob(self.model, changes), sentences, jobs=jobs, scheduler=scheduler, on_error=on_error)

    def rules(self, *, tag: str | None = None, label: str | None = None, coarse: bool = False) -> "list[Rule]":
        """The grammar's rules, most frequent first; on request, only those that mention a tag or a label."""
        listing = self.model[GRAMMAR].rules.listing(fine=not coarse)
        return [rule for rule in listing if tag in (None, *rule.tags) and label in (None, *rule.labels)]

    def coverage(self, words: SentenceLike, *, backoff: bool = True) -> list[bool]:
        """For each head of a full tree, whether the grammar has a rule for it; with `backoff`, a coarse one will do."""
        job = OrderJob(self.model, {"engine": GRAMMAR.name})
        item = job.prepare(as_sentence(words))
        return item.model[GRAMMAR].coverage(run_alone(job.begin(item))[1].bag, backoff) if item.sentence else []


def ordering_job(kind: type[OrderJob], model: Model, options: Options, count: int) -> Job[list[Ordering]]:
    if not options.get("complete"):
        return kind(model, options, count)
    from .jobs.completing import CompleteJob  # It is slow to import.

    return CompleteJob(model, options, count, kind)


def settled(sentence: Sentence) -> list[Word]:
    return [choose(word, 0) if len(word.choices or ()) == 1 else word for word in sentence]


def load(path: FilePath | None = None, *, lm: FilePath | None = None, device: str | None = None) -> Linearizer:
    """Open a model file; without a path, the bundled English model.

    `lm` names a causal language model on Hugging Face, or its folder, to advise the engines. It runs on `device`,
    such as "cpu" or "cuda"; by default on a GPU if there is one.
    """
    if lm is None and path is None:
        return Linearizer(BUNDLED["english"])
    file = ModelFolder(DATA / "english") if path is None else ModelFile.read(path)
    return Linearizer(Model(file, None if lm is None else os.fspath(lm), device))


def order(words: SentenceLike, **options: Unpack[Options]) -> Ordering:
    """`Linearizer.order` with the bundled English model."""
    return load().order(words, **options)


def expand(line: SentenceLike) -> Ordering:
    """`Linearizer.expand` with the bundled English model."""
    return load().expand(line)


def parse(words: SentenceLike) -> "Parse":
    """`Linearizer.parse` with the bundled English model."""
    return load().parse(words)


def rewrite(words: SentenceLike, **changes: Unpack[Changes]) -> "Parse":
    """`Linearizer.rewrite` with the bundled English model."""
    return load().rewrite(words, **changes)
