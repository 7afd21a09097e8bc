"""Reading and writing formats that have a row for each word and a blank line after each sentence.

split_blocks() cuts lines into sentences without judging them, so that a bad one spoils no other. It finds the columns
of all their tidy rows without the GIL, which leaves only comments and unusual rows to Python:

    parse_block(Block(["# sent_id = a", "1 Hi _ _ _ _ 0 root _ _"]), "file", first=1)  # Sentence("Hi", id="a")
"""

from cpython.bytearray cimport PyByteArray_Resize
from libc.stdlib cimport free
from libc.string cimport memchr, memcmp, memcpy

from linearize.core._kernel cimport Kernel
from linearize.core._memory cimport NONE, resize
from linearize.core._table cimport Row, Table, as_table, empty_table, word_of
from linearize.core._text cimport Text, has_space, skip, string_of, text_of, up_to
from linearize.core._word cimport Word

import re

from linearize.core._kernel import Series
from linearize.core._word import split_phrase
from linearize.core.errors import InputError, LayoutError, input_error
from linearize.storage.lines import MAX_LINE, MAX_LINES, OVERLONG
from linearize.core.sentence import NO_BREAKS, NO_MARKUP, Markup, located_sentence

cdef enum:
    ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC, WIDTH
    MAX_DIGITS = 10

COLUMNS = WIDTH
cdef str ENDS = " \t" + NO_BREAKS  # of a line, that are passed over
cdef Text TAB = Text(b"\t", 1), INPUT_ID = Text(b"InputId=", 8), OUTPUT = Text(b"Output", 6)
cdef Text LIN = Text(b"lin=", 4), ORIGINAL_ID = Text(b"original_id=", 12)
PHRASE_HEAD, POSITION, BEFORE = "PhraseHead=", "OutputPosition=", "OutputBefore="
PLACE, NUMBERS = re.compile(r"[-+]?[0-9]{1,8}"), re.compile(r"[0-9]{1,8}( *, *[0-9]{1,8})*")
DECLARED_COLUMNS = re.compile(r"#\s*global\.columns")
COLUMN_NAMES = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC".split()
SENT_ID = re.compile(r"#\s*sent_id\s*=\s*(.*\S)")
NOT_A_WORD = re.compile(r"([0-9]{1,8})([-.])([0-9]{1,8})")  # a range or an empty node


cdef struct Line:
    Text text, deps
    int id  # of a tidy row that says no more than `row` does; else 0
    Row row
    bint is_word  # once it is parsed


cdef class Block(Kernel):
    """A sentence's lines. To Python it is an iterable of them."""

    cdef readonly bytes content  # in UTF-8; None if the lines are not text
    cdef readonly bint may_be_of_task  # whether a row may have a feature of the surface realisation task
    cdef list faulty  # the lines, if they are not text
    cdef Text text
    cdef Line* lines
    cdef int count

    def __init__(self, list lines not None):
        self.count = len(lines)
        try:
            self.content = "\n".join(lines).encode()
            self.text = Text(self.content, len(self.content))
        except UnicodeEncodeError:
            pass
        if self.content is None or memchr(self.text.start, 0, self.text.size):
            self.content, self.faulty, self.count = None, lines, 0

    def __dealloc__(self):
        free(self.lines)

    def __iter__(self):
        return iter(self.faulty or self.content.decode().split("\n"))

    cdef bint work(self, long long work) except -1 nogil:
        cdef Text rest = self.text
        cdef int index
        if self.lines == NULL:
            resize(&self.lines, self.count, sizeof(Line))
            for index in range(self.count):
                rest = skip(rest, read_line(rest, &self.lines[index]) + 1)
            self.may_be_of_task = contains(self.text, LIN) or contains(self.text, ORIGINAL_ID)
        return True


cdef Py_ssize_t read_line(Text rest, Line* line) noexcept nogil:
    """Return the line's size. One that ends in another character than ASCII's may end in a no-break space."""
    cdef const char* end = <const char*>memchr(rest.start, ord("\n"), rest.size)
    cdef Text[WIDTH] cut
    line.text, line.id = Text(rest.start, end - rest.start if end else rest.size), 0
    if cut_row(line.text, cut) and not line.text.start[line.text.size - 1] & 0x80 and read_row(cut, &line.row):
        if not has_space(cut[FORM]) and not contains(cut[MISC], OUTPUT):
            line.id, line.deps = read_number(cut[ID]), cut[DEPS]
    return line.text.size


