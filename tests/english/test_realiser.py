"""English grammar under `complete` and `inflect`, on nested input."""

import re

import pytest

import linearize
from linearize import Word

SHORT = {
    **{"past": "Tense=Past", "pres": "Tense=Pres", "fut": "Tense=Fut", "perf": "Aspect=Perf", "prog": "Aspect=Prog"},
    **{"the": "Definite=Def", "a": "Definite=Ind", "pl": "Number=Plur", "cmp": "Degree=Cmp", "sup": "Degree=Sup"},
    **{"?": "ClauseType=Int", "not": "Polarity=Neg", "pass": "Voice=Pass", "imp": "Mood=Imp", "self": "Reflex=Yes"},
    **{"inf": "VerbForm=Inf", "ger": "VerbForm=Ger"},
}


def nested(text):
    """`lemma/UPOS+feature(label child, label child)`, with the features of SHORT. `_` is a space."""
    tokens = re.findall(r"[(),]|[^\s(),]+", text)[::-1]

    def word(label):
        name, *feats = tokens.pop().split("+")
        lemma, _, upos = name.replace("_", " ").partition("/")
        children = []
        while tokens and (tokens[-1] == "(" if not children else tokens[-1] == ","):
            tokens.pop()
            children.append(word(tokens.pop()))
        if children:
            tokens.pop()
        feats = "|".join(sorted(SHORT.get(each, each) for each in feats)) or None
        return Word(lemma=lemma, upos=upos or None, feats=feats, label=label, children=children)

    return [word("root")]


def cases(table):
    return pytest.mark.parametrize(
        ("tree", "expected"), [line.strip().split(" => ") for line in table.strip().splitlines()]
    )


def check(tree, expected, **options):
    assert linearize.order(nested(tree), detokenize=True, **options).text in expected.split(" | ")


@cases("""
    useful+cmp+pres(nsubj map+the, obl guide+the) => The map is more useful than the guide.
    big+cmp+past(nsubj it, advmod much) => It was much bigger.
    happy+sup+pres(nsubj she) => She is the happiest.
    bad+cmp+fut(nsubj weather+the) => The weather will be worse.
    sing/VERB+past(nsubj he, advmod well+cmp(obl I)) => He sang better than me.
    arrive/VERB+past(nsubj we, advmod early+cmp) => We arrived earlier.
    buy+past(nsubj they, obj house+a(amod large+cmp(obl ours(case than)))) => They bought a larger house than ours.
    tired/ADJ+cmp+pres(nsubj I) => I am more tired.
    modern+cmp+pres(nsubj it, advmod less) => It is less modern.
    see+past(nsubj I, obj goose(nummod three)) => I saw three geese.
    leave/VERB+pres+perf(nsubj guest(amod several)) => Several guests have left.
    fail/VERB+past(nsubj test(nummod 1)) => 1 test failed.
    run+past(nsubj she, obj km(nummod 5)) => She ran 5 km.
    cost+pres(nsubj it, obj $(nummod 40)) => It costs $40.
    live/VERB+pres(nsubj person(nummod million(compound 2)), advmod here) => 2 million people live here.
    ripe/ADJ+pres(nsubj pear+pl(det this)) => These pears are ripe.
    win/VERB+pres(nsubj one(nmod team+the(case of))) => One of the teams wins.
    need+pres(nsubj we, obj equipment+a(amod new)) => We need new equipment.
    doctor+a+pres(nsubj they) => They are doctors.
    agree/VERB+pres(nsubj half(nmod voter+the+pl(case of))) => Half of the voters agree.
""")
def test_comparison_and_number(tree, expected):
    check(tree, expected, complete=True)


