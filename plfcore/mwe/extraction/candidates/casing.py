"""Letter case. Keys say only whether a word is in lower case, in title case or neither; this restores *HDZ-a*."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plfcore.corpus.strings import lower
from plfcore.counting.parcels import Parcel, table_parcels, unpack_table
from plfcore.counting.sums import run_starts, summed_rows
from plfcore.ids import text_ids
from plfcore.mwe.extraction import traits as t
from plfcore.mwe.extraction.dictionary import RARE_FORM

CASINGS = pa.schema([("form", pa.string()), ("freq", pa.int64())])
_HELD_ROWS = 1_000_000


class CasingSender:
    """Counts the irregularly cased spellings of the dictionary's forms."""

    def __init__(self, buckets: int) -> None:
        self._buckets = buckets
        self._held: list[pa.Table] = []

    def add(self, tokens: t.Tokens) -> Iterator[Parcel]:
        lexicon, traits = tokens.block.lexicon, tokens.type_traits
        freq = np.bincount(tokens.block.type, minlength=len(lexicon))
        irregular = (traits >> t.CASING & 3 == t.IRREGULAR) & (traits & RARE_FORM != RARE_FORM) & (freq > 0)
        self._held.append(pa.table([lexicon.form.filter(irregular), freq[irregular]], schema=CASINGS))
        if sum(map(len, self._held)) >= _HELD_ROWS:
            yield from self.flush()

    def flush(self) -> Iterator[Parcel]:
        rows, self._held = summed_rows([CASINGS.empty_table(), *self._held], ["form"]), []
        return table_parcels("casings", rows, text_ids(lower(rows["form"])) % self._buckets)


def commonest_casings(parcels: Iterable[Parcel]) -> pa.Table:
    """A bucket's commonest irregular spelling of each form."""
    rows = summed_rows([CASINGS.empty_table(), *(unpack_table(parcel.data) for parcel in parcels)], ["form"])
    rows = rows.append_column("lower", pa.array(text_ids(lower(rows["form"]))))
    rows = rows.sort_by([("lower", "ascending"), ("freq", "descending"), ("form", "ascending")])
    return rows.take(run_starts(rows["lower"].to_numpy()))


def recased(words: pa.StringArray, casing: np.ndarray, irregular: pa.StringArray) -> pa.StringArray:
    """Lower-cased words in the given casings."""
    changed = casing != t.LOWER
    some = words.filter(changed)
    known = irregular.take(pc.index_in(some, lower(irregular)))
    spelt = pc.coalesce(pc.if_else(casing[changed] == t.IRREGULAR, known, None), pc.utf8_capitalize(some))
    return pc.replace_with_mask(words, pa.array(changed), spelt)
