"""`rewrite`, in Python and as a command."""

import json

import pytest
from click.testing import CliRunner
from hypothesis import example, given, settings
from hypothesis import strategies as st

import linearize
from linearize.cli import linearize as command
from linearize.core.changes import OPPOSITES, VALUES
from tests.conftest import run

CHANGES = {value: {name: value} for name, values in VALUES.items() for value in values}
CHANGES |= {flag: {flag: True} for pair in OPPOSITES for flag in pair}
PARSED = """# sent_id = hens
# text = The hen  pecks seeds.
1 The the DET DT _ 2 det _ _
2 hen hen NOUN NN Number=Sing 3 nsubj _ _
3 pecks peck VERB VBZ _ 0 root _ _
4 seeds seed NOUN NNS Number=Plur 3 obj _ SpaceAfter=No
5 . . PUNCT . _ 3 punct _ _
"""
CONLLU = "".join(line if line[0] == "#" else line.replace(" ", "\t") for line in PARSED.splitlines(True)) + "\n"


def changes(names):
    return {name: value for each in names.split() for name, value in CHANGES[each].items()}


def cases(table):
    """Each line is `text | changes | result`."""
    rows = [line.strip().split(" | ") for line in table.strip().splitlines()]
    return pytest.mark.parametrize(("text", "names", "expected"), rows)


def check(text, names, expected):
    found = linearize.rewrite(text, **changes(names))
    assert (found.text, found.refusal) == (expected, None)
    assert [word.head for word in found.words].count(0) == 1


@pytest.fixture
def rewrite(english, monkeypatch, tmp_path):
    monkeypatch.setattr("linearize.cli.batches.load", lambda *_, **__: english)

    def rewrite(content, *flags):
        (tmp_path / "input").write_bytes(content.encode())
        done = CliRunner().invoke(command, ["rewrite", str(tmp_path / "input"), *flags], catch_exceptions=False)
        assert done.exit_code == 0, done.stderr
        return done.stdout_bytes.decode()

    return rewrite


@cases("""
    The baker opens the shop at six. | past | The baker opened the shop at six.
    Our sales rose by 4% in March. | future | Our sales will rise by 4% in March.
    She'll call you after lunch. | past | She called you after lunch.
    He put the keys on the shelf and left. | present | He puts the keys on the shelf and leaves.
    Profits fell, but revenue grew. | present | Profits fall, but revenue grows.
    Where does she work? | past | Where did she work?
    My aunt grows tomatoes. | progressive | My aunt is growing tomatoes.
    The council approved the plan. | perfect present | The council has approved the plan.
    They have been repairing the bridge. | simple | They repair the bridge.
    The bridge is repaired every spring. | progressive | The bridge is being repaired every spring.
""")
def test_tense_and_aspect(text, names, expected):
    check(text, names, expected)


@cases("""
    We must leave early. | past | We had to leave early.
    Must we pay? | past | Did we have to pay?
    The form must be signed. | future | The form will have to be signed.
    She must pay and he must sign. | past | She had to pay and he had to sign.
    He must be tired. | past | He must have been tired.
    He may be ill. | past | He may have been ill.
    You ought to rest. | negate | You ought not to rest.
    She ought to rest. | question | Ought she to rest?
    Yes, we will. | negate | Yes, we will not.
""")
def test_modals_have_forms_of_their_own(text, names, expected):
    check(text, names, expected)


@cases("""
    She has a red bicycle. | negate | She does not have a red bicycle.
    I can skate. | negate | I cannot skate.
    Please sit down. | negate | Please do not sit down.
    Let's go home. | negate | Let's not go home.
    Let's not argue. | affirm | Let's argue.
    The printer doesn't work. | affirm | The printer works.
    He never eats meat. | affirm | He eats meat.
    He no longer works here. | negate | He no longer works here.
""")
def test_negation(text, names, expected):
    check(text, names, expected)


