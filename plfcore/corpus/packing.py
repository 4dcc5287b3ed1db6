"""A passage as a row of `sentences`, and the block back from it. Unpacking is a few copies and needs no compiler."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from plfcore.corpus.block import Block, Lexicon
from plfcore.corpus.passage import Passage
from plfcore.corpus.strings import string_parts

#: The columns that `unpack_block` reads, and those that `unpack_sentences` reads.
SENTENCE_COLUMNS = ("sentence_lengths", "sentence_hashes", "document_starts")
BLOCK_COLUMNS = (*SENTENCE_COLUMNS, "token_data", "lexicon_data")

_SPACE_BIT = 128


def document_numbers(document_starts: np.ndarray, sentences: int, before: int) -> np.ndarray:
    """Each sentence's document, when `before` documents started in earlier blocks."""
    return np.cumsum(np.bincount(document_starts, minlength=sentences)[:sentences]) + (before - 1)


def _pack(*arrays: np.ndarray) -> bytes:
    """The number of arrays, their sizes in bytes, and their bytes."""
    sizes = np.array([len(arrays), *(array.nbytes for array in arrays)], "<i4")
    return b"".join([sizes.data, *(np.ascontiguousarray(array).data for array in arrays)])


def _unpack(data: pa.Buffer) -> list[np.ndarray]:
    count = np.frombuffer(data, "<i4", 1)[0]
    bounds = np.cumsum([4 + 4 * count, *np.frombuffer(data, "<i4", count, 4)]).tolist()
    return [np.frombuffer(data, np.uint8)[bounds[number] : bounds[number + 1]] for number in range(count)]


def _narrow(values: np.ndarray, dtype: str) -> tuple[np.ndarray, np.ndarray]:
    """The values in a small type, whose greatest value stands for the next of those that do not fit."""
    limits = np.iinfo(dtype)
    wide = np.flatnonzero((values >= limits.max) | (values < limits.min))
    small = values.astype(dtype)
    small[wide] = limits.max
    return small, values[wide].astype("<i4")


def _widen(small: np.ndarray, wide: np.ndarray, dtype: str, target: type = np.int32) -> np.ndarray:
    values: np.ndarray = small.view(dtype).astype(target)
    if len(wide):
        values[small.view(dtype) == np.iinfo(dtype).max] = wide.view("<i4")
    return values


def _bounds(lengths: np.ndarray) -> np.ndarray:
    bounds = np.zeros(len(lengths) + 1, np.int32)
    np.cumsum(lengths, out=bounds[1:])
    return bounds


def _pack_strings(strings: pa.StringArray) -> tuple[np.ndarray, ...]:
    offsets, data = string_parts(strings)
    return *_narrow(np.diff(offsets), "u1"), data


def _unpack_strings(small: np.ndarray, wide: np.ndarray, data: np.ndarray) -> pa.StringArray:
    offsets = _bounds(_widen(small, wide, "u1"))
    return pa.StringArray.from_buffers(len(small), pa.py_buffer(offsets), pa.py_buffer(data.copy()))


def pack_passage(passage: Passage) -> dict[str, Any]:
    """Its row, but for `source`, `part` and `failure`."""
    block, lexicon = passage.block, passage.block.lexicon
    marks = block.relation | block.space_after.view(np.uint8) * np.uint8(_SPACE_BIT)
    tags = lexicon.feats.astype("<i4") | lexicon.upos.astype("<i4") << 26
    return {
        "tokens": len(block),
        "sentences": len(block.document),
        "documents": len(passage.document_starts),
        "lines": passage.lines,
        "text_hash": passage.text_hash,
        "tallies": sorted(passage.tallies.items()),
        "sentence_lengths": np.diff(block.starts).astype("<i2").tobytes(),
        "sentence_hashes": block.sentence_hash.astype("<i8").tobytes(),
        "document_starts": passage.document_starts.astype("<i4").tobytes(),
        "document_headers": passage.document_headers.to_pylist(),
        **{f"reject_{column}s": passage.rejects[column].to_pylist() for column in ("line", "reason", "text")},
        "token_data": _pack(*_narrow(block.type, "<u2"), *_narrow(block.head, "i1"), marks),
        "lexicon_data": _pack(tags, *_pack_strings(lexicon.form), *_pack_strings(lexicon.lemma)),
    }


def unpack_sentences(row: Mapping[str, pa.Scalar], documents: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A block's `starts`, `document` and `sentence_hash`, when `documents` started before it."""
    lengths, hashes, document_starts = (
        np.frombuffer(row[column].as_buffer(), dtype)
        for column, dtype in zip(SENTENCE_COLUMNS, ("<i2", "<i8", "<i4"), strict=True)
    )
    return _bounds(lengths), document_numbers(document_starts, len(lengths), documents), hashes.astype(np.int64)


def unpack_block(row: Mapping[str, pa.Scalar], documents: int) -> Block:
    types, wide_types, heads, wide_heads, marks = _unpack(row["token_data"].as_buffer())
    tag_bytes, *strings = _unpack(row["lexicon_data"].as_buffer())
    tags = tag_bytes.view("<i4")
    form, lemma = _unpack_strings(*strings[:3]), _unpack_strings(*strings[3:])
    return Block(
        Lexicon(form, lemma, (tags >> 26).astype(np.uint8), tags & (1 << 26) - 1),
        _widen(types, wide_types, "<u2"),
        _widen(heads, wide_heads, "i1", np.int16),
        marks & _SPACE_BIT - 1,
        marks >= _SPACE_BIT,
        *unpack_sentences(row, documents),
    )


def concatenate(blocks: Sequence[Block]) -> Block:
    """One block from several, whose lexicons are set end to end."""
    if len(blocks) == 1:
        return blocks[0]
    lexicons = [block.lexicon for block in blocks]
    rows = np.cumsum([0, *map(len, lexicons)]).tolist()
    return Block(
        Lexicon(
            pa.concat_arrays([lexicon.form for lexicon in lexicons]),
            pa.concat_arrays([lexicon.lemma for lexicon in lexicons]),
            np.concatenate([lexicon.upos for lexicon in lexicons]),
            np.concatenate([lexicon.feats for lexicon in lexicons]),
        ),
        np.concatenate([block.type + first for block, first in zip(blocks, rows, strict=False)]),
        np.concatenate([block.head for block in blocks]),
        np.concatenate([block.relation for block in blocks]),
        np.concatenate([block.space_after for block in blocks]),
        _bounds(np.concatenate([np.diff(block.starts) for block in blocks])),
        np.concatenate([block.document for block in blocks]),
        np.concatenate([block.sentence_hash for block in blocks]),
    )


def keep_sentences(block: Block, kept: np.ndarray) -> Block:
    """The block with only the sentences of a mask. Its lexicon stays whole."""
    lengths = np.diff(block.starts)
    tokens = np.repeat(kept, lengths)
    return Block(
        block.lexicon,
        block.type[tokens],
        block.head[tokens],
        block.relation[tokens],
        block.space_after[tokens],
        _bounds(lengths[kept]),
        block.document[kept],
        block.sentence_hash[kept],
    )
