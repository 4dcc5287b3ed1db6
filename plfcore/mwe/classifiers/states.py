"""The three ways in which a feature turns evidence into one of a few states, as text."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plfcore.mwe.classifiers.evidence import Evidence

LEVELS = ("very low", "low", "middle", "high", "very high", "unknown")
#: Shares under 0.1% are dropped, so a sorted histogram has no more places than this.
PLACES = 1000

#: The negatives' and the positives' mean of each number or sorted histogram that a feature is cut by.
Means = Mapping[str, tuple[list[float], list[float]]]


@dataclass(frozen=True)
class Fact:
    """It needs no labels."""

    meaning: str
    compute: Callable[[Evidence], pa.Array]

    def averaged(self, name: str) -> dict[str, Callable[[Evidence], np.ndarray]]:
        """What it needs the classes' means of, by key in `Means`: a matrix with a row for each candidate."""
        return {}

    def state(self, name: str, evidence: Evidence, means: Means) -> pa.Array:
        return self.compute(evidence)


@dataclass(frozen=True)
class Levels:
    """A number, cut at each class's mean plus and minus a quarter of the gap between the means."""

    meaning: str
    compute: Callable[[Evidence], np.ndarray]

    def averaged(self, name: str) -> dict[str, Callable[[Evidence], np.ndarray]]:
        return {name: lambda evidence: self.compute(evidence)[:, None]}

    def state(self, name: str, evidence: Evidence, means: Means) -> pa.Array:
        low, high = sorted(mean[0] for mean in means[name])
        quarter, values = (high - low) / 4, self.compute(evidence)
        cuts = [low - quarter, low + quarter, high - quarter, high + quarter]
        return pa.array(LEVELS).take(np.where(np.isnan(values), len(LEVELS) - 1, np.searchsorted(cuts, values)))


@dataclass(frozen=True)
class Narrowness:
    """For each of some histograms, whether it is nearer to the positives' mean than to the negatives'."""

    meaning: str
    histograms: Sequence[str]
    #: A sorted histogram flattens as occurrences are added. The chance that two draws from it agree does not.
    by_repeats: bool = False

    def averaged(self, name: str) -> dict[str, Callable[[Evidence], np.ndarray]]:
        def rows(histogram: str) -> Callable[[Evidence], np.ndarray]:
            return lambda e: e.number(f"{histogram}_repeat")[:, None] if self.by_repeats else _spelt_out(e, histogram)

        return {histogram: rows(histogram) for histogram in self.histograms}

    def state(self, name: str, evidence: Evidence, means: Means) -> pa.Array:
        nearer = _nearer_by_repeats if self.by_repeats else _nearer_by_cosine
        return answers(np.column_stack([nearer(evidence, h, *means[h]) for h in self.histograms]))


Feature = Fact | Levels | Narrowness


def answers(flags: np.ndarray, present: np.ndarray | None = None) -> pa.Array:
    """One state for each row of flags, such as "yes no"; only the flags that are `present` count."""
    matrix = flags[:, None] if flags.ndim == 1 else flags
    present = np.ones(matrix.shape, bool) if present is None else present
    offsets = np.concatenate([[0], np.cumsum(present.sum(axis=1))]).astype(np.int32)
    words = pa.array(["no", "yes"]).take(matrix[present].astype(np.int8))
    return pc.binary_join(pa.ListArray.from_arrays(offsets, words), " ")


def _nearer_by_repeats(evidence: Evidence, name: str, negative: list[float], positive: list[float]) -> np.ndarray:
    repeats = evidence.number(f"{name}_repeat")
    return abs(repeats - positive[0]) < abs(repeats - negative[0])


def _nearer_by_cosine(evidence: Evidence, name: str, negative: list[float], positive: list[float]) -> np.ndarray:
    """That is a positive product with the difference of the two unit means."""
    low, high = (np.pad(mean, (0, PLACES - len(mean))) / (np.linalg.norm(mean) or 1) for mean in (negative, positive))
    sums = np.concatenate([[0], np.cumsum(high - low)])
    row, share, start, stop = _runs(evidence, name)
    return np.bincount(row, share * (sums[stop] - sums[start]), len(evidence)) > 0


def _runs(evidence: Evidence, name: str) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each run of equal shares in a sorted histogram: its row, its share, and the places where it starts and stops."""
    shares, row, place = evidence.items(f"{name}_shares")
    lengths = evidence.items(f"{name}_runs")[0].to_numpy().astype(np.int64)
    before = np.cumsum(lengths) - lengths
    start = before - before[np.arange(len(row)) - place]
    return row, shares.to_numpy().astype(float), np.minimum(start, PLACES), np.minimum(start + lengths, PLACES)


def _spelt_out(evidence: Evidence, name: str) -> np.ndarray:
    row, share, start, stop = _runs(evidence, name)
    matrix = np.zeros((len(evidence), max(stop.max(initial=0), 1)))
    lengths = stop - start
    places = np.arange(lengths.sum()) + np.repeat(stop - np.cumsum(lengths), lengths)
    matrix[np.repeat(row, lengths), places] = np.repeat(share, lengths)
    return matrix
