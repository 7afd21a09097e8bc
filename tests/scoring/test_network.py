"""The network's kernels, and its part in ordering. None of this needs PyTorch."""

import math
import subprocess
import sys
from copy import deepcopy
from itertools import permutations, product
from random import Random
from time import perf_counter

import numpy as np
import pytest

import linearize
from linearize import ModelError, Word
from linearize.core.budget import Budget
from linearize.core.sentence import reordered
from linearize.encoding._bag import Bag
from linearize.encoding.task import Result, Task
from linearize.model.model import Model
from linearize.model.parts import NETWORK
from linearize.scoring.network._features import feature_keys
from linearize.scoring.network._network import instruction_sets
from linearize.scoring.network.layout import WEIGHT_LIMIT
from linearize.scoring.network.scorer import NetworkScorer
from linearize.storage.model_file import ModelFile, Part
from tests.conftest import run

SENTENCE = "The old man who lives next door gave the children a box of Zyx sweets on Friday ."
MIXED = [Word("the cat"), Word(choices=["sat", "sits down"]), Word("on", optional=True), Word("it", optional=True)]
TREE = [Word("The", head=2), Word("dog", head=3), Word("ran", head=0), Word("off", head=3), Word(".", head=3)]
LIST = [Word("cars", head=0), Word("big", head=1), Word("red", head=1), Word("old", head=1)]


def bare(text):
    return [Word(form) for form in text.split()]


@pytest.fixture(scope="module")
def network(english):
    return english.model[NETWORK]


@pytest.fixture(scope="module")
def rescore(english):
    def rescore(network, words, results, work=10**12):
        rescoring = network.rescore(Task(words, Bag(words, english.model.language), Budget(), {}), results)
        while not rescoring.advance(work):
            pass
        return rescoring.scores()

    return rescore


def shuffles(length, count):
    return [Result(0, Random(seed).sample(range(length), length)) for seed in range(count)]


@pytest.mark.parametrize("instruction_set", instruction_sets()[:-1])
@pytest.mark.parametrize("extreme", [False, True])
def test_each_instruction_set_gives_the_portable_bits(network, rescore, instruction_set, extreme):
    arrays = dict(network.arrays)
    if extreme:  # the largest weights that a model may have, which would show any saturation
        arrays |= {
            name: np.sign(array) * np.int8(WEIGHT_LIMIT) for name, array in arrays.items() if array.dtype == np.int8
        }
    forced, portable = (
        NetworkScorer(network.shape, network.vocabulary, arrays, name) for name in (instruction_set, "portable")
    )
    for words in (bare(SENTENCE), bare(SENTENCE + " and so on" * 6), MIXED, TREE):
        results = shuffles(len(words), 7)
        scores = rescore(forced, words, results)
        assert scores == rescore(portable, words, results)
        assert all(-math.inf < score < 0 for score in scores)


@pytest.mark.parametrize("words", [MIXED, bare("the dog saw the cat"), [Word("a", optional=True)] * 2 + bare("day")])
def test_the_probabilities_of_all_texts_sum_to_one(network, rescore, words):
    required, texts = {index for index, word in enumerate(words) if not word.optional}, {}
    for order in (order for size in range(len(words)) for order in permutations(range(len(words)), size + 1)):
        for choices in product(*(range(len(words[index].choices or "1")) for index in order)):
            if required <= set(order):
                result = Result(0, list(order), list(choices))
                texts[tuple(result.forms(words))] = result
    assert sum(map(math.exp, rescore(network, words, list(texts.values())))) == pytest.approx(1, abs=1e-4)


def test_a_score_owes_nothing_to_batches_or_slices(network, rescore):
    words = bare(SENTENCE + " and so on" * 6)
    results = shuffles(len(words), 40)
    together = rescore(network, words, results)
    assert together == rescore(network, words, results, work=1)
    assert together[-2:] == [rescore(network, words, [result])[0] for result in results[-2:]]


def test_a_score_owes_nothing_to_the_bags_that_are_encoded_with_it(english, network, rescore):
    bags = [TREE, bare("thank you"), MIXED, bare(SENTENCE), LIST, bare("no")]
    alone = [rescore(network, words, shuffles(len(words), 3)) for words in bags]
    tasks = [Task(words, Bag(words, english.model.language), Budget(), {}) for words in bags]
    for order in (range(len(bags)), [2, 0, 5, 1, 4, 3]):
        together = [network.rescore(task, shuffles(len(task.words), 3)) for task in tasks]
        assert all(Budget().run(together[index]) for index in order)
        assert [each.scores() for each in together] == alone


def test_it_prefers_english(network, rescore):
    words = bare(SENTENCE)
    given, *others = rescore(network, words, [Result(0, list(range(len(words)))), *shuffles(len(words), 20)])
    assert given > max(others) + 10


@pytest.mark.parametrize(
    "words",
    [
        bare(SENTENCE),
        [*TREE[:3], Word(".")],
        MIXED[:2],
        [Word(choices=["He", "Him"]), Word(choices=["are", "is"]), Word("here")],
    ],
)
def test_score_agrees_with_the_search(english, words):
    best = english.order(words, network=True)
    order = [word.input_id for word in best.words]
    given = reordered(words, [number - 1 for number in order])
    assert english.score(given, network=True) == pytest.approx(best.score, abs=0.05)
    assert english.score(given, network=False) > best.score


