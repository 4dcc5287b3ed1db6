import csv
import io
import json
import sys

import openpyxl
import pyarrow as pa
import pytest

from plfcore.errors import UserError
from plfcore.sheets import read_sheet
from plfjobs.cli import app
from plfjobs.cli.options import Format
from plfjobs.cli.output import print_pages, print_rows, print_table


def test_a_table_aligns_numbers_right_and_text_left(capsys):
    print_rows(["word", "n"], [{"word": "čaj", "n": 1200}, {"word": None, "n": 5}], Format.TABLE)
    assert capsys.readouterr().out == "word     n\nčaj   1200\n         5\n"


@pytest.mark.parametrize(
    ("format", "shown"), [(Format.TABLE, "<2 bytes>"), (Format.TSV, "00ff"), (Format.JSON, '"00ff"')]
)
def test_bytes(capsys, format, shown):
    print_rows(["data"], [{"data": b"\0\xff"}], format)
    assert shown in capsys.readouterr().out


def test_a_terminal_gets_cut_lines_and_no_control_codes(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    print_rows(["text", "n"], [{"text": "\x1b[2J" + "x" * 99, "n": 7}], Format.TABLE)
    line = capsys.readouterr().out.splitlines()[1]
    assert len(line) <= 40 and line.endswith("…  7") and "\x1b" not in line


def test_tsv_has_a_line_a_row_and_a_cell_a_value(capsys):
    texts = ['"open', 'say "so"', "a\tb\nc"]
    print_table(pa.table({"text": texts, "x": pa.array([0.1, None, 1e-7], pa.float32())}), Format.TSV)
    rows = list(csv.reader(io.StringIO(capsys.readouterr().out), delimiter="\t"))
    assert rows == [["text", "x"], ['"open', "0.1"], ['say "so"', ""], ["a b c", "1e-07"]]


@pytest.mark.parametrize(("pages", "expected"), [([], []), ([[], [1.5], [], [float("nan"), 2]], [1.5, None, 2])])
def test_pages_make_one_json_array(capsys, pages, expected):
    print_pages(["x"], ([{"x": x} for x in page] for page in pages), Format.JSON)
    assert json.loads(capsys.readouterr().out) == [{"x": x} for x in expected]


def test_a_page_is_printed_before_the_next_is_computed(capsys):
    def pages():
        assert capsys.readouterr().out == ""
        yield [{"x": 1}]
        assert capsys.readouterr().out == "x\n1\n"
        raise UserError("the end")

    with pytest.raises(UserError, match="the end"):
        print_pages(["x"], pages(), Format.TSV)


def test_tsv_holds_no_formula_and_reads_back(capsys, tmp_path):
    rows = [{"=text": text, "x": -0.5} for text in ("=1+1", " @a", "-ski", "a=b")]
    print_rows(["=text", "x"], rows, Format.TSV)
    printed = capsys.readouterr().out
    assert printed == "'=text\tx\n'=1+1\t-0.5\n'@a\t-0.5\n'-ski\t-0.5\na=b\t-0.5\n"
    (tmp_path / "rows.tsv").write_text(printed)
    assert [row["=text"] for row in read_sheet(tmp_path / "rows.tsv", ["=text"])] == ["=1+1", "@a", "-ski", "a=b"]


def test_a_workbook_keeps_text_numbers_and_ids(capsysbinary):
    row = {"text": "=čaj", "x": -0.5, "id": 2**62 + 1, "flag": True, "nan": float("nan"), "list": ["a"]}
    print_pages(list(row), [[row], [row]], Format.XLSX)
    sheet = openpyxl.load_workbook(io.BytesIO(capsysbinary.readouterr().out)).active
    assert list(sheet.values) == [tuple(row), *[("=čaj", -0.5, str(2**62 + 1), True, None, '["a"]')] * 2]
    assert sheet["A2"].data_type == "s"


def test_a_workbook_is_not_printed_on_a_terminal(monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    with pytest.raises(UserError, match="Send it to a file"):
        app(["tables", "--format", "xlsx"], standalone_mode=False)
