"""Tagging, the labelling loop, the exports and the report: through the command and the API, small and large."""

import random
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from benchmarks.bench import Bench
from benchmarks.measure import PLF, measure
from plfcore.api import Warehouse
from plfcore.mwe.labelling.agreement import Agreement
from plfcore.sheets import write_sheet
from plfcore.tables.lexicon import MWE_LEXICON

_MEGABYTES = (1, 100)
_ROWS = (200, 2_000)
_MOST_EXPORTED = 20_000
#: The share of made-up labels that differ from the run's opinion, so that there is something to learn.
_NOISE = 0.1


class _Work(NamedTuple):
    name: str
    arguments: list[object]
    call: Callable[[Warehouse], object] | None = None


def _labels(bench: Bench, path: Path, size: int, seed: int) -> Path:
    """The same candidates for every seed: a quarter from the top, as expressions, and the rest from all ranks."""
    lexicon, noise = bench.snapshot[MWE_LEXICON], random.Random(seed)
    ranks = {*range(1, size // 4 + 1), *random.Random(0).choices(range(1, len(lexicon) + 1), k=size - size // 4)}
    rows = lexicon.read(["lemmas", "rank"], {"rank": ranks}).to_pylist()
    labels = [(row["lemmas"], int((row["rank"] <= size // 4) != (noise.random() < _NOISE))) for row in rows]
    write_sheet(path, ("lemmas", "label"), labels)
    return path


def _tagging(bench: Bench, folder: Path) -> Iterator[_Work]:
    """The learnt tagger learns from what the lexicon marks in 2 MB."""
    marked, out = folder / "marked.cupt", folder / "tagged.cupt"
    measure([*PLF, "mwe", "tag", bench.sample(folder, 2), "--out", marked, "-w", bench.warehouse])
    for megabytes in _MEGABYTES:
        text = bench.sample(folder, megabytes)
        command, size = ["mwe", "tag", text, "--out", out], f"{text.stat().st_size / 2**20:.0f} MB"
        call = partial(Warehouse.tag, corpus=text, out=out)
        yield _Work(f"mwe tag, {size}", command, call)
        command = [*command, "--learn", marked, "--profile", bench.profile]
        yield _Work(f"mwe tag --learn, {size}", command, partial(call, learn=marked, profile=bench.profile))


def _labelling(bench: Bench, folder: Path, size: int) -> Iterator[_Work]:
    sheets = [_labels(bench, folder / f"{size}-{seed}.xlsx", size, seed) for seed in range(3)]
    labels, model, rounds = sheets[0], folder / "model.json", (folder / f"round-{size}-{n}" for n in count())
    yield _Work(
        f"mwe sample, {size:,} rows, 3 sheets",
        ["mwe", "sample", "--size", size, "--annotators", 3, "--out", next(rounds)],
        lambda w: w.lexicon.sample(size).write(next(rounds), 3),
    )
    yield _Work(
        f"mwe agreement, {size:,} rows, 3 sheets",
        ["mwe", "agreement", *sheets, "--show", "kappa"],
        lambda _: Agreement.read(sheets).kappa(),
    )
    yield _Work(
        f"mwe train, {size:,} labels",
        ["mwe", "train", labels, "--out", model],
        lambda w: w.lexicon.train(labels).save(model),
    )
    yield _Work(
        f"mwe evaluate, {size:,} labels, 5 classifiers",
        ["mwe", "evaluate", labels],
        lambda w: w.lexicon.evaluate(labels),
    )


def _exports(bench: Bench, folder: Path) -> Iterator[_Work]:
    for name, phrases in (("vectors.txt", False), ("vectors.bin", False), ("vectors.bin", True)):
        option, out = ["--phrases"] * phrases, folder / name
        call = partial(Warehouse.export_vectors, out=out, phrases=phrases)
        yield _Work(" ".join(["export", name, *option]), ["export", "vectors", "--out", out, *option], call)
    for name in ("lexicon.tsv", "lexicon.xlsx", "lexicon.xml"):
        for size in (_ROWS[0], min(_MOST_EXPORTED, len(bench.snapshot[MWE_LEXICON]))):
            arguments: list[object] = ["export", "lexicon", "--out", folder / name, "--min-score", 0, "-n", size]
            call = partial(Warehouse.export_lexicon, out=folder / name, min_score=0, limit=size)
            yield _Work(f"export {name}, {size:,} entries", arguments, call)
    yield _Work("report", ["report", "--out", folder / "report.html"], lambda w: w.report(folder / "report.html"))


def expressions(bench: Bench) -> None:
    """Once each. The API's time is one call on a freshly opened warehouse; the first of a kind includes imports."""
    with bench.folder() as folder:
        parts = [_tagging(bench, folder), *(_labelling(bench, folder, size) for size in _ROWS), _exports(bench, folder)]
        for part in parts:
            for work in part:
                bench.command(*work)
