"""What the learnt completer needs to know of English, which training copies into the model.

It completes the shared task's deep trees, and makes the realiser's guesses.
No treebank has all the chains of auxiliaries.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product

from linearize.completion.trees.choices import ClauseRule
from linearize.completion.trees.clauses import ASKING, COPULA, INVERTED, NEGATED, OTHER, VERB, chain_key
from linearize.completion.trees.nodes import Features, FunctionWord, Outcome, as_features, written
from linearize.completion.trees.vocabulary import (
    DECLINED,
    DECLINING,
    GERUND,
    INFINITIVE,
    NEGATIVE,
    PASSIVE,
    PERFECT,
    PROGRESSIVE,
    Vocabulary,
)
from linearize.treebank.trees import Tree
from .grammar import verbs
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
LATER_FORMS = {verbs.INFINITIVE: INFINITIVE, verbs.PARTICIPLE: PAST_PARTICIPLE, verbs.GERUND: PRESENT_PARTICIPLE}
FIRST_FORMS = {feats: form for form, feats in LATER_FORMS.items()} | {
    GERUND: verbs.GERUND,
    FORMS[IMPERATIVE]: verbs.IMPERATIVE,
}
ANY_MODAL = "modal"  # The slot `modal` has its lemma.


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
    switches = [(), (PERFECT,)], [(), (PROGRESSIVE,)], [(), (PASSIVE,), (EMPHATIC,)]
    for kind, tense, *more in product((VERB, COPULA, OTHER), FORMS, *switches):
        frame = as_features(tense).union(*more)
        if not (kind == OTHER and PASSIVE in frame):
            for negated, question in product(("", NEGATED), ("", INVERTED, ASKING)):
                outcome = chain(kind, FORMS[tense], frame, bool(negated), question)
                yield "chain", chain_key(kind, frame, negated, question), [outcome]


def chain(kind: str, form: str, frame: Features, is_negated: bool, question: str) -> Outcome:
    """The auxiliaries, with the features of each verb and the order of the clause."""
    first = FIRST_FORMS.get(form, verbs.PRESENT)
    is_finite, modal = first in verbs.FINITE, ANY_MODAL * bool(frame & MODALS.keys())
    is_inverted = first in (verbs.PRESENT, verbs.PAST) and bool(question)
    parts = PERFECT in frame, PROGRESSIVE in frame, "be" * (PASSIVE in frame), is_negated, EMPHATIC in frame
    *links, main = verbs.chain(verbs.Frame(first, modal, *parts), kind != VERB, is_inverted)
    links += [main._replace(lemma="be", label="cop")] * (kind == OTHER)
    forms = [form, *(LATER_FORMS[link.form] for link in (links if kind == OTHER else [*links, main])[1:])]
    function_words = [
        FunctionWord("" if lemma == ANY_MODAL else lemma, "AUX", "", feats, label)
        for (lemma, label, _), feats in zip(links, forms, strict=False)
    ]
    is_passive = any(link.label == "aux:pass" for link in links)
    form = "" if kind == OTHER else written(as_features(forms[-1]) | {PASSIVE}) if is_passive else forms[-1]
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
