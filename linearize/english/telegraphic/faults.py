"""The ways in which an expansion breaks a rule of grammar, or says what the line did not.

Only what the search added or changed can be a fault, or what it should have changed. 1 is a plain fault.
"""

from collections.abc import Iterator, Sequence
from itertools import chain

from linearize.core.sentence import Word
from linearize.english.forms import Forms
from linearize.english.grammar import lexicon
from linearize.english.grammar.agreement import FIRST_SINGULAR, shows
from .offer import HAVE, PAST, PREPOSITIONS
from .signals import FINAL_MARKS, PERIODS, Signals, is_operator
from .writing import Token

ARTICLES = lexicon.listed("a an the")
BEFORE_NOUNS = ARTICLES | lexicon.listed("my your his its our their 's")
BE, DO = lexicon.listed("am is are was were be been being"), lexicon.listed("do does did")
SUBJECTS = {forms[lexicon.SUBJECT].lower() for forms in lexicon.PRONOUNS.values()}
NO_SUBJECTS = lexicon.listed("me him her us them")
HABITUAL = lexicon.listed("every always often usually never sometimes")
FINITE_TAGS = ("VBZ", "VBP", "VBD", "MD")
DOUBTFUL = 0.5  # It may be right, but the line gives no reason for it.
EDGE = Token("", "", -1)


def count_faults(tokens: Sequence[Token], tree: Sequence[Word], signals: Signals, forms: Forms) -> float:
    """The `tree` has a word for each token."""
    faults = added_faults(tokens, tree, signals, forms), form_faults(tokens, tree), clause_faults(tokens, tree, signals)
    return sum(chain(*faults)) + (not is_complete(tokens, signals))


def is_complete(tokens: Sequence[Token], signals: Signals) -> bool:
    """Whether a line without a final mark has got one, at its end."""
    added = [place for place, token in enumerate(tokens) if token.source is None and token.form in FINAL_MARKS]
    return signals.has_final_mark or added == [len(tokens) - 1]


def neighbours(tokens: Sequence[Token]) -> Iterator[tuple[str, Token, str]]:
    words = [token.seen.lower() for token in (EDGE, *tokens, EDGE)]
    return zip(words, tokens, words[2:], strict=False)


def added_faults(tokens: Sequence[Token], tree: Sequence[Word], signals: Signals, forms: Forms) -> Iterator[float]:
    for place, (before, token, after) in enumerate(neighbours(tokens)):
        if token.source is not None:
            continue
        word, next_tag = token.seen, tree[place + 1].xpos if after else None
        is_period = after in ("next", "last") and place + 2 < len(tokens) and tokens[place + 2].seen.lower() in PERIODS
        if word in PREPOSITIONS | ARTICLES:
            yield (after in lexicon.TIME_ADVERBS and after != "home") or is_period
            yield not after[:1].isalnum() and not signals.is_question and after[:1] not in '$£€"('
        sides = (EDGE, *tokens, EDGE)[place], (*tokens, EDGE)[place + 1]
        is_unit = after in lexicon.UNITS or not (after.isascii() or len(after) > 2)
        yield before[-1:].isdigit() and is_unit  # A number and its unit stay together, and so do the parts of a name.
        yield DOUBTFUL * (word == "," and all(side.seen[:1].isupper() for side in sides))
        if word in ("and", ","):
            yield 1 if before in ("", "no", "not") else DOUBTFUL * (word == "and")
        if is_operator(word) and word != "'s":
            yield is_operator(before.partition(" ")[0]) or is_operator(after.partition(" ")[0])
            yield not before and not signals.is_question and after != "not"
        if word in DO:  # It stands only for a question or a negation.
            yield (not signals.is_question and after != "not") + DOUBTFUL * signals.is_future
        yield DOUBTFUL * (word == "to" and before.endswith(HAVE))  # This would make a modal of it.
        if word in PAST:
            yield DOUBTFUL * (not signals.is_past)
        if word in BE:  # A verb that was typed bare is more likely meant as the clause's own than as a participle.
            is_bare = next_tag in ("VB", "VBP") or (next_tag == "VBN" and forms.commonness(after, "VB")[0])
            is_bare |= any(each.seen == "like" for each in tokens[place + 1 : place + 3])
            yield DOUBTFUL * (next_tag == "VBG" and any(each.seen in HABITUAL for each in tokens))
            yield DOUBTFUL * (is_bare or (word == "be" and before == "to"))


