"""The words that a word might agree with, in a tree of the UD or the ClearNLP scheme."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from linearize.core.sentence import Word
from linearize.english.words import RELATIVE_TAGS

SUBJECTS = ("nsubj", "nsubjpass", "attr", "csubj", "csubjpass", "expl")  # the first that a clause has counts
AUXILIARIES = ("aux", "auxpass", "cop")
RELATIVE_CLAUSES = ("acl", "relcl")
VERBS = ("VERB", "AUX", None)
MAX_HELPERS = 4  # auxiliaries of one kind that tell a role
MAX_STEPS = 20  # up a chain of conjuncts


class Link(NamedTuple):
    name: str
    source: int  # the index of the word to agree with
    conjunction: str | None = None  # the lemma that joins further words to it


class Links:
    """Nothing here depends on the order of the words."""

    def __init__(self, words: Sequence[Word]) -> None:
        self.words, self.labels = words, [(word.label or "").partition(":")[0].lower() for word in words]
        self.dependents: dict[tuple[int, str], list[int]] = defaultdict(list)
        for index, word in enumerate(words):
            if word.head:
                self.dependents[word.head - 1, self.labels[index]].append(index)
        for siblings in self.dependents.values():
            if len(siblings) > 1:
                siblings.sort(key=self.description)

    def description(self, index: int) -> list[str]:
        word = self.words[index]
        return [each or "" for each in (word.label, word.lemma, word.feats, word.xpos, word.upos, word.form)]

    def head(self, index: int) -> int | None:
        return head - 1 if (head := self.words[index].head) else None

    def dependent(self, index: int, *labels: str) -> int | None:
        return next((self.dependents[index, label][0] for label in labels if (index, label) in self.dependents), None)

    def roles(self, index: int) -> tuple[str, ...]:
        """What tells a finite verb from a participle, say, where its features do not. The most telling comes last."""
        label, head = self.labels[index], self.head(index)
        clause = head if head is not None and label in AUXILIARIES else index
        helpers = [each for name in AUXILIARIES for each in self.dependents.get((clause, name), ())[:MAX_HELPERS]]
        lemmas = sorted(self.words[each].lemma or "" for each in helpers if each != index)
        if not lemmas or self.words[index].upos not in VERBS:
            return (label,)
        return f"{label} +", " ".join([label if clause != index else "", *lemmas]).lower()

    def of(self, index: int) -> Iterator[Link]:
        """A link's name says all on which it may depend whether the two agree."""
        upos, head = self.words[index].upos, self.head(index)
        if upos in ("NOUN", "PROPN", "PRON"):  # they set the features
            return
        is_auxiliary = head is not None and self.labels[index] in AUXILIARIES
        subject = self.subject(head if head is not None and is_auxiliary else index)
        if head is not None and self.labels[index] == "cop" and self.words[head].upos == "VERB":
            subject = next(filter(self.is_outer, self.dependents.get((head, "nsubj"), ())), subject)
        if subject is not None:
            helper = self.dependent(index, *reversed(AUXILIARIES))
            kind = "verb" if upos in VERBS else upos
            name = f"subject {kind} {'' if helper is None else self.words[helper].lemma}"
            yield Link(name, subject, self.conjunction(subject))
        if head is not None and not is_auxiliary:
            yield Link(f"head {self.labels[index]} {upos}", head, self.conjunction(head))

    def subject(self, clause: int) -> int | None:
        """A conjunct may share that of the first, and a relative pronoun stands for the noun."""
        subject = None
        for _ in range(MAX_STEPS):
            if subject is None:
                subject = self.dependent(clause, *SUBJECTS)
            if (head := self.head(clause)) is None or self.labels[clause] != "conj":
                break
            clause = head
        is_relative = subject is not None and self.labels[clause] in RELATIVE_CLAUSES and self.is_relative(subject)
        return head if is_relative else subject

    def is_outer(self, index: int) -> bool:
        """As is `trouble` in `the trouble is that dogs bark`."""
        return self.words[index].label == "nsubj:outer"

    def is_relative(self, index: int) -> bool:
        word = self.words[index]
        is_bare = word.upos == "PRON" and not word.feats and not word.xpos
        return is_bare or word.xpos in RELATIVE_TAGS or "Rel" in (word.feats or "")

    def conjunction(self, index: int) -> str | None:
        """It hangs on the first conjunct or on a later one."""
        for _ in range(MAX_STEPS):
            if not (conjuncts := self.dependents.get((index, "conj"))):
                break
            for conjunct in (index, *conjuncts):
                for found in self.dependents.get((conjunct, "cc"), ()):
                    if self.words[found].label != "cc:preconj":
                        return (self.words[found].lemma or self.words[found].form).lower()
            index = conjuncts[0]
        return None