@cases("""
    give+past(nsubj they, iobj she, obj book(nmod:poss we)) => They gave her our book.
    blame+pres(nsubj they, obj they+self) => They blame themselves.
    enjoy+imp(obj you+self+pl) => Enjoy yourselves.
    mine/PRON+pres(nsubj hat+the) => The hat is mine.
    talk/VERB+past(nsubj he(conj I), obl she(case to, conj they)) => He and I talked to her and them.
    break/VERB+past(nsubj toy+pl(nmod:poss child+the+pl)) => The children's toys broke.
    ring/VERB+past(nsubj phone(nmod:poss boss+the)) => The boss's phone rang.
    sell+past(nsubj I, obj car(nmod:poss parent+pl(nmod:poss I))) => I sold my parents' car.
    meet+past(nsubj O’Neil, obj aunt(nmod:poss Ann)) => O’Neil met Ann’s aunt.
    pick_up+past(nsubj she, obj it) => She picked it up.
    pick+past(nsubj she, compound:prt up, obj it) => She picked it up.
    look_after+pres(nsubj she, obj he) => She looks after him.
""")
def test_pronouns_and_possessives(tree, expected):
    check(tree, expected, complete=True)


@cases("""
    visit+past(nsubj we, obj Rome(conj Oslo, conj Bern, conj Riga)) => We visited Rome, Oslo, Bern and Riga.
    visit+past(nsubj we, obj Rome(conj Oslo(cc or), conj Bern)) => We visited Rome, Oslo or Bern.
    cold/ADJ+pres(nsubj it, conj wet, conj windy) => It is cold, wet and windy.
    know/VERB+pres(nsubj Ann(conj Bo)) => Ann and Bo know.
    know/VERB+pres(nsubj Ann(conj Bo(cc or))) => Ann or Bo knows.
    know/VERB+pres(nsubj Ann(cc:preconj neither, conj twin+the+pl)) => Neither Ann nor the twins know.
    be/VERB+pres(expl there, nsubj seat(nummod 3)) => There are 3 seats.
    be/VERB+past+?(expl there, nsubj problem+a) => Was there a problem?
    rise/VERB+past(nsubj cost+pl, conj fall/VERB+past(cc but, nsubj sale+pl)) => Costs rose, but sales fell.
    sing/VERB+pres+prog(nsubj she, conj dance) => She is singing and dancing.
    smile/VERB+past(nsubj Ann(appos mayor+the)) => Ann, the mayor, smiled.
    leave/VERB+past(nsubj man+the(acl:relcl call+past(obj I))) => The man who called me left.
    sell+past(nsubj I, obj car+the(acl:relcl buy/VERB+past(nsubj I, obj that))) => I sold the car that I bought.
    grow/VERB+pres(nsubj Leeds(acl:relcl have+pres(nsubj which, obj port+a))) => Leeds, which has a port, grows.
    sink/VERB+past(nsubj boat+the(acl:relcl old/ADJ+past+Restrictive=No)) => The boat, which was old, sank.
    town+the(acl:relcl live/VERB+pres(nsubj we, obl which(case in))) => The town in which we live
    girl+the(acl:relcl win/VERB+past(nsubj dog(nmod:poss who))) => The girl whose dog won
    bark/VERB+pres(nsubj dog+the+pl(acl:relcl hungry/ADJ+pres(nsubj that))) => The dogs that are hungry bark.
""")
def test_lists_commas_and_agreement(tree, expected):
    check(tree, expected, complete=True)


@cases("""
    talk/VERB+past+?(nsubj you, obl who(case to)) => Who did you talk to?
    give+past+?(nsubj she, obj it, obl whom(case to)) => To whom did she give it?
    old/ADJ+pres+?(nsubj he, advmod how) => How old is he?
    who/PRON+fut+?(nsubj winner+the) => Who will the winner be?
    be/VERB+pres+?(nsubj key+the+pl, advmod where) => Where are the keys?
    where/ADV+pres+?(nsubj key+the+pl) => Where are the keys?
    score+past+?(nsubj he, obj goal(amod many(advmod how))) => How many goals did he score?
    take+past+?(nsubj you, obj coat(nmod:poss who)) => Whose coat did you take?
    think/VERB+pres+?(nsubj you, ccomp win/VERB+past(nsubj who)) => Who do you think won?
    know/VERB+pres+?(nsubj you, ccomp live/VERB+pres(nsubj she, advmod where)) => Do you know where she lives?
    wonder/VERB+pres(nsubj I, ccomp want+pres(nsubj he, obj what)) => I wonder what he wants.
    ask/VERB+past(nsubj I, ccomp tall/ADJ+past(nsubj he, advmod how)) => I asked how tall he was.
    write/VERB+past+pass+?(nsubj:pass it, obl:agent who) => Who was it written by?
    go/VERB+past+not+?(nsubj they, advmod why) => Why did they not go?
    win/VERB+past+?(nsubj team(det which)) => Which team won?
    open/VERB+past+?(nsubj it, obl year(det which, case in)) => In which year did it open?
    swim/VERB+?(nsubj you, aux can) => Can you swim?
    quiet/ADJ+imp => Be quiet.
    late/ADJ+imp+not => Do not be late.
""")
def test_questions_and_imperatives(tree, expected):
    check(tree, expected, complete=True)


