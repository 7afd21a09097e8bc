"""Training the network, on a toy language."""

import logging
from collections import Counter
from contextlib import nullcontext
from random import Random

import numpy as np
import pytest
from linearize.training.network.reading import read_corpus

import linearize
from linearize import ModelError, Word
from linearize.core.budget import Budget
from linearize.encoding._bag import Bag
from linearize.encoding.task import Result, Task
from linearize.model.parts import NETWORK
from linearize.scoring.network.layout import ALTERNATIVE, OPTIONAL, RESERVED_ROWS, Shape
from linearize.scoring.network.scorer import NetworkScorer
from linearize.training.network import recipes
from linearize.training.network.corpus import Source
from tests.conftest import run

torch = pytest.importorskip("torch")

from linearize.training.network.examples import ABSENT, Examples  # noqa: E402
from linearize.training.network.learning import count_passes  # noqa: E402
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
def examples(treebank):
    trees = [sentence.words for sentence in treebank] * 2
    forms = {"dog": "dogs", "the": "these", "a": "an"}
    trees += [
        [Word(other, lemma=word.lemma, upos=word.upos)]
        for tree in trees
        for word in tree
        if (other := forms.get(word.form))
    ]
    corpus, keys = read_corpus([([word.form for word in tree] for tree in trees)], trees)
    names = {0: ""} | dict(zip(corpus.words.tolist(), (word.form for tree in trees for word in tree), strict=True))
    return Examples(corpus, torch.device("cpu")), keys, names


def test_the_kernels_compute_what_pytorch_does(english, treebank, examples):
    examples, keys, names = examples
    torch.manual_seed(0)
    module = Pointer(Shape(RESERVED_ROWS + len(keys), 64, 128, 2, 192, 64, 2, 128)).eval().requires_grad_(False)
    for block in [*module.encoder, *module.decoder]:
        block.mix.weight.normal_(std=0.1), block.down.weight.normal_(std=0.1), block.query.weight.mul_(4)
    module.target.weight.mul_(4)
    network, roles = NetworkScorer(module.shape, {**module.export(), "keys": keys}, {}), Counter()
    module.restore(network.arrays)
    for sentence in range(len(treebank)):
        plain = examples.plain(np.array([sentence]))
        for bags in (plain, examples.with_optional(plain), examples.with_choices(plain, plain.roles == 0)):
            if not set(bags.forms[0].tolist()) <= names.keys():
                continue
            items = zip(*(tensor[0].tolist() for tensor in bags[:3]), strict=True)
            groups = {}
            for index, (form, role, step) in enumerate(item for item in items if item[2] != ABSENT):
                groups.setdefault((step if step < bags.length else index, role), []).append(names[form])
                roles[role] += 1
            if any(len(set(forms)) < len(forms) for forms in groups.values()):
                continue
            words = [Word(choices=forms, optional=bool(role & OPTIONAL)) for (_, role), forms in groups.items()]
            task = Task(words, Bag(words, english.model.language), Budget(), {})
            rescoring = network.rescore(task, [Result(0, list(range(bags.length)))])
            Budget().run(rescoring)
            expected = float(module(examples.embedding_rows(bags), bags).sum())
            assert rescoring.scores()[0] == pytest.approx(expected, abs=0.1, rel=0.02)
    assert roles[OPTIONAL]
    assert roles[ALTERNATIVE]


def test_an_inventory_says_nothing_of_the_sentence(examples, treebank, monkeypatch):
    examples, _, names = examples
    monkeypatch.setattr("linearize.training.network.examples.MIN_INVENTORY", 1)
    inventory, taken = Counter(examples.inventory.tolist()), 0
    assert {".", "the"} <= {names[form] for form in inventory}
    for sentence in range(len(treebank)):
        bags = examples.with_inventory(examples.plain(np.array([sentence])))
        optional = (bags.roles == OPTIONAL) & (bags.last_steps != ABSENT)
        assert Counter(bags.forms[optional].tolist()) == inventory
        taken += int(optional[0, : bags.length].sum())
    assert taken > len(treebank)


def test_rounds_read_each_sentence_as_often_as_its_weight_says():
    corpus, _ = read_corpus([[["a"] * (1 + index % 7) for index in range(50)], [["b", "c"]] * 30], [])
    passes = count_passes([Source([], 1), Source([], 2, emphasis=6)], 2, 10)
    batches = [batch for turn in range(10) for batch in corpus.plan(passes[turn], passes[turn + 1], 20, 0, turn)]
    assert np.bincount(np.concatenate(batches)).tolist() == [2] * 50 + [6] * 30
    assert all(len(set(corpus.lengths[batch])) == 1 for batch in batches)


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
    assert "no weight for the beam engine" in caplog.text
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
