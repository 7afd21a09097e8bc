"""The sizes of a network and the rows of its embedding table, which training and the kernels agree on."""

from typing import NamedTuple

# The table starts with a row for each feature, which stands for all its values that have none.
FEATURES = 6
WORD, CASED = 0, 1  # the features that name a word
FIRST_ROLE = FEATURES  # then a row for each role, which is a sum of these flags:
OPTIONAL, ALTERNATIVE = 1, 2
ROLES = 4
BOUNDARY = FIRST_ROLE + ROLES  # the start and the end of the sentence
RESERVED_ROWS = BOUNDARY + 1

COUNTS = 32  # numbers of words left to place that have an embedding; the last stands for any more
HEAD_WIDTH = 64  # of attention; every width is a multiple of it
WEIGHT_LIMIT = 63  # of a stored matrix, in either direction


class Shape(NamedTuple):
    rows: int  # of the embedding table
    embedding: int  # its width
    width: int  # of an item's vector, and a prefix's
    encoder_blocks: int
    encoder_hidden: int
    state: int  # of the LSTM
    decoder_blocks: int
    decoder_hidden: int
