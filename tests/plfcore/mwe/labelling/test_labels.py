import pytest

from plfcore.errors import UserError
from plfcore.mwe.labelling.labels import Label, read_labels


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "labels.csv").write_bytes(text.encode())
        return read_labels(tmp_path / "labels.csv")

    return read


@pytest.mark.parametrize(
    "text",
    [
        "lemmas\tlabel\nvoditi račun\t1\nvelik kuća\t0\n",
        "\ufeffLabel;Lemmas\r\nDA;Voditi  račun\r\n;\r\nNe;velik kuća\r\n",
        "Round 1\n\nlemmas,label,freq\nvoditi račun,TRUE,9\nvelik kuća,FALSE,8\nstar pas,,7\nnov brod,?,7\n",
        "voditi račun\t1.00E+00\nvelik kuća\t0,0\nvoditi račun\tyes\n",
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(read, text):
    assert read(text) == [Label(("voditi", "račun"), True), Label(("velik", "kuća"), False)]


@pytest.mark.parametrize(
    "text", ["voditi računa (o čemu)\nkuća\nZračna luka\n", "lemmas\ttags\nvoditi računa\tV N\nzračna luka\tA N\n"]
)
def test_a_list_without_labels_holds_expressions(read, text):
    assert read(text) == [Label(("voditi", "računa"), True), Label(("zračna", "luka"), True)]


def test_a_sheet_that_nobody_filled_in_is_no_list_of_expressions(read, tmp_path):
    assert read("lemmas\tlabel\nvelik kuća\t\n") == []
    assert read_labels(tmp_path / "labels.csv", unjudged=True) == [Label(("velik", "kuća"), None)]


def test_a_citation_can_be_corrected_without_a_verdict(read):
    rows = read("lemmas;label;type;citation\nlisan uš;;;lisna uš\nzračan luka;1;Fixed;\n")
    assert rows == [Label(("lisan", "uš"), None, citation="lisna uš"), Label(("zračan", "luka"), True, "fixed phrase")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("lemmas\tlabel\nvelik kuća\tmaybe\n", "line 2: the label is 'maybe'"),
        ("lemmas\tlabel\nvelik kuća\t1\nkuća velik\t0\n", r"line 3: .* both yes and no \(see .* line 2"),
        ("lemmas\tjudgement\nvelik kuća\t0\nzračan luka\t1\n", "column 2 seems to hold labels"),
        ("lemmas\tlabel\n\t1\n", "a label but no lemmas"),
    ],
)
def test_a_doubtful_sheet_is_refused(read, text, message):
    with pytest.raises(UserError, match=message):
        read(text)


def test_an_exported_lexicon_takes_verdicts_and_a_label_column_wins(read):
    assert read("lemmas;is_mwe;verdict\na b;TRUE;0\nc d;TRUE;\n") == [Label(("a", "b"), False)]
    assert read("lemmas;label;verdict\na b;1;\n") == [Label(("a", "b"), True)]


def test_a_remark_without_a_label_is_kept(read):
    assert read("lemmas;label;note\na b;?;ask Ana\n") == [Label(("a", "b"), None, note="ask Ana")]


def test_single_words_are_named(tmp_path):
    (tmp_path / "list.txt").write_text("zračna luka\nsmijati (se)\n" + "".join(f"w{n}\n" for n in range(6)))
    notes = []
    assert len(read_labels(tmp_path / "list.txt", tell=notes.append)) == 1
    (note,) = notes
    assert note.startswith("Left out 'smijati', 'w0', 'w1', 'w2', 'w3' and 2 more") and "line 2" in note
