import pytest

from plfcore.errors import UserError
from plfcore.warehouse.words import find_word, readings, split_tag
from tests.support.conllu import write_conllu
from tests.support.runs import build


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    folder = tmp_path_factory.mktemp("words")
    sentences = [
        *["Ruke/ruka/NOUN/0/root"] * 12,
        "ruke//NOUN/0/root",
        *["kosa//NOUN/0/root"] * 2,
        *["kosa/kos/ADJ/0/root"] * 4,
        "čovjek//NOUN/0/root",
        "Zagrebu/Zagreb/PROPN/0/root",
        "brzo//ADV/0/root",
        "İzmir'de/İzmir/PROPN/0/root",
        "ΔΡΟΜΟΥΣ/δρόμος/NOUN/0/root",
    ]
    return build(folder / "wh", write_conllu(folder / "c.conllu", *sentences), only=["words"]).snapshot


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("ruka", "ruka/NOUN"),
        (" RUKE", "ruka/NOUN"),
        ("İzmir'de", "i\u0307zmir/NOUN"),
        ("ΔΡΟΜΟΥΣ", "δρόμος/NOUN"),
        ("ruke/noun", "ruke/NOUN"),
        ("kosa", "kosa/NOUN"),
        ("kosa/ADJ", "kos/ADJ"),
        ("c\u030covjek", "čovjek/NOUN"),
        ("Zagrebu/PROPN", "zagreb/NOUN"),
    ],
)
def test_a_typed_word_finds_its_lemma(snapshot, typed, found):
    assert str(find_word(snapshot, typed)) == found


def test_readings_come_likeliest_first(snapshot):
    assert readings(snapshot, ["ruke", "x"]) == [[("ruka", "NOUN", 12), ("ruke", "NOUN", 1)], []]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("covjek", "Did you mean 'čovjek'"),
        ("brzoo", "Did you mean 'brzo'"),
        ("ruka/VERB", "It has ruka/NOUN"),
        ("qqq", "Check its spelling"),
        ("", "no word ''"),
    ],
)
def test_an_unknown_word_gets_suggestions(snapshot, typed, message):
    with pytest.raises(UserError, match=message):
        find_word(snapshot, typed)


def test_a_slash_is_part_of_a_word_unless_a_tag_follows():
    assert [split_tag(word) for word in ("km/h", "/", "i/ili/CCONJ")] == [
        ("km/h", None),
        ("/", None),
        ("i/ili", "CCONJ"),
    ]
