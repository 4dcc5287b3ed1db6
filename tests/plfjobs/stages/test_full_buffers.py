"""The paths that only a very large corpus takes, reached by making every buffer and limit tiny."""

import pytest

from plfcore.counting.counter import Counter
from plfcore.mwe.extraction.dictionary import Dictionary
from plfcore.mwe.extraction.spellings import Spellings
from plfcore.tables import TABLES
from tests.support.conllu import write_conllu
from tests.support.runs import build

COUNTED = ["words", "forms", "cooccurrences", "phrase_contexts", "collocations", "mwe_candidates", "ngram_contexts"]
TINY = {
    "plfcore.corpus.reader.BLOCK_BYTES": 1 << 18,
    "plfcore.warehouse.sentences._LEAST_BLOCK": 1,
    "plfcore.counting.words._HELD_ROWS": 50,
    "plfcore.counting.parcels.PARCEL_BYTES": 4000,
    "plfcore.mwe.extraction.candidates.casing._HELD_ROWS": 1,
    "plfcore.mwe.extraction.examples._HELD_BYTES": 10_000,
    "plfcore.mwe.extraction.evidence.rows._AT_A_TIME": 200,
}


def test_buffers_that_fill_change_no_table(tmp_path, monkeypatch, demo_corpus):
    def tables(folder):
        snapshot = build(folder, demo_corpus, only=COUNTED, settings={"corpus.profile": "hr"}).snapshot
        assert len(snapshot[TABLES["mwe_candidates"]]) > TINY["plfcore.mwe.extraction.evidence.rows._AT_A_TIME"]
        stored = [snapshot[TABLES[name]] for name in COUNTED]
        return [table.read().sort_by([(key, "ascending") for key in table.table.key]) for table in stored]

    roomy, start = tables(tmp_path / "roomy"), Counter.__init__
    for name, value in TINY.items():
        monkeypatch.setattr(name, value)
    monkeypatch.setattr(
        Counter, "__init__", lambda self, name, buckets, shift=0, _=0: start(self, name, buckets, shift, 5000)
    )
    for name, expected, found in zip(COUNTED, roomy, tables(tmp_path / "tiny"), strict=True):
        assert found.equals(expected), name


@pytest.mark.parametrize(("most", "kept"), [(4, {"kosa": 6, "rijedak": 1, "čest": 3}), (2, {"kosa": 6, "čest": 3})])
def test_a_full_dictionary_drops_the_rarest_words_and_keeps_exact_counts(tmp_path, monkeypatch, most, kept):
    words = ["kosa//NOUN"] * 5 + ["kosa//ADJ", "rijedak//ADJ"] + ["čest//ADJ"] * 3
    corpus = write_conllu(tmp_path / "c.conllu", *(f"{word}/0/root" for word in words))
    monkeypatch.setattr("plfcore.mwe.extraction.dictionary.LEMMA_MASK", most)
    dictionary = Dictionary.read(build(tmp_path / "w", corpus, only=["words"]).snapshot, Spellings())
    assert dict(zip(dictionary.lemma.to_pylist(), dictionary.freq.tolist(), strict=True)) == kept