cdef bint contains(Text text, Text part) noexcept nogil:
    """Look for the part's last character first, as that is the rare one."""
    cdef const char* last = text.start + part.size - 1
    cdef const char* end = text.start + text.size
    while last < end:
        last = <const char*>memchr(last, part.start[part.size - 1], end - last)
        if last == NULL or not memcmp(last - (part.size - 1), part.start, part.size):
            return last != NULL
        last += 1
    return False


cdef list cut_up(list records):
    Series([block for _, block in records]).advance(0)
    return records


def split_blocks(batches, bint comments_wait=True):
    """For each batch of lines, the blocks that it completes: a first line's number and the Block.

    With `comments_wait`, comments that stand alone join the next block.
    """
    cdef list block = [], found
    cdef str line
    cdef long long number = 0, first = 0, size = 0, max_size = MAX_LINE, max_lines = MAX_LINES
    cdef bint has_rows = False, refused = False
    for batch in batches:
        found = []
        for line in batch:
            number += 1
            if not line or line.isspace():
                if has_rows or not comments_wait:
                    if block:
                        found.append((first, Block(block)))
                    block, size, has_rows, refused = [], 0, False, False
                elif block and len(block) < max_lines:
                    block.append("")
            elif not refused:
                first = first if block else number
                block.append(line)
                size += len(line)
                has_rows = has_rows or line[0] != "#"
                if size > max_size or len(block) > max_lines or line is OVERLONG:
                    found.append((first, Block([OVERLONG])))
                    block, has_rows, refused = [], True, True
        yield cut_up(found)
    if block:
        yield cut_up([(first, Block(block))])


cdef inline Text given(Text column) noexcept nogil:
    return Text(NULL, 0) if column.size == 1 and column.start[0] == b"_" else column


cdef inline int read_number(Text column) noexcept nogil:
    """-1 for anything but a modest whole number."""
    cdef int i, number = 0
    for i in range(column.size):
        if not b"0" <= column.start[i] <= b"9" or number > 10_000_000:
            return -1
        number = 10 * number + (column.start[i] - ord("0"))
    return number


cdef bint cut_row(Text line, Text* columns) noexcept nogil:
    """Find the columns, and return whether the row is tidy: ten values, with just a tab between each two."""
    cdef int index
    cdef Text column
    for index in range(WIDTH):
        column = columns[index] = up_to(line, b"\t")
        if not column.size or column.start[0] == b" " or column.start[column.size - 1] == b" ":
            return False
        line = skip(line, column.size + 1)
    return line.size < 0


cdef list split_row(str line, object widths):
    """Spaces may stand for tabs, as long as no value has one."""
    cdef list columns = line.split("\t")
    cdef str column
    if len(columns) == 1:
        columns = [column for column in line.split(" ") if column]
    if len(columns) not in widths:
        wanted = f"{widths.start} or more" if isinstance(widths, range) else " or ".join(map(str, widths))
        apart = "" if "\t" in line else " if spaces separate them"
        cause = f"the row has {len(columns)} columns{apart}"
        raise InputError(f"{cause}; give {wanted}, separated by tabs, with _ for no value")
    if " " in line:
        columns = [column.strip(" ") for column in columns]
    for column in columns:
        if not column:
            raise InputError(f"column {columns.index('') + 1} is empty; write _ for no value")
    return columns


cdef bint read_row(const Text* columns, Row* row) noexcept nogil:
    """Return whether the HEAD is sound."""
    row[0] = Row(
        form=columns[FORM], lemma=given(columns[LEMMA]), upos=given(columns[UPOS]), xpos=given(columns[XPOS]),
        feats=given(columns[FEATS]), label=given(columns[DEPREL]), misc=given(columns[MISC]),
        head=NONE, phrase_head=NONE, lin=0, input_id=0, optional=False, has_choices=False, constrained=False,
    )
    if given(columns[HEAD]).start:
        row.head = read_number(columns[HEAD])
        return row.head >= 0
    return True


