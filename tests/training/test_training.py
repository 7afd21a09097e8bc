import logging

import pytest

import linearize
from linearize import InputError, Word
from linearize.treebank.trees import lift


@pytest.mark.parametrize(("engine", "heads"), [("best-first", 0), ("beam", 0), ("tree", 1)])
def test_a_tiny_treebank_is_learnt_exactly(tiny, treebank, engine, heads):
    for gold, bag in zip(treebank, linearize.scramble(treebank, heads=heads), strict=True):
        best = tiny.order(bag, engine=engine)
        assert [(w.form, w.upos, w.xpos, w.head, w.label) for w in best.words] == [
            (w.form, w.upos, w.xpos, w.head, w.label) for w in gold
        ]


def test_the_seed_decides_the_model(treebank, tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        linearize.train(treebank, epochs=2, seed=seed).save(tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert linearize.load(tmp_path / "a").order("a dog").score != linearize.load(tmp_path / "c").order("a dog").score


def test_the_best_epoch_is_kept(treebank, caplog):
    with caplog.at_level(logging.INFO, "linearize"):
        model = linearize.train(treebank[:6], dev=treebank[3:], epochs=8, engine="best-first")
    record = model.info["training"]["best-first"]
    assert sum("dev BLEU" in message for message in caplog.messages) == 8
    assert record["dev_bleu"][record["kept_epoch"] - 1] == max(record["dev_bleu"])
    stopped = linearize.train(treebank[:6], epochs=record["kept_epoch"], engine="best-first")
    assert model.order("a dog ran") == stopped.order("a dog ran")


@pytest.mark.parametrize(
    ("heads", "lifted"),
    [([2, 0, 2], [2, 0, 2]), ([2, 3, 0, 2], [2, 3, 0, 3]), ([3, 0, 2], [2, 0, 2]), ([0, 0, 2], [0, 1, 2])],
)
def test_lifting(heads, lifted):
    assert lift(heads) == lifted


def test_non_projective_and_untagged_sentences_are_learnt():
    crossing = [Word("A", head=2), Word("man", head=3), Word("came", head=0), Word("smiling", head=2)]
    assert linearize.train([crossing]).order("smiling came man A").text == "A man came smiling"


def test_a_delexicalized_model_ignores_the_words(treebank):
    model = linearize.train(treebank, engine="tree", delexicalize=True)
    for forms in (["Hund", "kam", "der"], ["perro", "llegó", "el"]):
        tags, heads = ["NOUN", "VERB", "DET"], [2, 0, 1]
        best = model.order(
            [Word(form, upos=tag, head=head) for form, tag, head in zip(forms, tags, heads, strict=True)]
        )
        assert [word.input_id for word in best.words] == [3, 1, 2]
    assert model.score([Word("dog", upos="NOUN", head=0), Word("The", upos="DET", head=1)]) == model.score(
        [Word("X9", upos="NOUN", head=0, lemma="dog"), Word("?", upos="DET", xpos="DT", head=1)]
    )


@pytest.mark.parametrize("engine", ["beam", "best-first"])
def test_a_delexicalized_model_still_tells_texts_apart(treebank, engine):
    model = linearize.train(treebank, engine=engine, delexicalize=True, epochs=1)
    assert len(model.nbest([Word("a", upos="DET"), Word("b", upos="NOUN"), Word("c", upos="VERB")], 9)) == 6


def test_a_tag_set_that_is_too_fine_gives_way_to_upos():
    sentences = [[Word(f"w{index}", upos="NOUN", xpos=f"N{index}", head=0)] for index in range(200)]
    word = linearize.train(sentences, epochs=1).order("w1").words[0]
    assert (word.upos, word.xpos) == ("NOUN", None)


@pytest.mark.parametrize(("sentences", "message"), [([], "no sentences"), (["a b"], "word 1 has no head")])
def test_unusable_treebanks(sentences, message):
    with pytest.raises(InputError, match=message):
        linearize.train(sentences)


def test_extra_text_teaches_the_tree_engine_and_leaves_the_language_alone(treebank, tmp_path):
    (tmp_path / "text").write_text("The old cat saw a bird .\ntoo short\n")
    plain, taught = (
        linearize.train(treebank, engine="tree", epochs=2, extra_text=paths) for paths in ((), tmp_path / "text")
    )

    def same(name):
        ours, theirs = (model.model.file.part(name).arrays for model in (plain, taught))
        return all((ours[key] == theirs[key]).all() for key in ours)

    assert (same("language"), same("tree")) == (True, False)
    assert taught.info["training"]["tree"]["extra_text"] == ["text"]
