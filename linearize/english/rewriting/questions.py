"""Parsing a question, which parsers are poor at, as the statement that it would be with its first verb put back."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from heapq import nlargest

from linearize.core.sentence import Word, reordered
from linearize.core.tree import relation_of
from linearize.english.forms import Forms
from linearize.english.grammar import lexicon
from linearize.treebank.trees import subtree_extents

Analyse = Callable[[Sequence[Word]], Sequence[Word]]
Rank = Callable[[Sequence[Word], list[list[int]]], Sequence[float]]  # gives the log probability of each order
Move = tuple[int, int, int]  # The words [a:b], a verb and any n't, go behind the words [b:c].

MAX_TRIED = 6  # statements that are parsed
MAX_OPENING, MAX_SUBJECT = 25, 16  # words before an inverted verb, and in its subject
FINITE_TAGS = ("VBD", "VBZ", "VBP", "MD")
SUBJECT_PRONOUNS = lexicon.listed("i you he she it we they there")
COORDINATORS = lexicon.listed("and but or so")


def is_operator(form: str) -> bool:
    return lexicon.AUXILIARY_FORMS.get(form, ("", ""))[1] in FINITE_TAGS and form not in ("need", "ought")


def question_trees(words: Sequence[Word], analyse: Analyse, rank: Rank, forms: Forms) -> Iterator[Sequence[Word]]:
    """Those whose subject is just the words that the verb was moved behind, from the likeliest statement down."""
    small = [word.form.lower() for word in words]
    first, *later = inverted_verbs(small) or [-1]
    words = [Word(small[at]) if at == first else word for at, word in enumerate(words)]
    order = list(range(len(words)))
    for start in (at for at in later if small[at - 1] in COORDINATORS):
        options = [*moves(small, start, forms)]
        options += [(start, start, start)] * (not options or may_share_subject(small, start))
        _, move = max(zip(rank(words, [moved(order, each) for each in options]), options, strict=True))
        words, order = (marked(words, move, None), moved(order, move)) if move[1] > start else (words, order)
    starts = [at for at in (first, *later[:1]) if at >= 0]
    options = [move for at in starts for move in moves(small, at, forms) if order[: move[2]] == [*range(move[2])]]
    scores = rank(words, [moved(order, move) for move in options]) if options else ()
    for _, move in nlargest(MAX_TRIED, zip(scores, options, strict=True)):
        statement, (start, end, after) = moved(order, move), move
        tree = analyse(reordered(marked(words, move, 0), statement))
        if has_subject(tree, start, start + after - end):
            yield reordered(tree, sorted(range(len(words)), key=statement.__getitem__))


def inverted_verbs(forms: Sequence[str]) -> list[int]:
    """The verbs that may stand before their subjects. Without a question mark, the first must open the sentence."""
    places = [at for at, form in enumerate(forms[:MAX_OPENING]) if is_operator(form) and form[0] != "'"]
    places = [at for at in places if not at or forms[at - 1] not in SUBJECT_PRONOUNS]
    if not places or any("?" in form for form in forms[-3:]):
        return places
    following = [form for form in forms[places[0] + 1 : places[0] + 3] if form != "n't"][:1]
    is_command = forms[places[0]] in ("do", "have") and SUBJECT_PRONOUNS.isdisjoint(following)
    return [] if is_command or any(map(str.isalnum, forms[: places[0]])) else places


def moves(words: Sequence[str], start: int, forms: Forms) -> Iterator[Move]:
    """A pronoun is a whole subject. After `do` or a modal, the verb goes just before an infinitive or its `not`."""
    end = start + 1 + (words[start + 1 : start + 2] == ["n't"])
    is_pronoun = SUBJECT_PRONOUNS.issuperset(words[end : end + 1]) and COORDINATORS.isdisjoint(words[end + 1 : end + 2])
    for after in range(end + 1, min(len(words), end + 1 + MAX_SUBJECT)):
        if not takes_infinitive(words[start]):
            if not is_pronoun or after <= end + 2:
                yield start, end, after
        elif words[after - 1] != "not" and any(map(forms.is_verb, words[after + (words[after] == "not") :][:1])):
            yield start, end, after


def may_share_subject(words: Sequence[str], verb: int) -> bool:
    """Whether a verb after a conjunction may have the earlier clause's subject, as in `and did not go`."""
    following = "".join(words[verb + 1 : verb + 2])
    is_support = lexicon.AUXILIARY_FORMS[words[verb]][0] == "do" and following not in lexicon.NEGATORS
    return not is_support and following not in SUBJECT_PRONOUNS


def takes_infinitive(operator: str) -> bool:
    return lexicon.AUXILIARY_FORMS[operator][0] not in ("be", "have")


def moved(order: list[int], move: Move) -> list[int]:
    a, b, c = move
    return order[:a] + order[b:c] + order[a:b] + order[c:]


def marked(words: Sequence[Word], move: Move, head: int | None) -> list[Word]:
    """The words with what the move tells the parser. An infinitive gets that `head`."""
    words, (start, _, after) = list(words), move
    form = words[start].form.lower()
    words[start], verb = Word(form, xpos=lexicon.AUXILIARY_FORMS[form][1]), after + (words[after].form == "not")
    if takes_infinitive(form):
        is_head = words[verb].form not in ("be", "have")  # These two may be auxiliaries themselves.
        words[start] = replace(words[start], upos="AUX", head=verb + 1 if is_head else None, label="aux")
        words[verb] = Word(words[verb].form, xpos="VB", head=head if is_head else None)
    return words


def has_subject(tree: Sequence[Word], start: int, end: int) -> bool:
    """Whether those words are the subject of the main clause, and the next word is its verb."""
    clause = tree[end].head if relation_of(tree[end].label) in ("aux", "cop") else end + 1
    subjects = [
        at
        for at, word in enumerate(tree)
        if word.head == clause and relation_of(word.label) in ("nsubj", "csubj", "expl")
    ]
    extents, last = (
        subtree_extents(tree),
        max(at + 1 for at in range(end) if at == start or tree[at].upos not in ("ADV", "PUNCT")),
    )
    return bool(clause and tree[clause - 1].head == 0) and any(
        extents[at][0] == start and extents[at][1] >= last for at in subjects
    )
