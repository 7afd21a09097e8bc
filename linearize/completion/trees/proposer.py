"""Drafts for a tree of content words: the likeliest decisions and, for an n-best list, variants with one changed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from linearize.completion.draft import Draft
from linearize.core._word import MAX_WORDS, with_tags
from linearize.core.budget import Budget
from linearize.core.errors import InputError
from linearize.core.sentence import Sentence, Word, error_at
from linearize.core.tuning import Tuning
from linearize.finishing.inflector import Inflector
from linearize.language._language import Language
from .building import Builder
from .completer import Completer
from .decisions import Decisions
from .guesses import Predictions
from .nodes import DraftNode, as_features
from .postprocessing import Postprocessor

MAX_DRAFTS = 16
NEEDS_WORDS = as_features(
    "Definite=Def|Definite=Ind|Tense=Fut|Aspect=Perf,Prog|Polarity=Neg|Voice=Pass|Mood=Imp|ClauseType=Int|ClauseType=Exc"
)


class TreeProposer:
    def __init__(self, completer: Completer, inflector: Inflector, language: Language, tuning: Tuning) -> None:
        self.completer, self.inflector, self.language, self.tuning = completer, inflector, language, tuning

    def drafts(self, sentence: Sentence, words: Sequence[Word], budget: Budget, count: int) -> list[Draft]:
        """The drafts, best first. `words` are the sentence's words, each with a head."""
        words = [self.with_features(word) if word.xpos and not word.feats else word for word in words]
        best = Predictions(words, self.completer, self.language, None)
        drafts = [self.draft(sentence, best, 0)._replace(warnings=list(unrealised(best.nodes)))]
        for cost, change in best.changes(min(count - 1, MAX_DRAFTS)) if count > 1 else ():
            if budget.is_overdue():
                break
            drafts.append(self.draft(sentence, Predictions(words, self.completer, self.language, change), cost))
        return drafts

    def with_features(self, word: Word) -> Word:
        upos, _, feats = self.inflector.tags([replace(word, head=None)])[0]
        return replace(word, upos=upos, feats=feats)

    def draft(self, sentence: Sentence, decided: Decisions, cost: float) -> Draft:
        words = self.within_constraints(sentence, Builder(decided), decided.nodes)
        words = list(map(tagged, words, self.inflector.tags(words)))
        postprocessor = Postprocessor(self.completer, self.inflector, self.language, sentence.words, decided.view)
        return Draft(words, postprocessor.postprocessed, -self.tuning.completion_weight * cost)

    def within_constraints(self, sentence: Sentence, builder: Builder, nodes: Sequence[DraftNode]) -> list[Word]:
        """The built words, made to satisfy the user's constraints.

        On a conflict, the order within clauses is dropped first, and then all added words.
        """
        words = builder.words()
        require_room(sentence, len(words))
        if not (builder.later or any(word.position or word.before for word in sentence)) or has_order(words):
            return words
        builder.marks.clear()
        builder.later.clear()
        if has_order(words := builder.words()):
            return words
        for node in nodes:
            node.lost |= node.asked
        return [node.word for node in nodes]


def unrealised(nodes: Sequence[DraftNode]) -> Iterator[tuple[int, str]]:
    """Warnings about features that could not be realised, each with its word's index."""
    for node in nodes:
        for feature in sorted(node.lost):
            yield node.index, f"a word has {feature}, which the model cannot realise here"
        if node.upos == "VERB" and node.word.lemma is None and node.chain.function_words and node.asked:
            yield node.index, "a verb has no lemma, and so keeps its form whatever its features"


def asks_for_words(sentence: Sentence) -> bool:
    """Whether a word has a feature that only a completed tree realises."""
    return any(as_features(word.feats) & NEEDS_WORDS for word in sentence if word.upos not in ("DET", "PART"))


def require_room(sentence: Sentence, length: int) -> None:
    if length > MAX_WORDS:
        raise error_at(sentence, 0, f"completed, the sentence has more than {MAX_WORDS:,} words; split it")


def has_order(words: Sequence[Word]) -> bool:
    try:
        Sentence(words)
    except InputError:
        return False
    return True


def tagged(word: Word, tags: tuple[str | None, str | None, str | None]) -> Word:
    return with_tags(word, *tags) if word.lemma or word.upos == "PUNCT" else word
