"""Words that list their dependents as `children`."""

import json

import pytest

import linearize
from linearize import InputError, Word
from linearize.core._nesting import MAX_DEPTH
from tests.conftest import run


def word(lemma, label, *children, **fields):
    return {"lemma": lemma, "label": label, "children": list(children), **fields}


def line(*words):
    return json.dumps({"words": words}) + "\n"


def as_word(record):
    return Word(**record | {"children": [*map(as_word, record["children"])]})


def chain(depth):
    return '{"words": [' + '{"form": "a", "children": [' * (depth - 1) + '"a"' + "]}" * depth + "\n"


COLOURS = [word(each, "amod") for each in ("small", "green")]
TREE = word(
    "paint", "root", word("she", "nsubj"), word("door", "obj", word("two", "nummod"), *COLOURS), feats="Tense=Past"
)


def test_children_become_heads(read):
    [sentence] = read(line({"form": "ran", "children": [{"form": "dog", "children": ["the"]}, "off"]}))
    assert [(each.form, each.head) for each in sentence] == [("ran", 0), ("dog", 1), ("the", 2), ("off", 1)]


def test_each_nested_word_without_a_parent_is_a_root(read):
    [sentence] = read(line(word("stop", "root"), word("go", "root", word("now", "advmod"))))
    assert [each.head for each in sentence] == [0, 0, 2]


def test_tags_that_labels_imply_may_be_left_out_in_json_and_in_python():
    expected = "She painted two small green doors."
    assert linearize.order([as_word(TREE)], complete=True, detokenize=True).text == expected
    assert run("order", "--complete", "--detokenize", input=line(TREE)).stdout == expected + "\n"


@pytest.mark.parametrize("forms", [("red", "big", "old"), ("old", "red", "big")])
def test_children_with_one_label_keep_their_order(forms):
    tree = Word("barns", children=[Word(form, label="amod") for form in forms])
    assert linearize.order([tree]).text.replace("barns", "").split() == list(forms)


def test_nesting_up_to_the_limit_is_read(read):
    assert len(read(chain(MAX_DEPTH))[0]) == MAX_DEPTH


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (line(word("go", "root", "we", head=0)), "has `children` and also a `head`"),
        (line(word("go", "root", {"form": "we", "head": 1})), "among another word's `children` and also a `head`"),
        (line({"form": "go", "children": "we"}), "give a list of words"),
        (line({"form": "go", "children": {"form": "we"}}), "give a list of words"),
        (line({"form": "go", "children": 2}), "give a list of words"),
        (line(word("go", "root", 2)), "a word under word 1"),
        (line(word("go", "root", None)), "a word under word 1"),
        (line(word("go", "root", {"label": "nsubj"})), "a word under word 1 has no form"),
        (line(word("go", "root", {"form": "we", "kids": []})), "has the key 'kids'"),
        (line(word("go", "root", {"form": "we", "label": 3})), "label"),
        (line({"children": [], "choices": [{"form": "go", "children": ["we"]}]}), "give them to the word itself"),
        (line({"form": "go", "head": 2}, {"form": "we", "head": 1}, word("so", "root")), "cycle"),
        *(
            pytest.param(chain(depth), f"nested past the limit of {MAX_DEPTH}", id=f"{depth} deep")
            for depth in (MAX_DEPTH + 1, 900, 20_000)
        ),
    ],
)
def test_a_fault_is_named_with_its_file_and_line(read, english, content, message):
    with pytest.raises(InputError, match=rf"trees\.jsonl:2: .*{message}"):
        list(english.order_many(read(line(TREE) + content, "trees.jsonl")))


@pytest.mark.parametrize(
    ("tree", "message"),
    [
        (Word("go", head=0, children=["we"]), "has `children` and also a `head`"),
        (Word("go", children=[3]), "give a string or a Word"),
        (Word("go", children="we"), "give a list of words"),
    ],
)
def test_the_same_faults_are_refused_in_python(tree, message):
    with pytest.raises(InputError, match=message):
        linearize.order([tree])


def test_words_nested_too_deeply_are_refused_in_python():
    tree = Word("a")
    for _ in range(MAX_DEPTH):
        tree = Word("a", children=[tree])
    with pytest.raises(InputError, match=f"nested past the limit of {MAX_DEPTH}"):
        linearize.order([tree])


def test_a_word_cannot_be_made_its_own_descendant():
    children = [Word("we")]
    tree = Word("go", children=children)
    children.append(tree)
    assert tree.children == (Word("we"),)
    with pytest.raises(AttributeError):
        tree.children = (tree,)
