"""Expressions that are new, rising, falling or gone between two runs."""

import math
from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plfcore.errors import UserError
from plfcore.location import Location
from plfcore.tables.corpus import FILES
from plfcore.tables.lexicon import MWE_LEXICON
from plfcore.tables.mwe import MWE_COUNTS
from plfcore.warehouse.runs import lineage, open_run, published_runs
from plfcore.warehouse.snapshot import Snapshot

CHANGES = ("new", "rising", "falling", "gone")
#: The share of the rising and falling entries that chance alone may account for.
_FALSE_DISCOVERIES = 0.05


def two_runs(warehouse: Location, before: int | None, after: int | None) -> tuple[Snapshot, Snapshot]:
    """By default the newest run with a lexicon, and the one before it."""
    later = open_run(warehouse, [MWE_LEXICON], after)
    if before is None:
        led_to_it = lineage([run for run in published_runs(warehouse) if (run.run or 0) <= (later.run or 0)])[1:]
        before = next((run.run for run in led_to_it if MWE_LEXICON in run), None)
        if before is None:
            raise UserError(f"{warehouse} keeps no lexicon from before run {later.run}. Add text with `plf run` first.")
    return open_run(warehouse, [MWE_LEXICON], before), later


def changes(
    before: Snapshot, after: Snapshot, kinds: Collection[str], candidates: bool = False, limit: int | None = None
) -> pa.Table:
    """The changes of these kinds, best attested first.

    An entry is new or gone when only one run has it as an expression, or with `candidates` as a candidate at all.
    """
    if unknown := set(kinds) - set(CHANGES):
        raise UserError(f"There is no change {min(unknown)!r}. Choose from: {', '.join(CHANGES)}.")
    old, new = (run[MWE_LEXICON].read(["candidate_id", "freq", "is_mwe", "rank"]) for run in (before, after))
    ids = pc.unique(pa.concat_tables(t if candidates else t.filter(t["is_mwe"]) for t in (old, new))["candidate_id"])
    old, new = (rows.take(pc.index_in(ids, rows["candidate_id"])) for rows in (old, new))
    was, now = (_values(pc.is_valid(rows["freq"]) if candidates else rows["is_mwe"], False) for rows in (old, new))

    # A run without the candidate saw it under min_count times. The most that it could be claims the least change.
    first, second = _values(old["freq"], _unlisted_freq(before)), _values(new["freq"], _unlisted_freq(after))
    if _texts(before) < _texts(after) and before.tokens < after.tokens:
        # The later corpus holds the earlier one, so only the added text is an independent sample.
        keyness = log_likelihood(first, before.tokens, np.maximum(second - first, 0), after.tokens - before.tokens)
    else:
        keyness = log_likelihood(first, before.tokens, second, after.tokens)
    least = least_keyness(keyness[was & now])
    kind = np.select([~was, ~now, keyness >= least, keyness <= -least], ["new", "gone", "rising", "falling"], "")
    evidence = np.where(np.isin(kind, ["new", "rising"]), keyness, -keyness)
    order = np.lexsort((ids.to_numpy(), -second, -evidence))
    shown = order[np.isin(kind[order], list(kinds))][:limit]

    old, new = old.take(shown), new.take(shown)
    entries = pa.concat_tables([_entries(after, new["rank"]), _entries(before, old["rank"])])
    entries = entries.take(pc.index_in(ids.take(shown), entries["candidate_id"]))
    return pa.table(
        {
            "change": pa.array(kind[shown].tolist(), pa.string()),
            "citation": entries["citation"],
            "lemmas": entries["lemmas"],
            "freq_before": old["freq"],
            "freq_after": new["freq"],
            "per_million_before": pc.multiply(old["freq"], 1e6 / max(before.tokens, 1)),
            "per_million_after": pc.multiply(new["freq"], 1e6 / max(after.tokens, 1)),
            "keyness": keyness[shown],
            "score": entries["score"],
        }
    )


def log_likelihood(first: np.ndarray, first_size: int, second: np.ndarray, second_size: int) -> np.ndarray:
    """G2 = 2 sum(O ln(O / E)) for counts in two texts; negative where the second has the lower rate."""
    rate = (first + second) / max(first_size + second_size, 1)
    terms = [
        seen * np.log(np.divide(seen, rate * size, out=np.ones(len(seen)), where=(seen > 0) & (size > 0)))
        for seen, size in ((first, first_size), (second, second_size))
    ]
    return 2 * (terms[0] + terms[1]) * np.sign(second - rate * second_size)


def least_keyness(keyness: np.ndarray) -> float:
    """The size from which these ratios count, by Benjamini and Hochberg's rule; infinite when none does."""
    sizes = np.sort(np.abs(keyness))[::-1]
    # The tail of chi-squared with one degree of freedom. A query cannot wait for SciPy to be imported.
    chances = np.fromiter(map(math.erfc, np.sqrt(sizes / 2).tolist()), float)
    passing = sizes[chances * len(sizes) <= _FALSE_DISCOVERIES * np.arange(1, len(sizes) + 1)]
    return passing.min(initial=np.inf)


def _values(column: pa.ChunkedArray, missing: int | bool) -> np.ndarray:
    return pc.fill_null(column, missing).to_numpy()


def _unlisted_freq(snapshot: Snapshot) -> int:
    return snapshot.facts(MWE_COUNTS)["min_count"] - 1


def _texts(snapshot: Snapshot) -> set[int]:
    return set(snapshot[FILES].read(["text_hash"], {"status": ["counted"]})["text_hash"].to_pylist())


def _entries(snapshot: Snapshot, ranks: pa.ChunkedArray) -> pa.Table:
    columns = ["candidate_id", "citation", "lemmas", "score"]
    return snapshot[MWE_LEXICON].read(columns, {"rank": ranks.drop_null().to_pylist()})
