"""What every benchmark is given, and the lines that it reports."""

import json
import shutil
import statistics
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pyarrow as pa

from benchmarks.measure import PLF, Measured, measure, timed
from plfcore.api import Warehouse
from plfcore.corpus.listing import find_files
from plfcore.location import Location
from plfcore.tables.runs import RUNS
from plfcore.warehouse.runs import open_run
from plfcore.warehouse.snapshot import Snapshot
from plfcore.warehouse.stored import StoredTable

PEERS = Path(__file__).parent / "peers"


@dataclass(frozen=True)
class Bench:
    corpus: str
    profile: str
    warehouse: Path  #: `pipeline` builds it, and the benchmarks after it read it
    scratch: Path
    glove: Path | None = None
    cordex_python: Path | None = None

    @cached_property
    def files(self) -> list[str]:
        return [found.file.path for found in find_files([self.corpus])[0]]

    @cached_property
    def snapshot(self) -> Snapshot:
        return open_run(Location(self.warehouse))

    @contextmanager
    def folder(self) -> Iterator[Path]:
        path = Path(tempfile.mkdtemp(dir=self.scratch))
        try:
            yield path
        finally:
            shutil.rmtree(path)

    @cached_property
    def stage_seconds(self) -> dict[str, float]:
        """Of the run that built the warehouse."""
        return dict(StoredTable(Location(self.warehouse), RUNS, 0).read()["stage_seconds"][0].as_py())

    def run(
        self,
        warehouse: Path,
        *options: str,
        corpus: str | None = None,
        program: Sequence[object] = PLF,
        variables: Mapping[str, str] | None = None,
    ) -> tuple[Measured, dict]:
        """`plf run` as a whole process, and its summary."""
        arguments = ["run", corpus or self.corpus, "--profile", self.profile, "-w", warehouse, "--format", "json"]
        measured = measure([*program, *arguments, *options], variables)
        # spark-submit sends the job's progress and Spark's log to standard output too.
        return measured, json.JSONDecoder().raw_decode(measured.output, f"\n{measured.output}".index("\n{"))[0]

    def command(
        self,
        name: str,
        arguments: Sequence[object],
        call: Callable[[Warehouse], object] | None = None,
        repeats: int = 1,
    ) -> float:
        """Report the median time of a command from a cold start, and of one API call on a newly opened warehouse."""
        runs = [measure([*PLF, *arguments, "-w", self.warehouse]) for _ in range(repeats)]
        api = f"API {timed(lambda: call(Warehouse(self.warehouse)))[1]:.2f} s" if call else ""
        line(f"plf {name}", seconds := statistics.median(run.seconds for run in runs), memory(runs[-1]), api)
        return seconds

    def sample(self, folder: Path, megabytes: int) -> Path:
        """The whole sentences at the start of the first file, as plain text."""
        with pa.input_stream(self.files[0]) as stream:
            text = stream.read(megabytes << 20)
        path = folder / "sample.conllu"
        path.write_bytes(text[: text.rindex(b"\n\n") + 2])
        return path


def line(work: str, seconds: float, *remarks: str) -> None:
    """One row of a Markdown table."""
    print(f"| {work} | {seconds:,.{2 if seconds < 10 else 1}f} | {'; '.join(filter(None, remarks))} |", flush=True)


def memory(measured: Measured) -> str:
    spark = f", driver {measured.driver_gb:.1f}, largest worker {measured.worker_gb:.1f}"
    return f"{measured.total_gb:.2f} GB" + f"{spark}; {measured.shuffle_gb:.1f} GB of shuffle files" * bool(
        measured.worker_gb
    )


def require(holds: bool, what: str) -> None:
    if not holds:
        raise SystemExit(f"The results differ: {what}")
