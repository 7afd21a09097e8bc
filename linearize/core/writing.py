"""Classes of characters in written text, each as the inside of a regular expression's brackets; and NFC."""

import re
from unicodedata import normalize

STOPS = ".,;:!?…。、，；：！？،؛؟।॥"
OPENERS = "([{„‚¿¡「『（［｛《【〈〔"
CLOSERS = ")]}」』）］｝》】〉〕"
QUOTES = '"“”«»‹›'  # languages differ on which way these face
SINGLE_QUOTES = "'‘’`"
DASHES = "—―"
EMOJI = "\u2600-\u27bf\u2b50-\u2b55\u231a-\u23ff\U0001f000-\U0001faff"
EMOJI_MODIFIERS = "\u200d\ufe0f\U000e0020-\U000e007f"
# Scripts without spaces between words: Thai and Lao, Burmese, Khmer, kana, Han, and their full-width marks.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff9f"
UNSPACED += "\U00020000-\U000323af"
SENTENCE_ENDS = ".!?。！？؟।॥"

MAX_PIECE = 128  # characters
PIECE = re.compile(rf"\S{{1,{MAX_PIECE}}}")


def composed(text: str) -> str:
    """Unicode's NFC. Sorting a run of accents takes time by its square, so a very long word is taken in pieces."""
    if len(text) <= MAX_PIECE or text.isascii():
        return normalize("NFC", text)
    return PIECE.sub(lambda piece: normalize("NFC", piece[0]), text)
