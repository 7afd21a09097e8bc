"""Training the network, on a toy language."""

import logging
import math
from contextlib import nullcontext
from random import Random

import numpy as np
import pytest

import linearize
from linearize import ModelError, Word
from linearize.core.budget import Budget
from linearize.encoding._bag import Bag
from linearize.encoding.task import Result, Task
from linearize.model.parts import NETWORK
from linearize.scoring.network._insertion import InsertionSearch
from linearize.scoring.network._items import Items
from linearize.scoring.network.layout import RESERVED_ROWS, Shape
from linearize.scoring.network.scorer import NetworkScorer
from linearize.training.network import recipes
from linearize.training.network._batches import Batch, Move
from linearize.training.network.corpus import Source, TrainingCorpus
from linearize.training.network.examples import EXTRAS, Examples
from linearize.training.network.vocabulary import choose_vocabulary
from linearize.treebank.scrambling import Setting, hide
from tests.conftest import run

torch = pytest.importorskip("torch")

from linearize.training.network.module import Pointer  # noqa: E402

QUICK = {"network": True, "epochs": 1, "device": "cpu"}


@pytest.fixture(autouse=True)
def smallest(monkeypatch):
    small = recipes.recipe_for(0)._replace(shape=Shape(0, 64, 64, 1, 64, 64, 1, 64), dropout=0.01, matrix_rate=0.01)
    monkeypatch.setattr(recipes, "RECIPES", {10**6: small})
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


def write(path, sentences):
    path.write_text("".join(" ".join(forms) + "\n" for forms in sentences))
    return path


@pytest.fixture
def far_sighted(tmp_path):
    """Letters go up or down by the last word, which is too far away for n-grams."""
    random = Random(0)
    draws = [(random.sample("abcdefghijklmnop", 2), random.random() < 0.5) for _ in range(1200)]
    lines = [[*sorted(pair, reverse=down), "v", "w", "x", "y", "z", "?" if down else "."] for pair, down in draws]
    return write(tmp_path / "text", lines)


def weights(model):
    return model.model[NETWORK].arrays["last.weight"]


@pytest.fixture(scope="module")
def corpus(treebank):
    return TrainingCorpus([Source(trees=[sentence.words for sentence in treebank] * 2)])


