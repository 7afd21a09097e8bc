"""The sizes of a network and the rows of its embedding table, which training and the kernels agree on."""

from typing import NamedTuple

# The table starts with one row per feature of the spelling, which is used for that feature's unknown values.
FEATURES = 6
WORD, CASED = 0, 1  # the features that name a word
FIRST_ROLE = FEATURES  # then a row for each role, which is a sum of these flags:
OPTIONAL, ALTERNATIVE = 1, 2
ROLES = 4
BOUNDARY = FIRST_ROLE + ROLES  # the start and the end of the sentence
RESERVED_ROWS = BOUNDARY + 1

PAIR_FEATURES = 24  # as _pairs.pxd lists them
PLACED_FEATURES = slice(17, 21)

COUNTS = 32  # embeddings for the number of words left to place; the last stands for any larger number
HEAD_WIDTH = 64  # the width of an attention head; every width is a multiple of it
WEIGHT_LIMIT = 63  # the largest absolute value in a stored matrix


class Shape(NamedTuple):
    rows: int  # the number of rows in the embedding table
    embedding: int  # the width of an embedding
    width: int  # the width of an item's vector and of a prefix's
    encoder_blocks: int
    encoder_hidden: int
    state: int  # the width of the LSTM's state
    decoder_blocks: int
    decoder_hidden: int
