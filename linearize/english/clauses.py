"""Rules for English, as no treebank has all its chains of auxiliaries. Training copies them into the model."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product

from linearize.completion.trees.choices import ClauseRule
from linearize.completion.trees.clauses import ASKING, COPULA, INVERTED, NEGATED, OTHER, VERB, chain_key
from linearize.completion.trees.decisions import UD
from linearize.completion.trees.nodes import NOTHING, Features, FunctionWord, Outcome, as_features, written
from linearize.completion.trees.vocabulary import (
    DECLINED,
    DECLINING,
    GERUND,
    INFINITIVE,
    NEGATIVE,
    NONFINITE,
    PASSIVE,
    PERFECT,
    PROGRESSIVE,
    Vocabulary,
)
from linearize.completion.trees.walk import POSSESSED, QUESTION
from linearize.treebank.trees import Tree
from .words import EMPHATIC, POSSESSIVES, QUESTION_WORDS, SUPPORT

MODALS = {
    "Tense=Fut": ["will"],
    "Mood=Pot": ["can", "could", "may", "might"],
    "Mood=Cnd": ["would"],
    "Mood=Nec": ["should", "must", "shall", "ought", "need"],
}
IMPERATIVE = "Mood=Imp"
PAST_PARTICIPLE, PRESENT_PARTICIPLE = "Tense=Past|VerbForm=Part", "Tense=Pres|VerbForm=Part"
FORMS = {  # of the first verb, by the features of the clause
    "Tense=Pres": "Mood=Ind|Tense=Pres|VerbForm=Fin",
    "Tense=Past": "Mood=Ind|Tense=Past|VerbForm=Fin",
    **dict.fromkeys([IMPERATIVE, "Mood=Imp|Tense=Pres"], "Mood=Imp|VerbForm=Fin"),
    **dict.fromkeys([*MODALS, "Mood=Pot|Tense=Pres", "Mood=Cnd|Tense=Pres", "Mood=Nec|Tense=Pres"], "VerbForm=Fin"),
    **{form: form for form in (INFINITIVE, GERUND, PAST_PARTICIPLE, PRESENT_PARTICIPLE)},
}


def is_english(vocabulary: Vocabulary) -> bool:
    return vocabulary.meanings.keys() >= {"be", "have", SUPPORT, "will"}


def with_rules(vocabulary: Vocabulary, trees: Sequence[Tree]) -> Vocabulary:
    meanings = {lemma: feature for feature, lemmas in MODALS.items() for lemma in lemmas}
    words = [word for tree in trees for word in tree]
    declined = (word for word in words if word.upos in DECLINING and as_features(word.feats) & DECLINED)
    possessives = {word.lemma for word in words if "Poss=Yes" in (word.feats or "")}
    return replace(
        vocabulary,
        meanings=vocabulary.meanings | meanings | {"have": PERFECT, "be": PROGRESSIVE, SUPPORT: EMPHATIC},
        negators=["not"],
        negatives=["never"],
        question_words=QUESTION_WORDS,
        possessives={plain: own for plain, own in POSSESSIVES.items() if own in possessives},
        inflected=sorted({word.form.lower() for word in declined}),
        has_rules=True,
    )


def rules() -> Iterator[ClauseRule]:
    """Slots and keys, with the outcomes that replace those which were seen."""
    for feature, lemmas in MODALS.items():
        yield "modal", (feature,), [Outcome(lemma) for lemma in lemmas if lemma not in ("ought", "need")]
    yield "negation", (NEGATIVE,), [Outcome("", (FunctionWord("not", "PART", "", NEGATIVE, "advmod"),))]
    yield "marker", (QUESTION,), [Outcome("", (FunctionWord("whether", "SCONJ", "", "", "mark"),))]
    for definite, lemma in ("Definite=Def", "the"), ("Definite=Ind", "a"):
        article = Outcome("", (FunctionWord(lemma, "DET", "", f"{definite}|PronType=Art", "det"),))
        for number in "", "Sing", "Plur", "Ptan":
            yield "article", (UD, definite, number, ""), [NOTHING if lemma == "a" and number[:1] == "P" else article]
            yield "article", (UD, definite, number, POSSESSED), [NOTHING]
    switches = [(), (PERFECT,)], [(), (PROGRESSIVE,)], [(), (PASSIVE,), (EMPHATIC,)]
    for kind, tense, *more in product((VERB, COPULA, OTHER), FORMS, *switches):
        frame = as_features(tense).union(*more)
        if not (kind == OTHER and PASSIVE in frame):
            for negated, question in product(("", NEGATED), ("", INVERTED, ASKING)):
                outcome = chain(kind, FORMS[tense], frame, bool(negated), question)
                yield "chain", chain_key(kind, frame, negated, question), [outcome]


def chain(kind: str, form: str, frame: Features, is_negated: bool, question: str) -> Outcome:
    """Each auxiliary takes the form that is due, and sets that of the next verb."""
    links = [("", "aux", INFINITIVE)] if frame & MODALS.keys() else []  # the slot `modal` has its lemma
    links += [("have", "aux", PAST_PARTICIPLE)] * (PERFECT in frame)
    links += [("be", "aux", PRESENT_PARTICIPLE)] * (PROGRESSIVE in frame)
    if PASSIVE in frame and (links or form != PAST_PARTICIPLE):
        links.append(("be", "aux:pass", written(as_features(PAST_PARTICIPLE) | {PASSIVE})))
    links += [("be", "cop", "")] * (kind == OTHER)
    is_finite, is_command = not frame & NONFINITE, IMPERATIVE in frame
    is_inverted = is_finite and bool(question) and not is_command
    lacks_auxiliary = is_finite and kind == VERB and not links
    if EMPHATIC in frame or (is_negated and is_command) or (lacks_auxiliary and (is_negated or is_inverted)):
        links.insert(0, (SUPPORT, "aux", INFINITIVE))
    function_words = []
    for lemma, label, following in links:
        function_words.append(FunctionWord(lemma, "AUX", "", form, label))
        form = following
    order = [*map(str, range(len(function_words))), "head"]
    if is_negated:
        order.insert(int(is_finite), "negation")
    if is_inverted:
        order.insert(1, "subject")
        order = ["head", *order[:-1]] if question == ASKING and function_words else ["question", *order]
    return Outcome(form, tuple(function_words), tuple(order) if len(order) > 1 else ())


def with_english(vocabulary: Vocabulary, trees: Sequence[Tree]) -> tuple[Vocabulary, Iterable[ClauseRule]]:
    """What a completer learns from, with these rules if its treebank is English."""
    return (with_rules(vocabulary, trees), rules()) if is_english(vocabulary) else (vocabulary, ())
