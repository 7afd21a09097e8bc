"""The pretrained language model, with the smallest real models of two families."""

import json
import pickle
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import linearize
from linearize import ModelError, SetupError, Word
from tests.conftest import run
from tests.test_promises import assert_faithful, forests

SMALL = "distilbert/distilgpt2"
FAMILIES = [SMALL, "HuggingFaceTB/SmolLM2-135M"]


def load(name, cache={}):  # noqa: B006
    hub = pytest.importorskip("huggingface_hub")
    pytest.importorskip("torch")
    if name not in cache:
        try:
            hub.hf_hub_download(name, "config.json")
        except Exception as error:
            pytest.skip(f"{name} cannot be downloaded: {error}")
        cache[name] = linearize.load(lm=name)
    return cache[name]


def test_the_core_works_without_its_extras():
    program = """
import sys
sys.modules["torch"] = sys.modules["distributed"] = None
import linearize
print(linearize.order("dog The", inflect=True, detokenize=True).text)
for attempt in (lambda: linearize.load(lm="any"), lambda: linearize.load().order_many([], scheduler="any")):
    try:
        attempt()
    except linearize.SetupError as error:
        print(str(error).split()[-1])
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "The dog\n'.[neural]'\n'.[dask]'\n"


@pytest.mark.parametrize("name", FAMILIES)
def test_texts_score_as_in_a_plain_pass_over_them_as_people_write(name, monkeypatch):
    model = load(name)
    import torch

    monkeypatch.setattr("linearize.scoring.pretrained.trie.LIKELY_TOKENS", 10**6)
    monkeypatch.setattr("linearize.scoring.pretrained.trie.BATCH", 4)
    texts = {"I do n't know , Zibble .": "I don't know, Zibble.", 'I do " know " it': 'I do "know" it'}
    from linearize.scoring.pretrained.searches import TextRescoring

    (scorer,), sentences = model.model.scorers, [text.split() for text in texts]
    rescoring = TextRescoring(*scorer.open(sentences[0]), sentences)
    linearize.core.budget.Budget().run(rescoring)
    network = scorer.causal
    for text, score in zip(texts.values(), rescoring.scores(), strict=True):
        tokens = torch.tensor([network.start, *network.encode(text), network.end])
        logprobs = network.model(tokens[None].to(network.device)).logits[0, :-1].log_softmax(-1)
        assert score == pytest.approx(logprobs[range(len(tokens) - 1), tokens[1:]].sum().item(), abs=0.05)


@pytest.mark.parametrize("name", FAMILIES)
def test_it_knows_what_the_treebank_does_not(name):
    model = load(name)
    assert model.order("capital the Paris of France is .").text == "Paris is the capital of France ."
    tree = [Word("wrote", head=0), Word("Hamlet", head=1), Word("Shakespeare", head=1), Word(".", head=1)]
    assert model.order(tree).text == "Shakespeare wrote Hamlet ."


def test_choices_and_optional_words_still_work():
    words = [Word(choices=["is", "are"]), "They", "happy", ".", Word("of", optional=True)]
    assert load(SMALL).order(words).text == "They are happy ."
    extras = [Word(form, optional=True) for form in ("to", "of", "an")]
    assert load(SMALL).order(["go", "I", "want", ".", *extras]).text == "I want to go ."


def test_the_steered_beam_ranks_as_whole_sentences_score(monkeypatch):
    model = load(SMALL)
    monkeypatch.setattr("linearize.scoring.pretrained.trie.LIKELY_TOKENS", 10**6)
    monkeypatch.setattr("linearize.scoring.pretrained.trie.BATCH", 3)  # so that keys and values get forgotten
    orderings = model.nbest("Zibbleworth n't did leave", 6)
    assert [each.score for each in orderings] == pytest.approx([model.score(each.text) for each in orderings], abs=0.05)


@pytest.mark.parametrize("engine", ["beam", "tree", "best-first", "grammar"])
@settings(max_examples=8)
@given(data=st.data(), timeout=st.sampled_from([None, 0, 0.05]))
def test_the_promises_hold(engine, data, timeout):
    words = data.draw(forests(engine).filter(lambda words: len(words) < 13))
    for ordering in load(SMALL).nbest(words, 2, engine=engine, beam=3, timeout=timeout):
        assert_faithful(words, ordering)
        assert ordering.fallback or timeout != 0


def test_threads_pickles_and_the_command_agree():
    model, bags = load(SMALL), ["arrived . dog The", "you thank very much"] * 2
    expected = [model.order(bag).text for bag in bags]
    assert [each.text for each in pickle.loads(pickle.dumps(model)).order_many(bags, jobs=2)] == expected
    done = run("order", "--lm", SMALL, "--device", "cpu", input="\n".join(bags))
    assert done.stdout.splitlines() == expected
    assert done.stderr.startswith("sentences: 4")


def test_a_model_s_own_code_is_never_run(tmp_path):
    pytest.importorskip("transformers")
    classes = {"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"}
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": classes}))
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(ModelError, match="needs no code of its own"):
        linearize.load(lm=tmp_path)
    assert not (tmp_path / "ran").exists()


def test_a_wrong_name_or_device_says_what_to_do(tmp_path):
    pytest.importorskip("transformers")
    with pytest.raises(ModelError, match="give a folder"):
        linearize.load(lm=tmp_path / "absent")
    with pytest.raises(SetupError, match="give cpu"):
        linearize.load(lm=SMALL, device="abacus")