@pytest.fixture(scope="module")
def twins(corpus):
    """A random network in PyTorch and in the kernels, with every layer large enough to matter."""
    torch.manual_seed(0)
    vocabulary = choose_vocabulary(corpus, None)
    shape = Shape(RESERVED_ROWS + len(vocabulary.keys), 64, 128, 2, 192, 64, 2, 128)
    module = Pointer(shape, len(vocabulary.insertable)).eval().requires_grad_(False)
    for block in [*module.encoder, *module.decoder]:
        block.mix.weight.normal_(std=0.1), block.down.weight.normal_(std=0.1), block.query.weight.mul_(4)
    module.target.weight.mul_(4), module.gate.weight.normal_()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("linearize.scoring.network.embeddings.COMMON_ROWS", shape.rows // 2)
        network = NetworkScorer(shape, vocabulary, module.export())
    module.restore(network, vocabulary)
    return module, network


def by_pytorch(module, *examples):
    return module(Batch(list(examples), len(module.insertable.weight))).sum(1).tolist()


@pytest.mark.parametrize("setting", [Setting(0, 0), Setting(1, 0), Setting(0.5, 0.5), Setting(1, 1, 1)])
def test_the_kernels_compute_what_pytorch_does(english, treebank, twins, setting):
    (module, network), random = twins, Random(0)
    extras = [Word(choices=["today", "at once"]), Word("again", optional=True), Word("not", optional=True)]
    examples, scores = [], []
    for index, sentence in enumerate(treebank):
        words, path = [*hide(sentence.words, setting, random), *extras[: index % 4]], [*range(len(sentence))]
        path += range(len(path), len(words))[:2]
        task = Task(words, Bag(words, english.model.language), Budget(), {})
        task.budget.run(rescoring := network.rescore(task, [Result(0, path)]))
        examples.append((Items(task.bag, network.vocabulary), path))
        scores += rescoring.scores()
    assert scores == pytest.approx(by_pytorch(module, *examples), abs=0.15, rel=0.02)


def test_the_search_with_insertions_computes_what_pytorch_does(english, twins):
    (module, network), words = twins, [Word("dog"), Word("ran")]
    task = Task(words, Bag(words, english.model.language), Budget(), {})
    decoder = network.incremental_scorer(task, 1, network.vocabulary.classes)
    moves = [index for index, _, _ in task.bag.forms()] + [~index for index in decoder.items.offered]
    biases = np.full((2, 1, len(moves)), 3, np.float32)
    task.budget.run(search := InsertionSearch(decoder, biases, width=8, threshold=math.inf, most_inserted=3))
    scores, logprobs, paths = zip(*search.results(), strict=True)
    examples = [(decoder.items, [moves[move] for move in path]) for path in paths]
    assert 2 < max(map(len, paths)) <= 5
    assert logprobs == pytest.approx(by_pytorch(module, *examples), abs=0.15, rel=0.02)
    assert scores == pytest.approx([each + 3 * len(path) for each, path in zip(logprobs, paths, strict=True)], abs=0.01)


@pytest.mark.parametrize("extras", EXTRAS, ids=str)
def test_every_example_has_a_right_move_at_each_step(corpus, twins, tiny, extras):
    vocabulary, random = twins[1].vocabulary, Random(0)
    examples = Examples(corpus, vocabulary, tiny.model)
    made = [examples.example(index, extras, random) for index in list(range(len(corpus.lengths))) * 5]
    assert (Batch(made, len(vocabulary.insertable)).moves == Move.RIGHT).any(2).all()
    assert any(step < 0 for _, path in made for step in path) == extras.inserted


def test_the_insertable_words_come_from_the_treebank(twins):
    insertable = set(twins[1].vocabulary.insertable)
    assert {"the", "."} <= insertable
    assert not {"dog", "not"} & insertable


def test_rounds_read_each_sentence_as_often_as_its_weight_says():
    lines = ["a " * (1 + index % 7) for index in range(50)]
    corpus = TrainingCorpus([Source(lines), Source(["b c"] * 30, weight=2, emphasis=6)])
    passes = [corpus.passes(2, turn / 10, finale=0.1) for turn in range(11)]
    batches = [batch for turn in range(10) for batch in corpus.plan(passes[turn], passes[turn + 1], 20, 0)]
    assert np.bincount(np.concatenate(batches)).tolist() == [2] * 50 + [6] * 30


def test_a_network_of_the_first_design_grows_into_the_second(treebank, tiny_path):
    start = tiny_path.with_name("format-1-all-parts.model")
    old = linearize.load(start).model[NETWORK]
    new = linearize.train(treebank, engine="beam", network_from=start, network_epochs=1, **QUICK).model[NETWORK]
    assert [each.pack().settings["design"] for each in (old, new)] == ["pointer/1", "pointer/2"]
    assert set(old.vocabulary.keys) < set(new.vocabulary.keys)
    assert np.corrcoef(*(each.arrays["last.weight"].ravel() for each in (old, new)))[0, 1] > 0.5


def test_it_learns_what_ngrams_cannot_and_goes_on_from_a_model(far_sighted, tmp_path):
    model = linearize.train(text=far_sighted, network_epochs=8, **QUICK)
    lines = far_sighted.read_text().splitlines()[:20]  # held out
    right = {use: sum(model.order(line, network=use).text == line for line in lines) for use in (None, False)}
    assert right[None] >= 18 > right[False]
    model.save(tmp_path / "model")
    losses = [
        linearize.train(text=far_sighted, network_epochs=1, network_from=start, **QUICK).info["training"]["network"]
        for start in (tmp_path / "model", None)
    ]
    assert losses[0]["loss"] < losses[1]["loss"]


def test_it_gets_no_weight_where_it_does_not_help(tmp_path, caplog):
    with caplog.at_level(logging.WARNING, "linearize"):
        model = linearize.train(text=write(tmp_path / "text", ["abcd", "efg"] * 100), network_epochs=1, **QUICK)
    assert "helps with no input" in caplog.text
    assert model.order("c a d b").score == model.order("c a d b", network=False).score


def test_the_seed_decides_and_resuming_changes_nothing(treebank, tmp_path):
    def train(seed=1, **options):
        return linearize.train(treebank, engine="beam", seed=seed, network_epochs=3, **QUICK, **options)

    def interrupt(items, title):
        if title.startswith("network round 6"):
            raise KeyboardInterrupt
        return items

    with pytest.raises(KeyboardInterrupt):
        train(checkpoint=tmp_path / "state", progress=interrupt)
    titles = []
    resumed = train(
        checkpoint=tmp_path / "state", resume=True, progress=lambda items, title: titles.append(title) or items
    )
    assert titles[0] == "network round 6/10"
    assert resumed.model.file.content == train().model.file.content
    assert not np.array_equal(weights(resumed), weights(train(seed=2)))


def test_what_cannot_work_is_refused_at_once(tiny, tiny_path, tmp_path):
    tiny.save(tmp_path / "model")
    with pytest.raises(ModelError, match="has no network"):
        linearize.train(["no heads"], network=True, network_from=tmp_path / "model")
    arguments = "train", tiny_path, "-o", tmp_path / "other"
    assert "cannot be used" in run(*arguments, "--network", "--device", "abacus", status=1).stderr
    assert "need --network" in run(*arguments, "--device", "cpu", status=2).stderr


@pytest.mark.parametrize("in_hardware", [False, True])
def test_a_card_that_only_emulates_bfloat16_does_not_use_it(monkeypatch, in_hardware):
    from linearize.training.network.fitting import has_bfloat16

    monkeypatch.setattr("torch.cuda.device", lambda _: nullcontext())
    monkeypatch.setattr(
        "torch.cuda.is_bf16_supported", lambda including_emulation=True: including_emulation or in_hardware
    )
    assert has_bfloat16(torch.device("cuda")) == in_hardware