def test_dropping_words_costs_what_stopping_does(english, network, rescore):
    words = [*bare("She went home ."), *(Word(form, optional=True) for form in ("of", "has", "the"))]
    plain = {each.text: each.score for each in english.nbest(words, 100, network=False)}
    shared = [each for each in english.nbest(words, 10) if each.text in plain]
    scores = rescore(network, words, [Result(0, [word.input_id - 1 for word in each.words]) for each in shared])
    assert len({len(each.words) for each in shared}) > 1
    weight = network.weightings["beam, choices"].weight
    assert [each.score - plain[each.text] for each in shared] == pytest.approx([weight * s for s in scores], abs=0.05)


def test_it_reads_tags_and_arcs(network, rescore):
    def gain(words):
        first, second = rescore(network, words, [Result(0, [0, 1, 2]), Result(0, [2, 1, 0])])
        return first - second

    def clause(first, last):
        return [Word("Kim", head=2, label=first), Word("saw", head=0), Word("Lee", head=2, label=last)]

    assert gain(clause("nsubj", "obj")) > 2
    assert gain(clause("obj", "nsubj")) < -2


@pytest.mark.parametrize("engine", ["auto", "beam", "best-first"])
@pytest.mark.parametrize("words", [bare(SENTENCE), [*TREE[:3], Word("off"), Word(".")], MIXED, LIST])
def test_by_default_it_serves_every_input(english, engine, words):
    unasked, off, on = (english.nbest(words, 3, engine=engine, network=choice) for choice in (None, False, True))
    assert unasked == on
    assert [each.score for each in on] != [each.score for each in off]


def test_it_is_not_asked_where_the_tree_engine_is_sure(english, monkeypatch):
    asked, rescore = [], NetworkScorer.rescore
    monkeypatch.setattr(NetworkScorer, "rescore", lambda *arguments: asked.append(1) or rescore(*arguments))
    english.order([Word("the", head=2, label="det"), Word("dog", head=0, label="root")])
    assert not asked
    english.order(LIST)
    assert asked


def test_a_narrow_beam_asks_it_about_fewer_trees(english, treebank, monkeypatch):
    asked, rescore = [], NetworkScorer.rescore
    monkeypatch.setattr(NetworkScorer, "rescore", lambda _, task, found: asked.append(task) or rescore(_, task, found))
    for beam, sentence in product((None, 2), treebank):
        english.order(sentence, beam=beam)
    assert sum(task.budget.beam == 2 for task in asked) < len(asked) / 2


def test_without_it_a_model_orders_as_one_that_has_none(english):
    file = english.model.file
    parts = {name: file.unpack(name, lambda part: part) for name in ("language", "beam", "analyser")}
    without = linearize.Linearizer(Model(ModelFile.assemble(parts, compress=False)))
    assert english.nbest(SENTENCE, 5, network=False) == without.nbest(SENTENCE, 5)
    with pytest.raises(ModelError, match="has no network; train one with --network"):
        without.order(SENTENCE, network=True)


def test_the_flags():
    flags = "", "--network", "--no-network"
    lines = {flag: run("order", "--to", "jsonl", *flag.split(), input="ran dog The").stdout for flag in flags}
    assert lines[""] == lines["--network"] != lines["--no-network"]


@pytest.mark.parametrize(
    "words",
    [
        [Word(f"w{index}") for index in range(1024)],
        [Word(choices=[f"a{index}", f"b{index}"]) for index in range(1024)],
        [Word(" ".join(["very"] * 200 + [f"w{index}"])) for index in range(100)],
    ],
    ids=["words", "choices", "phrases"],
)
def test_the_longest_input_is_worked_on_in_short_slices(english, network, words):
    task = Task(words, Bag(words, english.model.language), Budget(), {})
    rescoring, started = network.rescore(task, shuffles(len(words), 2)), perf_counter()
    for _ in range(5):
        assert not rescoring.advance(10_000)
    assert perf_counter() - started < 1


@pytest.mark.parametrize(
    "damage",
    [
        lambda settings, arrays: settings.update(design="pointer/99"),
        lambda settings, arrays: settings["shape"].update(width=settings["shape"]["width"] + 64),
        lambda settings, arrays: settings["shape"].update(encoder_blocks=10**9),
        lambda settings, arrays: settings["tunings"]["beam, bag"].update(width=0),
        lambda settings, arrays: arrays.update(keys=arrays["keys"][1:]),
        lambda settings, arrays: arrays.update({"last.weight": np.full_like(arrays["last.weight"], 127)}),
        lambda settings, arrays: arrays.update({"last.weight.scales": arrays["last.weight.scales"] * np.nan}),
        lambda settings, arrays: settings["calibrations"].update({"beam, bag": [math.nan] * 9}),
        lambda settings, arrays: settings["insertable"].update(more=["extra"]),
        lambda settings, arrays: arrays.update({"embeddings.rare": arrays["embeddings.rare"][1:]}),
        lambda settings, arrays: arrays.pop("target.weight"),
    ],
)
def test_a_damaged_network_is_refused(network, damage):
    settings, arrays = deepcopy(network.pack())
    damage(settings, arrays)
    with pytest.raises(ModelError, match="unusable"):
        ModelFile.assemble({"network": Part(settings, arrays)}, compress=False).unpack("network", NetworkScorer.unpack)


def test_the_keys_of_features_never_change():
    assert feature_keys(["Cats"])[0].astype(np.uint32).tolist() == [
        3755276864,
        4101606660,
        3601276078,
        4134833230,
        4167485818,
        2792695228,
    ]


def test_ordering_leaves_pytorch_alone():
    code = "import sys, linearize; linearize.order('ran dog The'); sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
