"""Builds a token from its word alone, before the bag places it in the tree.

For the row of "Dogs", a NOUN, read_unit() hashes the form and the tag, finds "dogs" in the n-gram models, notes the
capital, and guesses NNS. A plain row needs no GIL for that. Python composes and lower-cases what is beyond ASCII.
"""

from libc.math cimport logf
from libc.stdlib cimport qsort
from libc.string cimport memcmp, strlen

from linearize.core._hashing cimport atom_t, fold, string_atom
from linearize.core._memory cimport NONE
from linearize.core._table cimport row_of
from linearize.core._text cimport Text, count_characters, has_space, is_ascii, skip, string_of, text_atom, text_of
from linearize.core._text cimport up_to
from linearize.core._word cimport choose
from linearize.language._language cimport Language
from linearize.language._lexicon cimport TagDictionary
from linearize.language._spelling cimport SMALL, Spelling, spell_text
from ._bag cimport FREE, HABITS, MAX_TAG_FEATURES, NAME, ROOT, SMALL_LEMMA, UNSEEN_LABEL, UNSEEN_UPOS, UNSEEN_XPOS
from ._bag cimport Choice

from linearize.core import writing
from linearize.core._word import split_phrase

cdef Row UNANNOTATED = row_of(Word(None))
cdef atom_t PROPN = string_atom("PROPN")
cdef int MAX_SIGHTINGS = 3


cdef enum:
    MAX_PLAIN = 256  # letters of a form that is lower-cased on the stack


# A word's form and lemma, composed as Unicode's NFC has them.
cdef struct Written:
    Text form, lower
    atom_t lemma
    bint has_small_lemma


cdef bint is_plain(const Row* row) noexcept nogil:
    """Whether it is one word in ASCII, without choices."""
    if row.has_choices or row.form.size > MAX_PLAIN:
        return False
    return is_ascii(row.form) and is_ascii(row.lemma) and not has_space(row.form)


cdef inline str composed(Text text):
    return string_of(text) if is_ascii(text) else writing.composed(string_of(text))


cdef void read_features(Text feats, Token* token) noexcept nogil:
    cdef int i
    cdef Text tag_feature
    token.inflection = feature_atom(feats, b"Case=") + feature_atom(feats, b"PronType=")
    token.inflection += feature_atom(feats, b"VerbForm=")
    for i in range(MAX_TAG_FEATURES):
        if feats.size >= 0:
            tag_feature = up_to(feats, b"|")
            token.tag_features[i], feats = text_atom(tag_feature), skip(feats, tag_feature.size + 1)


cdef inline atom_t feature_atom(Text feats, const char* name) noexcept nogil:
    cdef Py_ssize_t start, size = strlen(name)
    for start in range(feats.size - size + 1):
        if feats.start[start] == name[0] and not memcmp(feats.start + start, name, size):
            return text_atom(up_to(skip(feats, start), b"|"))
    return 0


cdef void read_word(Bag bag, Language language, const Row* row, Written written, Token* token) noexcept nogil:
    """Fill in all but the token's place in the tree. Its signature is that of a single word so far."""
    cdef Spelling* spelling = &token.spelling
    token.given, token.upos, token.xpos = row, text_atom(row.upos), text_atom(row.xpos)
    token.label, token.feats, token.lemma = text_atom(row.label), text_atom(row.feats), written.lemma
    token.text = token.text or text_atom(written.form)
    token.signature = fold(fold(fold(token.text, token.upos), token.xpos), row.head == 0)
    token.signature = fold(fold(fold(token.signature, token.label), token.lemma), token.feats)
    if language.delexicalized:
        token.lemma = token.xpos = 0
    else:
        spell_text(written.form, written.lower, spelling)
    token.word = language.lexicon.word_atom(spelling)
    token.lexeme = token.lemma or spelling.lower
    token.letters = 0 if language.delexicalized else count_characters(written.form)
    token.lemma = token.lemma if token.word == spelling.lower else 0
    token.word_id = language.word_ids.get(spelling.form) or language.word_ids.get(spelling.lower)
    token.word_class = language.classes.get_class(spelling)
    if spelling.case != SMALL:  # The word's own lemma and tag say more of its habit than the counts from text do.
        token.capital = HABITS * spelling.case + (
            SMALL_LEMMA if written.has_small_lemma else NAME if token.upos == PROPN
            else language.capitals.get(spelling.lower)
        )
        bag.cased = True
    read_tags(language, row, token)
    bag.has_unseen |= token.unseen
    if token.feats:
        read_features(row.feats, token)


cdef void read_tags(Language language, const Row* row, Token* token) noexcept nogil:
    """Forget the tags and labels that the model never saw, and guess the tags that are missing."""
    if token.upos and not language.known_upos.get(token.upos):
        token.upos, token.unseen = 0, token.unseen | UNSEEN_UPOS
    if token.xpos and not language.known_xpos.get(token.xpos):
        token.xpos, token.unseen = 0, token.unseen | UNSEEN_XPOS
    token.tagged = token.upos != 0 or token.xpos != 0
    token.matching = language.lexicon.matching_tags(token.upos, token.xpos)
    language.lexicon.guess(&token.spelling, token.word_class, token.matching, &token.guesses)
    token.upos = token.upos or language.lexicon.upos[token.guesses.tags[0]]
    token.xpos = token.xpos or language.lexicon.xpos[token.guesses.tags[0]] or token.upos
    cdef Text relation = up_to(row.label, b":")
    token.relation = token.label if relation.size == row.label.size else text_atom(relation)
    if token.label and not language.known_labels.get(token.label):
        token.label = token.relation = token.relation if language.known_labels.get(token.relation) else 0
        token.unseen |= UNSEEN_LABEL


