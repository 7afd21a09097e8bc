"""Builds a token from its word alone, before the bag places it in the tree.

For the row of "Dogs", a NOUN, read_unit() hashes the form and the tag, finds "dogs" in the n-gram models, notes the
capital, and guesses NNS.
"""

from libc.math cimport logf
from libc.stdlib cimport qsort
from libc.string cimport memcmp, strlen

from linearize.core._hashing cimport atom_t, fold, string_atom
from linearize.core._memory cimport NONE
from linearize.core._table cimport row_of
from linearize.core._text cimport Text, count_characters, has_space, skip, string_of, text_atom, up_to
from linearize.core._word cimport choose
from linearize.language._language cimport Language
from linearize.language._lexicon cimport TagDictionary
from linearize.language._spelling cimport SMALL, Spelling, spell
from ._bag cimport FREE, HABITS, MAX_TAG_FEATURES, NAME, ROOT, SMALL_LEMMA, Choice

from linearize.core import writing
from linearize.core._word import split_phrase

cdef Row UNANNOTATED = row_of(Word(None))
cdef atom_t PROPN = string_atom("PROPN")
cdef int MAX_SIGHTINGS = 3


cdef inline bint is_ascii(Text text) noexcept:
    return count_characters(text) == text.size


cdef inline str composed(Text text):
    return string_of(text) if is_ascii(text) else writing.composed(string_of(text))


cdef inline atom_t composed_atom(Text text) except? 0:
    return text_atom(text) if is_ascii(text) else string_atom(composed(text))


cdef inline atom_t feature_atom(Text feats, const char* name) noexcept:
    cdef Py_ssize_t start, size = strlen(name)
    for start in range(feats.size - size + 1):
        if not memcmp(feats.start + start, name, size):
            return text_atom(up_to(skip(feats, start), b"|"))
    return 0


cdef void read_features(Text feats, Token* token) noexcept:
    cdef int i
    cdef Text tag_feature
    token.inflection = feature_atom(feats, b"Case=") + feature_atom(feats, b"PronType=")
    token.inflection += feature_atom(feats, b"VerbForm=")
    for i in range(MAX_TAG_FEATURES):
        if feats.size >= 0:
            tag_feature = up_to(feats, b"|")
            token.tag_features[i], feats = text_atom(tag_feature), skip(feats, tag_feature.size + 1)


cdef int capital_habit(const Row* row, int counted) except -1:
    """The word's usual capitalisation. Its own lemma and tag take precedence over the counts from text."""
    if row.lemma.start and string_of(row.lemma)[:1].islower():
        return SMALL_LEMMA
    return NAME if text_atom(row.upos) == PROPN else counted


cdef int read_word(Bag bag, const Row* row, str form, Token* token) except -1:
    cdef Language language = bag.language
    cdef TagDictionary lexicon = language.lexicon
    cdef Spelling* spelling = &token.spelling
    token.given, token.upos, token.xpos = row, text_atom(row.upos), text_atom(row.xpos)
    token.label, token.feats, token.lemma = text_atom(row.label), text_atom(row.feats), composed_atom(row.lemma)
    if language.delexicalized:
        token.lemma = token.xpos = 0
    else:
        spell(form, spelling)
    token.word = lexicon.word_atom(spelling)
    token.lexeme, token.letters = token.lemma or spelling.lower, 0 if language.delexicalized else len(form)
    token.lemma = token.lemma if token.word == spelling.lower else 0
    token.word_id = language.word_ids.get(spelling.form) or language.word_ids.get(spelling.lower)
    token.word_class = language.classes.get_class(spelling)
    if spelling.case != SMALL:
        token.capital = HABITS * spelling.case + capital_habit(row, language.capitals.get(spelling.lower))
        bag.cased = True

    if token.upos and not language.known_upos.get(token.upos):
        bag.unseen.append((token.source, "UPOS", string_of(row.upos)))
        token.upos = 0
    if token.xpos and not language.known_xpos.get(token.xpos):
        bag.unseen.append((token.source, "XPOS", string_of(row.xpos)))
        token.xpos = 0
    token.tagged = token.upos != 0 or token.xpos != 0
    token.matching = lexicon.matching_tags(token.upos, token.xpos)
    lexicon.guess(spelling, token.word_class, token.matching, &token.guesses)
    token.upos = token.upos or lexicon.upos[token.guesses.tags[0]]
    token.xpos = token.xpos or lexicon.xpos[token.guesses.tags[0]] or token.upos

    token.relation = text_atom(up_to(row.label, b":"))
    if token.label and not language.known_labels.get(token.label):
        bag.unseen.append((token.source, "label", string_of(row.label)))
        token.label = token.relation = token.relation if language.known_labels.get(token.relation) else 0
    if token.feats:
        read_features(row.feats, token)
    return 0


cdef int read_unit(Bag bag, const Row* row, Token* token) except -1:
    """Fill in the token for a word or a phrase."""
    cdef int i, lin = mark_of(row)
    cdef str form = composed(row.form)
    cdef atom_t lemma = composed_atom(row.lemma), raw_lemma = text_atom(row.lemma)
    parts = split_phrase(form) if has_space(row.form) and row.phrase_head != 0 else ()
    if len(parts) > 1:
        token.part_count = len(parts)
        token.head_part = (token.part_count if row.phrase_head == NONE else row.phrase_head) - 1
        token.parts = <Token*>bag.pool.alloc(token.part_count, sizeof(Token))
        for i in range(token.part_count):
            token.parts[i].source = token.source
            read_word(bag, row if i == token.head_part else &UNANNOTATED, parts[i], &token.parts[i])
            token.parts[i].signature = token.parts[i].spelling.form
    read_word(bag, row, parts[token.head_part] if token.part_count else form, token)
    token.size, token.form_count, token.optional = 1, 1, row.optional and not lin
    token.head = FREE if row.head == NONE else ROOT if row.head == 0 else row.head - 1
    token.text, token.spelt = string_atom(form), text_atom(row.form) + (raw_lemma if raw_lemma != lemma else 0)
    token.signature = fold(fold(token.text, text_atom(row.upos)), text_atom(row.xpos))
    token.signature = fold(fold(token.signature, token.head == ROOT), text_atom(row.label))
    token.signature = fold(fold(token.signature, lemma), token.feats)
    if token.part_count or lin:
        token.signature = fold(fold(fold(token.signature, token.part_count), token.head_part), lin)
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
