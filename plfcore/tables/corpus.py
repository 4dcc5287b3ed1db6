"""The encoded corpus and what describes it."""

import pyarrow as pa

from plfcore.tables.schema import Column, Table

SENTENCES = Table(
    "sentences",
    "The encoded corpus: a row is a block of whole sentences from one file. `files` says which rows count.",
    (
        Column("source", pa.int64(), "The file's `files.source`"),
        Column("part", pa.int64(), "Rises from each block of the file to the next"),
        Column("tokens", pa.int32(), "Tokens kept"),
        Column("sentences", pa.int32(), "Sentences kept"),
        Column("documents", pa.int32(), "Documents that start here"),
        Column("lines", pa.int32(), "Lines of the file that the block covers"),
        Column("text_hash", pa.int64(), "The block's term of the hash of the file's text"),
        Column("tallies", pa.map_(pa.string(), pa.int64()), "Counts of rejected sentences, lost arcs and the like"),
        Column("failure", pa.string(), "Why the file could not be read past this point, or null"),
        Column("sentence_lengths", pa.binary(), "Packed: the tokens of each sentence"),
        Column("sentence_hashes", pa.binary(), "Packed: the hash of each sentence's forms"),
        Column("document_starts", pa.binary(), "Packed: the sentence at which each document starts"),
        Column("document_headers", pa.list_(pa.binary()), "The comments or tags that open each document"),
        Column("reject_lines", pa.list_(pa.int32()), "The faulty line of each rejected sentence, from 0 in the block"),
        Column("reject_reasons", pa.list_(pa.string()), "What is wrong with each of those lines"),
        Column("reject_texts", pa.list_(pa.binary()), "How each of those lines begins"),
        Column("token_data", pa.binary(), "Packed: each token's type, head, relation and spacing"),
        Column("lexicon_data", pa.binary(), "Packed: each type's form, lemma, tag and features"),
    ),
    key=("source", "part"),
    # Less than a full block, so that a task reads no block but its own.
    row_group_bytes=1 << 20,
    options={
        # Blocks are packed already: zstd would save two fifths, and cost every pass more than its reading does.
        "spark.sql.parquet.compression.codec": "uncompressed",
        # Parquet guesses from the rows so far when to look at its buffers again, and a tiny row misleads it.
        "parquet.page.size.row.check.max": "1",
        "parquet.page.write-checksum.enabled": "false",
    },
)

FILES = Table(
    "files",
    "The corpus files that the warehouse holds.",
    (
        Column("path", pa.string(), "Where the file was read from"),
        Column("size", pa.int64(), "Its size then, in bytes"),
        Column("modified", pa.int64(), "Its time of change then, in nanoseconds since 1970"),
        Column("source", pa.int64(), "Id of this reading of it"),
        Column("text_hash", pa.int64(), "Hash of its sentences and comments, the same for a copy however it is stored"),
        Column("status", pa.string(), "counted, copy (of a counted file) or set aside"),
        Column("problem", pa.string(), "Why it was set aside, or null"),
        Column("tokens", pa.int64(), "Tokens in its kept sentences, repeats included"),
        Column("sentences", pa.int64(), "Sentences kept, repeats included"),
        Column("rejected", pa.int64(), "Sentences rejected"),
    ),
    key=("path",),
    order=("path",),
)

REPEATS = Table(
    "repeats",
    "Runs of sentences that are left out because they repeat earlier ones. Empty unless corpus.drop_repeats is set.",
    (
        Column("start", pa.int64(), "Place of the first sentence among those of the counted files, from 0"),
        Column("stop", pa.int64(), "Place after the last"),
        Column("tokens", pa.int64(), "Tokens left out"),
    ),
    key=("start",),
    order=("start",),
)

DOCUMENTS = Table(
    "documents",
    "The documents of the corpus. A file that marks none is one document.",
    (
        Column("document", pa.int64(), "Its number, from 0. One with no sentence left has no row"),
        Column("file", pa.string(), "The file that holds it"),
        Column("name", pa.string(), "Its id in that file, or null"),
        Column("metadata", pa.map_(pa.string(), pa.string()), "From its opening comments or its tag's attributes"),
        Column("sentences", pa.int64(), "Sentences kept"),
        Column("tokens", pa.int64(), "Tokens kept"),
    ),
    key=("document",),
    order=("document",),
)

REJECTS = Table(
    "rejects",
    "A row for each sentence that could not be read.",
    (
        Column("file", pa.string(), "The file that holds it"),
        Column("line", pa.int64(), "Its first faulty line, from 1"),
        Column("reason", pa.string(), "What is wrong with that line"),
        Column("text", pa.string(), "How the line begins"),
    ),
    key=("file", "line"),
)
