"""The `plf` command. A command imports what it needs inside its function, so that the others start quickly."""

import io
import logging
import sys
from contextlib import suppress

import typer

from plfcore.errors import UserError
from plfjobs.cli import annotate, catalogue, composition, demo, evaluate, explore, export, mwe, mwe_tag, run, upkeep
from plfjobs.cli.options import group
from plfjobs.cli.output import end_for_a_closed_pipe
from plfjobs.cli.startup import skip_pandas

app = group("Word vectors, phrase composition and multiword expressions from parsed corpora.")
for module in (demo, run, upkeep, annotate, catalogue, explore, composition, evaluate, export):
    app.add_typer(module.app)
mwe.app.add_typer(mwe_tag.app)
app.add_typer(mwe.app, name="mwe")


class _Messages(logging.Handler):
    """It looks standard error up for each message, because a progress bar replaces it to keep messages above itself."""

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):  # A run outlives its terminal, or the disk of its log.
            print(self.format(record), file=sys.stderr, flush=True)


def main() -> None:
    """Results go to standard output, and everything else to standard error."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    for package in ("plfcore", "plfjobs"):
        logger = logging.getLogger(package)
        logger.handlers, logger.propagate = [_Messages()], False
        logger.setLevel(logging.INFO)
    skip_pandas(sys.argv[1:])
    try:
        app(prog_name="plf")
    except UserError as error:
        typer.echo(f"plf: {error}", err=True)
        sys.exit(error.exit_code)
    except BrokenPipeError:
        end_for_a_closed_pipe()
