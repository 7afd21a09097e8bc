import io
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import linearize
from linearize import ModelError, Word
from linearize.language._spelling import stand_in_key, word_key
from linearize.model.model import Model
from linearize.model.parts import IDENTIFIER
from linearize.scoring._classifier import hash_features
from linearize.storage.archive import Archive, pack_archive
from linearize.storage.model_file import MAGIC, ModelFile
from linearize.storage.model_folder import ModelFolder, write_parts


def test_a_saved_or_pickled_model_gives_the_same_ordering(tiny, tmp_path):
    tiny.save(tmp_path / "model")
    for copy in (linearize.load(tmp_path / "model"), pickle.loads(pickle.dumps(tiny))):
        assert copy.order("cat the chased dog A") == tiny.order("cat the chased dog A")
        assert copy.info == tiny.info


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[:-1], "cut off or damaged"),
        (lambda data: data[:20], "cut off or damaged"),
        (lambda data: data[:999] + bytes([data[999] ^ 1]) + data[1000:], "cut off or damaged"),
        (lambda data: MAGIC + b"\x63" + data[len(MAGIC) + 1 :], "format 99.*upgrade"),
        (lambda data: b"", "not a linearize model"),
        (lambda data: pickle.dumps(data), "not a linearize model"),
    ],
)
def test_a_damaged_model_is_refused(tiny, tmp_path, damage, message):
    path = tmp_path / "model"
    tiny.save(path)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(ModelError, match=message):
        linearize.load(path)


@pytest.mark.parametrize(
    ("name", "key", "value"),
    [
        ("best-first", "templates", "future/9"),
        ("best-first", "levels", np.zeros(100, np.int8)),
        ("best-first", "unit", np.array([np.nan])),
        ("language", "lexicon.counts", np.zeros((1, 1), np.uint32)),
        ("best-first", "options", {"unscaled": False, "ngram": False, "labels": [1]}),
        (
            "grammar",
            "rules",
            np.frombuffer(b'{"names": [], "members": [[1, -1, 0]], "rules": [[1, [0], null]]}', np.uint8),
        ),
        ("language", "tags", []),
        ("language", "word_model.children", np.array([2**31], np.uint32)),
        ("language", "word_model.sizes", np.array([10**6, 1])),
        ("language", "classes.keys", np.zeros(1000, np.uint64)),
    ],
)
def test_unusable_content_is_refused_despite_a_good_checksum(tiny, name, key, value):
    parts = {each: tiny.model.file.part(each) for each in tiny.model.file.parts}
    parts[name] = parts[name]._replace(settings=dict(parts[name].settings))
    (parts[name].arrays if isinstance(value, np.ndarray) else parts[name].settings)[key] = value
    with pytest.raises(ModelError, match="unusable"):
        linearize.Linearizer(Model(ModelFile.assemble(parts))).order(
            "a", engine=name if name in tiny.engines else "auto"
        )


def test_a_model_of_format_1_gives_what_it_gave_at_its_release():
    """Never retrain this fixture: a change of hashing or of templates must leave it working."""
    model = linearize.load(Path(__file__).parents[1] / "data" / "format-1.model")
    tree = [Word(lemma="chase", xpos="VBD", head=0), Word("A dog", head=1), Word("cat", head=1), Word("the", head=3)]
    free = ["dog", Word(choices=["The", "under"]), "arrived", ".", Word("in", optional=True)]
    found = [model.order(tree, engine=engine) for engine in model.engines]
    found += [model.order(free, engine=engine, inflect=True, detokenize=True) for engine in ("beam", "best-first")]
    assert [(each.engine, each.text, round(each.score, 2)) for each in found] == [
        ("tree", "A dog chase the cat", 7.14),
        ("beam", "A dog chase the cat", -6.48),
        ("best-first", "the cat chase A dog", 0.08),
        ("grammar", "the cat chase A dog", -24.07),
        ("beam", "The dog arrived .", -3.57),
        ("best-first", "The dog arrived .", 0.66),
    ]
    assert [(word.upos, word.head, word.label) for word in found[-2].words][:2] == [
        ("DET", 2, "det"),
        ("NOUN", 3, "nsubj"),
    ]
    assert model.inflect([Word(lemma="she", upos="PRON", xpos="PRP")]).text == "She"


