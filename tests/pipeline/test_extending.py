"""A scorer, an engine and a job from outside the package take the route of its own."""

import math
import pickle
import time
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

import linearize
from linearize import Linearizer
from linearize.cli import linearize as command
from linearize.core import steps
from linearize.core.steps import immediately
from linearize.core.tuning import Weighting
from linearize.encoding.task import Result
from linearize.engines.base import Orderer
from linearize.model.model import Model
from linearize.pipeline.job import Job
from linearize.pipeline.run import run
from linearize.scoring._incremental import FORMS, IncrementalScorer

LINES = ["the dog saw a zebra", "cats chase mice", "an owl hoots"] * 10
WAYS = pytest.mark.parametrize("way", [{}, {"jobs": 2}, {"timeout": 30}], ids=str)


class LongestNext(IncrementalScorer):
    """It rewards a long word the more, the earlier it comes."""

    def __init__(self, task, weight):
        self.lengths, self.weight = [len(form.text) for form in task.forms()], weight

    def add_scores(self, moves, table):
        for row in range(len(moves)):
            for column, length in enumerate(self.lengths, FORMS):
                table[row, column] += self.weight * length
        self.weight /= 2
        return True


class LongestFirst:
    time_share = 0.5

    def weighting(self, engine, tuning):
        return Weighting(1000, 64)

    def incremental_scorer(self, task, weight):
        return LongestNext(task, weight)

    def rescore(self, task, results):
        texts = [result.forms(task.words) for result in results]
        scores = [sum(len(form) / 2**place for place, form in enumerate(forms)) for forms in texts]
        return SimpleNamespace(advance=lambda work: True, scores=lambda: scores)


class SelectionSort:
    """A kernel that places one word in each slice of work."""

    def __init__(self, words, delay):
        self.left, self.order, self.delay = sorted(range(len(words)), key=lambda at: words[at].form), [], delay

    def advance(self, work):
        time.sleep(self.delay)
        self.order += self.left[:1]
        del self.left[:1]
        return not self.left

    def finish_greedily(self):
        self.order, self.left, self.delay = self.order + self.left, [], 0


class Alphabetical(Orderer):
    name = "alphabetical"

    def __init__(self, delay=0):
        self.delay = delay

    def search(self, task, count):
        is_greedy = yield from task.budget.finish(kernel := SelectionSort(task.words, self.delay))
        return [Result(0.0, kernel.order, fallback=is_greedy)]

    def score(self, task):
        forms = [word.form for word in task.words]
        return immediately(0.0 if forms == sorted(forms) else -math.inf)


class FirstWord(Job):
    def answer(self, item):
        engine, task = yield from self.begin(item)
        best, *_ = yield from engine.order(task, 1)
        return best.forms(task.words)[0]


@pytest.fixture(scope="module")
def advised(english):
    """A scorer survives pickling, which is how a model reaches a cluster."""
    return pickle.loads(pickle.dumps(Linearizer(Model(english.model.file, scorers=[LongestFirst()]))))


@WAYS
@pytest.mark.parametrize("engine", ["beam", "best-first"])
def test_a_scorer_guides_the_beam_and_reranks_another_engine(english, advised, engine, way):
    lines, way = ["I understand it", "we definitely do"] * 3, way | {"engine": engine, "steps": 2000}
    assert [each.text.split()[0] for each in advised.order_many(lines, **way)] == ["understand", "definitely"] * 3
    assert english.order(lines[0], engine=engine).text == lines[0]


@WAYS
def test_an_engine_orders_a_file(tiny, tmp_path, way):
    (tmp_path / "bags").write_text("\n".join(LINES))
    linearize.order_file(tmp_path / "bags", tmp_path / "ordered", model=tiny, engine=Alphabetical(), **way)
    assert (tmp_path / "ordered").read_text().splitlines() == [" ".join(sorted(line.split())) for line in LINES]


def test_an_engine_is_held_to_the_timeout(tiny):
    assert tiny.order(LINES[0], engine=Alphabetical(delay=0.05), timeout=0.001).fallback
    assert not tiny.order(LINES[0], engine=Alphabetical(delay=0.001)).fallback


@WAYS
def test_a_job_gets_blocks_threads_and_deadlines(english, way):
    options = {name: value for name, value in way.items() if name != "jobs"}
    found = run(FirstWord(english.model, options), LINES, jobs=way.get("jobs", 1))
    assert list(found) == [each.words[0].form for each in english.order_many(LINES)]


def test_a_job_answers_when_there_is_no_time(tiny):
    job = FirstWord(tiny.model, {"engine": Alphabetical(), "timeout": 0})
    assert list(run(job, LINES)) == [min(line.split()) for line in LINES]


@pytest.mark.parametrize("options", ["", "--beam 4", "--timeout 30", "--to conllu"])
def test_no_option_takes_trees_off_the_route(treebank, tmp_path, monkeypatch, options):
    trees = list(linearize.scramble(treebank, tags=1, heads=1, labels=True))
    linearize.write(trees, path := tmp_path / "trees.conllu")
    blocks, series = [], steps.Series
    monkeypatch.setattr(steps, "Series", lambda kernels: blocks.append(kernels) or series(kernels))
    assert CliRunner().invoke(command, ["order", str(path), *options.split()]).exit_code == 0
    assert [type(kernel).__name__ for block in blocks for kernel in block].count("TreeSearch") >= len(trees)
    # A sentence with a deadline has a clock of its own, so its block is just itself.
    assert (max(map(len, blocks)) == 1) == ("timeout" in options)
