"""Forms that follow from a rule of English, and that no table of single words can hold."""

import re
from collections.abc import Callable, Mapping

from . import lexicon

Spell = Callable[[str], str]  # gives a single lower-cased lemma the form that is wanted

DEGREES = {"Cmp": (0, "more"), "Sup": (1, "most")}
SYLLABLES = re.compile(r"[aeiouy]+")
PARTICIPLE = re.compile(r"..[^e]ed$")
SILENT_E = re.compile(r"(?<=[^aeiouy])(?<![^aeiouyl]l)e$")
# A noun with what follows it in a compound: son-in-law, point of view, runner-up, attorney general.
HEAD_FIRST = re.compile(
    r"""(?x) (?P<start> | .*?[- ] ) (?P<head> [^\W\d]+ )
    (?P<end> [- ] (?:in|of|at) [- ] .+ | (?<=er) - (?:up|on|by|in|out) | [- ] (?:elect|martial|laureate)
    | (?<!major) [- ] general )"""
)
ACRONYM = re.compile(r".*(?:[A-Z]{2}|\d)|[A-Z]")
TWO_WORD_VERB = re.compile(r"(?P<start>)(?P<head>\S+)(?P<end> .+)")
HEAD_LAST = re.compile(r"(?P<start>.* )(?P<head>\S+)(?P<end>)")


def is_inflectable(adjective: str, is_adverb: bool = False) -> bool:
    """Whether it takes -er and -est: it has one syllable, or two of which the last is light."""
    if adjective in lexicon.IRREGULAR_DEGREES or adjective in lexicon.ALSO_INFLECTED:
        return True
    if adjective in lexicon.NEVER_INFLECTED or not adjective.isalpha() or PARTICIPLE.search(adjective):
        return False
    count = len(SYLLABLES.findall(SILENT_E.sub("", adjective)))
    if adjective.endswith("y") and not (is_adverb and adjective.endswith("ly")):
        return count - adjective.startswith("un") <= 2
    return count <= 1


def degree_word(lemma: str, upos: str | None, degree: str | None) -> str | None:
    """`more` or `most`, if the word needs one for that degree."""
    is_compared = lemma in lexicon.DEGREE_WORDS or any(lemma in forms for forms in lexicon.IRREGULAR_DEGREES.values())
    if degree not in DEGREES or is_compared or is_inflectable(lemma, upos == "ADV"):
        return None
    return DEGREES[degree][1]


def ruled_form(lemma: str, upos: str | None, feats: Mapping[str, str], spell: Spell) -> str | None:
    """The lower-cased form, or None where a table of single words knows best."""
    small, parts = lemma.lower(), None
    if upos in ("ADJ", "ADV") and (degree := feats.get("Degree")) in DEGREES:
        if small in lexicon.IRREGULAR_DEGREES:
            return lexicon.IRREGULAR_DEGREES[small][DEGREES[degree][0]]
        return f"{more} {small}" if (more := degree_word(small, upos, degree)) else None
    if upos in ("NOUN", "PROPN") and feats.get("Number") == "Plur":
        if any(small in words for words in (lexicon.UNCOUNTABLE, lexicon.ALWAYS_PLURAL, lexicon.UNITS)):
            return small
        if small == "person":
            return "people"
        if ACRONYM.fullmatch(lemma):
            return small + ("es" if lemma.endswith("S") else "s")
        parts = HEAD_FIRST.fullmatch(small) or HEAD_LAST.fullmatch(small)
    elif upos == "VERB":
        parts = TWO_WORD_VERB.fullmatch(small)
    return parts and parts["start"] + spell(parts["head"]) + parts["end"]


def pronoun_form(lemma: str, role: int, feats: Mapping[str, str]) -> str:
    """The form of a personal pronoun, whichever of its forms the lemma is."""
    name = lexicon.PRONOUN_OF[lemma]
    if feats.get("Number") == "Plur" or lemma == "yourselves":
        name = lexicon.PLURAL_PRONOUNS.get(name, name)
        if (name, role) == ("you", lexicon.REFLEXIVE):
            return "yourselves"
    return lexicon.PRONOUNS[name][role]