def form_faults(tokens: Sequence[Token], tree: Sequence[Word]) -> Iterator[float]:
    has_be = has_have = is_counted = False
    for (before, token, after), word in zip(neighbours(tokens), tree, strict=True):
        form, is_plural = token.seen.lower(), token.is_changed and token.seen.endswith("s") and word.upos == "NOUN"
        if token.is_changed and word.upos not in ("PRON", "AUX", "PART", "DET") and not is_plural:
            yield before in BEFORE_NOUNS  # A verb has become another word, as `bite` in `a bit`.
            yield word.xpos == "VBN" and not has_have and (not has_be or after == "by" or after in ARTICLES)
        if token.is_changed and word.upos == "PRON":  # People type `me` for `I`, but seldom the other way round.
            yield DOUBTFUL * (form not in SUBJECTS)
        if word.upos == "NOUN" and word.label != "compound":
            is_invariable = form in lexicon.UNITS or form in lexicon.UNCOUNTABLE or form in lexicon.MULTIPLIERS
            yield is_counted and word.xpos == "NN" and not is_invariable
            yield DOUBTFUL * (is_plural and not is_counted) * (1 + (before in ARTICLES))
        if token.source is None and form in BEFORE_NOUNS | {"of"}:
            yield is_counted and word.upos == "DET"
        yield form == "not" and not (has_be or any(map(is_operator, (each.seen for each in tokens))))
        has_be, has_have = has_be or form in BE, has_have or form.endswith(HAVE)
        is_many = (
            word.upos == "NUM" and form not in lexicon.ONE and word.label == "nummod"
        ) or form in lexicon.PLURAL_QUANTIFIERS
        is_counted = is_many or (
            is_counted and (word.upos in ("ADJ", "DET") or form == "of" or word.label == "compound")
        )


def clause_faults(tokens: Sequence[Token], tree: Sequence[Word], signals: Signals) -> Iterator[float]:
    words = [token.seen.lower().partition(" ")[0] for token in tokens]
    verbs = [place for place, word in enumerate(tree) if word.xpos in FINITE_TAGS or is_operator(words[place])]
    is_command = any(word.xpos == "VB" for word in tree[:2])
    yield DOUBTFUL * (not verbs and not is_command)
    if signals.is_past:
        yield not any(word.xpos == "VBD" or word.form in ("could", "would") for word in tree)
    else:
        yield any(token.is_changed and word.xpos == "VBD" for token, word in zip(tokens, tree, strict=True))
    if signals.is_question and words[0] not in ("who", "what", "which", "whose"):
        yield not any(map(is_operator, words))
    subject = next((place for place, word in enumerate(tree) if (word.label or "").startswith("nsubj")), None)
    if subject is None or not verbs:
        return
    yield words[subject] in NO_SUBJECTS
    yield not agrees(words[verbs[0]], tree[verbs[0]], words[subject], tree, subject)
    is_asked = any((word.xpos or "").startswith("W") for word in tree[max(subject - 2, 0) : subject + 1])
    yield signals.is_question and verbs[0] > subject and (words[subject] in SUBJECTS or not is_asked)


def agrees(verb: str, tagged: Word, noun: str, tree: Sequence[Word], place: int) -> bool:
    """Only a personal pronoun, or a noun without conjuncts, is sure enough to go by."""
    xpos = lexicon.AUXILIARY_FORMS[verb][1] if verb in lexicon.AUXILIARY_FORMS else tagged.xpos
    is_listed = any(word.head == place + 1 and word.label == "conj" for word in tree)
    if is_listed or not (noun in SUBJECTS or tree[place].upos in ("NOUN", "PROPN")):
        return True
    is_plural = noun in ("you", "we", "they", *lexicon.ALWAYS_PLURAL) or tree[place].xpos in ("NNS", "NNPS")
    return shows(verb, xpos, FIRST_SINGULAR if noun == "i" else (3, is_plural))
