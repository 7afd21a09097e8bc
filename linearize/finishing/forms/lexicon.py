"""Reading lexicons: a lemma, a form, and UD features or UniMorph tags on each line, separated by tabs."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from linearize.core.errors import input_error
from linearize.storage.files import FilePath, source_name
from linearize.storage.lines import read_lines
from .tags import Tags, features, with_features

ONSET = "Onset"  # the feature that gives a form's first sound
UPOS = re.compile("ADJ|ADP|ADV|AUX|CCONJ|DET|INTJ|NOUN|NUM|PART|PRON|PROPN|PUNCT|SCONJ|SYM|VERB|X")
UNIMORPH_CLASSES = {"N": "NOUN", "V": "VERB", "PRO": "PRON", "ART": "DET", "CONJ": "CCONJ", "COMP": "SCONJ"}
UNIMORPH_VERBS = {"V.PTCP": "Part", "V.CVB": "Conv", "V.MSDR": "Vnoun", "NFIN": "Inf", "FIN": "Fin"}
UNIMORPH_FEATURES = {
    "Animacy": "ANIM:Anim INAN:Inan HUM:Hum",
    "Aspect": "IPFV:Imp PFV:Perf PRF:Perf PROG:Prog HAB:Hab PROSP:Prosp",
    "Case": "NOM:Nom ACC:Acc GEN:Gen DAT:Dat INS:Ins ABL:Abl VOC:Voc LOC:Loc ESS:Loc ERG:Erg ABS:Abs PRT:Par COM:Com "
    "TRANS:Tra PRIV:Abe FRML:Ess IN+ESS:Ine IN+ABL:Ela IN+ALL:Ill AT+ESS:Ade AT+ABL:Abl AT+ALL:All",
    "Definite": "DEF:Def INDF:Ind NDEF:Ind",
    "Degree": "CMPR:Cmp SPRL:Sup",
    "Gender": "MASC:Masc FEM:Fem NEUT:Neut",
    "Mood": "IND:Ind SBJV:Sub IMP:Imp COND:Cnd POT:Pot OPT:Opt OBLIG:Nec",
    "Number": "SG:Sing PL:Plur DU:Dual",
    "Person": "1:1 2:2 3:3",
    "Polarity": "POS:Pos NEG:Neg",
    "Polite": "FORM:Form INFM:Infm",
    "Tense": "PRS:Pres PST:Past FUT:Fut",
    "Voice": "ACT:Act PASS:Pass MID:Mid CAUS:Cau",
}
UNIMORPH = {
    tag: {name: value}
    for name, pairs in UNIMORPH_FEATURES.items()
    for tag, value in (pair.split(":") for pair in pairs.split())
} | {
    f"PSS{person}{letter}": {"Number[psor]": number, "Person[psor]": person}
    for person in "123"
    for letter, number in (("S", "Sing"), ("P", "Plur"))
}


class Lexicon(NamedTuple):
    forms: dict[Tags, list[tuple[str, str]]]  # Pairs of lemma and form; a lemma's first form is preferred.
    onsets: dict[str, str]


def read_lexicon(paths: Iterable[FilePath], encoding: str | None = None) -> Lexicon:
    lexicon = Lexicon(defaultdict(list), {})
    parsed: dict[str, Tags] = {}
    for path in paths:
        is_empty = True
        for number, line in enumerate(read_lines(path, encoding), 1):
            if not line.strip() or line.startswith("# "):
                continue
            fields, is_empty = [field.strip() for field in line.strip().split("\t")], False
            if len(fields) != len(("lemma", "form", "features")) or not all(fields):
                cause = "this is not a lemma, a form and features; give those three, separated by tabs"
                raise input_error(source_name(path), number, cause)
            lemma, form, description = fields
            if not (tags := parsed.get(description) or parse_tags(description)):
                cause = f"{description[:50]!r} has no known tag; write NOUN|Number=Plur, or N;PL as UniMorph does"
                raise input_error(source_name(path), number, cause)
            parsed[description] = tags
            if ONSET in features(tags):
                lexicon.onsets.setdefault(form.lower(), features(tags)[ONSET])
            else:
                lexicon.forms[tags].append((lemma, form))
        if is_empty:
            raise input_error(source_name(path), None, "the file has no forms; give a lexicon")
    return lexicon


def parse_tags(description: str) -> Tags | None:
    items = description.replace(";", " ").replace("|", " ").split()
    upos, feats, other = None, dict[str, str](), []
    for item in items:
        name, _, value = item.partition("=")
        if value:
            feats[name] = value
        elif UPOS.fullmatch(item) or item in UNIMORPH_CLASSES:
            upos = UNIMORPH_CLASSES.get(item, item)
        elif item in UNIMORPH_VERBS:
            upos, feats["VerbForm"] = upos or "VERB", UNIMORPH_VERBS[item]
        elif item in UNIMORPH:
            feats |= UNIMORPH[item]
        else:
            # An unknown tag becomes a feature, to keep the form apart from those without it.
            other.append(f"{item}=Yes")
    if "V" in items and feats.keys() & {"Tense", "Mood", "Person"}:
        feats.setdefault("VerbForm", "Fin")
    if "V" in items and "Person" in feats:
        feats.setdefault("Mood", "Ind")
    return with_features((upos, None, None), [*map("=".join, feats.items()), *other]) if upos or feats else None
