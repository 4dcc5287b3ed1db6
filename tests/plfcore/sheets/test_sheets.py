import openpyxl
import pytest

from plfcore.errors import UserError
from plfcore.sheets import read_sheet, top_lines, write_sheet
from plfcore.sheets.write import guarded

CLEAN = [("zračna luka", 1.0), ("crna kava", 0.5)]


@pytest.fixture
def saved(tmp_path):
    def save(text, name="sheet.txt"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    "text",
    [
        "lemmas\tscore\nzračna luka\t1\ncrna kava\t0.5\n",
        "\ufeffLemmas;SCORE \r\nzračna luka;1\r\n;\r\ncrna kava;0,5",
        'score,lemmas,\r1.0,"zračna luka",\r"0,5", crna kava ,\r',
        "My labels\n\nlemmas\tnote\tscore\nzrac\u030cna\xa0luka\tx\t1e0\n   \ncrna  kava\t\t.5\n\t\t\n",
        "lemmas\tscore\nzračna luka\t1\ncrna kava\t0.5\nTotal:\t1.5\n",
        "```\nlemmas\tscore\nzračna luka\t1\nlemmas\tscore\ncrna kava\t0.5\n```\n",
        'lemmas\tscore\tnote\nzračna luka\t1\t"open\ncrna kava\t0.5\tclosed"\n',
        'lemmas,note,score\nzračna luka,"two\nlines, and a comma",1\ncrna kava,,0.5\n',
    ],
)
@pytest.mark.parametrize("headerless", [False, True])
def test_every_way_of_saving_gives_the_same_rows(saved, text, headerless):
    rows = read_sheet(saved(text), ["lemmas", "score"], headerless=headerless)
    assert [(row["lemmas"], row.number("score")) for row in rows] == CLEAN


@pytest.mark.parametrize(
    "text",
    [
        "zračna luka\t1\ncrna kava\t0,5\n",
        "zračna luka;1\ncrna kava;0,5\n",
        "zračna luka,1\ncrna kava,0.5\n",
    ],
)
def test_a_header_may_be_missing(saved, text):
    rows = read_sheet(saved(text), ["lemmas", "score"], ["note"], headerless=True)
    assert [(row["lemmas"], row.number("score")) for row in rows] == CLEAN
    assert [(row.line, row["note"]) for row in rows] == [(1, ""), (2, "")]


def test_a_word_list_keeps_marks_and_words_that_look_like_a_header(saved):
    rows = read_sheet(saved('# stop words\ni\nword\n"\n,\n#\n"\na, b\n'), ["word"], headerless=True, comments=True)
    assert [row["word"] for row in rows] == ["i", "word", '"', ",", "#", '"', "a, b"]


@pytest.mark.parametrize(
    "text", ["word 1\tword 2\tsim\nzao loš 4.5\n", "word1 word2 score\nzao  loš 4,5\n", "zao loš 4.5"]
)
def test_spaces_between_cells(saved, text):
    (row,) = read_sheet(
        saved(text), ["word1", "word2", "score"], aliases={"score": ["sim"]}, spaces=True, headerless=True
    )
    assert (row["word1"], row["word2"], row.number("score")) == ("zao", "loš", 4.5)


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        ("1.234", 1.234),
        ("1,234\n2,5", 1.234),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1\xa0234,5", 1234.5),
        ("−２", -2),
    ],
)
def test_numbers(saved, cells, first):
    text = "w\tn\n" + "".join(f"x\t{cell}\n" for cell in cells.split("\n"))
    assert read_sheet(saved(text), ["n"])[0].number("n") == first


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("lemmas\tnote\nx\ty\n", "no column named score: line 1"),
        ("lemmas\tscore\tScore\nx\t1\t2\n", "line 1: two columns are named score"),
        ("lemmas,score\nx,0,5\n", "line 2: there are 3 cells"),
        ("lemmas\tscore\n\nx\t1,234\n", "line 3: score is '1,234', which could be"),
        ("lemmas\tscore\nx\tNaN\n", "line 2: score is 'NaN', not a number"),
        ("lemmas\tscore\nx\n", "line 2: score is empty"),
    ],
)
def test_a_doubtful_file_is_refused_with_its_line(saved, text, message):
    with pytest.raises(UserError, match=message):
        [row.number("score") for row in read_sheet(saved(text), ["lemmas", "score"])]


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("crna ovca;\r\n;\r\nkava;\r\n", ["crna ovca", "kava"]),
        ("crna ovca,idiom,\nkava,,\n", ["crna ovca", "kava"]),
        ("da, naravno\nne, hvala\n", ["da, naravno", "ne, hvala"]),
        ("crna ovca\t1,5\nkava\t2,5\n", ["crna ovca", "kava"]),
        ("kava\nčaj\ntotal\n", ["kava", "čaj", "total"]),
    ],
)
def test_a_list_without_a_header(saved, text, phrases):
    assert [row["phrase"] for row in read_sheet(saved(text), ["phrase"], headerless=True)] == phrases


@pytest.mark.parametrize("text", ["x\ty\t6,77\n", "x;y;6,77\n"])
def test_a_decimal_comma_in_a_further_column_is_no_separator(saved, text):
    assert read_sheet(saved(text), ["a", "b"], headerless=True)[0].values == {"a": "x", "b": "y"}


