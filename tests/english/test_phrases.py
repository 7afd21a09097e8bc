"""Sentences built from phrases."""

import math

import pytest

import linearize
from linearize.phrases import (
    adjective,
    adverb,
    all_of,
    an,
    any_of,
    clause,
    count,
    fixed,
    ing,
    joined,
    name,
    noun,
    pp,
    relative,
    subordinate,
    the,
    to,
)


def cases(*rows):
    return pytest.mark.parametrize(("phrase", "expected"), rows, ids=[text for _, text in rows])


@cases(
    (clause("open", the("museum"), pp("at", 9), tense="future"), "The museum will open at 9."),
    (clause("send", "she", "they", an("invoice"), tense="past"), "She sent them an invoice."),
    (clause("be", "there", count(3, "vacancy"), pp("in", "Derby")), "There are 3 vacancies in Derby."),
    (clause("repair", None, the("lift"), passive=True, aspect="progressive"), "The lift is being repaired."),
    (
        clause("sign", the("mayor"), the("order"), passive=True, tense="past", question=True),
        "Was the order signed by the mayor?",
    ),
    (clause("touch", None, the("wire", plural=True), imperative=True, negated=True), "Do not touch the wires."),
    (
        clause("arrive", the("post"), adverb="usually", modifiers=[pp("before", noun("noon"))]),
        "The post usually arrives before noon.",
    ),
    (
        clause("rise", noun("output"), pp("by", "2.5%"), fixed("last year"), tense="past"),
        "Output rose by 2.5% last year.",
    ),
    (clause("switch off", "she", "it", tense="past"), "She switched it off."),
    (clause("wait", "I", pp("for", an("hour")), aspect="perfect progressive"), "I have been waiting for an hour."),
    (clause("finish", "you", the("form"), modal="should", aspect="perfect"), "You should have finished the form."),
    (clause("feed", "we", object=the("goat")), "We feed the goat."),
)
def test_a_clause_has_the_verbs_that_its_options_call_for(phrase, expected):
    assert phrase.text == expected


@cases(
    (clause("order", "you", "what", tense="past", question=True), "What did you order?"),
    (clause("park", "I", "where", modal="can", question=True), "Where can I park?"),
    (clause("buy", "they", noun("car", determiner="which"), tense="past", question=True), "Which car did they buy?"),
)
def test_a_question_word_comes_first(phrase, expected):
    assert phrase.text == expected


@cases(
    (clause("be", the("tram"), adjective("reliable", than=the("bus"))), "The tram is more reliable than the bus."),
    (clause("run", "he", adverb("fast", than="I"), tense="past"), "He ran faster than me."),
    (clause("speak", name("Dr Rao", the("director")), tense="past"), "Dr Rao, the director, spoke."),
    (
        clause("be", noun("office", owner=the("nurse", plural=True)), adjective("small", "very"), negated=True),
        "The nurses' office is not very small.",
    ),
    (
        clause("be", "July", the("month", adjective("wet", degree="superlative"), pp("of", the("year"))), tense="past"),
        "July was the wettest month of the year.",
    ),
    (clause("need", "I", an("advice")), "I need advice."),
    (clause("own", "he", an("van", "old", "white")), "He owns an old white van."),
    (clause("remain", count(1, "seat")), "1 seat remains."),
    (clause("agree", count("two", "child", definite=True)), "The two children agree."),
    (clause("play", name("The Otters", plural=True), fixed("every Friday")), "The Otters play every Friday."),
)
def test_noun_phrases_adjectives_and_adverbs(phrase, expected):
    assert phrase.text == expected


@cases(
    (clause("need", "we", all_of(noun("flour"), count(2, "egg"), an("onion"))), "We need flour, 2 eggs and an onion."),
    (
        clause("have", any_of("Mia", noun("brother", owner="she", plural=True)), the("key")),
        "Mia or her brothers have the key.",
    ),
    (
        clause("be", the("room"), all_of(adjective("clean"), adjective("quiet")), tense="past"),
        "The room was clean and quiet.",
    ),
    (clause("visit", "we", all_of(["Oslo", "Bergen", "Alta", "Bodø"])), "We visit Oslo, Bergen, Alta and Bodø."),
    (clause("sing", all_of("Mia")), "Mia sings."),
    (clause("be", "it", joined("but", adjective("slow"), adjective("safe"))), "It is slow but safe."),
)
def test_lists_keep_their_order_and_decide_agreement(phrase, expected):
    assert phrase.text == expected


