"""The exact counts."""

import pyarrow as pa

from plfcore.tables.schema import Column, Table

WORDS = Table(
    "words",
    "Every word of the corpus: a lemma with a part of speech.",
    (
        Column("word_id", pa.int64(), "Hash of the lemma and the part of speech"),
        Column("lemma", pa.string(), "Lemma, NFC and lower-cased"),
        Column("pos", pa.string(), "UPOS tag, with PROPN folded into NOUN"),
        Column("freq", pa.int64(), "Tokens in the corpus"),
        Column("rank", pa.int32(), "Place in the vocabulary, from 1; null outside it"),
    ),
    key=("word_id",),
    order=("lemma", "pos"),
    varied=("word_id", "lemma"),
)

FORMS = Table(
    "forms",
    "Every written form with the words that it is a form of.",
    (
        Column("form", pa.string(), "Form, NFC and lower-cased"),
        Column("lemma", pa.string(), "Its lemma"),
        Column("pos", pa.string(), "Its part of speech, as in words"),
        Column("freq", pa.int64(), "Tokens with this form, lemma and part of speech"),
    ),
    key=("form", "lemma", "pos"),
    order=("form", "lemma", "pos"),
    varied=("form", "lemma"),
)

VOCABULARY = Table(
    "vocabulary",
    "The rows of words that have a rank: the commonest nouns, verbs and adjectives.",
    WORDS.columns,
    key=("word_id",),
    order=("rank",),
)

COOCCURRENCES = Table(
    "cooccurrences",
    "How often two vocabulary words stand within the window, in both directions.",
    (
        Column("word_id", pa.int64(), "A vocabulary word"),
        Column("context_id", pa.int64(), "The word_id of the other word"),
        Column("count", pa.int64(), "Times seen together"),
    ),
    key=("word_id", "context_id"),
    row_group_bytes=8 << 20,
)

PHRASES = Table(
    "phrases",
    "Two vocabulary words joined by an arc, seen at least phrases.min_count times.",
    (
        Column("phrase_id", pa.int64(), "Hash of the relation and the two words"),
        Column("relation", pa.string(), "AN adjective-noun, SV subject-verb, VO verb-object or NN noun compound"),
        Column("functor", pa.string(), "Lemma of the adjective, the verb or the modifying noun"),
        Column("argument", pa.string(), "Lemma of the noun"),
        Column("freq", pa.int64(), "Times seen"),
        Column("functor_rank", pa.int32(), "The functor's rank in words"),
        Column("argument_rank", pa.int32(), "The argument's rank in words"),
    ),
    key=("phrase_id",),
    order=("functor", "relation", "argument"),
    varied=("phrase_id",),
)

PHRASE_CONTEXTS = Table(
    "phrase_contexts",
    "How often a vocabulary word stands within the window of either word of a phrase. "
    "A phrase's rows lie together in one file, in rising order of phrase_id.",
    (
        Column("phrase_id", pa.int64(), "A row of phrases"),
        Column("context_id", pa.int64(), "The word_id of the vocabulary word"),
        Column("count", pa.int64(), "Times seen"),
    ),
    key=("phrase_id", "context_id"),
    row_group_bytes=1 << 20,
)
