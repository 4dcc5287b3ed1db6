"""The whole pipeline, stage by stage, beside pyconll merely reading the text and cordex finding two patterns."""

import csv
import sys
from collections import Counter

from benchmarks.bench import PEERS, Bench, line, memory, require
from benchmarks.measure import PLF, measure
from benchmarks.tasks import logging_to, slowest_tasks
from plfcore.location import Location
from plfcore.tables.counts import PHRASES
from plfcore.tables.mwe import MWE_CANDIDATES
from plfcore.warehouse.runs import open_run


def pipeline(bench: Bench) -> None:
    if bench.warehouse.exists():
        raise SystemExit(f"{bench.warehouse} exists, and its stages would be skipped. Name a new folder.")
    with bench.folder() as folder:
        measured, summary = bench.run(bench.warehouse, variables=logging_to(folder))
        slowest = slowest_tasks(folder)
    tokens = summary["corpus"]["tokens"]
    for stage, seconds in summary["stage_seconds"].items():
        rows = next(table["rows"] for table in summary["tables"] if table["table"] == stage)
        line(stage, seconds, f"{1e9 * seconds / tokens:,.1f} ns a token", f"{rows:,} rows", str(slowest.get(stage, "")))
    size = sum(file.stat().st_size for file in bench.warehouse.rglob("*.parquet"))
    rate = f"{1e9 * measured.seconds / tokens:,.0f} ns a token"
    line(f"**plf run**, {tokens:,} tokens", measured.seconds, rate, memory(measured), f"{size / 1e9:.1f} GB of tables")
    line("plf run with nothing changed", bench.run(bench.warehouse)[0].seconds)
    with bench.folder() as folder:
        read = measure([sys.executable, PEERS / "pyconll_read.py", bench.sample(folder, 100)])
    seconds = read.seconds * tokens / int(read.output)
    line(f"pyconll, scaled from {int(read.output):,} tokens", seconds, f"{seconds / measured.seconds:.2f} times ours")


def cordex(bench: Bench) -> None:
    """Checked on the sample's adjective-noun pairs. cordex keeps capitals and takes no PROPN, so it may count fewer."""
    if bench.cordex_python is None:
        return
    with bench.folder() as folder:
        sample = bench.sample(folder, 20)
        # cordex needs an id on each sentence, and knows only the universal label of an object.
        sentences = enumerate(sample.read_bytes().replace(b"\tdobj\t", b"\tobj\t").split(b"\n\n")[:-1])
        sample.write_bytes(b"".join(b"# sent_id = %d\n%s\n\n" % numbered for numbered in sentences))
        theirs = measure([bench.cordex_python, PEERS / "cordex_pairs.py", sample, folder / "pairs.tsv"])
        pairs: Counter[tuple[str, str]] = Counter()
        with (folder / "pairs.tsv").open(encoding="utf-8") as file:
            for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
                if row["Structure_ID"] == "1":
                    pairs[row["C2_Lemma"].lower(), row["C1_Lemma"].lower()] += int(row["Frequency"])
        bench.run(folder / "warehouse", "--only", "phrases", corpus=str(sample))
        small = open_run(Location(folder / "warehouse"))
        ours = small[PHRASES].read(["functor", "argument", "freq"], {"relation": ["AN"]}).to_pylist()
        same = sum(pairs[row["functor"], row["argument"]] == row["freq"] for row in ours) / len(ours)
        require(same > 0.85, f"only {same:.1%} of the pairs have cordex's count")
        rate = small.tokens / theirs.seconds
    line(f"cordex, two patterns, {small.tokens:,} tokens", theirs.seconds, f"{same:.1%} of our pairs have its count")
    with bench.folder() as folder:
        measured, summary = bench.run(folder / "warehouse", "--only", MWE_CANDIDATES.name)
    own = summary["corpus"]["tokens"] / measured.seconds
    line("text to mwe_candidates", measured.seconds, f"{own:,.0f} tokens/s", f"{own / rate:.0f} times cordex's rate")


def demo(bench: Bench) -> None:
    with bench.folder() as folder:
        measured = measure([*PLF, "demo", "-w", folder / "demo"])
    line("plf demo", measured.seconds, memory(measured))
