"""One expression that a lemmatiser gave two sets of lemmas, of which the rarer spells its citation form."""

import shutil

import pytest

from plfcore.corpus.reader import read_blocks
from plfcore.errors import UserError
from plfcore.export.lexicon import export_lexicon
from plfcore.location import Location
from plfcore.mwe.lexicon import Lexicon
from plfcore.mwe.tagging.tag import file_tagger, lexicon_tagger
from plfcore.sheets import read_sheet
from plfcore.tables.mwe import MWE_SPELLINGS
from tests.support.conllu import conllu, write_conllu
from tests.support.runs import build

MAIN, TWIN = (f"nadzorni/{lemma}/ADJ/2/amod odbor//NOUN/0/root" for lemma in ("nadzoran", "nadzorni"))
OTHER = "Novi/nov/ADJ/2/amod Zeland//PROPN/0/root"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("twins")
    build(folder / "wh", write_conllu(folder / "c.conllu", *[MAIN] * 9, *[TWIN] * 6, *[OTHER] * 5))
    return folder / "wh"


@pytest.fixture
def judged(built, tmp_path):
    def run(*rows):
        (tmp_path / "verdicts.csv").write_text("\n".join(["lemmas;label", *rows]))
        settings = {"mwe.verdicts": tmp_path / "verdicts.csv"}
        return build(shutil.copytree(built, tmp_path / "wh"), settings=settings).snapshot

    return run


def exported(snapshot, folder, **options):
    export_lexicon(snapshot, Location(folder / "out.tsv"), min_score=0, **options)
    return {row["lemmas"]: row.number("freq") for row in read_sheet(folder / "out.tsv", ["lemmas", "freq"])}


def marked(tagger):
    return [mark.tokens for mark in tagger.tag(next(read_blocks(conllu(MAIN, TWIN).encode())))]


def test_an_export_has_one_entry_with_both_frequencies(built, tmp_path):
    snapshot = Lexicon(built).snapshot
    assert exported(snapshot, tmp_path) == {"nadzoran odbor": 15, "nov zeland": 5}
    assert exported(snapshot, tmp_path, min_freq=12) == {"nadzoran odbor": 15}


def test_the_citation_form_means_the_commoner_row_and_both_are_tagged(judged, tmp_path):
    snapshot = judged("nadzorni odbor;1")
    rows = Lexicon(snapshot).list("odbor").to_pydict()
    assert (rows["lemmas"], rows["is_mwe"]) == (["nadzoran odbor", "nadzorni odbor"], [True, False])
    assert Lexicon(snapshot).explain("nadzorni odbor").row["lemmas"] == "nadzoran odbor"
    for tagger in (lexicon_tagger(snapshot), file_tagger(str(tmp_path / "verdicts.csv"), snapshot)):
        assert marked(tagger) == [(0, 1), (2, 3)]


def test_a_lexicographer_can_tell_them_apart(judged, tmp_path):
    snapshot = judged("nadzoran odbor;1", "nadzorni odbor;0")
    assert exported(snapshot, tmp_path, word="odbor") == {"nadzoran odbor": 9, "nadzorni odbor": 6}
    assert marked(lexicon_tagger(snapshot)) == [(0, 1)]
    with pytest.raises(UserError, match="would lose work"):
        export_lexicon(snapshot, Location(tmp_path / "verdicts.csv"))


def test_a_sample_offers_no_twin(built):
    assert sorted(Lexicon(built).sample(10, "top").rows["lemmas"].to_pylist()) == ["nadzoran odbor", "nov zeland"]


def test_tagging_finds_the_lemmas_that_the_run_merged(tmp_path):
    (tmp_path / "verdicts.txt").write_text("nadzorni odbor\n")
    corpus = write_conllu(tmp_path / "c.conllu", *[MAIN] * 20, *[TWIN] * 3)
    settings = {"corpus.profile": "hr", "mwe.verdicts": tmp_path / "verdicts.txt"}
    snapshot = build(tmp_path / "wh", corpus, settings=settings).snapshot
    assert len(snapshot[MWE_SPELLINGS]) == 1
    assert marked(lexicon_tagger(snapshot)) == [(0, 1), (2, 3)]


def test_a_limit_counts_entries_and_not_twins(judged, tmp_path):
    snapshot = judged("nadzoran odbor;1", "nadzorni odbor;1")
    assert exported(snapshot, tmp_path, limit=2) == {"nadzoran odbor": 15, "nov zeland": 5}
