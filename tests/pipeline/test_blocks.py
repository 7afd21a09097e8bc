"""Trees are searched in blocks, from a reader's tables."""

import gc
import pickle

import pytest

import linearize
from linearize import InputError, Word
from linearize.core._table import Table
from tests.conftest import row


@pytest.fixture(scope="module")
def mixed(treebank):
    settings = [(1, True), (1, False), (0.5, True), (1, True)]
    sentences = [
        each
        for seed, (heads, labels) in enumerate(settings)
        for each in linearize.scramble(treebank, tags=1, heads=heads, labels=labels, seed=seed)
    ]
    odd = [[], [Word("E\u0301te\u0301", head=0, lemma="e\u0301"), Word("a b", head=1)], [Word("a", head=0, position=1)]]
    return [*map(linearize.Sentence, odd), *sentences, *sentences]


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("options", [{}, {"detokenize": True}], ids=["plain", "detokenized"])
def test_a_block_gives_what_each_sentence_gives_alone(english, mixed, jobs, options):
    found, alone = (
        list(english.order_many(mixed, jobs=jobs, **options)),
        [english.order(each, **options) for each in mixed],
    )
    assert found == alone
    assert [each.words for each in found] == [each.words for each in alone]


def test_a_file_gives_what_its_words_give(english, mixed, tmp_path):
    linearize.write(mixed, path := tmp_path / "input.conllu")
    made = [linearize.Sentence(each.words, id=each.id) for each in linearize.read(path)]
    assert list(english.order_many(linearize.read(path))) == list(english.order_many(made))


def test_words_are_made_only_when_asked_for(tiny, tmp_path):
    (path := tmp_path / "input.conllu").write_text(row(1, "dog", 0) + row(2, "The", 1))
    sentence = next(linearize.read(path))
    assert tiny.order(sentence).text == "The dog"
    assert isinstance(sentence.rows, Table)
    assert not any(isinstance(each, tuple) for each in gc.get_referents(sentence.rows))
    assert pickle.loads(pickle.dumps(sentence)).words == sentence.words == (Word("dog", head=0), Word("The", head=1))


def test_a_refused_tree_is_reported_in_its_turn(tiny):
    good = [Word("dog", head=0), Word("The", head=1)]
    crossing = [Word("a", head=0, position=2), Word("b", head=1, position=1), Word("c", head=2, position=3)]
    results = tiny.order_many([good, crossing, good], engine="tree")
    assert next(results).text == "The dog"
    with pytest.raises(InputError, match="tree engine"):
        next(results)


def test_a_program_s_next_sentence_may_depend_on_the_last_result(tiny):
    texts = []

    def sentences():
        for number in range(3):
            assert len(texts) == number
            yield [Word("dog", head=0)]

    for ordering in tiny.order_many(sentences()):
        texts.append(ordering.text)
    assert texts == ["dog"] * 3


def test_a_decoder_that_gives_half_a_character_is_refused(tmp_path):
    (path := tmp_path / "input.conllu").write_text("# +2AA-\n" + row(1, "dog", 0))
    with pytest.raises(InputError, match=r":1: this is not text"):
        list(linearize.read(path, encoding="utf-7"))


def test_conllu_from_rows_is_that_from_words(english, mixed, tmp_path):
    linearize.write(mixed, path := tmp_path / "input.conllu")
    made = [linearize.Sentence(each.words, id=each.id) for each in linearize.read(path)]
    from_rows = list(english.order_many(linearize.read(path)))
    linearize.write(from_rows, tmp_path / "rows.conllu")
    linearize.write(english.order_many(made), tmp_path / "words.conllu")
    assert (tmp_path / "rows.conllu").read_text() == (tmp_path / "words.conllu").read_text()
    assert any(isinstance(each.rows, Table) for each in from_rows)
    assert [each.words for each in pickle.loads(pickle.dumps(from_rows))] == [each.words for each in from_rows]