cdef void read_arc(const Row* row, Token* token) noexcept nogil:
    cdef int lin = mark_of(row)
    token.size, token.form_count, token.optional = 1, 1, row.optional and not lin
    token.head = FREE if row.head == NONE else ROOT if row.head == 0 else row.head - 1
    if token.part_count or lin:
        token.signature = fold(fold(fold(token.signature, token.part_count), token.head_part), lin)


cdef void read_plain(Bag bag, const Row* row, Token* token) noexcept nogil:
    cdef char lower[MAX_PLAIN]
    cdef int i
    for i in range(row.form.size):
        lower[i] = row.form.start[i] | 0x20 * (b"A" <= row.form.start[i] <= b"Z")
    cdef bint is_small = row.lemma.size and b"a" <= row.lemma.start[0] <= b"z"
    cdef Written written = Written(row.form, Text(&lower[0], row.form.size), text_atom(row.lemma), is_small)
    read_word(bag, bag.language, row, written, token)
    read_arc(row, token)
    token.spelt = token.text


cdef int read_string(Bag bag, const Row* row, str form, Token* token) except -1:
    cdef str lower = form.lower(), lemma = composed(row.lemma)
    cdef bint is_small = lemma is not None and string_of(row.lemma)[:1].islower()
    read_word(bag, bag.language, row, Written(text_of(form), text_of(lower), string_atom(lemma), is_small), token)
    return 0


cdef int read_unit(Bag bag, const Row* row, Token* token) except -1:
    """Fill in the token for any word or phrase."""
    if is_plain(row):
        read_plain(bag, row, token)
        return 0
    cdef int i
    cdef str form = composed(row.form)
    cdef atom_t raw_lemma = text_atom(row.lemma)
    parts = split_phrase(form) if has_space(row.form) and row.phrase_head != 0 else ()
    if len(parts) > 1:
        token.part_count = len(parts)
        token.head_part = (token.part_count if row.phrase_head == NONE else row.phrase_head) - 1
        token.parts = <Token*>bag.pool.alloc(token.part_count, sizeof(Token))
        for i in range(token.part_count):
            token.parts[i].source = token.source
            read_string(bag, row if i == token.head_part else &UNANNOTATED, parts[i], &token.parts[i])
            token.parts[i].signature, token.parts[i].text = token.parts[i].spelling.form, 0
    token.text = string_atom(form)
    read_string(bag, row, parts[token.head_part] if token.part_count else form, token)
    read_arc(row, token)
    token.spelt = text_atom(row.form) + (raw_lemma if raw_lemma != string_atom(composed(row.lemma)) else 0)
    return 0


cdef int compare_forms(const void* first, const void* second) noexcept nogil:
    cdef const Token* a = <const Token*>first
    cdef const Token* b = <const Token*>second
    # Word ids follow frequency, and 0 is unknown.
    if a.word_id != b.word_id:
        return 1 if <unsigned>(a.word_id - 1) > <unsigned>(b.word_id - 1) else -1
    return compare(a, b)


cdef void compare_frequencies(Token* forms, int count, TagDictionary lexicon) noexcept:
    cdef long long seen, total = 0
    cdef atom_t alternatives = 0
    cdef int i
    for i in range(count):
        total += lexicon.frequency(fold(forms[i].spelling.lower, 0)) + 1
        alternatives += fold(forms[i].spelling.lower, 1)
    for i in range(count):
        seen = lexicon.frequency(fold(forms[i].spelling.lower, 0))
        forms[i].choice = Choice(i, alternatives, logf((seen + 1) / <float>total), min(seen, MAX_SIGHTINGS))


cdef int read_choice(Bag bag, Word choice, Token* token) except -1:
    cdef Row* row = <Row*>bag.pool.alloc(1, sizeof(Row))
    row[0] = row_of(choice)  # Its strings are those of the given word.
    return read_unit(bag, row, token)


cdef int read_choices(Bag bag, Word word, Token* token) except -1:
    cdef int i, count = len(word.choices)
    if count == 1:
        return read_choice(bag, choose(word, 0), token)
    cdef Token* forms = <Token*>bag.pool.alloc(count, sizeof(Token))
    for i in range(count):
        forms[i].source = token.source
        read_choice(bag, choose(word, i), &forms[i])
    compare_frequencies(forms, count, bag.language.lexicon)
    qsort(forms, count, sizeof(Token), compare_forms)
    token[0] = forms[0]
    token.forms, token.form_count = forms, count
    for i in range(1, count):
        token.signature = fold(token.signature, forms[i].signature)
        token.spelt = fold(token.spelt, forms[i].spelt)
    return 0