@cases(
    (clause("plan", the("firm"), to("hire", count(12000, "worker"))), "The firm plans to hire 12,000 workers."),
    (
        clause("resign", "he", opening=pp("after", ing("lose", the("vote"))), tense="past"),
        "After losing the vote, he resigned.",
    ),
    (
        clause(
            "stay",
            "we",
            pp("at", noun("home")),
            subordinate("because", clause("snow", "it", tense="past")),
            tense="past",
        ),
        "We stayed at home because it snowed.",
    ),
    (
        clause(
            "say",
            the("bank"),
            subordinate("that", clause("fall", noun("rate", plural=True), tense="future")),
            tense="past",
        ),
        "The bank said that rates will fall.",
    ),
    (clause("ask", the("guard"), "we", to("leave"), tense="past"), "The guard asked us to leave."),
    (clause("be", ing("swim"), adjective("good", pp("for", "you"))), "Swimming is good for you."),
    (
        clause("cancel", "we", the("trip"), opening=subordinate("if", clause("rain", "it")), tense="future"),
        "If it rains, we will cancel the trip.",
    ),
    (clause("leak", the("pipe", relative(clause("feed", None, the("tank"))))), "The pipe that feeds the tank leaks."),
    (clause("wave", the("girl", relative(clause("smile"), commas=True))), "The girl, who smiles, waves."),
    (clause("decide", "we", to("go", negated=True), tense="past"), "We decided not to go."),
)
def test_clauses_within_clauses(phrase, expected):
    assert phrase.text == expected


def test_a_phrase_can_be_used_again_printed_or_given_to_order():
    cat = the("cat")
    phrase = clause("watch", cat, cat)
    assert (
        str(phrase) == linearize.order([phrase.word], complete=True, detokenize=True).text == "The cat watches the cat."
    )


@pytest.mark.parametrize(
    ("build", "error", "message"),
    [
        (lambda: clause("go", "we", tense="soon"), ValueError, "tense must be one of 'present', 'past', 'future'"),
        (lambda: clause("go", "we", aspect=["perfect"]), ValueError, "aspect must be one of"),
        (lambda: clause("go", "we", negated="no"), TypeError, "negated must be True or False"),
        (lambda: clause("go", "we", modal="maybe"), ValueError, "modal must be a verb such as"),
        (lambda: clause("go", "we", modal="can", tense="future"), ValueError, "has no future"),
        (lambda: clause("go", "we", imperative=True), ValueError, "an imperative has no subject"),
        (lambda: clause("go", "we", passive=True), ValueError, "a passive clause needs an object"),
        (lambda: clause("go", "we", modifiers="home"), TypeError, "modifiers must be a list"),
        (lambda: clause("go", "we", opening=the("day")), TypeError, "this noun phrase cannot open a clause"),
        (lambda: clause("give", "we", "Al", "Bo", "Cy"), ValueError, "two objects at most"),
        (lambda: clause("go", adjective("red")), TypeError, "a subject must be a noun phrase"),
        (lambda: clause(" ", "we"), ValueError, "the verb is empty"),
        (lambda: to(None), TypeError, "the verb must be a string, not None"),
        (lambda: ing("go", perfect="yes"), TypeError, "perfect must be True or False"),
        (lambda: the(an("egg")), TypeError, "the noun must be a string, not a noun phrase"),
        (lambda: an("egg", clause("go", "we")), TypeError, "this clause cannot follow a noun"),
        (lambda: noun("egg", owner=fixed("today")), TypeError, "an owner must be a noun phrase"),
        (lambda: count(math.nan, "egg"), ValueError, "no number that can be written"),
        (lambda: count(None, "egg"), TypeError, "not None"),
        (lambda: name(""), ValueError, "the name is empty"),
        (lambda: fixed(3), TypeError, "the fixed text must be a string"),
        (lambda: adjective("red", degree="more"), ValueError, "degree must be one of 'comparative', 'superlative'"),
        (lambda: adverb("fast", the("car")), TypeError, "cannot follow an adverb"),
        (lambda: pp("in", adjective("red")), TypeError, "what follows a preposition must be a noun phrase"),
        (lambda: relative("it rains"), TypeError, "takes a clause, not 'it rains'"),
        (lambda: subordinate("if", the("rain")), TypeError, "takes a clause, not this noun phrase"),
        (lambda: all_of([]), ValueError, "at least one member"),
        (lambda: any_of("Al", adjective("red")), ValueError, "must be of one kind"),
    ],
)
def test_a_bad_argument_fails_at_once_in_the_writer_s_terms(build, error, message):
    with pytest.raises(error, match=message):
        build()


def test_the_members_of_a_list_may_come_from_any_iterable():
    assert clause("meet", all_of(name(each) for each in ("Al", "Bo"))).text == "Al and Bo meet."


def test_a_pronoun_may_have_a_capital():
    assert clause("thank", "They", "We").text == "They thank us."
