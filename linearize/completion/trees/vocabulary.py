"""What a treebank shows about its function words, and which features of their heads they express."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, TypeVar

from linearize.treebank.trees import Tree
from .nodes import AUXILIARIES, NO_FEATURES, UNMARKED, DraftNode, Features, FunctionWord, as_features, only

T = TypeVar("T")

TENSE = ("Tense", "Mood", "VerbForm")
CLAUSE = (*TENSE, "Aspect", "Voice")
NEGATIVE, PASSIVE, PERFECT, PROGRESSIVE = "Polarity=Neg", "Voice=Pass", "Aspect=Perf", "Aspect=Prog"
FINITE, INFINITIVE, PARTICIPLE, GERUND = "VerbForm=Fin", "VerbForm=Inf", "VerbForm=Part", "VerbForm=Ger"
NONFINITE = frozenset([INFINITIVE, PARTICIPLE, GERUND])
VERBS = ("VERB", "AUX")
CLAUSE_TYPES = {".": "Dec", "?": "Int", "!": "Exc", "。": "Dec", "\uff1f": "Int", "\uff01": "Exc", "\u061f": "Int"}
# Function words may express these features even if the treebank never has them as features.
FOLDED = {NEGATIVE, PASSIVE, PERFECT, PROGRESSIVE, *UNMARKED, *(f"ClauseType={kind}" for kind in CLAUSE_TYPES.values())}
DECLINING, DECLINED = ("NOUN", "ADJ", "ADV"), as_features("Number=Plur|Number=Ptan|Degree=Cmp|Degree=Sup")
# A negator needs this share of negations; a rarer one, such as French "jamais", means more than "not".
NEGATOR_SHARE = 0.15
GUESSED = {"case": 12, "mark": 2, "cc": 1}  # For each relation, how many of its commonest words may be added unasked.


@dataclass
class Vocabulary:
    meanings: dict[str, str]  # for an auxiliary, the feature that it stands for
    negators: list[str]
    negatives: list[str]  # Negative words, beside which no negator is needed.
    copulas: list[str]
    question_words: list[str]
    guessed: dict[str, list[str]]  # by relation
    readings: dict[str, list[str]]  # for the form of a function word: its lemma, UPOS and features
    possessives: dict[str, str]  # the lemma that the treebank has for the possessive of a pronoun
    inflected: list[str]  # Plural and comparative forms, which the deep files may give as lemmas.
    labels: list[str]
    features: list[str]  # all that the model can realise
    has_rules: bool = False

    @classmethod
    def learn(cls, trees: Sequence[Tree]) -> Self:
        nodes = [node for tree in trees for node in DraftNode.all_of(tree)]
        negative = (node for node in nodes if NEGATIVE in node.feats and node.relation == "advmod")
        # This excludes words that are negated by a prefix.
        negators = Counter(node.lemma for node in negative if node.lemma == node.word.form.lower())
        common = [lemma for lemma, count in negators.items() if count >= NEGATOR_SHARE * negators.total()]
        lone = (
            node for node in nodes if node.label == "aux" and len((node.head or node).dependents(*AUXILIARIES)) == 1
        )
        readings = commonest((node.word.form.lower(), (node.lemma, node.upos or "", node.feats)) for node in nodes)
        closed = {form for form, (lemma, upos, _) in readings.items() if upos in ("AUX", "DET") or lemma in common}
        markers = {name: Counter(node.lemma for node in nodes if node.relation == name) for name in GUESSED}
        return cls(
            meanings=commonest((node.lemma, meaning(node)) for node in lone),
            negators=common,
            negatives=[],
            copulas=[lemma for lemma, _ in Counter(n.lemma for n in nodes if n.label == "cop").most_common(1)],
            question_words=sorted({node.lemma for node in nodes if "PronType=Int" in node.feats}),
            guessed={name: [lemma for lemma, _ in markers[name].most_common(most)] for name, most in GUESSED.items()},
            readings={form: [*readings[form][:2], "|".join(sorted(readings[form][2]))] for form in sorted(closed)},
            possessives={},
            inflected=[],
            labels=sorted({node.label for node in nodes if node.label}),
            features=sorted({feature for node in nodes for feature in node.feats} | FOLDED),
        )

    @classmethod
    def unpack(cls, table: Any) -> Self:
        """Load the table of a model file, forcing each value to its expected type."""
        names = "negators", "negatives", "copulas", "question_words", "inflected", "labels", "features"
        lists = {name: [*map(str, table[name])] for name in names}
        return cls(
            meanings={key: str(value) for key, value in table["meanings"].items()},
            guessed={name: [*map(str, table["guessed"][name])] for name in GUESSED},
            readings={form: [str(a), str(b), str(c)] for form, (a, b, c) in table["readings"].items()},
            possessives={key: str(value) for key, value in table["possessives"].items()},
            has_rules=bool(table["has_rules"]),
            **lists,
        )

    @cached_property
    def known(self) -> Features:
        return frozenset([*self.features, *self.meanings.values()])

    @cached_property
    def inflected_forms(self) -> frozenset[str]:
        return frozenset(self.inflected)

    def is_inflected(self, node: DraftNode) -> bool:
        return node.upos in DECLINING and node.lemma in self.inflected_forms and bool(node.feats & DECLINED)

    def is_negator(self, node: DraftNode) -> bool:
        return node.lemma in self.negators and node.relation == "advmod"

    def meaning(self, auxiliary: DraftNode | FunctionWord) -> str:
        """The feature that an auxiliary expresses; empty for a copula or a passive auxiliary."""
        if auxiliary.relation == "cop" or auxiliary.label == "aux:pass":
            return ""
        return self.meanings.get(auxiliary.lemma, f"Auxiliary={auxiliary.lemma}")

    def frame(self, node: DraftNode) -> Features:
        """The features of a word's clause, from its own and from its dependents. A finite one has no VerbForm."""
        own, auxiliaries = only(node.feats, *CLAUSE), node.dependents(*AUXILIARIES)
        if PARTICIPLE in own:
            own -= {PASSIVE}  # Only an auxiliary or a label counts as evidence of a passive.
        if auxiliaries:
            first = min(auxiliaries, key=finiteness)
            meant = as_features("|".join(map(self.meaning, auxiliaries)))
            theirs = only(meant, *TENSE) or only(first.feats, *TENSE)
            own = (own - only(own, *TENSE) if own & NONFINITE else own) | (meant - only(meant, *TENSE))
            own |= {feature for feature in theirs if not only(own, feature.partition("=")[0])}
        if node.upos in VERBS and any((child.label or "").endswith((":pass", ":agent")) for child in node.children):
            own |= {PASSIVE}
        return own - UNMARKED if own else NO_FEATURES

    def asks(self, node: DraftNode, depth: int = 2) -> bool:
        """Whether the phrase has a question word, as `which dog` and `how many dogs` do."""
        if "PronType=Int" in node.feats or (node.lemma in self.question_words and not node.value("PronType")):
            return True
        below = node.dependents("det", "advmod", "amod") + [each for each in node.children if each.label == "nmod:poss"]
        return bool(depth) and node.upos not in VERBS and any(self.asks(child, depth - 1) for child in below)


def finiteness(auxiliary: DraftNode) -> tuple[bool, bool, bool]:
    """A sort key that is lowest for the auxiliary that comes first in its chain."""
    feats = auxiliary.feats
    return bool(feats & NONFINITE) or not feats, INFINITIVE not in feats, "Tense=Past" in feats


def meaning(auxiliary: DraftNode) -> str:
    return aspect_of((auxiliary.head or auxiliary).feats) or f"Auxiliary={auxiliary.lemma}"


def aspect_of(verb: Features) -> str | None:
    """The aspect that this form of a verb expresses after an auxiliary."""
    if PARTICIPLE in verb or GERUND in verb:
        return PROGRESSIVE if GERUND in verb or "Tense=Pres" in verb else PERFECT
    return None


def commonest(pairs: Iterable[tuple[str, T]]) -> dict[str, T]:
    counts: dict[str, Counter[T]] = defaultdict(Counter)
    for key, value in pairs:
        counts[key][value] += 1
    return {key: seen.most_common(1)[0][0] for key, seen in counts.items()}
