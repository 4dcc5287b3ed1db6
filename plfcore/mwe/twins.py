"""Twins: candidates that a lemmatiser split off from a commoner one, whose citation form they share."""

from collections.abc import Collection

import pyarrow as pa

from plfcore.tables.mwe import MWE_CANDIDATES
from plfcore.warehouse.snapshot import Snapshot
from plfcore.warehouse.stored import Between

_ANY_ID = Between(-(1 << 63), (1 << 63) - 1)


def twins(snapshot: Snapshot, *columns: str) -> pa.Table:
    """Their `candidate_id`, the commoner one's id as `twin_id`, and more columns of `mwe_candidates`."""
    return snapshot[MWE_CANDIDATES].read(["candidate_id", "twin_id", *columns], {"twin_id": _ANY_ID})


def cited_twins(snapshot: Snapshot, ids: Collection[int]) -> dict[tuple[int, str], int]:
    """The commoner candidate, for each twin among `ids`: by its id and its citation form in lower case.

    Whoever types that form means the expression, even where the form spells the twin's lemmas.
    """
    rows = snapshot[MWE_CANDIDATES].read(["candidate_id", "citation", "twin_id"], {"candidate_id": ids}).drop_null()
    return {(row["candidate_id"], row["citation"].lower()): row["twin_id"] for row in rows.to_pylist()}