@cases("""
    hear+past(nsubj I, obj she, xcomp sing/VERB+inf) => I heard her sing.
    make/VERB+past+pass(nsubj:pass he, xcomp wait/VERB+inf) => He was made to wait.
    decide/VERB+past(nsubj we, xcomp go/VERB+inf+not) => We decided not to go.
    seem/VERB+pres(nsubj it, xcomp steal+inf+perf+pass) => It seems to have been stolen.
    enjoy/VERB+pres(nsubj he, xcomp swim/VERB) => He enjoys swimming.
    want/VERB+pres(nsubj she, xcomp pilot+a+inf) => She wants to be a pilot.
    deny/VERB+past(nsubj he, xcomp see+ger+perf(obj they)) => He denied having seen them.
    know/VERB+pres+not(nsubj I, ccomp say+inf(obj what)) => I do not know what to say.
    leave/VERB+past(nsubj he, advcl pay/VERB(mark without)) => He left without paying. | Without paying, he left.
    announce/VERB+past(nsubj firm+the, ccomp close/VERB+fut(nsubj it)) => The firm announced that it will close.
    swim/VERB+past(nsubj she, aux can) => She could swim.
    find+past(nsubj we, obj it, xcomp easy/ADJ) => We found it easy.
    rain/VERB+pres+perf(nsubj it, obl week(amod last)) => It has rained last week. | Last week, it has rained.
    late/ADJ+pres(nsubj he, advmod never) => He is never late.
    have+pres+not(nsubj she, obj umbrella+a) => She does not have an umbrella.
""")
def test_chains_of_verbs(tree, expected):
    check(tree, expected, complete=True)


@cases("""
    plan/NOUN(amod careful+cmp, det a) => A more careful plan
    goal/NOUN(nummod 2) => 2 goals
    lose+past(nsubj I, obj key(nmod:poss I)) => I lost my key
    hurt+past(nsubj he, obj he+self) => He hurt himself
    see+past(nsubj she, obj they) => She saw them
    know/VERB+pres(nsubj Ann(conj Bo(cc or))) => Ann or Bo knows
    passer-by/NOUN+pl => Passers-by
    attorney_general/NOUN+pl => Attorneys general
    major_general/NOUN+pl => Major generals
    credit_card/NOUN+pl => Credit cards
    CD/NOUN+pl => CDs
    advice/NOUN+pl => Advice
    set_off/VERB+pres(nsubj she) => She sets off
    card/NOUN(det a, compound SIM) => A SIM card
    bulb/NOUN(det a, compound LED) => An LED bulb
    probe/NOUN(det a, compound NASA) => A NASA probe
    page/NOUN(det a, compound HTML) => An HTML page
    turn/NOUN(det a, compound U) => A U turn
    lead/NOUN(det a, compound 11-point) => An 11-point lead
""")
def test_inflect_alone_follows_the_rules_and_adds_no_word(tree, expected):
    check(tree, expected, inflect=True)


def test_a_position_keeps_the_commas_that_do_not_shift_it():
    def fruit(lemma, label, *children):
        return Word(lemma=lemma, upos="NOUN", feats="Number=Plur|Definite=Zero", label=label, children=children)

    fruits = fruit("pear", "obj", fruit("plum", "conj"), fruit("fig", "conj"))
    clause = Word(lemma="buy", upos="VERB", children=[Word(lemma="we", label="nsubj", position=1), fruits])
    assert linearize.order([clause], complete=True, detokenize=True).text == "We buy pears, plums and figs."


def test_a_counted_root_needs_no_label():
    words = [Word(lemma="goal", upos="NOUN", head=0), Word(lemma="2", upos="NUM", head=1, label="nummod")]
    assert linearize.order(words, inflect=True).text == "2 goals"
