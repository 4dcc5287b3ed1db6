from collections import Counter

import pytest

from plfcore.errors import UserError
from plfcore.location import Location
from plfcore.query import scanning
from plfcore.query.concordance import concordance
from plfcore.query.sketch_rows import sketch_row_query
from plfcore.tables.counts import WORDS
from plfcore.tables.mwe import COLLOCATIONS
from plfcore.warehouse import sentences
from plfcore.warehouse.runs import open_run
from tests.support.conllu import write_conllu
from tests.support.plain_patterns import random_corpus
from tests.support.runs import build


def lines(snapshot, phrase, **options):
    return [line for page in concordance(snapshot, phrase, **options) for line in page]


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("concordance")
    corpus = write_conllu(
        folder / "c.conllu",
        "# newdoc id = first",
        "On//PRON/2/nsubj vodi/voditi/VERB/0/root računa/račun/NOUN/2/obj",
        "Računa/račun/NOUN/3/obj ne//PART/3/advmod vode/voditi/VERB/0/root oni//PRON/3/nsubj",
        "# newdoc",
        "Vodi/voditi/VERB/0/root i//CCONJ/3/cc plaća/plaćati/VERB/1/conj račun//NOUN/3/obj",
        "crno//ADJ/4/amod -//PUNCT/1/punct bijeli/bijel/ADJ/4/amod film//NOUN/0/root",
        *(f"broj//NOUN/0/root {number}//NUM/1/nummod" for number in range(10)),
    )
    return build(folder / "wh", corpus, only=["words", "documents"]).snapshot


@pytest.fixture(scope="module")
def demo(demo_warehouse):
    return open_run(Location(demo_warehouse))


def test_a_phrase_matches_where_the_parse_joins_its_words(small):
    found = lines(small, "Vodi računa")
    assert [(line["document"], line["left"], line["match"], line["right"]) for line in found] == [
        ("first", "On", "vodi računa", ""),
        ("first", "", "Računa ne vode", "oni"),
    ]


def test_words_side_by_side_match_across_a_hyphen(small):
    assert [(line["document"], line["match"]) for line in lines(small, "crno-bijeli film")] == [
        ("c.conllu", "crno - bijeli film")
    ]
    assert [line["match"] for line in lines(small, "crno-bijeli")] == ["crno - bijeli"]
    assert lines(small, "bijel crno") == []


def test_pages_follow_one_another(small):
    pages = [[line["right"] for line in lines(small, "broj", limit=4, page=page)] for page in (1, 2, 3, 4)]
    assert pages == [list("0123"), list("4567"), list("89"), []]


def test_a_sample_is_seeded_even_and_paged(small):
    def drawn(seed, limit=3, page=1):
        return [line["right"] for line in lines(small, "broj", limit=limit, page=page, seed=seed)]

    assert drawn(1) + drawn(1, page=2) == drawn(1, limit=6) == drawn(1, limit=None)[:6]
    counts = Counter(number for seed in range(60) for number in drawn(seed, limit=5))
    assert len(counts) == 10 and all(18 <= count <= 42 for count in counts.values())


@pytest.fixture
def in_stretches(tmp_path_factory, monkeypatch):
    """Twelve files of five sentences, searched a file at a time and sampled three files a round."""
    monkeypatch.setattr(scanning, "_STRETCH", 1)
    monkeypatch.setattr(scanning, "_STRETCHES_A_ROUND", 3)
    folder = tmp_path_factory.mktemp("stretches")
    for file in range(12):
        rare = ["Rijetke/rijedak/ADJ/2/amod ptice/ptica/NOUN/0/root"] * (file == 7)
        write_conllu(
            folder / f"{file}.conllu", *(f"broj//NOUN/0/root {file}.{n}//NUM/1/nummod" for n in range(5)), *rare
        )
    return build(folder / "wh", *folder.glob("*.conllu"), only=["words", "documents"]).snapshot


