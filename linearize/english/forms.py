"""English forms by their Penn tags, and the lemmas of forms, from a model's inflector."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from linearize.core.casing import cased_like
from linearize.core.sentence import Word
from linearize.finishing.forms._words import FULL_FORM
from linearize.finishing.forms.tags import CACHED, TYPO, Tags
from linearize.finishing.inflector import Inflector
from linearize.language._language import Language
from .grammar import lexicon
from .grammar.agreement import Agreement
from .grammar.verbs import IMPERATIVE, PAST, PRESENT

FEATURES = {
    "VB": "VerbForm=Inf",
    "VBP": "Mood=Ind|Number=Plur|Person=3|Tense=Pres|VerbForm=Fin",
    "VBZ": "Mood=Ind|Number=Sing|Person=3|Tense=Pres|VerbForm=Fin",
    "VBD": "Mood=Ind|Number=Sing|Person=3|Tense=Past|VerbForm=Fin",
    "VBG": "Tense=Pres|VerbForm=Part",
    "VBN": "Tense=Past|VerbForm=Part",
    "MD": "VerbForm=Fin",
    **dict.fromkeys(["NN", "NNP"], "Number=Sing"),
    **dict.fromkeys(["NNS", "NNPS"], "Number=Plur"),
    **dict.fromkeys(["JJR", "RBR"], "Degree=Cmp"),
    **dict.fromkeys(["JJS", "RBS"], "Degree=Sup"),
}
UPOS = {"VB": "VERB", "NN": "NOUN", "JJ": "ADJ", "RB": "ADV"}
BASE_TAGS = ("VB", "VBP", "MD", "NN", "NNP")
BE = {"VB": "be", "VBG": "being", "VBN": "been", "VBZ": "is", "VBP": "are", "VBD": "were"}
# What a regular form may end in, and what its lemma then ends in.
ENDINGS = {
    "s": [("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"), ("men", "man")],
    "ed": [("ed", ""), ("ed", "e"), ("ied", "y")],
    "ing": [("ing", ""), ("ing", "e"), ("ying", "ie")],
}
SUFFIXES = {"VBZ": "s", "NNS": "s", "NNPS": "s", "VBD": "ed", "VBN": "ed", "VBG": "ing"}


def tags_for(xpos: str) -> Tags:
    return "PROPN" if xpos.startswith("NNP") else UPOS[xpos[:2]], xpos, FEATURES[xpos]


@lru_cache
def verb_features(xpos: str, form: str, agreement: Agreement) -> str:
    """As UD's English treebanks have them."""
    if form not in (PRESENT, PAST):
        return "Mood=Imp|VerbForm=Fin" if form == IMPERATIVE else FEATURES[xpos]
    number, tense = "Plur" if agreement[1] else "Sing", "Past" if form == PAST else "Pres"
    return f"Mood=Ind|Number={number}|Person={agreement[0]}|Tense={tense}|VerbForm=Fin"


