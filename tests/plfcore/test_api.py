import numpy as np
import pytest

from plfcore import UserError, Warehouse
from plfcore.location import Location
from tests.support.conllu import write_conllu
from tests.support.runs import build
from tests.support.s3 import bucket, s3_endpoint  # noqa: F401


@pytest.fixture(scope="module")
def demo(demo_warehouse):
    return Warehouse(demo_warehouse)


def test_vectors_and_their_cosines_agree(demo):
    wolf, cat, unknown = demo.vectors(["gladan vuk", "mačka", "qqq"], "plf")
    assert np.allclose(demo.vectors("gladan vuk", "plf"), wolf) and np.isnan(unknown).all()
    assert demo.similarity("gladan vuk", "mačka", "plf") == pytest.approx(wolf @ cat, abs=1e-5)
    for cosines in (
        demo.similarity("gladan vuk", ["mačka", "qqq"], "plf"),
        demo.similarity(["mačka", "qqq"], "gladan vuk", "plf"),
    ):
        assert cosines == pytest.approx([wolf @ cat, np.nan], abs=1e-5, nan_ok=True)
    with pytest.raises(UserError, match="Did you mean 'mačka'"):
        demo.vectors("macka")


def test_frames_keep_their_columns_when_empty(demo):
    assert list(demo.concordance("ruka vlak").columns) == list(demo.concordance("ruka").columns)
    assert list(demo.sketch("ruka", min_freq=10**6).columns) == list(demo.sketch("ruka").columns)
    assert list(demo.plausibility([]).columns) == list(demo.plausibility("gladan vuk").columns)


def test_ids_beside_nulls_stay_exact_and_sums_are_integers(demo):
    frame = demo.sql("SELECT id, sum(1) OVER () AS n FROM (VALUES (9007199254740993), (NULL)) AS t(id) ORDER BY id")
    assert frame["id"][0] == 9007199254740993 and frame["n"].dtype == np.int64


def test_the_lexicon(demo):
    assert "uhvatiti za ruku" in list(demo.expressions("ruku", min_freq=100)["citation"])
    assert demo.explain("voditi računa")["feature"][0] == "base"


def test_it_keeps_to_the_run_that_it_opened(tmp_path):
    build(tmp_path / "wh", write_conllu(tmp_path / "a.conllu", "pas//NOUN/0/root"), only=["words"])
    first = Warehouse(tmp_path / "wh")
    build(tmp_path / "wh", write_conllu(tmp_path / "b.conllu", "mačka//NOUN/0/root"), only=["words"])
    assert [len(one.sql("FROM words")) for one in (first, Warehouse(tmp_path / "wh"))] == [1, 2]
    assert list(first.runs()["tokens"]) == [1, 2]


def test_a_warehouse_in_an_object_store_gives_the_same_answers(demo, demo_warehouse, bucket):  # noqa: F811
    for file in filter(lambda path: path.is_file(), demo_warehouse.rglob("*")):
        Location(f"{bucket}/wh/{file.relative_to(demo_warehouse)}").write_bytes(file.read_bytes())
    remote = Warehouse(f"{bucket}/wh")
    query = "SELECT form, forms.freq FROM forms JOIN words USING (lemma, pos) WHERE lemma = 'kuća' ORDER BY form"
    for ask in (lambda w: w.sql(query), lambda w: w.sketch("ruku"), lambda w: w.concordance("crn ovca")):
        assert len(ask(remote)) and ask(remote).equals(ask(demo))


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda w: w.neighbours("vuk", among="nouns"), "all, words, phrases"),
        (lambda w: w.concordance("vuk", limit=-1), "cannot be -1"),
        (lambda w: w.concordance("vuk", sample=True, seed=-1), "seed"),
        (lambda w: w.similarity(["vuk"], ["pas", "mačka"]), "1 and 2 phrases"),
    ],
)
def test_a_mistaken_argument_is_named(demo, ask, message):
    with pytest.raises(UserError, match=message):
        ask(demo)


def test_a_phrases_own_words_are_not_its_neighbours(demo):
    near = set(demo.neighbours("crn ovca", limit=None, among="words", min_freq=1)["neighbour"])
    assert "vuk" in near and not near & {"crn", "ovca"}


def test_an_evaluation_keeps_its_notes(demo, tmp_path):
    (tmp_path / "set.csv").write_text(
        "a;b;score\nhladnu vodu;hladan pivo;5\nbrz vlak;slan kruh;1\nqqq;pas;2\n", "utf-8"
    )
    frame = demo.evaluate("phrase-similarity", tmp_path / "set.csv", "add")
    unknown, respelt, few = frame.attrs["notes"]
    assert frame["items"][0] == 2 and "qqq" in unknown and "vodu as voda" in respelt and "too few" in few


def test_tagging_marks_the_runs_expressions_a_list_or_what_was_learnt(demo, demo_corpus, tmp_path):
    text = write_conllu(tmp_path / "a.conllu", "Računa/račun/NOUN/3/obj on//PRON/3/nsubj vodi/voditi/VERB/0/root")
    out, marked, listed = tmp_path / "out.cupt", tmp_path / "marked.cupt", tmp_path / "list.txt"

    def codes():
        return [line.split("\t")[-1] for line in out.read_text("utf-8").splitlines() if line[:1].isdigit()]

    assert (demo.tag(text, out), codes()) == (1, ["1:MWE", "*", "1"])
    listed.write_text("on vodi\n", "utf-8")
    assert (demo.tag([text], out, lexicon=listed), codes()) == (1, ["*", "1:MWE", "1"])
    demo.tag(demo_corpus, marked)
    assert (demo.tag(text, out, learn=marked), codes()) == (1, ["1:MWE", "*", "1"])
    with pytest.raises(UserError, match="says what to mark"):
        demo.tag(text, listed, lexicon=listed)
    with pytest.raises(UserError, match="not both"):
        demo.tag(text, out, lexicon=listed, learn=marked)