cdef Word read_marks(const Row* row):
    """The word, if it is more than its row: a phrase, or one with constraints. Else None."""
    cdef bint is_phrase = has_space(row.form), is_marked = contains(row.misc, OUTPUT)
    if not (is_phrase or is_marked):
        return None
    cdef Word word = word_of(row)
    if is_phrase:
        read_phrase_head(word)
    if is_marked and word.misc:
        read_constraints(word)
    return word


cdef int read_constraints(Word word) except -1:
    items = []
    for item in word.misc.split("|"):
        name, _, value = [part.strip(" ") for part in item.partition("=")]
        if name + "=" == POSITION:
            if not PLACE.fullmatch(value) or word.position is not None:
                raise InputError(f"MISC has {item!r}; give one OutputPosition: a place from 1, or from -1 at the end")
            word.position = int(value)
        elif name + "=" == BEFORE:
            if not NUMBERS.fullmatch(value):
                raise InputError(f"MISC has {item!r}; give the IDs of words, with commas between them")
            word.before = (*(word.before or ()), *map(int, value.split(",")))
        else:
            items.append(item)
    word.misc = "|".join(items) or None
    return 0


cdef int read_phrase_head(Word word) except -1:
    """A FORM with spaces is one word, unless MISC says otherwise."""
    items = word.misc.split("|") if word.misc else []
    marks = [item.removeprefix(PHRASE_HEAD) for item in items if item.startswith(PHRASE_HEAD)]
    word.phrase_head = read_number(text_of(marks[0])) if marks else 0
    if marks and word.phrase_head < 1:
        raise InputError(f"the PhraseHead is {marks[0]!r}; give the number of a word in FORM, from 1")
    word.misc = "|".join([item for item in items if not item.startswith(PHRASE_HEAD)]) or None
    return 0


def parse_block(Block block not None, str source, long long first, widths=(COLUMNS,), convert=None):
    """The sentence, or None if there are only comments. The block must be text.

    A row has one of the `widths`, the same as the others, and `convert` turns it into CoNLL-U's columns.
    """
    cdef list comments = [], ranges = [], empty_nodes = [], columns
    cdef list kept = [block.content]  # what the table points into
    cdef Table table = empty_table(block.count, kept)
    cdef Text[WIDTH] cut
    cdef dict marked = {}
    cdef str line
    cdef Line* found
    cdef Line each
    cdef long long number = first - 1
    cdef int index, covered = 0  # by ranges
    cdef bint enhanced = False
    sent_id = None
    block.work(0)
    try:
        for index in range(block.count):
            number, found = number + 1, &block.lines[index]
            found.is_word = found.id == table.length + 1 and convert is None
            if found.is_word:
                table.rows[table.length], table.length = found.row, table.length + 1
                enhanced = enhanced or given(found.deps).start
                continue
            line = string_of(found.text).strip(ENDS)
            if not line or line[0] == "#":
                if match := SENT_ID.match(line):
                    sent_id = match[1]
                elif DECLARED_COLUMNS.match(line) and line.partition("=")[2].split() != COLUMN_NAMES:
                    raise LayoutError("this is CoNLL-U Plus with other columns; give CoNLL-U's ten")
                if line:
                    comments.append(line)
                continue
            if convert is not None or not cut_row(text_of(line), cut):
                columns = split_row(line, widths)
                widths, line = (len(columns),), "\t".join(convert(columns) if convert else columns)
                cut_row(text_of(line), cut)
            if read_number(cut[ID]) == table.length + 1:
                if not read_row(cut, &table.rows[table.length]):
                    raise InputError(f"the HEAD is {string_of(cut[HEAD])!r}; give a word's ID, 0 for the root, or _")
                if word := read_marks(&table.rows[table.length]):
                    marked[table.length] = word
                table.length += 1
                kept.append(line)
                found.is_word, found.deps, enhanced = True, cut[DEPS], enhanced or given(cut[DEPS]).start
                continue
            columns = line.split("\t")
            if not table.length and columns[ID].upper() == "ID":
                if columns[FORM].upper() not in ("FORM", "WORD", "TOKEN") or columns[HEAD].upper() not in ("HEAD", "_"):
                    raise LayoutError("this header row names other columns than the format has; reorder or rename them")
            elif not (match := NOT_A_WORD.fullmatch(columns[ID])):
                cause = f"the ID is {columns[ID][:20]!r}, not {table.length + 1}"
                raise InputError(f"{cause}; number the words from 1, with a blank line after each sentence")
            elif match[2] == ".":
                if int(match[1]) != table.length or columns[ID] in [node[ID] for node in empty_nodes]:
                    raise InputError(f"the empty node {columns[ID]} is out of place; put it once, after its word")
                empty_nodes.append(columns)
            elif covered < table.length + 1 == int(match[1]) <= int(match[3]):
                covered, range_line = int(match[3]), number
                ranges.append((table.length, covered, columns))
            else:
                raise InputError(f"the range {columns[ID]} is out of place; put it once, before its words")
        if covered > table.length:
            number = range_line
            raise InputError("the range runs past the sentence's last word; shorten it")
    except InputError as error:
        raise input_error(source, number, str(error), type(error)) from None
    if not table.length:
        return None
    index = 0
    while not block.lines[index].is_word:
        index += 1
    numbers, markup = range(first + index, number + 1), NO_MARKUP
    if index + table.length < block.count:
        numbers = [first + index for index in range(block.count) if block.lines[index].is_word]
    if comments or ranges or empty_nodes or enhanced:
        deps = [string_of(each.deps) for each in block.lines[:block.count] if each.is_word] if enhanced else ()
        markup = Markup(comments, ranges, empty_nodes, deps)
    words = [marked.get(at, word) for at, word in enumerate(table)] if marked else table
    return located_sentence(words, sent_id, source, numbers, markup)


