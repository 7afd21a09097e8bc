"""The deep track of the Surface Realisation Shared Task: deriving its trees from UD's, or pairing them with those."""

from collections.abc import Sequence

from linearize.core.errors import InputError
from linearize.core.sentence import Sentence, Word, error_at
from linearize.english.words import DEEP_POSSESSIVE
from linearize.formats.sr import is_deep
from linearize.treebank.trees import Tree, gold_trees, with_marks
from .decisions import DEEP
from .examples import Instance, is_article, is_bare, is_relative, stop_of, with_dependents, with_words
from .nodes import AUXILIARIES, DraftNode, Features, as_features, only, written
from .vocabulary import CLAUSE_TYPES, FINITE, INFINITIVE, NONFINITE, PASSIVE, PERFECT, PROGRESSIVE, VERBS, Vocabulary

LABELS = {
    "A1": "nsubj csubj obl:agent",
    "A2": "nsubj:pass csubj:pass obj ccomp xcomp obl:arg",
    "A3": "iobj",
    "A1INV": "det amod advmod nummod",
    "A2INV": "cc mark case cop",
    "NAME": "compound flat fixed",
    "LIST": "conj",
    "ADDRESSEE": "vocative",
    "AUX": "aux",
    "DEP": "dep orphan punct",
    **{name.upper(): name for name in ("root", "parataxis", "goeswith", "reparandum")},
}
DEEP_LABELS = {ours: theirs for theirs, listed in LABELS.items() for ours in listed.split()} | {"obl:agent": "AM"}
ARGUMENTS = ("nsubj:pass", "obj", "ccomp", "xcomp")  # The first of these that a head has is its A2.
UNSAID = ("VerbForm", "Case", "Gender", "Voice", "Polarity", "ExtPos", "NumForm", "Style", "Tense", "Mood", "Definite")
PAUSES = {":": "Par", "...": "Sus", "…": "Sus"}


def deep_tree(tree: Tree, vocabulary: Vocabulary) -> Instance:
    nodes, marked = DraftNode.all_of(tree), with_marks(tree)
    gone = with_dependents({node.index for node in nodes if is_bare(node) and is_folded(node, vocabulary)}, nodes)
    plain = {own: other for other, own in vocabulary.possessives.items() if own != DEEP_POSSESSIVE}
    kept = {
        node.index: Word(
            plain.get(node.lemma, node.word.lemma or node.word.form),
            upos=node.upos,
            label=deep_label(node, gone),
            feats=written(deep_features(node, vocabulary)),
            lin=marked[node.index].lin if node.upos != "PUNCT" else None,
        )
        for node in nodes
        if node.index not in gone
    }
    return Instance(DEEP, with_words(nodes, kept), list(kept), tree)


def is_folded(node: DraftNode, vocabulary: Vocabulary) -> bool:
    if node.relation in AUXILIARIES:
        return vocabulary.has_rules or not vocabulary.meaning(node).startswith("Auxiliary")
    if node.relation == "mark":
        is_argument = node.head is not None and node.head.relation in ("xcomp", "ccomp", "csubj")
        return is_argument or (node.upos == "SCONJ" and node.lemma in vocabulary.guessed["mark"])
    return node.relation in ("case", "expl", "punct") or is_article(node) or is_relative(node)


def deep_label(node: DraftNode, gone: set[int]) -> str:
    if node.relation == "acl":
        return inverted_label(node, gone)
    label = DEEP_LABELS.get(node.label or "") or DEEP_LABELS.get(node.relation, "AM")
    if node.label in ARGUMENTS and node.head:
        earlier = ARGUMENTS[: ARGUMENTS.index(node.label)]
        return "A3" if any(each.label in earlier for each in node.head.children) else label
    return "AM" if node.label == "amod" and node.upos in VERBS else label


def inverted_label(clause: DraftNode, gone: set[int]) -> str:
    """The inverted label of a clause that modifies a word, which says what argument of the clause that word is."""
    labels = [child.label for child in clause.children if child.index not in gone]
    if relatives := [child for child in clause.children if child.index in gone and is_relative(child)]:
        return "A1INV" if relatives[0].label == "nsubj" else "A2INV"
    if clause.label == "acl:relcl":
        return "A1INV" if "nsubj:pass" in labels else "AMINV" if "obj" in labels else "A2INV"
    return "A2INV" if "VerbForm=Part" in clause.feats else "AM" if INFINITIVE in clause.feats else "A1INV"


def deep_features(node: DraftNode, vocabulary: Vocabulary) -> Features:
    feats = node.feats - only(node.feats, *UNSAID)
    if node.upos in VERBS or node.upos == "DET" or "PronType=Dem" in feats:
        feats -= only(feats, "Number", "Person")
    feats = feats.union(*(only(child.feats, "Definite") for child in node.children if is_article(child)))
    if not node.head and (kind := deep_clause_type(node)):
        feats |= {f"ClauseType={kind}"}
    return feats | deep_tense(node, vocabulary)


def deep_tense(node: DraftNode, vocabulary: Vocabulary) -> Features:
    """After an auxiliary that is neither a copula nor a passive, the task's files say `Pres` also for the past."""
    frame = vocabulary.frame(node)
    feats = only(frame, "Tense", "Mood") - {"Mood=Sub"}
    if any(child.label == "aux" for child in node.children) and not frame & NONFINITE and "Mood=Imp" not in frame:
        feats = feats - {"Tense=Past"} | as_features(None if only(feats, "Tense") - {"Tense=Past"} else "Tense=Pres")
    elif frame & NONFINITE and FINITE not in frame:
        feats = only(node.feats, "Tense") | (frame & {PASSIVE} if node.dependents("aux") else frozenset())
        feats -= {"Tense=Pres"} if vocabulary.has_rules else set()
    return feats | (frame & {PERFECT, PROGRESSIVE})


def deep_clause_type(root: DraftNode) -> str | None:
    if stop := stop_of(root):
        return CLAUSE_TYPES[stop.lemma]
    marks = [child.lemma for child in root.children if child.upos == "PUNCT"]
    return next(filter(None, (PAUSES.get(mark) or CLAUSE_TYPES.get(mark[0]) for mark in reversed(marks))), None)


def paired_examples(deep: Sequence[Sentence], treebank: Sequence[Sentence]) -> list[Instance]:
    """Examples that pair the shared task's deep training trees with the treebank's trees that they were made from."""
    deep, trees = [each for each in deep if each.words], gold_trees(treebank)
    if len(deep) != len(trees):
        cause = f"there are {len(deep):,} deep trees for {len(trees):,} sentences"
        raise InputError(f"{cause}; give the deep file of the same sentences as the treebank")
    return list(map(paired, deep, trees))


def paired(sentence: Sentence, tree: Tree) -> Instance:
    numbers = sentence.markup.original_ids
    if not numbers or not is_deep(sentence) or any(word.head is None for word in sentence):
        raise error_at(sentence, 0, "this is no deep tree with original_id; give the task's deep training file")
    for index, number in enumerate(numbers):
        if not 0 <= number <= len(tree):
            cause = f"word {index + 1} has original_id={number}, but the treebank's sentence has {len(tree)} words"
            raise error_at(sentence, index, f"{cause}; give the deep file of the same sentences, in the same order")
    return Instance(DEEP, sentence.words, [number - 1 for number in numbers], tree)