def test_a_sample_of_a_large_corpus_stops_early_and_favours_no_line(in_stretches):
    def drawn(seed, limit, page=1):
        return [line["right"] for line in lines(in_stretches, "broj", limit=limit, page=page, seed=seed)]

    everything = drawn(3, None)
    assert len(set(everything)) == 60 and drawn(3, 10) + drawn(3, 10, page=2) == everything[:20]
    samples = [drawn(seed, 10) for seed in range(60)]
    assert all(len({number.split(".")[0] for number in sample}) in (2, 3) for sample in samples)
    by_file = Counter(number.split(".")[0] for sample in samples for number in sample)
    assert len(by_file) == 12 and all(20 <= count <= 80 for count in by_file.values())


def test_only_the_blocks_whose_lexicon_has_the_words_are_unpacked(in_stretches, monkeypatch):
    unpacked, unpack = [], sentences.unpack_block
    monkeypatch.setattr(sentences, "unpack_block", lambda *row: unpacked.append(row) or unpack(*row))
    (line,) = lines(in_stretches, "rijedak ptica")
    assert (line["document"], line["match"], len(unpacked)) == ("7.conllu", "Rijetke ptice", 1)


def test_dropped_repeats_give_no_lines(tmp_path):
    numbers = [1, 2, 1, 1, 3, 2]
    corpus = write_conllu(
        tmp_path / "c.conllu", *(f"broj//NOUN/0/root {n}//NUM/1/nummod dalje//ADV/1/advmod" for n in numbers)
    )
    settings = {"corpus.drop_repeats": "sentences"}
    snapshot = build(tmp_path / "wh", corpus, only=["words", "documents"], settings=settings).snapshot
    assert [line["right"][0] for line in lines(snapshot, "broj")] == ["1", "2", "3"]


def test_a_word_has_as_many_lines_as_tokens(demo):
    (freq,) = demo[WORDS].read(["freq"], {"lemma": ["ruka"]})["freq"].to_pylist()
    assert len(lines(demo, "ruku", limit=None)) == freq


def test_an_expression_is_found_by_a_citation_form_that_the_text_lacks(demo):
    assert lines(demo, "Zračna luka") == lines(demo, "zračni luka") != []


def test_a_sketch_row_has_as_many_lines_as_it_counts(demo):
    rows = demo[COLLOCATIONS].read(where={"headword": ["vuk", "ruka"]}).to_pylist()
    for row in {(row["headword"], row["relation"]): row for row in rows}.values():
        found = lines(demo, f"{row['headword']} {row['collocate']}", relation=row["relation"], limit=None, seed=0)
        assert len(found) == row["freq"], row


def test_sketch_rows_and_their_lines_agree_on_random_trees(tmp_path):
    (tmp_path / "c.conllu").write_text(random_corpus(0, 1500), encoding="utf-8")
    snapshot = build(tmp_path / "wh", tmp_path / "c.conllu", only=["collocations", "documents"]).snapshot
    rows = {row["pattern"]: row for row in snapshot[COLLOCATIONS].read().sort_by("freq").to_pylist()}
    assert len(rows) > 10
    for row in rows.values():
        phrase = f"{row['headword']}/{row['pos']} {row['collocate']}"
        query = sketch_row_query(snapshot, phrase, row["relation"])._replace(total=None)
        assert sum(map(len, scanning.hits_in_order(snapshot, query, None))) == row["freq"], row


@pytest.mark.parametrize(
    ("phrase", "relation", "message"),
    [
        (" ", None, "from 1 to 8 words"),
        ("crn ovcaa", None, "Did you mean 'ovca'"),
        ("ruka", "object", "headword and then its collocate"),
        ("ruka uhvatiti", "object", "no relation 'object'"),
    ],
)
def test_mistakes_are_named(demo, phrase, relation, message):
    with pytest.raises(UserError, match=message):
        lines(demo, phrase, relation=relation)
