"""Twins: candidates that a lemmatiser split off from a commoner one, whose citation form they share."""

import pyarrow as pa

from plfcore.tables.mwe import MWE_CANDIDATES
from plfcore.warehouse.snapshot import Snapshot
from plfcore.warehouse.stored import Between

_ANY_ID = Between(-(1 << 63), (1 << 63) - 1)


def twins(snapshot: Snapshot, *columns: str) -> pa.Table:
    """Their `candidate_id`, the commoner one's id as `twin_id`, and more columns of `mwe_candidates`."""
    return snapshot[MWE_CANDIDATES].read(["candidate_id", "twin_id", *columns], {"twin_id": _ANY_ID})


def cited_twins(snapshot: Snapshot) -> dict[tuple[int, str], int]:
    """The commoner candidate, by a twin's id and its citation form in lower case.

    Whoever types that form means the expression, even where the form spells the twin's lemmas.
    """
    rows = twins(snapshot, "citation").to_pydict().values()
    return {(id_, citation.lower()): main for id_, main, citation in zip(*rows, strict=True)}
