"""The oracle: the correct decisions for a training example, read off its gold tree."""

from collections.abc import Callable, Iterable
from unicodedata import category

from linearize.encoding.task import Result
from linearize.language._language import Language
from linearize.treebank.trees import Tree
from .choices import Key
from .decisions import UD, Decisions
from .examples import Instance, is_article, stop_of, true_frame
from .nodes import AUXILIARIES, NOTHING, DraftNode, FunctionWord, Outcome, only, written
from .punctuation import inner_marks
from .vocabulary import CLAUSE, CLAUSE_TYPES, TENSE, Vocabulary

# A function word keeps these features, and gets its others by agreement.
OWN = ("Definite", "PronType", "Polarity", *TENSE)
OPENING = ("¿", "¡")

Lesson = Callable[["Oracle", str, DraftNode, Key, Outcome], None]


class Oracle(Decisions):
    def __init__(self, example: Instance, vocabulary: Vocabulary, language: Language, lesson: Lesson) -> None:
        super().__init__(example.words, example.view, vocabulary, language)
        self.gold, self.places = DraftNode.all_of(example.tree), example.places
        self.given, self.lesson = set(example.places), lesson

    def choose(self, slot: str, node: DraftNode, key: Key) -> Outcome:
        if (place := self.places[node.index]) < 0:
            return Outcome("nsubj") if slot == "label" else NOTHING
        is_plain = slot == "stop" and self.view == UD
        right = self.plain_stop(self.gold[place], key[1]) if is_plain else self.answer(slot, self.gold[place])
        if right is None:
            return NOTHING
        self.lesson(self, slot, node, key, right)
        return right

    def answer(self, slot: str, gold: DraftNode) -> Outcome:
        gone = [child for child in gold.children if child.index not in self.given]
        match slot:
            case "upos":
                return Outcome(gold.upos or "")
            case "label":
                return Outcome(gold.label or "")
            case "case":
                return Outcome(written(only(gold.feats, "Case")))
            case "clause":
                frame = true_frame(gold, self.vocabulary)
                return Outcome(written(only(frame, *TENSE) if self.view == UD else frame))
            case "chain":
                return Outcome(written(only(gold.feats, *CLAUSE)), as_function_words(gold.dependents(*AUXILIARIES)))
            case "modal":
                return Outcome(gold.dependents(*AUXILIARIES)[0].lemma if gold.dependents(*AUXILIARIES) else "")
            case "negation":
                return Outcome(
                    written(only(gold.feats, "Polarity")), as_function_words(filter(self.vocabulary.is_negator, gone))
                )
            case "article":
                return Outcome(written(only(gold.feats, "Definite")), as_function_words(filter(is_article, gone))[:1])
            case "marker":
                return Outcome("", as_function_words(each for each in gone if each.relation in ("case", "mark")))
            case "pronoun":
                return Outcome(
                    "", as_function_words(each for each in gone if each.upos == "PRON" or each.relation == "expl")
                )
            case "conjunction":
                return Outcome(
                    "", as_function_words(each for each in gone if each.label == "cc") or self.usual_conjunction()
                )
        return Outcome("", as_function_words(self.stops(gone)))

    def usual_conjunction(self) -> tuple[FunctionWord, ...]:
        """The commonest conjunction, for a conjunct that has none: a gold tree has it only on the last of a list."""
        return tuple(FunctionWord(lemma, "CCONJ", "", "", "cc") for lemma in self.vocabulary.guessed["cc"])

    def plain_stop(self, root: DraftNode, kind: str) -> Outcome | None:
        """The final mark of that kind of clause, or None if the sentence lacks it.

        A fragment has a full stop or nothing.
        """
        stop, opening = stop_of(root), [node for node in root.children if node.lemma in OPENING]
        if stop and CLAUSE_TYPES[stop.lemma] == (kind or "Dec"):
            return Outcome("", as_function_words([*(node for node in opening if node.index not in self.given), stop]))
        return None if kind else NOTHING

    def stops(self, gone: list[DraftNode]) -> list[DraftNode]:
        """The marks to add: the final one, ignoring closing quotes and brackets, and one opening a Spanish question."""
        last = next((node for node in reversed(self.gold) if not is_paired(node.word.form)), self.gold[-1])
        return [node for node in gone if node.lemma in OPENING] + [last] * (
            last.upos == "PUNCT" and last.index not in self.given
        )


def is_paired(mark: str) -> bool:
    return mark[0] in "\"'`<>" or category(mark[0]) in ("Ps", "Pe", "Pi", "Pf")


def as_function_words(nodes: Iterable[DraftNode]) -> tuple[FunctionWord, ...]:
    words = (each for node in nodes for each in [node, *node.dependents("fixed")])
    return tuple(
        FunctionWord(
            each.word.form if each.upos == "PUNCT" else each.lemma,
            each.upos or "",
            "",
            written(only(each.feats, *OWN, *["Person", "Number"] * (each.relation == "expl"))),
            each.label or "",
        )
        for each in words
    )


def gap_lessons(tree: Tree, language: Language) -> list[tuple[Key, bytes, Outcome]]:
    """The key, the features and the right outcome of each gap, in the sentence without its inner marks."""
    heads = {word.head for word in tree}
    kept = [
        at
        for at, word in enumerate(tree)
        if word.upos != "PUNCT" or at + 1 in heads or at + 1 == len(tree) or not word.head
    ]
    lessons: list[tuple[Key, bytes, Outcome]] = []

    def decide(right: int, key: Key, features: Callable[[], bytes]) -> FunctionWord | None:
        between = (word for word in tree[kept[right - 1] + 1 : kept[right]] if not is_paired(word.form))
        mark = next((FunctionWord(word.form, "PUNCT", word.xpos or "", "", word.label or "") for word in between), None)
        lessons.append((key, features(), Outcome("", (mark,)) if mark else NOTHING))
        return mark

    inner_marks(Result(0, kept).chosen(tree), language, decide)
    return lessons
