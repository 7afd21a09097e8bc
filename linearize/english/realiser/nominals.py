"""The rules for noun phrases, adjectives and lists: number, articles, possessives, prepositions and comparison."""

from linearize.core.casing import cased_like
from linearize.english.grammar import lexicon
from linearize.english.grammar.agreement import agreement_of, is_mass, is_plural, last_of, nominal_form, subject_of
from linearize.english.grammar.spelling import DEGREES, degree_word
from . import slots
from .slots import at
from .tree import Phrase, Tree, is_time_adverbial

ARTICLES = {"Def": "the", "Ind": "a"}
ZERO = "Zero"  # As the value of Definite, this asks for no article.
APOSTROPHES = "'’"
# A noun in these roles may need an article.
ARGUMENTS = frozenset(["root", "nsubj", "obj", "iobj", "obl", "nmod", "xcomp", "ccomp", "advcl", "acl", "parataxis"])


def complete_noun(tree: Tree, noun: Phrase) -> None:
    if noun.word.lemma is None and "Number" not in noun.feats and noun.upos == "NOUN" and " " not in noun.form:
        is_inflected = noun.lemma not in lexicon.UNCOUNTABLE and tree.forms.lemma(noun.form, "NNS") != noun.lemma
        noun.feats["Number"] = "Plur" if is_inflected else "Sing"
    elif "Number" not in noun.feats and noun.word.lemma and noun.form.lower() != noun.lemma:
        noun.feats["Number"] = "Plur"
    elif "Number" not in noun.feats and noun.feats.get("Definite") == "Ind" and not is_mass(noun):
        # A predicate has the number of its subject.
        clause = noun.head if noun.head and noun.relation == "xcomp" and noun.head.lemma == "be" else noun
        if (subject := clause.first("nsubj") and subject_of(clause)) and agreement_of(subject)[1]:
            noun.feats["Number"] = "Plur"
    plural = is_plural(noun)
    if not tree.is_parsed:
        noun.xpos = ("NNP" if noun.upos == "PROPN" else "NN") + "S" * plural
        if noun.is_open:
            noun.form = tree.forms.inflected(noun.word.lemma or "", noun.xpos, noun.form)
    add_article(tree, noun, plural or noun.lemma in lexicon.ALWAYS_PLURAL)


def add_article(tree: Tree, noun: Phrase, plural: bool) -> None:
    wanted = noun.feats.get("Definite")
    if given := noun.labelled("det") or noun.labelled("nmod:poss"):
        if wanted in ARTICLES and given.lemma in ("the", "a", "an") and (given.lemma == "the") != (wanted == "Def"):
            tree.lose(noun, "Definite")
        return
    takes_a = not (plural or is_mass(noun) or noun.first("nummod"))
    if wanted is None and not tree.is_parsed and noun.upos == "NOUN":
        wanted = needed_article(tree, noun, takes_a)
    if wanted == "Def" or (wanted == "Ind" and takes_a):
        if noun.word.position == 1:
            tree.lose(noun, "Definite")
        else:
            added = tree.add(ARTICLES[wanted], "DET", "DT", "det", noun)
            added.realised = f"Definite={wanted}|PronType=Art"


def needed_article(tree: Tree, noun: Phrase, is_countable: bool) -> str | None:
    """Only a singular count noun cannot do without one, and even that can in phrases such as `by train`."""
    if any(child.feats.get("Degree") == "Sup" for child in noun.dependents("amod")):
        return "Def"
    role = noun.first_conjunct()
    if not is_countable or role.relation not in ARGUMENTS or role.label == "obl:unmarked" or is_time_adverbial(noun):
        return None
    guessed = tree.guessed_words(noun, "det") if noun.lemma.isalpha() else []
    return next((name for name, article in ARTICLES.items() for each in guessed if each.lemma == article), None)


def complete_nominal(tree: Tree, node: Phrase) -> None:
    """For a noun, a pronoun or a determiner: what its role decides."""
    if node.is_open and (form := nominal_form(node)) and form.lower() != node.form.lower():
        node.form = form if node.form.islower() or node.form == "I" or form == "I" else cased_like(form, node.form)
    elif node.is_open and node.form == "i":
        node.form = "I"
    if node.label == "nmod:poss":
        add_possessive_mark(tree, node)
    elif node.relation in ("obl", "nmod") and not node.first("case") and node.upos != "ADP":
        add_preposition(tree, node)


