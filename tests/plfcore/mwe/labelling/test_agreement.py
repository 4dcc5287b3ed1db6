import pytest

from plfcore.errors import UserError
from plfcore.mwe.labelling.agreement import Agreement
from plfcore.mwe.labelling.labels import read_labels

PHRASES = ["a b", "c d", "e f", "g h", "i j k", "l m n"]


@pytest.fixture
def sheet(tmp_path):
    def sheet(name, labels):
        rows = [f"{phrase};{label}" for phrase, label in zip(PHRASES, labels, strict=True)]
        (tmp_path / f"{name}.csv").write_text("\n".join(["lemmas;label", *sorted(rows, reverse=name == "ivo")]))
        return tmp_path / f"{name}.csv"

    return sheet


def test_kappa_with_and_without_controls(sheet, tmp_path):
    key = [f"{phrase}\tAN\t{'control' if place < 2 else 'low'}" for place, phrase in enumerate(PHRASES)]
    (tmp_path / "key.tsv").write_text("\n".join(["lemmas\tpattern\tdrawn", *key]))
    found = Agreement.read([sheet("ana", "111000"), sheet("ivo", "110001")])
    (row,) = found.kappa().to_pylist()
    assert (row["a"], row["b"], row["rows"]) == ("ana", "ivo", 6)
    assert row["kappa"] == pytest.approx((4 / 6 - 1 / 2) / (1 - 1 / 2))
    assert row["kappa_without_controls"] == pytest.approx((2 / 4 - 10 / 16) / (1 - 10 / 16))
    assert found.annotators()["controls_found"].to_pylist() == [2, 2]
    assert [list(row.values()) for row in found.breakdown().to_pylist()] == [
        ["all", "", 6, 2, 2, 2],
        ["length", "2", 4, 2, 1, 1],
        ["length", "3", 2, 0, 1, 1],
        ["pattern", "AN", 6, 2, 2, 2],
    ]
    assert found.disagreements().to_pylist()[0] == {"lemmas": "e f", "yes": ["ana"], "no": ["ivo"]}


def test_kappa_is_empty_where_it_is_undefined(sheet):
    assert Agreement.read([sheet("ana", "000000"), sheet("ivo", "000000")]).kappa()["kappa"].to_pylist() == [None]


def test_the_majority_decides_unless_an_adjudicator_does(sheet, tmp_path):
    sheets = [sheet("ana", "111100"), sheet("ivo", "110000"), sheet("eva", "100?00")]
    assert Agreement.read(sheets).write(tmp_path / "out.tsv") == 1
    assert {x.text: x.label for x in read_labels(tmp_path / "out.tsv")} == {
        "a b": True, "c d": True, "e f": False, "g h": None, "i j k": False, "l m n": False,
    }  # fmt: skip
    settled = Agreement.read(sheets, decisions=sheet("chief", "?0?1??")).adjudicated()
    assert [label.label for label in settled] == [True, False, False, True, False, False]


def test_mistakes_are_named(sheet):
    ana, ivo = sheet("ana", "111000"), sheet("ivo", "110001")
    with pytest.raises(UserError, match="two or more annotators"):
        Agreement.read([ana, ana])
    with pytest.raises(UserError, match="no labels yet"):
        Agreement.read([ana, sheet("eva", "??????")])
    with pytest.raises(UserError, match="annotator's sheet"):
        Agreement.read([ana, ivo]).write(ana)


def test_writing_loses_no_label_that_the_file_holds(sheet):
    sheets = [sheet("ana", "111000"), sheet("ivo", "110001")]
    out = sheet("labels", "111???")
    with pytest.raises(UserError, match="lose what it says of 'e f'"):
        Agreement.read(sheets).write(out)
    assert Agreement.read(sheets, decisions=out).write(out) == 1
    assert {x.text: x.label for x in read_labels(out)}["e f"] is True
