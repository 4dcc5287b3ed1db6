"""Counting forms and words, and choosing the vocabulary."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plfcore.corpus.block import Block, word_ids
from plfcore.corpus.interning import Interner
from plfcore.corpus.strings import has_letter, lower
from plfcore.corpus.tags import CONTENT_POS, UPOS, Flag
from plfcore.counting.parcels import Parcel, table_parcels, unpack_table
from plfcore.counting.sums import summed_rows
from plfcore.ids import IdIndex, pair_ids, require_distinct, text_ids

#: Rows that a task holds before it sums them.
_HELD_ROWS = 2_000_000

_TYPES = pa.schema(
    [("form", pa.string()), ("lemma", pa.string()), ("pos", pa.uint8()), ("stop", pa.bool_()), ("freq", pa.int64())]
)
_RANKING = [("freq", "descending"), ("lemma", "ascending"), ("pos", "ascending")]


def _ids(rows: pa.Table) -> np.ndarray:
    return word_ids(text_ids(rows["lemma"]), rows["pos"].to_numpy())


def _tags(rows: pa.Table) -> pa.ChunkedArray:
    return pc.take(pa.array(UPOS), rows["pos"])


def send_types(blocks: Iterable[Block], buckets: int) -> Iterator[Parcel]:
    """Each form with its word and count, to the bucket of the word's id."""
    rest = iter(blocks)
    while (rows := _some_types(rest)) is not None:
        yield from table_parcels("types", rows, _ids(rows) % buckets)


def _some_types(blocks: Iterator[Block]) -> pa.Table | None:
    """The types of the next blocks. They are summed by their hashes, so a type's text is copied only once."""
    types, held, freq = Interner(), [], np.zeros(0, np.int64)
    for block in blocks:
        lexicon = block.lexicon
        keys = np.column_stack([pair_ids(text_ids(lexicon.form), lexicon.word_id), lexicon.word_id])
        numbers, fresh = types.number(keys.view(np.uint64))
        columns = [lexicon.form, lexicon.lemma, lexicon.pos, lexicon.feats & Flag.STOP > 0]
        held.append(pa.table(columns, _TYPES.names[:-1]).take(fresh))
        if len(types) > len(freq):
            freq = np.pad(freq, (0, len(types)))
        np.add.at(freq, numbers, np.bincount(block.type, minlength=len(lexicon)))
        if len(types) >= _HELD_ROWS:
            break
    if not held:
        return None
    rows, freq = pa.concat_tables(held).combine_chunks(), freq[: len(types)]
    return rows.set_column(0, "form", lower(rows["form"])).append_column("freq", pa.array(freq)).filter(freq > 0)


def _merged(parcels: Iterable[Parcel], keys: list[str]) -> pa.Table:
    held = [_TYPES.empty_table().select([*keys, "freq"])]
    for parcel in parcels:
        held.append(unpack_table(parcel.data).select([*keys, "freq"]))
        if sum(map(len, held[1:])) >= max(_HELD_ROWS, len(held[0])):
            held = [summed_rows(held, keys)]
    return summed_rows(held, keys)


def form_rows(parcels: Iterable[Parcel]) -> pa.Table:
    """A bucket's rows of `forms`."""
    rows = _merged(parcels, ["form", "lemma", "pos"])
    return rows.set_column(2, "pos", _tags(rows))


def _word_rows(parcels: Iterable[Parcel]) -> pa.Table:
    rows = _merged(parcels, ["lemma", "pos", "stop"])
    ids = _ids(rows)
    require_distinct(ids, "words")
    return rows.set_column(1, "pos", _tags(rows)).append_column("word_id", pa.array(ids))


def vocabulary_contenders(parcels: Iterable[Parcel], size: int) -> pa.Table:
    """A bucket's `size` commonest words that may enter the vocabulary."""
    rows = _word_rows(parcels)
    rows = rows.filter(pc.and_not(pc.is_in(rows["pos"], pa.array(CONTENT_POS)), rows["stop"]))
    return rank_words(rows.filter(has_letter(rows["lemma"])), size)


def rank_words(rows: pa.Table, size: int) -> pa.Table:
    """The `size` commonest words with their ranks; ties go by lemma, then part of speech."""
    best = rows.select(["word_id", "lemma", "pos", "freq"]).sort_by(_RANKING).slice(0, size)
    return best.append_column("rank", pa.array(np.arange(1, len(best) + 1, dtype=np.int32)))


def word_rows(parcels: Iterable[Parcel], vocabulary: IdIndex) -> pa.Table:
    """A bucket's rows of `words`."""
    rows = _word_rows(parcels)
    numbers = vocabulary.lookup(rows["word_id"].to_numpy())
    return rows.append_column("rank", pa.array(numbers + 1, mask=numbers < 0))
