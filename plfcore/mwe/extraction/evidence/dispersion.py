"""How a candidate's matches are spread over documents and sentences."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from plfcore.corpus.block import Block
from plfcore.counting.parcels import Parcel, table_parcels, unpack_table
from plfcore.counting.sums import summed
from plfcore.counting.threshold import histogram
from plfcore.mwe.extraction.tally import share

_POINTS = 400
_SIZES = pa.schema([("document", pa.int64()), ("tokens", pa.int64())])


def document_sizes(block: Block) -> pa.Table:
    """`documents` has these too, but it changes when a file is merely renamed, and that must not cost a pass."""
    return pa.table(list(summed(block.document, np.diff(block.starts).astype(np.int64))), schema=_SIZES)


def send_sizes(sizes: Iterable[pa.Table], buckets: int) -> Iterator[Parcel]:
    rows = pa.concat_tables([_SIZES.empty_table(), *sizes])
    return table_parcels("sizes", rows, rows["document"].to_numpy() % buckets)


def size_histogram(parcels: Iterable[Parcel]) -> pa.Table:
    """How many of a bucket's documents have each number of tokens."""
    rows = pa.concat_tables([_SIZES.empty_table(), *(unpack_table(parcel.data) for parcel in parcels)])
    return histogram(summed(rows["document"].to_numpy(), rows["tokens"].to_numpy())[1])


@dataclass(frozen=True)
class ChanceSpread:
    """How many documents some number of tokens drawn at random would lie in, as a curve of logarithms."""

    draws: np.ndarray
    documents: np.ndarray

    @classmethod
    def of(cls, histograms: pa.Table) -> "ChanceSpread":
        """From every bucket's `size_histogram`."""
        sizes, things = summed(histograms["freq"].to_numpy(), histograms["things"].to_numpy())
        tokens = max(sizes @ things, 1)
        draws = np.unique(np.geomspace(1, tokens, _POINTS).round())
        reached = [max((1 - (1 - sizes / tokens) ** count) @ things, 1) for count in draws]
        return cls(np.log(draws), np.log(reached))

    def columns(self, candidates: pa.Table) -> dict[str, pa.Array]:
        freq, doc_freq, top_doc_freq, sentence_freq = (
            candidates[name].to_numpy() for name in ("freq", "doc_freq", "top_doc_freq", "sentence_freq")
        )
        expected = np.exp(np.interp(np.log(np.maximum(freq, 1)), self.draws, self.documents))
        return {
            "top_doc_share": share(top_doc_freq, freq),
            "doc_share": share(np.minimum(doc_freq, expected), expected * (freq > 0)),
            "repeated_share": share(freq - sentence_freq, freq),
        }
