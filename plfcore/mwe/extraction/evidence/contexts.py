"""Context histograms: their shapes, their commonest lemmas, and how like its words' own a candidate's is."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plfcore.counting.counter import merge
from plfcore.counting.parcels import Parcel
from plfcore.counting.sums import run_starts
from plfcore.jit import kernel
from plfcore.mwe.extraction.dictionary import LEMMA_BITS, LEMMA_MASK, Dictionary
from plfcore.mwe.extraction.evidence import observe as o
from plfcore.mwe.extraction.tally import Tally, lists, share

#: For each lemma, its window's lemmas, each with its count in the bits above.
WORD_WINDOWS = pa.schema([("lemma", pa.int32()), ("entries", pa.list_(pa.int32()))])

_MOST_COUNT = (1 << 32 - LEMMA_BITS) - 1
_LEAST_SHARE = 0.001
_STORED = {"before": (o.BEFORE, 5), "after": (o.AFTER, 5), "window": (o.WINDOW, 40)}


def word_windows(parcels: Iterable[Parcel]) -> pa.Table:
    """A bucket's rows of `WORD_WINDOWS`."""
    keys, counts = merge(parcels)
    lemma = (keys >> o.CONTEXT_BITS).astype(np.int32)
    starts = run_starts(lemma)
    entries = np.minimum(counts, _MOST_COUNT) << LEMMA_BITS | keys.view(np.int64) & LEMMA_MASK
    columns = [lemma[starts], lists(entries.astype(np.int32), np.diff(starts, append=len(keys)))]
    return pa.table(columns, schema=WORD_WINDOWS)


@dataclass(frozen=True)
class WordWindows:
    """The window histogram of every lemma that some candidate has."""

    bounds: np.ndarray  #: for each lemma of the dictionary, its first entry and the one after its last
    entries: np.ndarray

    @classmethod
    def of(cls, rows: pa.Table, lemmas: int) -> "WordWindows":
        sizes = pc.list_value_length(rows["entries"]).to_numpy().astype(np.int64)
        bounds = np.zeros((lemmas, 2), np.int64)
        bounds[rows["lemma"].to_numpy()] = np.column_stack([np.cumsum(sizes) - sizes, np.cumsum(sizes)])
        return cls(bounds, pc.list_flatten(rows["entries"]).to_numpy().view(np.uint32).copy())


@kernel
def _compare(members: np.ndarray, begins: np.ndarray, stops: np.ndarray, lemma: np.ndarray, times: np.ndarray,
             bounds: np.ndarray, entries: np.ndarray, out: np.ndarray) -> None:  # fmt: skip
    """For each candidate: the dot product with its words' summed histograms, their squared norms, and shared lemmas."""
    summed = np.zeros(len(bounds), np.float32)
    for row in range(len(members)):
        dot = own = theirs = shared = 0.0
        for word in members[row]:
            if word >= 0:
                total = 0
                for entry in entries[bounds[word, 0] : bounds[word, 1]]:
                    total += entry >> LEMMA_BITS
                scale = 1 / total
                for entry in entries[bounds[word, 0] : bounds[word, 1]]:
                    earlier, added = summed[entry & LEMMA_MASK], (entry >> LEMMA_BITS) * scale
                    summed[entry & LEMMA_MASK] = earlier + added
                    theirs += added * (2 * earlier + added)
        for place in range(begins[row], stops[row]):
            weight = summed[lemma[place] & LEMMA_MASK]
            dot, own, shared = dot + weight * times[place], own + float(times[place]) ** 2, shared + (weight > 0)
        for word in members[row]:
            if word >= 0:
                for entry in entries[bounds[word, 0] : bounds[word, 1]]:
                    summed[entry & LEMMA_MASK] = 0
        out[0, row], out[1, row], out[2, row] = dot, own * theirs, shared


def shape_columns(name: str, runs: Tally, least_share: float = 0) -> dict[str, pa.Array]:
    """A sorted distribution's columns, from its `run_lengths`."""
    total = runs.total(runs.value)
    same = np.bincount(runs.owner, runs.value * runs.times * (runs.times - 1.0), runs.size)
    kept = runs.where(runs.times >= least_share * total[runs.owner])
    return {
        f"{name}_shares": lists((kept.times / total[kept.owner]).astype(np.float32), kept.distinct()),
        f"{name}_runs": lists(kept.value.astype(np.int32), kept.distinct()),
        f"{name}_repeat": share(same, total * (total - 1.0)),
    }


def run_lengths(ranked: Tally) -> Tally:
    """Each owner's distinct counts, falling, with how many rows have each as the value."""
    starts = run_starts(ranked.owner, ranked.times)
    return Tally(ranked.owner[starts], np.diff(starts, append=len(ranked.owner)), ranked.times[starts], ranked.size)


def _of_kind(tally: Tally, kind: int) -> Tally:
    some = tally.where(tally.owner & (1 << o.KIND_BITS) - 1 == kind)
    return some._replace(owner=some.owner >> o.KIND_BITS, size=some.size >> o.KIND_BITS)


def context_columns(
    contexts: Tally, sampled: np.ndarray, members: np.ndarray, windows: WordWindows, dictionary: Dictionary
) -> dict[str, pa.Array]:
    """The columns that come from a bucket's `contexts` stream. `members` has each candidate's lemma numbers."""
    owner = contexts.owner << o.KIND_BITS | contexts.value >> LEMMA_BITS
    kinds = Tally(owner, contexts.value, contexts.times, contexts.size << o.KIND_BITS)
    bounds = kinds.bounds()
    begins, stops = (bounds[o.WINDOW + end :: 1 << o.KIND_BITS].copy() for end in (0, 1))
    sums = np.empty((3, contexts.size))
    _compare(members, begins, stops, kinds.value, kinds.times, windows.bounds, windows.entries, sums)
    columns = {"comp": share(sums[0], np.sqrt(sums[1])), "overlap": share(sums[2], stops - begins)}

    ranked = kinds.ranked()
    runs, commonest = run_lengths(ranked), ranked.first(max(most for _, most in _STORED.values()))
    for name, (kind, most) in _STORED.items():
        stored = _of_kind(commonest, kind).first(most)
        columns[name] = lists(dictionary.lemmas(stored.value & LEMMA_MASK), stored.distinct())
        columns[f"{name}_counts"] = lists(stored.times, stored.distinct())
        columns |= shape_columns(name, _of_kind(runs, kind), _LEAST_SHARE)
    for name, kind in ("left_share", o.LEFT), ("right_share", o.RIGHT):
        columns[name] = share(_of_kind(runs, kind).first(1).total(), sampled)
    return columns