def test_the_later_parts_of_format_1_give_what_they_gave_at_their_release():
    """Never retrain this fixture either. It has every part that the first release lacked, and the newer templates."""
    model = linearize.load(Path(__file__).parents[1] / "data" / "format-1-all-parts.model")
    verb, dog = Word("arrived", upos="VERB", head=0), Word("dog", upos="NOUN", head=1, label="nsubj")
    tree = [verb, dog, Word("The", head=2, label="det"), Word(".", head=1, label="punct")]
    second = [replace(word, label=(word.label or "root").upper()) for word in tree]
    free = ["dog", Word(choices=["The", "under"]), "arrived", ".", Word("in", optional=True)]
    found = [
        model.order(tree, inflect=True, detokenize=True),
        model.order(tree, network=True),
        model.order([verb, dog, "The", tree[3]]),  # the attacher
        model.order(free),
        model.order(free, engine="best-first"),  # the lexical selector
        model.order([verb, dog], complete=True),
        model.order("dog arrived", complete=True),  # the inserter
        *(model.order(second, engine=engine) for engine in ("tree", "beam", "grammar")),
    ]
    assert [(each.engine, each.text, round(each.score, 2)) for each in found] == [
        ("tree", "The dog arrived.", 13.46),
        ("tree", "The dog arrived .", 13.39),
        ("tree", "The dog arrived .", 8.29),
        ("beam", "The dog arrived .", -6.62),
        ("best-first", "The dog arrived .", 0.89),
        ("tree", "dog arrived .", 8.5),
        ("beam", "The dog arrived .", 2.3),
        ("tree", "The dog arrived .", 13.97),
        ("beam", "The dog arrived .", 3.45),
        ("grammar", "The dog arrived .", -6.04),
    ]
    assert model.model.file.parts.keys() >= {"network", "completer", "filler", "schemes", "second-mender"}
    assert round(model.score("The dog arrived ."), 2) == 2.3
    assert model.correct("dog The arrived .").text == model.sample("dog The arrived .", 1)[0].text == found[1].text
    assert model.order(model.tokenize("arrived. dog The")).text == "The dog arrived."


def test_the_second_network_and_the_parts_that_came_with_it_give_what_they_gave_at_their_release():
    """Never retrain this fixture. It also has the parser's second version, a tuning, a corrector and an identifier."""
    model = linearize.load(Path(__file__).parents[1] / "data" / "format-1-pointer-2.model")
    verb, dog = Word("arrived", upos="VERB", head=0, label="root"), Word("dog", upos="NOUN", head=1, label="nsubj")
    found = [
        model.order("dog The . arrived often"),
        model.order([verb, dog, Word("The", head=2, label="det"), Word("often", head=1, label="advmod")]),
        model.order([verb, dog, "The", "."]),
        model.order("cat chased mouse", complete=True),
    ]
    assert [(each.engine, each.text, round(each.score, 2), round(each.confidence, 2)) for each in found] == [
        ("beam", "The dog often arrived .", -7.71, 0.33),
        ("tree", "The dog arrived often", 12.71, 0.81),
        ("beam", "The dog arrived .", 3.74, 1.0),
        ("beam", "The cat chased the mouse .", 0.0, 0.14),
    ]
    (move,) = model.correct("She old reads books .").moves
    assert (move.words, move.target, round(move.gain, 2)) == (("old",), 3, 5.47)
    parsed = model.model.parse([*map(Word, ["She", "reads", "the", "key", "."])])
    assert [(word.upos, word.head, word.label) for word in parsed] == [
        ("PRON", 2, "nsubj"),
        ("VERB", 0, "root"),
        ("DET", 4, "det"),
        ("NOUN", 2, "obj"),
        ("PUNCT", 2, "punct"),
    ]
    assert [round(model.model[IDENTIFIER].log_odds(word), 2) for word in ("the", "tama")] == [-4, 2.63]