def test_a_typed_list_may_fill_an_optional_column(saved):
    rows = read_sheet(saved("crna ovca, 1\nkava, 0\n"), ["lemmas"], ["label"], headerless=True)
    assert [row.cells for row in rows] == [["crna ovca", "1"], ["kava", "0"]]


def test_a_decimal_comma_among_commas_is_refused(saved):
    with pytest.raises(UserError, match="line 2: 6,77 could be one number or two"):
        read_sheet(saved("x,y,10\nx,z,6,77\n"), ["a", "b", "score"], headerless=True)


def test_a_short_line_without_a_header_is_refused(saved):
    with pytest.raises(UserError, match="line 2: 'c d' does not have the 2 cells"):
        read_sheet(saved("x\ty\nc d\n"), ["a", "b"], headerless=True)


@pytest.mark.parametrize("name", ["out.tsv", "out.csv", "OUT.XLSX"])
def test_what_is_written_reads_back_and_holds_no_formula(tmp_path, name):
    texts = ["=1+1", "+x", "-x", "@a", "'=x", "'tis", '"', 'a "b"; c, d', "two\nlines", "a\tb", "čćž", "007", "#N/A"]
    write_sheet(tmp_path / name, ["text", "n", "none"], [(text, -1.5, None) for text in texts])
    rows = read_sheet(tmp_path / name, ["text", "n", "none"])
    assert [(row["text"], row.number("n"), row["none"]) for row in rows] == [(text, -1.5, "") for text in texts]
    if name.endswith("XLSX"):
        assert {cell.data_type for cell in openpyxl.load_workbook(tmp_path / name).active["A"]} == {"s"}
    else:
        assert not any(line[0] in "=+-@" for line in (tmp_path / name).read_text().splitlines())


@pytest.mark.parametrize(
    ("text", "entries"),
    [
        ("My expressions\n\ncrna ovca\nzračna luka\n", ["crna ovca", "zračna luka"]),
        ('Izrazi, 2. dio\nExported: 2 May\n""\ncrna ovca\nzračna luka\n', ["crna ovca", "zračna luka"]),
        ("Izrazi:\nCrna ovca\nZračna luka\n", ["Crna ovca", "Zračna luka"]),
        ("My list\n\ncrna ovca,idiom\nkava,\n", ["crna ovca", "kava"]),
        ("My list;\ncrna ovca;idiom\nkava;term\n", ["crna ovca", "kava"]),
        ("sep=,\n# Exported: 2 May\ncrna ovca\nkava\n", ["crna ovca", "kava"]),
        (";My list\n;\n;crna ovca\n;kava\n", ["crna ovca", "kava"]),
        ("stop words\n\ni\nu\n", ["i", "u"]),
    ],
)
def test_a_title_above_a_list_is_no_entry(saved, text, entries):
    assert [row["phrase"] for row in read_sheet(saved(text), ["phrase"], headerless=True)] == entries


@pytest.mark.parametrize(
    "text",
    [
        "Europska unija\ncrna ovca\nzračna luka\n",
        "Europska unija\n\ncrna ovca\n\nzračna luka\n",
        "Europska unija\n\ncrna ovca\n",
        "crna ovca\n\nzračna luka\nmorski pas\n",
        "Crna ovca\n\nZračna luka\nMorski pas\nMedeni mjesec\n\nHitna služba\n",
        "I\n\nme\nmy\n",
        ":\ni\nu\n",
    ],
)
def test_a_first_entry_is_no_title(saved, text):
    assert [row["w"] for row in read_sheet(saved(text), ["w"], headerless=True)] == list(filter(None, text.split("\n")))


def test_a_line_that_could_be_a_title_or_an_entry_is_refused(saved):
    with pytest.raises(UserError, match="line 1: 'Crna Gora' could be a title or an entry"):
        read_sheet(saved("Crna Gora\n\nNovi Sad\nSlavonski Brod\n"), ["w"], headerless=True)


@pytest.mark.parametrize("title", ["My pairs\n", "my pairs\t\n\t\n", "Pairs, part 2\nMade on:\t2 May\n\n"])
def test_a_title_above_pairs_needs_no_header(saved, title):
    rows = read_sheet(saved(f"{title}crn pas\tbijel vuk\nkava\tčaj\n"), ["a", "b"], headerless=True)
    assert [row.cells for row in rows] == [["crn pas", "bijel vuk"], ["kava", "čaj"]]


@pytest.mark.parametrize("first", ["crn pas bijel vuk 1", "Zagreb\tSplit"])
def test_a_first_row_that_lacks_a_cell_is_no_title(saved, first):
    with pytest.raises(UserError, match=r"line 1: .* does not have the 3 cells"):
        read_sheet(saved(f"{first}\nkava\tčaj\t2\nsok\tvoda\t3\n"), ["a", "b", "score"], headerless=True)


def test_the_top_lines_show_a_header_under_any_separator(saved):
    assert ["verb", "landmark"] in top_lines(saved("Ratings\n\nverb;landmark\nrun;move\n"))


def test_a_last_word_that_means_total_is_kept_unless_it_sums_up(saved):
    rows = read_sheet(saved("word\tscore\nkava\t1\nčaj\t2\nzbroj\t5\n"), ["word", "score"])
    assert [row["word"] for row in rows] == ["kava", "čaj", "zbroj"]


def test_a_sign_alone_is_no_formula():
    assert [guarded(text) for text in ("-", "+", "=", "@", "--", "= 1")] == ["-", "+", "=", "@", "'--", "'= 1"]
