"""A clause of a sentence in order: reading its frame from its verbs, and giving it another."""

from dataclasses import replace
from itertools import zip_longest

from linearize.english.forms import Forms, verb_features
from linearize.english.grammar import lexicon
from linearize.english.grammar.agreement import Agreement, subject_of, verb_agreement
from linearize.english.grammar.nodes import SUBJECTS, VERBS
from linearize.english.grammar.verbs import (
    AUXILIARIES,
    FINITE,
    GERUND,
    IMPERATIVE,
    PAST,
    PRESENT,
    Frame,
    Link,
    chain,
)
from linearize.english.words import QUESTION_WORDS
from .tokens import CannotChange, Token, Tokens

FIRST_FORMS = {"VBD": PAST, "VBZ": PRESENT, "VBP": PRESENT, "MD": PRESENT, "VB": PRESENT}
VERB_FEATURES = ("Mood", "Number", "Person", "Tense", "VerbForm", "Aspect", "Voice")
# These stand before `do not`, and other adverbs after it.
OUTER_ADVERBS = lexicon.listed(
    "still also just really simply probably certainly definitely apparently clearly honestly"
)
NO_CLITIC_NOT = ("am", "may", "might", "'m", "’m")


class Clause:
    def __init__(self, head: Token, tokens: Tokens, forms: Forms) -> None:
        """Raises CannotChange if the verbs are no finite chain, which may be the parser's fault."""
        self.head, self.tokens, self.forms = head, tokens, forms
        copula, auxiliaries = head.first("cop"), head.dependents(*AUXILIARIES)
        verbs = [each for each in auxiliaries if not copula or each.index <= copula.index]
        self.verbs = sorted(verbs + [head] * (not copula and head.upos in VERBS), key=lambda verb: verb.index)
        if not self.verbs:
            raise CannotChange("it has no main clause with a verb")
        subjects = head.dependents("expl") or head.dependents(*SUBJECTS)
        self.subject = head.labelled("nsubj:outer") or next(iter(subjects), None)
        self.negator = self.find_negator()
        self.lemmas = {verb: self.lemma_of(verb) for verb in self.verbs}
        self.frame = self.read_frame()
        self.agreement = self.read_agreement()
        self.agrees = (self.agreement == (3, False)) == (
            verb_agreement(head) == (3, False)
        ) or self.frame.form != PRESENT
        follows = bool(self.subject and self.subject.index > self.verbs[0].index)
        is_presented = self.subject and self.subject.index > self.verbs[-1].index and not self.looks_asked()
        self.is_inverted = follows and self.has_operator and not is_presented
        self.is_quoting = follows and not self.has_operator and bool(head.first("ccomp", "parataxis"))
        self.sharing = [each for each in head.conjuncts() if self.is_shared_by(each)]

    def looks_asked(self) -> bool:
        """Whether a subject after `be` is that of a question, and not as in `Here is the list`."""
        opening = [token.lemma for token in self.tokens[: self.verbs[0].index] if token.is_word]
        return not opening or opening[0] in QUESTION_WORDS or any("?" in token.form for token in self.tokens)

    def find_negator(self) -> Token | None:
        """The `not` that follows the first verb, with at most the subject and adverbs between. `not only` is none."""
        between = self.tokens.span(self.subject) if self.subject else []
        for token, following in zip_longest(later := self.tokens[self.verbs[0].index + 1 :], later[1:]):
            if token.lemma in lexicon.NEGATORS:
                return (
                    None
                    if following and following.lemma == "only" and token.lemma == "not" and self.has_but(token)
                    else token
                )
            if token.upos != "ADV" and token not in between:
                break
        return None

    def has_but(self, token: Token) -> bool:
        return any(later.lemma in ("but", "also") for later in self.tokens[token.index :])

    def lemma_of(self, verb: Token) -> str:
        form, following = verb.form.lower().replace("’", "'"), self.verbs[self.verbs.index(verb) + 1 :]
        if form in ("'s", "'d") and following and following[0].xpos == "VBN" and verb.label != "aux:pass":
            return "have"
        if form in lexicon.AUXILIARY_FORMS:
            return lexicon.AUXILIARY_FORMS[form][0]
        return verb.word.lemma or self.forms.lemma(form, verb.xpos or "VB")

    @property
    def has_operator(self) -> bool:
        return len(self.verbs) > 1 or self.is_own_operator

    @property
    def is_own_operator(self) -> bool:
        """Whether its main verb takes no `do`."""
        return self.lemmas[self.verbs[-1]] == "be" or self.is_modal

    @property
    def is_modal(self) -> bool:
        """Whether its main verb is a modal, as in `Yes, we can` and `You ought to go`."""
        main = self.verbs[-1]
        return self.lemmas[main] == "ought" or (main.xpos == "MD" and self.lemmas[main] in lexicon.MODALS)

    def read_frame(self) -> Frame:
        first, has_subject = self.verbs[0], bool(subject_of(self.head) or self.subject)
        form = FIRST_FORMS.get(first.xpos or "")
        if not has_subject or self.head.first("mark"):
            opening = self.tokens[: first.index] if not self.head.head else []
            is_first = not opening or opening[-1].upos in ("ADV", "INTJ", "PUNCT", "CCONJ")
            is_command = first.form.lower() == self.lemmas[first] and first.xpos in ("VB", "VBP") and is_first
            form = IMPERATIVE if is_command and not self.head.first("mark") else None
        frame = Frame(form, negated=bool(self.negator))
        for verb, following in zip(self.verbs, self.verbs[1:], strict=False):
            lemma = self.lemmas[verb]
            if lemma in lexicon.MODALS:
                frame = frame._replace(modal=lemma)
            elif lemma == "have":
                frame = frame._replace(perfect=True)
            elif lemma == "do":
                frame = frame._replace(emphatic=True)
            else:
                frame = frame._replace(progressive=True) if following.xpos == GERUND else frame._replace(passive=lemma)
        if form not in FINITE or not self.is_spelt_by(frame):
            raise CannotChange("its main clause has no finite verb that fits its parse")
        if form == PRESENT and self.verbs == [self.head] and self.is_noun(self.head):
            raise CannotChange("it has no main clause with a verb")
        is_supported = frame.negated or (self.subject and self.subject.index > first.index)
        return frame._replace(emphatic=frame.emphatic and not is_supported)

    def is_noun(self, verb: Token) -> bool:
        """Whether a last word that is mostly a noun only ends a heading, such as `Good sports bar`."""
        subject, is_last = self.subject, not any(token.is_word for token in self.tokens[verb.index + 1 :])
        is_bare = subject is not None and subject.upos == "NOUN" and not subject.first("det")
        return is_last and is_bare and self.forms.is_mostly_noun(self.lemmas[verb])

    def is_spelt_by(self, frame: Frame) -> bool:
        """Whether realising the frame gives the verbs back, whatever they agree with."""
        links = chain(frame._replace(negated=False), is_copula=False)
        if len(links) != len(self.verbs):
            return False
        for verb, link in zip(self.verbs, links, strict=True):
            lemma, form = self.lemmas[verb], verb.form.lower().replace("’", "'")
            if link.lemma not in ("", lemma) or len(lemma) == 1:
                return False
            if form in lexicon.AUXILIARY_FORMS and (link.form in FINITE or lemma == "be"):
                is_right = link.form in FINITE or lexicon.AUXILIARY_FORMS[form][1] == link.form
            else:
                spelt = (self.forms.verb(lemma, link.form, (3, plural), form)[0] for plural in (False, True))
                is_right = form in spelt or form == "'ve"
            if not is_right:
                return False
        return True

    def read_agreement(self) -> Agreement:
        """Where the finite verb shows it, it is trusted over the parse."""
        first, (person, plural) = self.verbs[0], verb_agreement(self.head)
        form, is_speaker = first.form.lower(), (person, plural) == (1, False)
        if (
            self.frame.form == IMPERATIVE
            or self.frame.modal
            or (self.frame.form == PAST and form not in ("was", "were"))
        ):
            return person, plural
        if form == "was" or (form.endswith("s") and form != self.lemmas[first]):
            return (1 if is_speaker and form == "was" else 3), False
        return (person, False) if is_speaker or person == 2 else (person, True)

    def is_shared_by(self, conjunct: Token) -> bool:
        """Whether a later verb has the form of this one's main verb, and no subject or auxiliary of its own."""
        if conjunct.upos not in VERBS or conjunct.first(*SUBJECTS, *AUXILIARIES, "expl", "mark"):
            return False
        if self.verbs[-1] is not self.head:
            return False
        lemma = conjunct.word.lemma or self.forms.lemma(conjunct.form, conjunct.xpos or "VB")
        form = chain(self.frame._replace(emphatic=self.lemmas[self.verbs[0]] == "do" and len(self.verbs) > 1), False)
        self.lemmas[conjunct] = lemma
        spelt, _ = self.forms.verb(lemma, form[-1].form, self.agreement, conjunct.form.lower())
        return spelt == conjunct.form.lower() and not any(each.is_negator for each in conjunct.children)

    def realise(self, frame: Frame, is_inverted: bool) -> None:
        """Give the verbs that frame, in the order of a question or of a statement."""
        *old, main = self.verbs
        *links, last = chain(frame, self.is_own_operator, is_inverted)
        if self.is_inverted or (self.is_quoting and links):  # "said Ann" is "Ann did not say".
            self.move_operator(is_inverted=False)
        opening, verbs = self.verbs[0], [main]
        for link in reversed(links):
            kept = next((each for each in old if self.lemmas[each] == link.lemma and self.fits(each, link)), None)
            verbs.insert(0, kept or self.add_auxiliary(link, verbs[0], is_first=link is links[0]))
            old = [each for each in old if each is not kept and (not kept or each.index < kept.index)]
        if verbs[0] is not opening and opening not in verbs and (links or self.lemmas[main] == "be"):
            self.tokens.move(verbs[:1], opening)
        if links and opening is main and (adverb := self.tokens.after(main)) and adverb.lemma in lexicon.MID_ADVERBS:
            self.tokens.move([adverb], main)  # "is always" is "will always be".
        self.tokens.drop(verb for verb in self.verbs if verb not in verbs)
        for verb, link in zip(verbs, [*links, last], strict=True):
            self.inflect(verb, link.form, is_inverted)
        for conjunct in self.sharing if frame.negated <= self.frame.negated else ():
            self.inflect(conjunct, last.form, is_inverted)
        self.verbs, self.frame, self.is_inverted = verbs, frame, is_inverted
        self.place_negator(has_moved=verbs[0] is not opening)
        if is_inverted:
            self.move_operator(is_inverted=True)

    def with_have_to(self, frame: Frame) -> None:
        """Its modal becomes the main verb `have`, in that frame, and its other verbs an infinitive after that."""
        old, have, is_inverted = self.head, self.verbs[0], self.is_inverted
        self.move_operator(is_inverted=False)
        self.tokens.add("to", "PART", "TO", "aux" if self.tokens.is_spacy else "mark", old, self.tokens.after(have))
        old.children.remove(have)
        have.head, have.upos, have.xpos, have.word = None, "VERB", "VB", replace(have.word, lemma="have")
        if old.head:
            have.attach(old.head)
        have.relabel(old.label or "root")
        for child in [each for each in old.children if each.relation in (*SUBJECTS, "expl", "punct", "cc")]:
            child.attach(have)
        old.attach(have)
        old.relabel("xcomp")
        self.head, self.verbs, self.lemmas[have], self.sharing, self.is_inverted = have, [have], "have", [], False
        self.realise(frame, is_inverted)

    def fits(self, auxiliary: Token, link: Link) -> bool:
        """The `be` of a passive is not that of a progressive."""
        following = self.verbs[self.verbs.index(auxiliary) + 1]
        return link.lemma != "be" or (following.xpos == GERUND) == (link.label == "aux")

    def add_auxiliary(self, link: Link, following: Token, is_first: bool) -> Token:
        """The first goes before any adverbs too."""
        place = self.tokens.index(following)
        while is_first and place and (adverb := self.tokens[place - 1]).upos == "ADV" and adverb.head is self.head:
            is_outer = link.lemma == "do" and adverb.lemma in OUTER_ADVERBS
            if is_outer or not self.subject or self.tokens.index(self.subject) > place:
                break
            place -= 1
        added = self.tokens.add(link.lemma, "AUX", "VB", link.label, self.head, self.tokens[place])
        self.lemmas[added] = link.lemma
        return added

    def inflect(self, verb: Token, form: str, is_inverted: bool) -> None:
        """A contraction stays if it is still the right verb, and still follows its subject."""
        lemma, typed = self.lemmas[verb], verb.form.lower().replace("’", "'")
        if lemma in lexicon.MODALS and (verb is not self.head or self.is_modal):
            spelt, xpos, feats = lemma, "MD", "VerbForm=Fin"
        else:
            spelt, xpos = self.forms.verb(lemma, form, self.agreement, typed)
            feats = verb_features(xpos, form, self.agreement)
        is_kept = spelt in lexicon.CONTRACTED.get(typed, ()) and not (is_inverted and verb is self.verbs[0])
        if xpos != verb.xpos or not (is_kept or spelt == typed):
            verb.feats = {name: value for name, value in verb.feats.items() if name not in VERB_FEATURES}
            verb.respell(verb.form if is_kept else spelt, xpos, feats)

    def place_negator(self, has_moved: bool) -> None:
        """It follows the first verb, which changes its spelling before `n't`."""
        first, tokens = self.verbs[0], self.tokens
        if self.negator and not self.frame.negated:
            tokens.drop([self.negator])
            self.negator = None
        elif self.frame.negated and not self.negator:
            self.negator = tokens.add("not", "PART", "RB", "advmod", self.head, tokens.after(first))
            self.negator.feats["Polarity"], self.negator.space = "Neg", " " * (first.form.lower() != "can")
        elif self.negator and has_moved:
            tokens.move([self.negator], tokens.after(first))
        if self.negator and self.negator.form.lower() != "not":
            if first.form.lower() in NO_CLITIC_NOT:
                self.negator.respell("not")
                self.negator.space = " "
            else:
                first.respell(lexicon.BEFORE_NEGATIVE_CLITIC.get(first.form.lower(), first.form))
        if self.negator and self.negator.form.lower() == "not" and first.form.lower() != "can":
            self.negator.space = self.negator.space or " "

    def move_operator(self, is_inverted: bool) -> None:
        """Put the first verb, with any `n't`, before the subject or after it."""
        if self.subject is None:
            return
        subject, first, negator = self.tokens.span(self.subject), self.verbs[0], self.negator
        is_joined = negator is not None and negator.form.lower() != "not"
        if first in subject:
            raise CannotChange("its subject and its verb are tangled in its parse")
        self.tokens.move(
            [first, negator] if negator and is_joined else [first],
            subject[0] if is_inverted else self.tokens.after(subject[-1]),
        )
        if negator and not is_joined:
            negator.space = " " if is_inverted or first.form.lower() != "can" else ""
            negator.previous = None
