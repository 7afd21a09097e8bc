"""The English words that other code must know by name, and how English reads letters and numbers aloud."""

import re
from unicodedata import normalize

SUPPORT = "do"  # the auxiliary that a negation or a question calls for
EMPHATIC = f"Auxiliary={SUPPORT}"  # the feature that it stands for otherwise
QUESTION_WORDS = ["how", "what", "when", "where", "which", "who", "whom", "whose", "why"]
RELATIVE_TAGS = ("WDT", "WP")  # the XPOS of relative pronouns
POSSESSIVES = {"i": "my", "you": "your", "he": "his", "she": "her", "it": "its", "we": "our", "they": "their"}
DEEP_POSSESSIVE = "my"  # The shared task's deep files write the others as plain pronouns.
CLITICS = "(?i:n['’]t|['’](?:s|m|d|re|ve|ll))"  # as a regular expression

# Modals and negative words, which treebanks give no such feature; and `like`, which a search may take for the verb.
MEANINGFUL = frozenset(
    {"can", "could", "may", "might", "must", "shall", "should", "would"}
    | {"against", "like", "nor", "unless", "without"}
)

START = re.compile(r"(\d+)|[^\W\d_]+")
# Capitals that can be said as a word: NASA and SCUBA, or three with a vowel in the middle, as LAN has.
SAID_AS_WORD = re.compile(
    r"(?:[^AEIOU]|S[CKLMNPTWH]R?|[BCFGP][LR]|[DT]R|[CTPW]H)?[AEIOU](?!A)..+|[^AEIOU][AEIOU][^AEIOU]"
)
SPELT_OUT = frozenset(["HIV", "LED", "SUV", "SOS", "SEC", "MIT", "RAF", "FAQ", "SAT", "MOT", "FOB", "NOC", "MEP"])
MAX_READ = 40  # characters


def as_read(text: str) -> str:
    """The part that is read first: `x` of x-ray, `f` of FBI, `m` of mRNA, `18` of 18000 and of the year 1850."""
    if not (found := START.search(normalize("NFD", text[:MAX_READ]))):
        return ""
    if digits := found[1]:
        return digits[: 2 if len(digits) == len("1850") and digits[1] != "0" else (len(digits) - 1) % 3 + 1]
    letters = found[0].removesuffix("s") if found[0][:-1].isupper() and len(found[0]) > len("As") else found[0]
    is_said = (
        SAID_AS_WORD.fullmatch(letters) and letters not in SPELT_OUT and (len(letters) > 3 or letters[0] not in "AEIOU")
    )
    is_spelt = not is_said if letters.isupper() else letters[0].islower() and letters[1:2].isupper()
    return letters[0].lower() if is_spelt else letters.lower()
