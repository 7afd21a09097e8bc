"""`complete` on trees of content words, with the bundled model."""

import json

import pytest

import linearize
from benchmarks.clauses import clauses
from linearize import InputError, ModelError, Word
from tests.conftest import row, run

DOGS, OWL = "dog 1 nsubj NOUN Definite=Def|Number=Plur", "owl 1 obj NOUN Definite=Ind|Number=Sing"


def tree(text, **changes):
    """Words as `lemma head label upos feats`, parted by commas. `=form` has no lemma, and `w2` changes word 2."""
    words = []
    for number, fields in enumerate(text.split(", "), 1):
        name, head, label, upos, feats = [None if each == "_" else each for each in [*fields.split(), *"____"][:5]]
        spelling = {"form": name[1:]} if name[0] == "=" else {"lemma": name}
        more = changes.get(f"w{number}", {})
        words.append(Word(**spelling, head=head and int(head), label=label, upos=upos, feats=feats, **more))
    return words


def chase(feats, more="", **changes):
    return tree(f"chase 0 root VERB {feats}, {DOGS}, {OWL}" + (more and f", {more}"), **changes)


def fed(feats):
    return tree(f"feed 0 root VERB {feats}|Voice=Pass, dog 1 nsubj:pass NOUN Definite=Def, get 1 aux:pass AUX")


def realised(words, **options):
    return linearize.order(words, complete=True, detokenize=True, **options).text


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (chase("ClauseType=Int|Polarity=Neg|Tense=Past"), "Did the dogs not chase an owl?"),
        (chase("Aspect=Perf,Prog|Tense=Fut"), "The dogs will have been chasing an owl."),
        (chase("Aspect=PerfProg|ClauseType=Exc|Tense=Past"), "The dogs had been chasing an owl!"),
        (chase("Mood=Ind|Polarity=Pos|Tense=Pres|VerbForm=Fin|Voice=Act"), "The dogs chase an owl."),
        (chase("ClauseType=Int|Tense=Past", "often 1 advmod ADV"), "Did the dogs often chase an owl?"),
        (tree(f"chase 0 root VERB Mood=Imp|Polarity=Neg, {OWL}"), "Do not chase an owl."),
        (tree(f"chase 0 root VERB ClauseType=Int|Tense=Past, who 1 nsubj PRON, {OWL}"), "Who chased an owl?"),
        (tree(f"chase 0 root VERB ClauseType=Int|Tense=Past, {DOGS}, what 1 obj PRON"), "What did the dogs chase?"),
        (tree(f"happy 0 root ADJ ClauseType=Int|Polarity=Neg|Tense=Past, {DOGS}"), "Were the dogs not happy?"),
        (tree("doctor 0 root NOUN Definite=Ind|Tense=Fut, she 1 nsubj PRON"), "She will be a doctor."),
        (tree("see 0 root VERB Aspect=Perf|Tense=Pres, I 1 nsubj PRON, he 1 obj PRON"), "I have seen him."),
        (tree("chase 0 root, dog 1 nsubj, cat 1 obj"), "The dog chases the cat."),
        (tree(f"want 0 root VERB Tense=Pres, {DOGS}, sleep 1 xcomp VERB"), "The dogs want to sleep."),
        (
            tree("bite 0 root VERB Tense=Past|Voice=Pass, I 1 nsubj:pass PRON, eel 1 obl:agent NOUN Definite=Ind"),
            "I was bitten by an eel.",
        ),
        (
            tree("sing 0 root VERB ClauseType=Int|Tense=Past, she 1 nsubj PRON, dance 1 conj VERB Tense=Past"),
            "Did she sing and dance?",
        ),
        (
            tree(
                "ask 0 root VERB Tense=Past, we 1 nsubj PRON, rain 1 ccomp VERB ClauseType=Int|Tense=Past, it 3 nsubj"
            ),
            "We asked whether it rained.",
        ),
    ],
)
def test_features_are_realised(words, expected, caplog):
    assert realised(words) == expected
    assert not caplog.records


def test_the_readme_s_example_needs_no_tags():
    words = tree("chase 0 _ _ Tense=Past|Polarity=Neg|ClauseType=Int, dog 1 nsubj _ Definite=Def|Number=Plur")
    assert realised([*words, *tree("owl 1 obj _ Definite=Ind")]) == "Did the dogs not chase an owl?"


def test_every_combination_of_features_is_as_pyrealb_has_it(english):
    pytest.importorskip("pyrealb")
    cases = list(clauses(["tickle", "forsake"]))[::5]
    found = english.order_many([each.words() for each in cases], complete=True, detokenize=True)
    assert [each.text for each in found] == [each.second_opinion() for each in cases]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (chase("Tense=Past", "not 1 advmod PART"), "The dogs did not chase an owl."),
        (chase("Polarity=Neg|Tense=Past", "not 1, do 1, the 2, . 1"), "The dogs did not chase an owl."),
        (chase("Polarity=Neg|Tense=Past", "=not 1, =Did 1, =the 2, =? 1"), "Did the dogs not chase an owl?"),
        (tree("=Not 0 root PART"), "Not"),
        (chase("Aspect=Perf|Tense=Fut", "will 1 aux AUX"), "The dogs will have chased an owl."),
        (chase("Aspect=Prog|Polarity=Neg", "might 1 aux AUX"), "The dogs might not be chasing an owl."),
        (chase("Polarity=Neg|Tense=Pres", "never 1 advmod ADV"), "The dogs never chase an owl."),
        (fed("Tense=Past"), "The dog got fed."),
        (fed("Polarity=Neg|Tense=Past"), "The dog did not get fed."),
        (fed("ClauseType=Int|Tense=Pres"), "Does the dog get fed?"),
        (fed("Polarity=Neg|Tense=Fut"), "The dog will not get fed."),
        (chase("Tense=Past", "my 2 nmod:poss PRON"), "My dogs chased an owl."),
        (chase("Tense=Past", "barn 1 obl NOUN Definite=Def, into 4 case"), "The dogs chased an owl into the barn."),
    ],
)
def test_given_function_words_are_kept_and_not_doubled(words, expected):
    assert realised(words) == expected


