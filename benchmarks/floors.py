"""How far each stage is from its floor: the time of the work that no implementation of it could skip.

A floor is the sum of decompressing and scanning the text, unpacking the blocks, sorting the keys that the stage counts,
its matrix products at the rate of dense BLAS, and decoding the tables that it writes. Each is measured in CPU time on
a sample, scaled to the corpus and shared evenly among the cores.
"""

import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import numpy as np
import pyarrow as pa
from threadpoolctl import threadpool_limits

from benchmarks.bench import Bench, line
from plfcore.corpus.reader import BLOCK_BYTES, layout_of
from plfcore.corpus.reading import Reading
from plfcore.corpus.scanner import PADDING, Scanner
from plfcore.corpus.streams import TextFile
from plfcore.counting.counter import Counter
from plfcore.location import Location
from plfcore.settings.load import load_settings
from plfcore.space.svd import PRODUCTS, SPARE_DIMENSIONS
from plfcore.tables.corpus import SENTENCES
from plfcore.tables.counts import COOCCURRENCES, PHRASE_CONTEXTS
from plfcore.warehouse.sentences import Shard
from plfjobs.pipeline.stage import Context, Request, Stage
from plfjobs.stages import STAGES

#: CPU seconds for the whole corpus, by the kind of work.
Parts = dict[str, float]


def _cpu(function: Callable[[], object]) -> float:
    began = time.process_time()
    function()
    return time.process_time() - began


def _text(bench: Bench) -> Parts:
    file, pieces = TextFile(Location(bench.files[0])), deque[bytes](maxlen=1)
    reading = _cpu(lambda: pieces.extend(file.pieces()))
    scanner = Scanner(layout_of(file.head, Reading.of(bench.profile)))
    with bench.folder() as folder:
        text = bytearray(bench.sample(folder, BLOCK_BYTES >> 20).read_bytes() + bytes(PADDING))
    tokens = len(scanner.scan(text, len(text) - PADDING, True).tokens)
    scanning = _cpu(lambda: scanner.scan(text, len(text) - PADDING, True))
    sizes = [Location(path).info().size for path in bench.files]
    return {
        "decompression" if file.codec else "reading": reading * sum(sizes) / sizes[0],
        "scanning": scanning * bench.snapshot.tokens / tokens,
    }


class _Sampled(Exception):
    """The stage has shown its pass over the corpus, and need not go on."""


class _OneTask:
    """Stands in for the engine, and runs one task of a stage's pass over the corpus in this process."""

    cores = pa.cpu_count()

    def __init__(self, tokens: int) -> None:
        self._tokens = tokens
        self.parts: Parts = {}

    def share(self, value: object) -> SimpleNamespace:
        return SimpleNamespace(value=value)

    def exchange(self, shards: Sequence[Shard], function: Callable[[Shard], Iterable], buckets: int) -> None:
        shard, flush, sorts = shards[len(shards) // 2], Counter.flush, []

        def sorting_first(counter: Counter) -> Any:
            sorts.append(_cpu(counter._keys[: counter._size].sort))
            return flush(counter)

        with patch.object(Counter, "flush", sorting_first):
            deque(function(shard), 0)
        scale = self._tokens / sum(entry.tokens for entry in shard.entries)
        self.parts = {"unpacking": scale * _cpu(lambda: deque(shard.blocks(), 0)), "sorting": scale * sum(sorts)}
        raise _Sampled


def _pass(bench: Bench, stage: Stage) -> Parts:
    engine: Any = _OneTask(bench.snapshot.tokens)
    settings, request = load_settings(bench.snapshot.settings), Request(Location(bench.warehouse))
    with suppress(_Sampled):
        stage.build(Context(engine, settings, bench.snapshot, request, None, None, None))
    return engine.parts


def _products(bench: Bench) -> dict[str, Parts]:
    """Two operations for each cell of counts and each dimension."""
    square = np.ones((2048, 2048), np.float32)
    with threadpool_limits(1):
        an_operation = min(_cpu(lambda: square @ square) for _ in range(3)) / (2 * len(square) ** 3)
    dimensions = bench.snapshot.settings["space.dimensions"]
    words, phrases = (2 * an_operation * len(bench.snapshot[table]) for table in (COOCCURRENCES, PHRASE_CONTEXTS))
    return {
        "word_vectors": {"BLAS": words * PRODUCTS * (dimensions + SPARE_DIMENSIONS)},
        "functors": {"BLAS": phrases * dimensions},
    }


def _decoding(bench: Bench, stage: Stage) -> float:
    tables = [bench.snapshot[table] for table in stage.outputs]
    return sum(_cpu(table.files[0].read) * len(table) / table.files[0].rows for table in tables if table.files)


def floors(bench: Bench) -> None:
    known = {"sentences": _text(bench), "documents": {}, "extra_contexts": {}} | _products(bench)
    for stage in STAGES:
        parts = known[stage.name] if stage.name in known else _pass(bench, stage) if SENTENCES in stage.inputs else {}
        parts = {kind: cpu / pa.cpu_count() for kind, cpu in (parts | {"decoding": _decoding(bench, stage)}).items()}
        floor, taken = sum(parts.values()), bench.stage_seconds[stage.name]
        shown = ", ".join(f"{kind} {seconds:.1f}" for kind, seconds in parts.items() if seconds >= 0.05)
        line(f"floor of {stage.name}", floor, shown, f"it took {taken / floor:.1f} times that" if floor >= 0.05 else "")