cdef str write_marks(Word word):
    """MISC, with what only that column can say of a word."""
    cdef list items = [word.misc] if word.misc else []
    if " " in word.form and word.phrase_head != 0:
        items.append(f"{PHRASE_HEAD}{word.phrase_head or len(split_phrase(word.form))}")
    if word.position:
        items.append(f"{POSITION}{word.position}")
    if word.before:
        items.append(BEFORE + ",".join(map(str, word.before)))
    return "|".join(items)


cdef inline char* put(char* end, Text text) noexcept:
    if text.size:
        memcpy(end, text.start, text.size)
    return end + text.size


cdef char* put_number(char* end, unsigned number) noexcept:
    if number >= 10:
        end = put_number(end, number // 10)
    end[0] = ord("0") + number % 10
    return end + 1


cdef inline char* put_column(char* end, Text value) noexcept:
    """A tab and the value; _ if it is blank."""
    cdef Py_ssize_t blank = 0
    while blank < value.size and value.start[blank] == b" ":
        blank += 1
    end[0] = b"\t"
    return put(end + 1, value if blank < value.size else Text(b"_", 1))


cdef char* put_row(char* end, int number, const Row* row, Text deps, Text misc) noexcept:
    end = put_column(put_column(put_number(end, number), row.form), row.lemma)
    end = put_column(put_column(put_column(end, row.upos), row.xpos), row.feats)
    end = put(end, Text(b"\t_", 2)) if row.head == NONE else put_number(put(end, TAB), row.head)
    end = put_column(put_column(end, row.label), deps)
    if row.input_id:
        end = put(put(put(end, TAB), misc), Text(b"|", misc.size > 0))
        return put_number(put(end, INPUT_ID), row.input_id)
    return put_column(end, misc)


def write_rows(words, deps):
    """CoNLL-U's rows, each with its line end. `deps` has each word's DEPS, or is empty."""
    cdef Table table = as_table(words)
    cdef bytearray content = bytearray()
    cdef const Row* row
    cdef Text arcs, misc
    cdef Py_ssize_t index, size = 0, room
    cdef char* end
    for index in range(table.length):
        row, marks, column = &table.rows[index], None, deps[index] if deps else None
        if row.constrained or has_space(row.form):
            marks = write_marks(table.words()[index])
        arcs, misc = text_of(column), row.misc if marks is None else text_of(marks)
        room = row.form.size + row.lemma.size + row.upos.size + row.xpos.size + row.feats.size + row.label.size
        room += arcs.size + misc.size + 3 * MAX_DIGITS + 2 * WIDTH + INPUT_ID.size
        if size + room > len(content):
            PyByteArray_Resize(content, 2 * (size + room))
        end = put_row(<char*>content + size, index + 1, row, arcs, misc)
        size = put(end, Text(b"\n", 1)) - <char*>content
    return string_of(Text(content, size))
