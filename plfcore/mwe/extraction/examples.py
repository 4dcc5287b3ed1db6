"""Example sentences: whole, distinct, of readable length and from different documents."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plfcore.corpus.block import Block
from plfcore.counting.parcels import Parcel, table_parcels, unpack_table
from plfcore.counting.sums import run_starts
from plfcore.mwe.extraction.tally import VALUE_BITS, Tally, lists
from plfcore.mwe.extraction.traits import flags

_HASH_BITS = VALUE_BITS - 2
_UNREADABLE = 3
_MOST_DRAWS = 40
_HELD_BYTES = 32 << 20
_ENDS = (".", "!", "?", "…", "...", '"', "”", "“", "»", "«", "。")
_DRAWN = pa.schema([("owner", pa.int32()), ("rank", pa.int64()), ("document", pa.int64()), ("text", pa.string())])


def sentence_ranks(block: Block) -> np.ndarray:
    """Each sentence's place in the order of examples: how hard it is to read, from 0 to 3, then a hash.

    It follows from the forms alone, so it is the same for a repeated sentence and serves to count distinct ones.
    """
    forms, starts = block.lexicon.form, block.starts
    length = np.diff(starts)
    words = np.add.reduceat(flags(pc.utf8_is_alpha(forms)).take(block.type), starts[:-1], dtype=np.int32)
    opening = pc.utf8_slice_codeunits(forms.take(block.type[starts[:-1]]), 0, 1)
    whole = flags(pc.and_not(pc.utf8_is_alpha(opening), pc.utf8_is_lower(opening)))
    whole &= flags(pc.is_in(forms.take(block.type[starts[1:] - 1]), pa.array(_ENDS)))
    hardness = np.select(
        [
            whole & (length >= 8) & (length <= 30) & (words >= 0.7 * length),
            whole & (length >= 6) & (length <= 45),
            (length >= 4) & (length <= 60),
        ],
        [0, 1, 2],
        _UNREADABLE,
    )
    return hardness << _HASH_BITS | block.sentence_hash & (1 << _HASH_BITS) - 1


def cutoffs(sentences: Tally, top_document_share: np.ndarray, wanted: int) -> np.ndarray:
    """The rank up to which each candidate's sentences are drawn: more of them where one document has most."""
    draws = np.minimum((wanted + 1) / np.maximum(1 - top_document_share, 1 / _MOST_DRAWS), _MOST_DRAWS)
    draws = np.where(top_document_share < 1, np.ceil(draws), wanted).astype(np.int64)
    bounds = sentences.bounds()
    last = np.minimum(bounds[:-1] + draws, bounds[1:]) - 1
    return np.where(last >= bounds[:-1], np.append(sentences.value, 0)[last], -1)


def sentence_texts(block: Block, sentences: np.ndarray) -> pa.StringArray:
    lengths = np.diff(block.starts)[sentences]
    tokens = np.arange(lengths.sum()) + np.repeat(block.starts[sentences] - (np.cumsum(lengths) - lengths), lengths)
    spaced = block.space_after[tokens]
    spaced[np.cumsum(lengths) - 1] = False
    forms = block.lexicon.form
    pieces = pa.concat_arrays([forms, pc.binary_join_element_wise(forms, "", " ")])
    return pc.binary_join(lists(pieces.take(block.type[tokens] + len(forms) * spaced), lengths), "")


def _distinct(tables: Iterable[pa.Table]) -> pa.Table:
    """Each owner's sentences in order of rank, a repeated one under its first document."""
    rows = pa.concat_tables([_DRAWN.empty_table(), *tables])
    owner, rank, document = (rows[name].to_numpy() for name in ("owner", "rank", "document"))
    order = np.lexsort((document, rank, owner))
    return rows.take(order[run_starts(owner[order], rank[order])])


class ExampleSender:
    def __init__(self, buckets: int) -> None:
        self._buckets = buckets
        self._held: list[pa.Table] = []

    def add(self, block: Block, owner: np.ndarray, sentence: np.ndarray, ranks: np.ndarray) -> Iterator[Parcel]:
        """Draw a sentence of the block for each of these candidates."""
        wanted, places = np.unique(sentence, return_inverse=True)
        texts = sentence_texts(block, wanted).take(places)
        self._held.append(pa.table([owner, ranks[sentence], block.document[sentence], texts], schema=_DRAWN))
        if sum(table.nbytes for table in self._held) >= _HELD_BYTES:
            yield from self.flush()

    def flush(self) -> Iterator[Parcel]:
        rows, self._held = _distinct(self._held), []
        return table_parcels("examples", rows, rows["owner"].to_numpy() % self._buckets)


def chosen_examples(parcels: Iterable[bytes], buckets: int, size: int, wanted: int) -> pa.ListArray:
    """For each of a bucket's candidates the best sentence of each document, then the others, the unreadable last."""
    rows = _distinct(map(unpack_table, parcels))
    owner, document = rows["owner"].to_numpy().astype(np.int64) // buckets, rows["document"].to_numpy()
    by_document = np.lexsort((document, owner))
    repeats = np.ones(len(rows), np.bool_)
    repeats[by_document[run_starts(owner[by_document], document[by_document])]] = False
    order = np.lexsort((repeats, rows["rank"].to_numpy() >> _HASH_BITS == _UNREADABLE, owner))
    chosen = Tally(owner, order, order, size).first(wanted)
    return lists(rows["text"].take(chosen.value).combine_chunks(), chosen.distinct())
