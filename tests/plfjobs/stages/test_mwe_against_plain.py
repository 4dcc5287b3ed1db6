"""The distributed tables equal a plain-Python computation, however the work is shared out."""

import pytest

from plfcore.mwe.extraction.evidence import observe
from plfcore.mwe.extraction.evidence import rows as evidence_rows
from plfcore.mwe.grammar.load import load_grammar
from plfcore.tables.mwe import COLLOCATIONS, MWE_CANDIDATES, MWE_FEATURES, NGRAM_CONTEXTS
from tests.support.expressions import candidates_of
from tests.support.plain_evidence import PlainEvidence
from tests.support.plain_patterns import collocations, random_corpus, read_sentences
from tests.support.runs import build
from tests.support.shared import shared

ONLY = ("collocations", "mwe_features")


@pytest.fixture(scope="module", params=["random", "treebank"])
def built(request, tmp_path_factory):
    folder, profile, min_count = tmp_path_factory.mktemp("plain"), "ud", 2
    corpus = folder / "corpus.conllu"
    corpus.write_text(random_corpus(2, 500), "utf-8")
    if request.param == "treebank":
        text, profile = shared("formats/hr_set-ud-dev.conllu").read_text("utf-8"), "hr"
        corpus.write_text("\n\n".join(text.split("\n\n")[:300]) + "\n\n", "utf-8")
    settings = {
        "corpus.profile": profile,
        "run.partitions": 3,
        "mwe.min_count": min_count,
        "mwe.min_collocation_count": 2,
        "mwe.merge_spellings": False,
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(observe, "SAMPLE", 10**9)
        patch.setattr(evidence_rows, "_AT_A_TIME", 20)
        snapshot = build(folder / "wh", corpus, only=ONLY, settings=settings).snapshot
    sentences, grammar = read_sentences(corpus, profile), load_grammar(profile)
    return snapshot, sentences, grammar, PlainEvidence(sentences, grammar, min_count)


def require_equal(row, expected):
    for name, value in expected.items():
        assert row[name] == (value if value is None else pytest.approx(value, rel=1e-4, abs=1e-6)), (
            row["lemmas"],
            name,
        )


def test_collocations(built):
    snapshot, sentences, grammar, _ = built
    rows = snapshot[COLLOCATIONS].read().to_pylist()
    expected = collocations(grammar, sentences, 2)
    keys = [(row["headword"], row["relation"], row["collocate"]) for row in rows]
    assert keys == sorted(expected)
    assert len(keys) > 300
    assert [row["freq"] for row in rows] == [expected[key][0] for key in keys]
    assert [row["log_dice"] for row in rows] == pytest.approx([expected[key][1] for key in keys])


def test_candidates(built):
    snapshot, _, _, plain = built
    rows = candidates_of(snapshot).values()
    assert sorted(tuple(sorted(row["words"])) for row in rows) == sorted(plain.matches)
    assert len(rows) > 100
    for row in rows:
        require_equal(row, plain.candidate(row["words"]))
        orders, patterns, forms = plain.usual(row["words"])
        assert orders[tuple(row["words"])] == max(orders.values())
        assert patterns[row["pattern"]] == max(patterns.values())
        commonest = {form.replace("-", " ") for form, count in forms.items() if count == max(forms.values())}
        assert row["surface"].lower().replace("-", " ") in commonest


def test_features_and_contexts(built):
    snapshot, _, _, plain = built
    for row in candidates_of(snapshot).values():
        require_equal(row, plain.features(row["words"]))
        histograms = plain.histograms(row["words"])
        for name, most in ("before", 5), ("after", 5), ("window", 40):
            ranked = sorted(histograms[name].items(), key=lambda item: (-item[1], item[0]))
            assert list(zip(row[name], row[f"{name}_counts"], strict=True)) == ranked[:most]
        texts = {sentence.text for sentence, _, _ in plain.matches[tuple(sorted(row["words"]))]}
        assert len(set(row["examples"])) == len(row["examples"]) >= min(3, len(texts))


def test_files_and_partitions_change_nothing(tmp_path):
    documents = ["# newdoc" + text for text in random_corpus(3, 600).split("# newdoc")[1:]]
    tables = []
    for files, partitions in (1, 1), (4, 5):
        folder = tmp_path / f"{files}-files"
        folder.mkdir()
        for number in range(files):
            (folder / f"{number}.conllu").write_text("".join(documents[number::files]), "utf-8")
        snapshot = build(tmp_path / f"wh{files}", folder, only=ONLY, settings={"run.partitions": partitions}).snapshot
        tables.append([snapshot[t].read() for t in (COLLOCATIONS, MWE_CANDIDATES, MWE_FEATURES, NGRAM_CONTEXTS)])
    for first, second in zip(*tables, strict=True):
        assert first.equals(second)
    features = tables[0][2]
    assert any(row["sampled"] < row["occurrences"] for row in features.to_pylist())
