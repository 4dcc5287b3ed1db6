"""`plf demo`."""

import posixpath
import shlex
from typing import Annotated

import typer

from plfjobs.cli.options import group

app = group()

_TRY = (
    "mwe list",
    "neighbours kava",
    "similarity 'pas loviti mačka' 'vuk goniti lisica'",
    "sketch ruka",
)


@app.command()
def demo(
    folder: Annotated[str, typer.Option("--warehouse", "-w", metavar="PATH", help="The demo's own folder.")] = "demo",
) -> None:
    """Build every table from a small synthetic Croatian corpus.

    Example: plf demo
    """
    from plfcore.location import Location
    from plfjobs.pipeline.summary import what_was_done
    from plfjobs.workflows.demo import TEST_SET, run_demo

    result, report = run_demo(Location(folder))
    print(*what_was_done(result), sep="\n")
    print("The corpus is synthetic: generated sentences with planted word classes and idioms. Try:")
    evaluate = f"evaluate phrase-similarity {shlex.quote(posixpath.join(folder, TEST_SET))} --model add,plf"
    print(*(f"  plf {command} -w {shlex.quote(folder)}" for command in (*_TRY, evaluate)), sep="\n")
    print(f"\nOpen the report: {report}")