@cases("""
    We found some mistakes. | negate | We did not find any mistakes.
    They hired some 40 people. | negate | They did not hire some 40 people.
    I like it too. | negate | I do not like it either.
    I don't like it either. | affirm | I like it too.
    We won't need any chairs. | affirm | We will need some chairs.
    I don't want any more. | affirm | I want some more.
    The results haven't arrived yet. | affirm | The results have arrived.
    We have not yet decided. | affirm | We have decided.
    She doesn't live here anymore. | affirm | She lives here.
    They didn't see anyone at all. | affirm | They saw someone.
    He doesn't know that it isn't ready yet. | affirm | He knows that it isn't ready yet.
""")
def test_words_that_need_one_polarity_follow_it(text, names, expected):
    check(text, names, expected)


@cases("""
    The ferry to Oban leaves at nine. | question | Does the ferry to Oban leave at nine?
    You've seen my glasses. | question | Have you seen my glasses?
    There is milk in the fridge. | question | Is there milk in the fridge?
    She used to smoke. | question | Did she use to smoke?
    Did the board reject the proposal? | statement | The board rejected the proposal.
    Aren't I invited? | statement | I am not invited.
""")
def test_questions_and_statements(text, names, expected):
    check(text, names, expected)


@cases("""
    You like tea, don't you? | past | You liked tea, didn't you?
    It works, doesn't it? | future | It will work, won't it?
    There is a lift, isn’t there? | past | There was a lift, wasn’t there?
    They sold the house, didn't they? | negate | They did not sell the house, did they?
    She isn't angry, is she? | affirm | She is angry, isn't she?
    The dog doesn't bite, does it? | plural | The dogs don't bite, do they?
    You wrote the note, didn't you? | passive | The note was written by you, wasn't it?
    It works, doesn't it? | statement | It works.
    Open it, will you? | negate | Do not open it, will you?
""")
def test_a_tag_echoes_its_clause(text, names, expected):
    check(text, names, expected)


@cases("""
    A storm damaged the roof last night. | passive | The roof was damaged by a storm last night.
    She gave him the tickets. | passive | He was given the tickets by her.
    The nurse picked up the phone. | passive | The phone was picked up by the nurse.
    Tom and I painted the fence. | passive | The fence was painted by Tom and me.
    Who broke the vase? | passive | Who was the vase broken by?
    The chef cooks the fish. | passive future question | Will the fish be cooked by the chef?
    We were invited to dinner by the Smiths. | active | The Smiths invited us to dinner.
    Was the bill paid by her? | active | Did she pay the bill?
""")
def test_voice(text, names, expected):
    check(text, names, expected)


@cases("""
    These boxes are too heavy. | singular | This box is too heavy.
    A wolf is a wild animal. | plural | Wolves are wild animals.
    The engineers who built it were proud. | singular | The engineer who built it was proud.
    There is a mouse in the kitchen. | plural | There are mice in the kitchen.
    He hurt himself. | plural | They hurt themselves.
    The women wash their hands. | singular | The woman washes her hands.
    The boy lost his way. | plural | The boys lost their way.
    The firm publishes its results. | plural past negate | The firms did not publish their results.
""")
def test_what_agrees_with_the_subject_changes_with_it(text, names, expected):
    check(text, names, expected)


def test_untouched_words_keep_their_form_order_and_spacing(rewrite):
    text = "  My  neighbour {} teh “e-mail”\t(v2.0) , honestly.  It {}!\n"
    assert rewrite(text.format("sends", "works"), "--tense", "past") == text.format("sent", "worked")


@pytest.mark.parametrize(
    "content",
    [
        "\n\nIt rains.\n\n \t\nWe wait.\n\n",
        "\tIt\trains .  \n",
        "Cafe\u0301\u00a0crème 👩‍💻 cannot wait...\n",
        *("It rains.\r\nWe wait.\r\n", "\ufeffIt rains.\n", "It rains.\nWe wait."),
        "",
    ],
)
def test_no_flag_gives_the_bytes_back(rewrite, content):
    assert rewrite(content) == content


def test_a_parsed_sentence_keeps_its_spacing_and_columns(rewrite, read):
    assert rewrite(CONLLU, "--tense", "past") == "The hen  pecked seeds.\n"
    assert rewrite(CONLLU, "--to", "conllu") == CONLLU
    assert linearize.parse(read(CONLLU)[0]).change(subject="plural").text == "The hens  peck seeds."


