"""A run on the synthetic corpus. The corpus, its test set and the report are kept inside the demo's warehouse."""

from plfcore.demo.corpus import synthetic_conllu
from plfcore.demo.phrase_pairs import COLUMNS, synthetic_pairs
from plfcore.errors import UserError
from plfcore.location import Location
from plfcore.sheets import write_sheet
from plfcore.warehouse.marker import is_marked, mark, require_writable
from plfjobs.pipeline.run import Result, Starter, start_spark
from plfjobs.pipeline.stage import Request
from plfjobs.workflows.job import run_job

TEST_SET = "synthetic-pairs.tsv"


def run_demo(warehouse: Location, start: Starter = start_spark) -> tuple[Result, Location]:
    """The run, and where its report is."""
    from plfcore.evaluation.evaluator import Evaluator
    from plfcore.report.page import write_report

    corpus, report, text = warehouse / "synthetic.conllu", warehouse / "report.html", synthetic_conllu().encode()
    require_writable(warehouse)
    if is_marked(warehouse) and not corpus.exists():
        raise UserError(f"{warehouse} holds a real corpus, which synthetic text must not join. Give -w a new folder.")
    mark(warehouse)
    if not corpus.exists() or corpus.read_bytes() != text:
        corpus.write_bytes(text)
    result = run_job(Request(warehouse, [str(corpus)]), pairs=["corpus.profile=hr"], start=start)
    if result.published or not (warehouse / TEST_SET).exists():
        write_sheet(warehouse / TEST_SET, COLUMNS, synthetic_pairs())
        Evaluator(result.snapshot).evaluate("phrase-similarity", warehouse / TEST_SET)
    write_report(result.snapshot, report)
    return result, report
