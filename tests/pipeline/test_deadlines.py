"""What happens when the time is up. benchmarks/deadlines.py has the times themselves."""

from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

import linearize
from benchmarks.deadlines import bags, ternary, trees
from linearize import Word
from linearize.core.budget import OutOfTime
from linearize.core.lazy import Lazy, clock
from linearize.encoding._bag import Bag
from linearize.engines.beam.engine import BeamEngine
from linearize.engines.tree._tree import TreeSearch
from linearize.model.parts import TREE
from tests.test_promises import assert_faithful, forests

LONG = [(engine, shape) for engine in ("tree", "grammar", "beam") for shape in ("varied star", "chain")]
LONG += [("beam", shape) for shape in ("bag", "optional", "20 x 100", "2 x 1024")]


@pytest.mark.parametrize(("engine", "shape"), LONG)
def test_a_hurried_search_gives_way_once_the_grace_is_over(tiny, monkeypatch, engine, shape):
    looks, words = count(), (trees() | bags())[shape]
    monkeypatch.setattr("linearize.core.budget.clock", lambda: next(looks))
    best = tiny.order(words, engine=engine, timeout=0)
    assert (best.fallback, next(looks) < 10) == (True, True)
    assert best.score == 0 or (engine, shape) == ("tree", "chain")
    assert_faithful(words, best)


@given(words=forests("beam"))
def test_the_fallback_keeps_the_promises(tiny, words):
    def out_of_time(*_):
        yield from ()
        raise OutOfTime

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(BeamEngine, "order", out_of_time)
        assert_faithful(words, tiny.order(words, engine="beam", timeout=0))


@given(seed=st.integers(0, 5))
def test_a_short_sentence_is_finished_by_its_engine_however_late(english, treebank, seed):
    (bag,) = linearize.scramble([treebank[seed]], seed=seed)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("linearize.core.budget.GRACE", -1)
        assert english.order(bag, timeout=0).score != 0


def test_a_tree_that_there_is_no_time_to_parse_is_flat(tiny):
    words = [f"w{index}" for index in range(400)]
    assert len({word.head for word in tiny.order(words, timeout=0).words}) == 2
    assert len({word.head for word in tiny.order(words[:40], timeout=0).words}) > 2


def test_loading_does_not_use_up_a_timeout(monkeypatch):
    now = [0]
    monkeypatch.setattr("linearize.core.lazy.perf_counter", lambda: now[0])
    monkeypatch.setattr("linearize.core.lazy.stood_still", 0)
    assert Lazy(lambda seconds: now.insert(0, seconds))[60] is None
    assert clock() == 0


def test_the_tree_engine_s_work_grows_with_a_list_s_length(english):
    def slices(length):
        bag, weights = Bag(ternary(55), english.model.language), english.model[TREE].weights
        search = TreeSearch(bag, weights, width=2 * length, kept=length, distinct=True)
        return next(done for done in count(1) if search.advance(100_000))

    assert 5 < slices(1000) / slices(100) < 20
    assert len(english.nbest(ternary(55), 1000)) == 1000


def test_a_list_under_a_generous_timeout_is_whole(english):
    tree = [Word("go", head=0), *(Word(f"w{index}", head=1) for index in range(5))]
    assert (
        len(english.nbest(tree, 500, timeout=100)) == len(english.nbest(tree, 500, timeout=100, engine="beam")) == 500
    )


def test_a_family_too_large_for_the_time_left_gets_a_fallback(tiny, monkeypatch):
    monkeypatch.setattr("linearize.core.budget.Budget.affordable", lambda _: 1)
    assert tiny.order(trees()["small star"], engine="grammar", timeout=0.05).fallback
