"""Counted values, grouped by what they belong to: the form in which a bucket's merged keys are worked on."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from plfcore.counting.counter import Merger
from plfcore.counting.parcels import Parcel
from plfcore.counting.sums import run_starts, summed

#: A key has its candidate's number on top, and this many bits below for what is counted.
VALUE_BITS = 42
VALUE_MASK = (1 << VALUE_BITS) - 1
#: Keys that each of a task's several counters holds: 64 MB.
CAPACITY = 1 << 23


def share(part: np.ndarray, whole: np.ndarray) -> pa.Array:
    """`part / whole`, and null where there is no whole."""
    return pa.array(part / np.where(whole == 0, 1, whole), mask=whole == 0).cast(pa.float32(), safe=False)


def lists(values: np.ndarray | pa.Array, sizes: np.ndarray) -> pa.ListArray:
    """The values cut into lists of these sizes."""
    return pa.ListArray.from_arrays(np.concatenate([[0], np.cumsum(sizes)]).astype(np.int32), values)


class Tally(NamedTuple):
    """Rows in rising order of owner. Owners are numbered from 0 to `size`, and some may have no rows."""

    owner: np.ndarray
    value: np.ndarray
    times: np.ndarray
    size: int

    def where(self, kept: np.ndarray) -> "Tally":
        return Tally(self.owner[kept], self.value[kept], self.times[kept], self.size)

    def by(self, values: np.ndarray) -> "Tally":
        """The counts summed under a new value for each row."""
        keys, times = summed((self.owner << VALUE_BITS | values).view(np.uint64), self.times)
        return Tally((keys >> VALUE_BITS).view(np.int64), (keys & VALUE_MASK).view(np.int64), times, self.size)

    def field(self, shift: int | np.ndarray, bits: int) -> np.ndarray:
        return self.value >> shift & (1 << bits) - 1

    def total(self, weights: np.ndarray | int = 1) -> np.ndarray:
        """Each owner's sum of counts."""
        sums = np.concatenate([[0], np.cumsum(self.times * weights)])
        return np.diff(sums[self.bounds()])

    def bounds(self) -> np.ndarray:
        """Each owner's first row, and then the number of rows."""
        return np.searchsorted(self.owner, np.arange(self.size + 1))

    def distinct(self) -> np.ndarray:
        return np.diff(self.bounds())

    def first(self, most: int) -> "Tally":
        """Each owner's first rows."""
        bounds = self.bounds()
        sizes = np.minimum(np.diff(bounds), most)
        return self.where(np.arange(sizes.sum()) + np.repeat(bounds[:-1] - (np.cumsum(sizes) - sizes), sizes))

    def ranked(self) -> "Tally":
        """Each owner's rows from the commonest down; a tie keeps its order."""
        order = np.argsort(self.owner * (self.times.max(initial=0) + 1) - self.times, kind="stable")
        return Tally(self.owner, self.value[order], self.times[order], self.size)

    def best(self) -> tuple[np.ndarray, np.ndarray]:
        """Each owner's commonest value, the first of a tie, and its count; zeros for an owner with no rows."""
        values, times = np.zeros((2, self.size), np.int64)
        starts = run_starts(self.owner)
        times[self.owner[starts]] = np.maximum.reduceat(self.times, starts)
        top = self.where(self.times == times[self.owner]).first(1)
        values[top.owner] = top.value
        return values, times

    def commonest(self, values: np.ndarray) -> np.ndarray:
        return self.by(values).best()[0]


class Received:
    """One bucket's parcels: counted streams are merged as they come, and others are held as they are."""

    def __init__(self, parcels: Iterable[Parcel], counted: Mapping[str, int], buckets: int) -> None:
        """`counted` gives, for each counted stream, the bits below the owner in its keys."""
        self._counted, self._buckets = counted, buckets
        self._mergers = {stream: Merger() for stream in counted}
        self.held: defaultdict[str, list[bytes]] = defaultdict(list)
        #: None if nothing came.
        self.bucket: int | None = None
        for parcel in parcels:
            self.bucket = parcel.bucket
            if parcel.stream in counted:
                self._mergers[parcel.stream].add(parcel.data)
            else:
                self.held[parcel.stream].append(parcel.data)

    def tally(self, stream: str, start: int, stop: int) -> Tally:
        """A counted stream's rows for some of the bucket's owners, who are numbered again from 0."""
        (keys, times), bits = self._mergers[stream].result(), self._counted[stream]
        low, high = np.searchsorted(keys, np.uint64(start * self._buckets << bits)), len(keys)
        if stop * self._buckets << bits < 1 << 64:
            high = int(np.searchsorted(keys, np.uint64(stop * self._buckets << bits)))
        owner = (keys[low:high] >> bits).view(np.int64) // self._buckets - start
        return Tally(owner, (keys[low:high] & (1 << bits) - 1).view(np.int64), times[low:high], stop - start)
