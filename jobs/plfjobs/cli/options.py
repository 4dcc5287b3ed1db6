"""Options that several commands share."""

import sys
from enum import StrEnum
from typing import Annotated

import typer

from plfcore.errors import UserError


class Format(StrEnum):
    TABLE = "table"
    TSV = "tsv"
    JSON = "json"
    XLSX = "xlsx"


def _printable(format: Format) -> Format:
    if format is Format.XLSX and sys.stdout.isatty():
        raise UserError("A terminal cannot show a workbook. Send it to a file: --format xlsx > rows.xlsx")
    return format


DEFAULT_WAREHOUSE = "warehouse"

WarehouseOption = Annotated[
    str, typer.Option("--warehouse", "-w", metavar="PATH_OR_URL", envvar="PLF_WAREHOUSE", help="The warehouse.")
]
RunOption = Annotated[int | None, typer.Option("--run", help="Read this earlier run instead of the newest.")]
DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Say what would be done, and change nothing.")]
FormatOption = Annotated[
    Format,
    typer.Option(
        "--format", case_sensitive=False, callback=_printable, help="How to print rows. Send xlsx to a file with >."
    ),
]


def group(help: str | None = None) -> typer.Typer:
    """A set of commands with plain help, which prints several times faster than Rich's."""
    return typer.Typer(
        help=help,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