def add_possessive_mark(tree: Tree, owner: Phrase) -> None:
    """It is an apostrophe alone after a plural in -s, and is of the kind that the other words have."""
    last = last_of(members) if (members := list(owner.conjuncts())) else owner
    if last.is_personal or last.form.lower() == "whose" or owner.form.endswith(("'s", "’s", "s'", "s’")):
        return
    mark = owner.first("case") or tree.add("'s", "PART", "POS", "case", owner)
    mark.slot, mark.xpos = at(slots.POSSESSIVE_MARK), "POS"
    if mark.is_open and mark.lemma.strip("s") in APOSTROPHES:
        is_curly = any("’" in word.form for word in tree.given)
        mark.form = APOSTROPHES[is_curly] + "s" * (not (is_plural(last) and ends_in_s(tree, last)))


def ends_in_s(tree: Tree, noun: Phrase) -> bool:
    return (tree.forms.inflected(noun.lemma, "NNS") if noun.is_open else noun.form).endswith("s")


def add_preposition(tree: Tree, noun: Phrase) -> None:
    if noun.label == "obl:agent":
        tree.add("by", "ADP", "IN", "case", noun)
    elif noun.label == "obl" and noun.head and noun.head.feats.get("Degree") == "Cmp":
        tree.add("than", "ADP", "IN", "case", noun)
    elif noun.label in ("obl", "nmod") and not is_time_adverbial(noun):
        for guessed in tree.guessed_words(noun, "case")[:1]:
            tree.add(guessed.lemma, "ADP", "IN", "case", noun).is_guessed = True


def compare(tree: Tree, word: Phrase) -> None:
    """Give an adjective or an adverb its degree, by an ending or by a word."""
    degree = word.feats["Degree"]
    if degree not in DEGREES or not word.is_open or any(child.lemma in lexicon.DEGREE_WORDS for child in word.children):
        return
    tag, ending = "RB" if word.upos == "ADV" else "JJ", "R" if degree == "Cmp" else "S"
    more = degree_word(word.lemma, word.upos, degree)
    if more and word.form.lower() in (word.lemma, f"{more} {word.lemma}"):
        word.form, word.xpos = word.form.removeprefix(f"{more} "), tag
        tree.add(more, "ADV", f"RB{ending}", "advmod", word, slots.INTENSIFIER + 0.5)
    elif not tree.is_parsed:
        word.form, word.xpos = tree.forms.inflected(word.word.lemma or "", tag + ending, word.form), tag + ending
    if degree == "Sup" and word.upos == "ADJ" and word.first("nsubj") and not tree.is_parsed:
        word.feats.setdefault("Definite", "Def")
    if "Definite" in word.feats:
        add_article(tree, word, plural=False)


def complete_list(tree: Tree, first: Phrase) -> None:
    """A list has one conjunction, before its last member, unless several were given."""
    for member in list(first.conjuncts()):
        if (
            member.head
            and member.head is not first
            and not any(each.labelled("cc") for each in member.head.dependents("conj"))
        ):
            member.head.later = [member]  # spaCy's scheme chains the members in their order.
            member.attach(first)
    members = first.dependents("conj")
    ends = [member for member in members if not member.later]
    last, conjunctions = last_of(ends), [cc for each in (first, *members) for cc in each.children if cc.label == "cc"]
    if first.relation == "conj":
        conjunctions = [cc for cc in conjunctions if cc.head is not first]
    if len(conjunctions) > 1:
        return
    last.slot = at(slots.LAST_CONJUNCT)
    if conjunctions:
        conjunctions[0].attach(last)
    elif not last.word.optional and last.word.position != 1:
        correlative = first.labelled("cc:preconj")
        form = {"either": "or", "neither": "nor"}.get(correlative.lemma if correlative else "", "and")
        tree.add(form, "CCONJ", "CC", "cc", last)
