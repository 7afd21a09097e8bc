import os
import signal
import subprocess
import time

import pytest

import linearize
from linearize import InputError, SetupError
from tests.conftest import COMMAND, run

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        yield client


@pytest.fixture(scope="module")
def inputs(treebank):
    return [each for seed in range(300) for each in linearize.scramble(treebank, heads=seed % 3 / 2, seed=seed)]


def leftovers(client):
    scheduler = client.cluster.scheduler
    places = [
        scheduler.plugins,
        scheduler.worker_plugins,
        *client.run(lambda dask_worker: list(dask_worker.plugins)).values(),
    ]
    return [name for names in places for name in names if name.startswith("linearize")]


def test_a_killed_worker_changes_nothing(client, tiny, inputs):
    victim, found = next(iter(client.run(os.getpid).values())), []
    for ordering in tiny.order_many(inputs, scheduler=client):
        found.append(ordering)
        if len(found) == 100:
            os.kill(victim, signal.SIGKILL)
    local = list(tiny.order_many(inputs))
    assert found == local
    assert [each.words for each in found] == [each.words for each in local]
    client.wait_for_workers(2)
    assert victim not in client.run(os.getpid).values()
    assert not leftovers(client)


def test_the_command_gives_what_a_local_run_gives(client, tiny, inputs, tmp_path):
    tiny.save(tmp_path / "model")
    linearize.write(inputs[:200], tmp_path / "input.conllu")
    arguments = ["order", tmp_path / "input.conllu", "-m", tmp_path / "model", "--to", "conllu", "--nbest", 2]
    assert run(*arguments, "--scheduler", client.scheduler.address).stdout == run(*arguments).stdout


def test_samples_by_edited_rules_are_those_of_a_local_run(client, tiny, treebank):
    options = {"rules": ["[NOUN] det/DET"], "seed": 5}
    found = list(tiny.sample_many(treebank, 3, scheduler=client, **options))
    assert found == list(tiny.sample_many(treebank, 3, **options)) != list(tiny.sample_many(treebank, 3, seed=5))


def test_errors_come_in_their_place(client, tiny):
    sentences, done = ["dog The", [5], "dog The"], []
    assert [each.text for each in tiny.order_many(sentences, scheduler=client, on_error="skip")] == [
        "The dog",
        "",
        "The dog",
    ]
    with pytest.raises(InputError):
        done.extend(tiny.order_many(sentences, scheduler=client))
    assert len(done) == 1


def test_a_wrong_address_says_what_to_do(tiny):
    with pytest.raises(SetupError, match="dask scheduler"):
        next(tiny.order_many(["a"], scheduler="nonsense://"))


def test_a_killed_run_leaves_nothing_on_the_cluster(client, tiny, tmp_path):
    tiny.save(tmp_path / "model")
    command = [*COMMAND, "order", "-m", tmp_path / "model", "--scheduler", client.scheduler.address]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        process.stdin.write(b"dog The\n")
        assert process.stdout.readline() == b"The dog\n"
        assert leftovers(client)
        process.kill()
    deadline = time.monotonic() + 20
    while leftovers(client):
        assert time.monotonic() < deadline


def test_a_worker_that_cannot_load_the_model_says_why(client, tiny, monkeypatch):
    monkeypatch.setattr(type(tiny.model), "__reduce__", lambda _: (linearize.load, ("absent.model",)))
    with pytest.raises(SetupError, match=r"cannot load.*absent\.model"):
        next(tiny.order_many(["a"], scheduler=client))
    assert not leftovers(client)


def test_completed_sentences_are_those_of_a_local_run(client, tiny, treebank):
    kept = [[word for word in each if word.upos in ("NOUN", "VERB")] for each in treebank]
    inputs = [
        [linearize.Word(word.form, lemma=word.lemma, head=min(at, 1)) for at, word in enumerate(each)] for each in kept
    ]
    found = list(tiny.order_many(inputs, scheduler=client, complete=True, detokenize=True))
    local = list(tiny.order_many(inputs, complete=True, detokenize=True))
    assert [(each.text, each.words) for each in found] == [(each.text, each.words) for each in local]
    assert any(word.input_id is None for each in found for word in each.words)
