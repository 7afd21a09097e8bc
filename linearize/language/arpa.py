"""Reading an n-gram model in the ARPA format."""

import math
import re
from itertools import pairwise

import numpy as np

from linearize.core.errors import InputError, input_error
from linearize.storage.files import FilePath, source_name
from linearize.storage.lines import read_lines
from ._ngram import Ngram
from .kneser_ney import Scored, build_trie

MAX_ORDER = 6
MARKERS = ("<unk>", "<s>", "</s>")  # in the order of their ids
UNLISTED_LOGPROB = -7.0  # of a marker that the file lacks
COUNT_LINE = re.compile(r"ngram\s+(\d+)\s*=\s*(\d+)")
SECTION_LINE = re.compile(r"\\(\d+)-grams:")
FIELD = re.compile(r"[^ \t]+")

Table = dict[tuple[int, ...], tuple[float, float]]  # n-gram -> log probability, back-off


def read_arpa(path: FilePath) -> tuple[list[str], Ngram]:
    """The words, by id, and the model."""
    listed: dict[str, int] = {}  # Each word's number in the tables.
    tables = read_tables(path, listed)
    for marker in MARKERS:
        # Some toolkits spell the markers in capitals; beside the usual spelling, that is an ordinary word.
        spelling = marker.upper() if marker not in listed and marker.upper() in listed else marker
        listed[marker] = listed.pop(spelling, len(listed))
        tables[0].setdefault((listed[marker],), (UNLISTED_LOGPROB, 0.0))
    words = [word for word in listed if word not in MARKERS]
    ids = np.argsort([listed[word] for word in (*MARKERS, *words)])
    add_missing_parts(tables)
    levels = []
    below: dict[tuple[int, ...], int] = {(): 0}
    for table in tables:
        prefixes = np.array([below[ngram[:-1]] for ngram in table], np.int64)
        lasts = ids[[ngram[-1] for ngram in table]]
        order = np.lexsort((lasts, prefixes))
        logprobs, backoffs = np.array(list(table.values())).reshape(-1, 2)[order].T
        levels.append(Scored(prefixes[order], lasts[order], logprobs, backoffs))
        below = dict(zip(table, np.argsort(order).tolist(), strict=True))
    # Models for speech often have every word in capitals, and look-ups fall back on lower case.
    return [*MARKERS, *(map(str.lower, words) if "".join(words).isupper() else words)], build_trie(levels)


def read_tables(path: FilePath, ids: dict[str, int]) -> list[Table]:
    announced: list[int] = []
    tables: list[Table] = []
    source, number = source_name(path), None
    for number, raw in enumerate(read_lines(path), 1):
        line = raw.strip(" \t")
        try:
            if line == "\\end\\" and tables:
                if (found := [len(table) for table in tables]) != announced:
                    raise InputError(f"the header announces {announced} n-grams, but there are {found}; mend the file")
                return tables
            if match := SECTION_LINE.fullmatch(line):
                if int(match[1]) != len(tables) + 1 or len(tables) == MAX_ORDER:
                    raise InputError(f"a section of {match[1]}-grams; give orders from 1 to at most {MAX_ORDER}")
                tables.append({})
            elif tables and line:
                ngram, scores = parse_entry(line, len(tables), ids)
                tables[-1][ngram] = scores
            elif match := COUNT_LINE.fullmatch(line):
                announced.append(int(match[2]))
        except InputError as error:
            raise input_error(source, number, str(error)) from None
    raise input_error(source, number, "the file ends before \\end\\; give a whole model in the ARPA format")


def parse_entry(line: str, order: int, ids: dict[str, int]) -> tuple[tuple[int, ...], tuple[float, float]]:
    fields = FIELD.findall(line)
    try:
        logprob, backoff = map(float, [fields[0], *(fields[order + 1 :] or ["0"])])
    except ValueError:
        logprob = backoff = math.nan
    if len(fields) <= order or math.isnan(logprob + backoff):
        raise InputError(f"this is not a {order}-gram; give a log probability, the words, and perhaps a back-off")
    words = fields[1 : order + 1]
    if order == 1:
        ids.setdefault(words[0], len(ids))
    try:
        return tuple([ids[word] for word in words]), (logprob, backoff)
    except KeyError as error:
        raise InputError(f"the word {error} is not among the 1-grams; list it there") from None


def add_missing_parts(tables: list[Table]) -> None:
    """Pruning may have removed an n-gram's prefix or suffix; the trie needs both, with their backed-off scores."""

    def logprob(ngram: tuple[int, ...]) -> float:
        if entry := tables[len(ngram) - 1].get(ngram):
            return entry[0]
        return tables[len(ngram) - 2].get(ngram[:-1], (0, 0))[1] + logprob(ngram[1:])

    for upper, lower in pairwise(reversed(tables)):
        for ngram in upper:
            for part in (ngram[:-1], ngram[1:]):
                if part not in lower:
                    lower[part] = (logprob(part), 0.0)