def test_parse_takes_conllu_as_a_string():
    assert linearize.parse(CONLLU).change(subject="plural").text == "The hens  peck seeds."


def test_a_changed_sentence_is_written_with_its_new_tree(rewrite, read):
    [sentence] = read(rewrite(CONLLU, "--passive", "--to", "conllu"))
    assert sentence.id == "hens"
    assert " ".join(f"{word.form}/{word.head}/{word.label}" for word in sentence) == (
        "Seeds/3/nsubj:pass are/3/aux:pass pecked/0/root by/6/case the/6/det hen/3/obl:agent ./3/punct"
    )
    assert json.loads(rewrite(CONLLU, "--question", "--to", "jsonl"))["text"].endswith("peck seeds?")


def test_changes_can_be_chained_and_made_in_bulk(english):
    parsed = linearize.parse("The cook tastes the soup.")
    assert parsed.change(passive=True).change(tense="past").text == "The soup was tasted by the cook."
    assert parsed.text == "The cook tastes the soup."
    found = english.rewrite_many(["It rains.", "We wait."], tense="future")
    assert [each.text for each in found] == ["It will rain.", "We will wait."]


@cases("""
    The baby sleeps. | passive | no subject and object
    The gate was locked. | active | does not say by whom
    What was broken by the cat? | active | question word
    Why did she leave? | statement | question word
    Wash your hands. | past | imperative
    Yes, we will. | past | modal
    Nobody came. | affirm | `Nobody`
    The furniture is new. | plural | no count noun
    A cup of tea | negate | no main clause
""")
def test_a_sentence_that_cannot_take_the_change_stays_and_says_why(text, names, expected):
    found = linearize.rewrite(text, **changes(names))
    assert found.text == text
    assert expected in found.refusal


def test_the_command_reports_such_a_sentence_and_goes_on():
    done = run("rewrite", "--passive", input="We won the cup.\nThe baby sleeps.\n")
    assert done.stdout == "The cup was won by us.\nThe baby sleeps.\n"
    assert ":2: " in done.stderr
    assert "the sentence stays as it is" in done.stderr


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"tense": "pluperfect"}, ValueError, "tense must be one of past, present, future, not 'pluperfect'"),
        ({"subject": 2}, ValueError, "subject must be one of singular, plural"),
        ({"negated": True}, TypeError, "there is no change 'negated'"),
        *((dict.fromkeys(pair, True), ValueError, "are opposites") for pair in OPPOSITES),
    ],
)
def test_bad_options_are_refused(options, error, message):
    with pytest.raises(error, match=message):
        linearize.rewrite("It rains.", **options)


@pytest.mark.parametrize(("flags", "message"), [("--tense soon", "'past'"), ("--negate --affirm", "opposites")])
def test_the_command_refuses_bad_flags(flags, message):
    assert message in run("rewrite", *flags.split(), input="It rains.\n", status=2).stderr


PIECES = "I you it there who the some dog dogs is was 's do did n't not never must can ought have seen by and too , ?"
ENDINGS = ["", ".", "?", " yet.", " at all", ", is it?", ", don't you?"]
STARTS = ["", "Let's ", "We must ", "Who broke ", "It isn't ", "Did you ", "Must "]
GARBLED = st.tuples(
    st.sampled_from(STARTS),
    st.lists(st.sampled_from(PIECES.split()), max_size=7).map(" ".join),
    st.sampled_from(ENDINGS),
).map("".join)


@settings(max_examples=200)
@example("0%iSNT YET", "affirm", "future")
@given(st.text(max_size=30) | GARBLED, st.sampled_from(sorted(CHANGES)), st.sampled_from(["past", "future", "plural"]))
def test_any_text_is_rewritten_or_clearly_refused(text, name, other):
    try:
        assert linearize.rewrite(text).text == text
    except linearize.InputError:
        return
    for names in name, f"{other} {name}":
        assert isinstance(linearize.rewrite(text, **changes(names)).text, str)


@pytest.mark.parametrize(
    "line", ["When they saw us, the geese flew off.", "The bus stopped and the driver opened the door."]
)
def test_a_question_with_two_clauses_becomes_its_statement_again(line):
    assert linearize.rewrite(linearize.rewrite(line, question=True).text, statement=True).text == line
