"""The entries of an exported lexicon: its chosen rows, each with its twins merged in."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from plfcore.mwe.ranking.listing import Filter, pages
from plfcore.mwe.twins import twins
from plfcore.tables.lexicon import MWE_LEXICON
from plfcore.warehouse.snapshot import Snapshot

_ROWS_AT_ONCE = 50_000
_ROWS_AS_OBJECTS = 2_000


class Entries:
    """They are counted at once, and their text is read a stretch at a time."""

    def __init__(self, snapshot: Snapshot, wanted: Filter, limit: int | None) -> None:
        self._lexicon = snapshot[MWE_LEXICON]
        columns = ["rank", "candidate_id", "freq"]
        pairs = twins(snapshot, "citation")
        # The least frequency applies after merging, and each twin may take up a row.
        enough = None if limit is None or wanted.min_freq else limit + len(pairs)
        found = pages(snapshot, replace(wanted, min_freq=None), enough, columns)
        rows = pa.concat_tables([MWE_LEXICON.schema.empty_table().select(columns), *found])
        merged, added = _merges(snapshot, pairs.filter(pc.is_in(pairs["twin_id"], rows["candidate_id"])).to_pylist())
        places = pc.index_in(rows["candidate_id"], pa.array(list(added), pa.int64()))
        freq = pc.add(rows["freq"], pc.fill_null(pa.array(added.values(), pa.int64()).take(places), 0))
        kept = ~pc.field("candidate_id").isin(pa.array(merged, pa.int64())) & (
            pc.field("freq") >= (wanted.min_freq or 0)
        )
        self._chosen = rows.set_column(columns.index("freq"), "freq", freq).filter(kept)[:limit]

    def __len__(self) -> int:
        return len(self._chosen)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        """With the columns of `mwe_lexicon`, best first."""
        for start in range(0, len(self), _ROWS_AT_ONCE):
            chosen = self._chosen[start : start + _ROWS_AT_ONCE]
            rows = self._lexicon.read(where={"rank": chosen["rank"].to_pylist()}).sort_by("rank")
            for batch in rows.drop_columns("freq").append_column("freq", chosen["freq"]).to_batches(_ROWS_AS_OBJECTS):
                yield from batch.to_pylist()


def _merges(snapshot: Snapshot, pairs: list[dict[str, Any]]) -> tuple[list[int], Counter[int]]:
    """Which of these twins are merged, and what they add to each commoner candidate's frequency.

    A twin stays apart if a lexicographer has said that it differs, by a verdict or a citation form.
    """
    columns = ["candidate_id", "citation", "freq", "verdict", "is_mwe"]
    both = {pair[name] for pair in pairs for name in ("candidate_id", "twin_id")}
    rows = {row["candidate_id"]: row for row in snapshot[MWE_LEXICON].read(columns, {"candidate_id": both}).to_pylist()}
    merged, added = [], Counter[int]()
    for pair in pairs:
        twin, main = rows[pair["candidate_id"]], rows[pair["twin_id"]]
        if twin["verdict"] in (None, main["is_mwe"]) and twin["citation"] in (pair["citation"], main["citation"]):
            merged.append(pair["candidate_id"])
            added[pair["twin_id"]] += twin["freq"]
    return merged, added
