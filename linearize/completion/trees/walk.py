"""The decisions for a whole tree, from the root down: first any missing tags and labels, then function words."""

from .clauses import MAIN_CLAUSES, clause_type, complete_clause, is_clause, negate
from .decisions import DEEP, UD, Decisions
from .nodes import AUXILIARIES, NO_FEATURES, NOTHING, DraftNode, as_features, only, written
from .vocabulary import CLAUSE_TYPES, INFINITIVE, NEGATIVE, NONFINITE

NOUNS = ("NOUN", "PROPN")
FUNCTION_RELATIONS = frozenset(["det", "cc", "punct", "case", "mark", "fixed", "goeswith", *AUXILIARIES])
POSSESSED, QUESTION, SINGULAR = "possessed", "question", "Number=Sing"


def decide(tree: Decisions) -> None:
    for node in tree.downwards:
        if node.upos is None:
            node.upos = (tree.choose("upos", node, ()) or NOTHING).value or None
            tree.note(node, "upos", node.upos)
        if node.label is None:
            given, upos = node.word.label or "" if tree.view == DEEP else "", node.upos or ""
            found = tree.choose("label", node, (given, upos)) or tree.choose("label", node, (given, "NOUN"))
            node.relabel((found or NOTHING).value or None)
            tree.note(node, "label", node.label)
    states_articles = tree.view == DEEP or any(node.value("Definite") for node in tree.nodes)
    for node in tree.downwards:
        if node.relation not in FUNCTION_RELATIONS:
            complete_word(tree, node, states_articles)
    add_stop(tree, tree.downwards[0])


def complete_word(tree: Decisions, node: DraftNode, states_articles: bool) -> None:
    # Nothing can stand before the first word, and a word with dependents could no longer be left out.
    may_guess, is_deep = node.word.position != 1 and not node.word.optional, tree.view == DEEP
    if is_clause(node):
        complete_clause(tree, node)
        if may_guess and (is_deep or node.relation == "acl"):
            tree.add(node, tree.choose("pronoun", node, (tree.view, node.label or "")))
    if NEGATIVE in node.feats and node.lemma not in tree.vocabulary.negators and node.upos not in ("INTJ", "DET"):
        negate(tree, node)
    if not is_deep and node.upos in NOUNS and is_singular(tree, node):
        node.feats |= {SINGULAR}
        tree.note(node, "number", "Sing")
    if node.value("Definite"):
        add_article(tree, node, written(only(node.feats, "Definite")))
    elif may_guess and not is_deep and node.upos in NOUNS:
        add_article(tree, node, "rare" if states_articles else "")
    if node.head and node.value("ClauseType") not in ("", "Dec"):
        embed(tree, node, node.head)
    elif may_guess and (is_deep or node.relation != "advmod"):
        add_marker(tree, node)
    if node.children and not is_deep:
        add_conjunction(tree, node)
    if node.word.lemma and (node.upos == "PRON" or not tree.vocabulary.has_rules) and not node.value("Case"):
        node.feats |= as_features((tree.choose("case", node, (node.upos or "",)) or NOTHING).value)


def is_singular(tree: Decisions, noun: DraftNode) -> bool:
    """Whether a noun given as a lemma is singular, as it is unless a tag, feature or determiner may say otherwise."""
    is_open = noun.word.lemma and not noun.word.xpos and not noun.value("Number")
    return bool(is_open) and SINGULAR in tree.vocabulary.known and not noun.dependents("det", "nummod")


def add_article(tree: Decisions, node: DraftNode, wanted: str) -> None:
    """Choose the article.

    `wanted` is the given definiteness. Without one, it is "rare" if other words have theirs given, and otherwise empty.
    """
    asked, found = only(node.feats, "Definite"), None
    if tree.view == UD and (given := next((child for child in node.children if child.label == "det"), None)):
        usual = as_features(tree.vocabulary.readings.get(given.lemma, [""] * 3)[2])
        found = NOTHING if only(given.feats or usual, "Definite") <= asked else None
    elif node.word.position != 1:
        owner = POSSESSED * any((child.label or "").endswith(":poss") for child in node.children)
        keys = ((view, wanted, number, owner) for view in (tree.view, UD) for number in (node.value("Number"), ""))
        found = next(filter(None, (tree.choose("article", node, key) for key in keys)), None)
    node.lost |= NO_FEATURES if found else asked
    node.feats = node.feats - asked | as_features((found or NOTHING).value)
    node.function_words += (found or NOTHING).function_words


def add_marker(tree: Decisions, node: DraftNode) -> None:
    """Choose a preposition, or the word that introduces a clause."""
    if tree.view == UD and (node.dependents("case") or "ADP" in (node.upos, node.head and node.head.upos)):
        return
    found = tree.choose("marker", node, (tree.view, node.label or "", INFINITIVE * (INFINITIVE in node.frame)))
    if found and found.function_words:
        tree.add(node, found)
        tree.note(node, "marker", found.function_words[0].lemma)


def embed(tree: Decisions, node: DraftNode, head: DraftNode) -> None:
    """Handle a question or an exclamation below the root, where no final mark can express it."""
    if node.relation in MAIN_CLAUSES:
        found = NOTHING if clause_type(node) == clause_type(head) else None
    elif node.dependents("mark") or any(map(tree.vocabulary.asks, [node, *node.children])):
        found = NOTHING
    else:
        found = tree.choose("marker", node, (QUESTION,)) if clause_type(node) == "Int" else None
    node.lost |= NO_FEATURES if found else only(node.feats, "ClauseType")
    tree.add(node, found)


def add_conjunction(tree: Decisions, node: DraftNode) -> None:
    """Add one conjunction to a coordination that has none, on its last conjunct."""
    conjuncts = node.dependents("conj")
    if conjuncts and not any(each.dependents("cc") for each in [node, *conjuncts]):
        last = max(conjuncts, key=lambda each: each.word.lin or 0)
        if not last.word.optional and last.word.position != 1:
            tree.add(last, tree.choose("conjunction", last, ()))


def add_stop(tree: Decisions, root: DraftNode) -> None:
    kind, found = root.value("ClauseType"), None
    if given := {CLAUSE_TYPES[node.lemma] for node in tree.nodes if node.lemma in CLAUSE_TYPES and not node.children}:
        found = NOTHING if kind in given else None
    elif root.upos != "PUNCT" and not any(node.word.position == -1 for node in tree.nodes):
        is_sentence = tree.view == UD and root.frame and not root.frame & NONFINITE
        found = tree.choose("stop", root, (tree.view, kind or "Dec" * bool(is_sentence)))
    root.lost |= NO_FEATURES if found else only(root.feats, "ClauseType")
    root.function_words += (found or NOTHING).function_words
