"""Vectors, functors and other fitted arrays."""

import pyarrow as pa

from plfcore.tables.arrays import array_table
from plfcore.tables.schema import Column, Table

_RELATION = Column("relation", pa.string(), "AN, SV, VO or NN, as in phrases")
_FUNCTOR = Column("functor", pa.string(), "Lemma of the adjective, the verb or the modifying noun")

EXTRA_CONTEXTS = Table(
    "extra_contexts",
    "The counts that only some settings need. It is empty by default.",
    (
        Column("kind", pa.string(), "Whose context it is: word, phrase or triple"),
        Column("owner_id", pa.int64(), "The word_id, the phrase_id, or a triple's verb's word_id"),
        Column("subject_id", pa.int64(), "The word_id of a triple's subject; otherwise null"),
        Column("object_id", pa.int64(), "The word_id of a triple's object; otherwise null"),
        Column("label", pa.string(), "The arc, as >amod to a dependent or <amod to the head; null in a window"),
        Column("context_id", pa.int64(), "The word_id of the other word"),
        Column("count", pa.int64(), "Times seen; in a distance-weighted window, the sum of the weights"),
    ),
    key=("kind", "owner_id", "subject_id", "object_id", "label", "context_id"),
)

WORD_VECTORS = Table(
    "word_vectors",
    "The vector of each vocabulary word that was seen with some context.",
    (
        Column("word_id", pa.int64(), "A row of words"),
        Column("lemma", pa.string(), "Lemma"),
        Column("pos", pa.string(), "NOUN, VERB or ADJ"),
        Column("freq", pa.int64(), "Tokens in the corpus"),
        Column("rank", pa.int32(), "Place in the vocabulary, from 1"),
        Column("vector", pa.list_(pa.float32()), "Of unit length"),
    ),
    key=("lemma", "pos"),
    order=("rank",),
    row_group_bytes=8 << 20,
)

MODELS = array_table("models", "The SVD basis and the context weights that turn counts into a vector.")

PHRASE_VECTORS = Table(
    "phrase_vectors",
    "The observed vectors of the commonest phrases. Any other is projected on demand.",
    (
        Column("phrase_id", pa.int64(), "A row of phrases"),
        _RELATION,
        _FUNCTOR,
        Column("argument", pa.string(), "Lemma of the noun"),
        Column("freq", pa.int64(), "Times seen"),
        Column("vector", pa.list_(pa.float32()), "Of unit length, in the space of word_vectors"),
    ),
    key=("relation", "functor", "argument"),
    order=("functor", "relation", "argument"),
    row_group_bytes=8 << 20,
)

RELATION_MODELS = array_table("relation_models", "The weights and matrices that all functors of a relation share.")

FUNCTORS = Table(
    "functors",
    "A matrix for each functor with at least two examples: a row vector x maps to x @ left @ right.",
    (
        Column("model", pa.string(), "The composition model that it was fitted for"),
        _RELATION,
        _FUNCTOR,
        Column("examples", pa.int32(), "Phrases that it was fitted to"),
        Column("penalty", pa.float64(), "The ridge penalty"),
        Column("rank", pa.int32(), "Columns of left and rows of right"),
        Column("dtype", pa.string(), "NumPy type of the factors: <f2 or <f4"),
        Column("left", pa.binary(), "The first factor, dimensions by rank, in C order"),
        Column("right", pa.binary(), "The second factor, rank by dimensions, in C order"),
    ),
    key=("model", "relation", "functor"),
    row_group_bytes=1 << 19,
)
