"""Times plfcore beside its peers on a CoNLL-U corpus, checks that they agree, and prints a Markdown table."""

import argparse
import tempfile
from pathlib import Path

from benchmarks import (
    cooccurrences,
    engines,
    evaluation,
    expressions,
    fitting,
    floors,
    formats,
    pipeline,
    queries,
    recount,
)
from benchmarks.bench import Bench

#: In the order that they run. Those after `pipeline` read its warehouse.
BENCHMARKS = {
    "demo": pipeline.demo,
    "cooccurrences": cooccurrences.cooccurrences,
    "formats": formats.formats,
    "cordex": pipeline.cordex,
    "pipeline": pipeline.pipeline,
    "one-core": engines.one_core,
    "spark-submit": engines.submit,
    "floors": floors.floors,
    "recount": recount.recount,
    "svd": fitting.svd,
    "functors": fitting.functors,
    "queries": queries.queries,
    "models": queries.models,
    "evaluation": evaluation.evaluation,
    "expressions": expressions.expressions,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("corpus", help="a folder or a file; awk, Spark SQL and cordex need plain text")
    parser.add_argument("--profile", default="ud")
    parser.add_argument("--only", nargs="+", choices=BENCHMARKS, default=list(BENCHMARKS))
    parser.add_argument("--warehouse", type=Path, help="keep the pipeline's warehouse here, or read an existing one")
    parser.add_argument("--glove", type=Path, help="the folder with GloVe's vocab_count and cooccur")
    parser.add_argument("--cordex-python", type=Path, help="a Python that has cordex")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="plf-benchmark-") as scratch:
        warehouse = given.warehouse or Path(scratch, "warehouse")
        bench = Bench(given.corpus, given.profile, warehouse, Path(scratch), given.glove, given.cordex_python)
        print("| Work | Seconds | |\n|---|--:|---|")
        for name, benchmark in BENCHMARKS.items():
            if name in given.only:
                benchmark(bench)


if __name__ == "__main__":
    main()