class Forms:
    def __init__(self, inflector: Inflector, language: Language) -> None:
        self.inflector, self.language = inflector, language
        self.inflected, self.lemma = lru_cache(CACHED)(self.find_form), lru_cache(CACHED)(self.find_lemma)

    def find_form(self, lemma: str, xpos: str, given: str | None = None) -> str:
        """A `given` form stays if it is one that the lemma has with that tag."""
        tags, given = tags_for(xpos), given or lemma
        if xpos in BASE_TAGS:
            return given if given.lower() == lemma.lower() else cased_like(lemma, given)
        word = Word(given, lemma=lemma, upos=tags[0], xpos=xpos, feats=tags[2], misc=FULL_FORM, phrase_head=0)
        return self.inflector.first_form(word, tags, False, self.language.share)

    def verb(self, lemma: str, form: str, agreement: Agreement, given: str | None = None) -> tuple[str, str]:
        """The spelling and the tag of a verb in that form of a chain."""
        is_third = agreement == (3, False)
        xpos = "VB" if form == IMPERATIVE else "VBZ" if form == PRESENT and is_third else form
        if lemma.lower().partition(" ")[0] != "be":
            return self.inflected(lemma, xpos, given), xpos
        spelt = "was" if form == PAST and agreement in ((1, False), (3, False)) else BE[xpos]
        return ("am" if (form, agreement) == (PRESENT, (1, False)) else spelt) + lemma[len("be") :], xpos

    def article(self, following: Sequence[str]) -> str:
        """`a` or `an`, before those words."""
        inflector, forms = self.inflector, ["a", *following]
        if by_sound := inflector.sounds.forms.get(("DET", "a")):
            return by_sound.get(inflector.onset_after(forms, 0) or "", "a")
        return "an" if "".join(following)[:1].lower() in tuple("aeiou") else "a"

    def find_lemma(self, form: str, xpos: str) -> str:
        """The lower-cased lemma of a verb or a noun: of those that give this form, the commonest."""
        form = form.lower().replace("’", "'")
        if xpos[0] != "N" and form in lexicon.AUXILIARY_FORMS:
            return lexicon.AUXILIARY_FORMS[form][0]
        if xpos not in SUFFIXES:
            return form
        fitting = [lemma for lemma in self.candidates(form, xpos) if self.inflected(lemma, xpos, form) == form]
        usual = [lemma for lemma in fitting if self.inflected(lemma, xpos) == form or self.commonness(lemma, xpos)[0]]
        return max(usual or fitting, key=lambda lemma: self.commonness(lemma, xpos), default=form)

    def candidates(self, form: str, xpos: str) -> Iterator[str]:
        start, hyphen, last = form.rpartition("-")
        yield from (start + hyphen + lemma for lemma in self.irregular.get((last, xpos[:2]), ()))
        for ending, old in ENDINGS[SUFFIXES[xpos]]:
            if form.endswith(ending) and len(stem := form.removesuffix(ending)) + len(old) > 1:
                yield stem + old
                if not old and stem[-1] == stem[-2]:
                    yield stem[:-1]

    def is_verb(self, lemma: str) -> bool:
        """Whether the treebank has it as one, or the model's text has its participle."""
        if lemma == "be" or self.commonness(lemma, "VB")[0]:
            return lemma not in lexicon.DETERMINERS
        return self.language.share(self.inflected(lemma, "VBG")) > 0 and not self.is_function_word(lemma)

    def is_mostly_noun(self, lemma: str) -> bool:
        tagset = self.inflector.resolver.tagset if self.inflector.resolver else None
        nouns, verbs = (
            sum(tagset.sightings(lemma, (tag, None, None)).values()) if tagset else 0 for tag in ("NOUN", "VERB")
        )
        return nouns > verbs

    def is_function_word(self, word: str) -> bool:
        """Whether the treebank mostly has it as one, or as an adverb or a pronoun."""
        seen = self.inflector.resolver.tagset.sightings(word, (None, None, None)) if self.inflector.resolver else {}
        return 10 * sum(count for tags, count in seen.items() if tags[0] in ("NOUN", "VERB")) < sum(seen.values())

    def commonness(self, lemma: str, xpos: str) -> tuple[bool, float, int]:
        is_seen = any(tags[0] == tags_for(xpos)[0] for tags in self.inflector.speller.table.tags_of.get(lemma, ()))
        return is_seen, self.language.share(lemma), -len(lemma)

    @cached_property
    def irregular(self) -> dict[tuple[str, str], list[str]]:
        """The lemmas of each form that the treebank or the lexicon lists, for nouns and for verbs."""
        speller, found = self.inflector.speller, dict[tuple[str, str], list[str]]()
        tables = [
            (tags, {lemma: forms[0] for lemma, forms in each.items()}) for tags, each in speller.table.forms.items()
        ]
        tables += [(tags, cell.exceptions) for tags, cell in speller.paradigms.cells.items()]
        for (upos, _, feats), forms in tables:
            for lemma, form in forms.items() if upos in ("VERB", "NOUN") and TYPO not in (feats or "") else ():
                found.setdefault((form, "VB" if upos == "VERB" else "NN"), []).append(lemma)
        return found