def test_hashes_are_pinned():
    """The package's own: of a string, of a spelling, and of atoms folded together."""
    assert word_key("the") == 0x670E66A635739A92
    assert stand_in_key("McCoy's") == 0xF30D96A5349CD985
    assert hash_features([("the", 1)]).hex() == "73dce83add37808b"


def test_a_folder_of_parts_is_the_model_that_it_was_made_from(tiny, treebank, tmp_path):
    tiny.save(tmp_path / "whole")
    write_parts(tmp_path / "whole", tmp_path)
    linearize.Linearizer(Model(ModelFolder(tmp_path))).save(tmp_path / "joined")
    joined = linearize.load(tmp_path / "joined")
    assert joined.info["training"] == tiny.info["training"]
    for engine in tiny.engines:
        assert joined.order(treebank[6], engine=engine, inflect=True) == tiny.order(
            treebank[6], engine=engine, inflect=True
        )


def test_a_part_trained_by_itself_is_that_of_the_whole_model(treebank, tmp_path):
    for name, engine in (("all", None), ("one", "beam")):
        (tmp_path / name).mkdir()
        linearize.train(treebank, engine=engine, epochs=2).save(tmp_path / "model")
        write_parts(tmp_path / "model", tmp_path / name, "beam", "language")
    assert sorted(path.name for path in (tmp_path / "one").glob("*.part")) == ["beam.part", "language.part"]
    assert all(
        path.read_bytes() == (tmp_path / "all" / path.name).read_bytes() for path in (tmp_path / "one").glob("*.part")
    )


def test_the_bundled_model_is_saved_as_one_file(english, tmp_path):
    english.save(tmp_path / "model")
    copy = linearize.load(tmp_path / "model")
    assert copy.info == {**english.info, "bytes": pytest.approx(english.info["bytes"], rel=1e-3)}
    assert copy.order("arrived . dog The") == english.order("arrived . dog The")


def test_a_damaged_part_of_a_folder_is_refused(tiny, tmp_path):
    tiny.save(tmp_path / "whole")
    write_parts(tmp_path / "whole", tmp_path)
    content = bytearray((tmp_path / "beam.part").read_bytes())
    content[len(content) // 2] ^= 1
    (tmp_path / "beam.part").write_bytes(content)
    with pytest.raises(ModelError, match=r"beam\.part.*damaged"):
        linearize.Linearizer(Model(ModelFolder(tmp_path))).order("a dog")


@pytest.mark.parametrize("compress", [False, True])
def test_an_archive_is_what_numpy_reads(compress):
    arrays = {"a": np.arange(7, dtype=np.int8), "bb": np.zeros((300, 500)).T, "ccc": np.arange(9), "d": np.zeros(0)}
    content = pack_archive(arrays, compress)
    for key, array in arrays.items():
        ours = Archive(b"odd" + content).read(key)
        assert ours.flags.aligned
        assert np.array_equal(ours, array)
        assert np.array_equal(np.load(io.BytesIO(content))[key], array)


@pytest.mark.parametrize("name", ["language.part", "beam.part", "inflector.part", "parts.txt"])
def test_a_missing_part_of_a_folder_is_named(tiny, tmp_path, name):
    tiny.save(tmp_path / "whole")
    write_parts(tmp_path / "whole", tmp_path)
    (tmp_path / name).unlink()
    with pytest.raises(ModelError, match=f"{name}: .*missing"):
        ModelFolder(tmp_path)


def test_the_bundled_model_lists_all_its_parts(english):
    assert {path.stem for path in Path(english.model.file.path).glob("*.part")} == english.model.file.parts.keys()