def test_a_list_guesses_at_prepositions_but_never_changes_the_meaning(english):
    words = tree("sleep 0 root VERB, dog 1 nsubj NOUN Definite=Def, garden 1 obl NOUN Definite=Def")
    orderings = english.nbest(words, 40, complete=True)
    added = {word.lemma for each in orderings for word in each.words if word.input_id is None}
    assert added >= {"the", "in", "at", "."}
    assert not added & {"not", "no", "never", "without", "can", "may", "will", "would", "should", "?"}
    assert all(each.text.lower().split().count("the") == 2 for each in orderings)


@pytest.mark.parametrize(
    ("words", "lost"),
    [
        (chase("Tense=Pqp"), "Tense=Pqp"),
        (chase("Evident=Nfh|Tense=Past"), "Evident=Nfh"),
        (chase("Mood=Imp|Tense=Past"), "Tense=Past"),
        (chase("Tense=Fut", "can 1 aux AUX"), "Tense=Fut"),
        (chase("ClauseType=Int|Tense=Past", ". 1 punct PUNCT"), "ClauseType=Int"),
        (chase("Tense=Past", "the 3 det DET"), "Definite=Ind"),
        (chase("Tense=Past", w2={"position": 1}), "Definite=Def"),
    ],
)
def test_a_feature_that_is_not_realised_gets_a_warning_and_a_count(english, caplog, words, lost):
    assert len(list(english.order_many([words, words], complete=True))) == 2
    assert [f"has {lost}, which the model cannot realise" in message for message in caplog.messages] == [True, True]
    assert caplog.messages[1].endswith("2 times in all")


def test_places_count_the_added_words():
    words = chase("Tense=Past", "yesterday 1 obl:unmarked NOUN", w4={"position": 1}, w3={"position": -2})
    assert realised(words) in ("Yesterday the dogs chased an owl.", "Yesterday, the dogs chased an owl.")


def test_a_bag_with_features_has_them_realised():
    assert realised(tree("bark _ _ VERB Polarity=Neg|Tense=Past, she _ _ PRON")) == "She did not bark."


def test_added_words_are_marked_in_each_format(tmp_path):
    linearize.write([chase("Tense=Fut")], path := tmp_path / "input.jsonl")
    words = json.loads(run("order", path, "--complete", "--to", "jsonl").stdout)["orderings"][0]["words"]
    added = [(word["form"], word["upos"], word["head"], word["label"]) for word in words if "input_id" not in word]
    assert added == [
        ("The", "DET", 2, "det"),
        ("will", "AUX", 4, "aux"),
        ("an", "DET", 6, "det"),
        (".", "PUNCT", 4, "punct"),
    ]
    ordering = linearize.order(chase("Tense=Fut"), complete=True)
    linearize.write([ordering], tmp_path / "out.conllu")
    rows = [line.split("\t") for line in (tmp_path / "out.conllu").read_text().splitlines() if line[:1].isdigit()]
    assert [each[1] for each in rows if each[9] == "Added=Yes"] == ["The", "will", "an", "."]
    assert ordering._repr_svg_().count('class="added"') == 4


def test_enhanced_arcs_cover_the_added_words(english, read, tmp_path):
    rows = row(1, "bark", 0, lemma="bark", upos="VERB", feats="Tense=Past", label="root", deps="0:root")
    rows += row(2, "dog", 1, lemma="dog", upos="NOUN", feats="Definite=Def", label="nsubj", deps="1:nsubj")
    linearize.write(english.order_many(read(rows), complete=True), tmp_path / "out.conllu")
    lines = (tmp_path / "out.conllu").read_text().splitlines()
    assert [line.split("\t")[8] for line in lines if line[:1].isdigit()] == ["2:det", "3:nsubj", "0:root", "3:punct"]


def test_what_cannot_be_done_is_refused(english):
    with pytest.raises(InputError, match="completed, the sentence has more than 1,024 words"):
        realised([Word(lemma="dog", upos="NOUN", feats="Definite=Def", head=index) for index in range(600)])
    with pytest.raises(ValueError, match="complete adds words"):
        english.score("dogs bark", complete=True)


def test_a_model_of_the_first_release_says_what_it_lacks(tiny_path):
    with pytest.raises(ModelError, match="no completer, which --complete needs; train it again"):
        linearize.load(tiny_path.with_name("format-1.model")).order(chase("Tense=Past"), complete=True)
