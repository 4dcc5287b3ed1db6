"""The stages from counts to functors, on a corpus in which subjects and objects bring different contexts."""

import random
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest

from plfcore.composition.composer import Composer
from plfcore.composition.models import MODELS as MODEL_NAMES
from plfcore.composition.regression import ridge
from plfcore.space.phrases import Functor, Phrase
from plfcore.space.vectors import column_vectors, cosines
from plfcore.tables.counts import PHRASES, WORDS
from plfcore.tables.space import EXTRA_CONTEXTS, FUNCTORS, PHRASE_VECTORS, WORD_VECTORS
from tests.support.conllu import write_conllu
from tests.support.plain_counts import ARCS, plain_counts, sentences
from tests.support.runs import build
from tests.support.warehouses import differences, published_tables

ANIMALS = ["dog", "cat", "fox", "hare", "wolf", "deer"]
TABLES = ["functors", "phrase_vectors"]


def chase(rng):
    """A hunter's own verb stands before it, and the prey's own verb after it."""
    hunter, prey = rng.sample(ANIMALS, 2)
    return (
        f"{hunter}-hunts//VERB/7/advcl ,//PUNCT/7/punct {rng.choice(['big', 'old'])}//ADJ/4/amod "
        f"{hunter}//NOUN/7/nsubj then//ADV/7/advmod will//AUX/7/aux {rng.choice(['chase', 'bite'])}//VERB/0/root "
        f"the//DET/10/det other//DET/10/det {prey}//NOUN/7/obj ,//PUNCT/7/punct {prey}-flees//VERB/7/advcl"
    )


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    rng = random.Random(0)
    odd = ["alone//NOUN/0/root", "rare//ADJ/2/amod dog//NOUN/0/root deer//NOUN/2/nmod"]
    return write_conllu(tmp_path_factory.mktemp("chase") / "chase.conllu", *(chase(rng) for _ in range(600)), *odd)


@pytest.fixture(scope="module")
def composer(corpus):
    return Composer(build(corpus.parent / "warehouse", corpus, only=TABLES).snapshot)


def test_plf_tells_the_hunter_from_the_prey(composer):
    a, b = ["dog chase cat"], ["cat chase dog"]
    assert composer.similarity(a, b, "add") == pytest.approx(1)
    assert composer.similarity(a, b, "plf") < 0.95
    dog_hunts = composer.observed.vectors([Phrase("SV", "chase", "dog"), Phrase("VO", "chase", "cat")]).sum(axis=0)
    right, wrong = composer.compose(a + b, "plf") @ dog_hunts
    assert right > wrong + 0.1


def test_an_observed_vector_is_the_projection_of_its_ppmi_row(composer, corpus):
    counts, phrase = plain_counts(corpus.read_text()), Phrase("VO", "chase", "cat")
    ranks = {word: rank - 1 for word, (_, rank) in counts.words.items() if rank}
    totals, row = np.zeros(len(ranks)), np.zeros(len(ranks))
    for (_, context), count in counts.cooccurrences.items():
        totals[ranks[context]] += count
    for (owner, context), count in counts.phrase_contexts.items():
        row[ranks[context]] += count * (owner == phrase)
    ppmi = np.log(np.maximum(row / row.sum() / np.maximum(totals / totals.sum(), 1e-9), 1))
    unseen = Phrase("AN", "rare", "cat")
    np.testing.assert_allclose(composer.observed.weighted_rows([phrase, unseen]).toarray(), [ppmi, 0 * ppmi], atol=1e-5)
    vectors = composer.observed.vectors([phrase, unseen])
    np.testing.assert_allclose(cosines(vectors, ppmi @ composer.observed.projection.basis), [1, np.nan], atol=1e-5)
    assert composer.observed.freq([unseen, phrase]).tolist() == [0, counts.phrases[phrase]]


def test_stored_vectors_equal_those_projected_on_demand(composer):
    rows = composer.sources.snapshot[PHRASE_VECTORS].read()
    phrases = [Phrase(**row) for row in rows.select(Phrase._fields).to_pylist()]
    assert len(phrases) == 37
    np.testing.assert_allclose(column_vectors(rows["vector"]), composer.observed.vectors(phrases), atol=1e-6)
    projected = composer.observed.weighted_word_rows([0, 5]) @ composer.observed.projection.basis
    np.testing.assert_allclose(cosines(projected, composer.space.vectors[[0, 5]]), 1, atol=1e-5)


def test_each_functor_with_two_examples_has_the_ridge_matrix_of_its_examples(composer):
    stored = composer.sources.snapshot[FUNCTORS].read(["relation", "functor"]).to_pylist()
    functors = [Functor(row["relation"], row["functor"]) for row in stored]
    assert sorted(functors) == [
        ("AN", "big"),
        ("AN", "old"),
        *((r, v) for r in ("SV", "VO") for v in ("bite", "chase")),
    ]
    matrices = composer.model("plf").matrices([*functors, Functor("AN", "rare"), Functor("NN", "none")])
    assert matrices.keys() == set(functors)
    for functor, examples in composer.observed.examples(functors).items():
        assert examples.arguments == sorted(ANIMALS) == list(composer.observed.arguments([functor])[functor])
        expected = ridge(examples.x, examples.y)
        assert (matrices[functor].examples, matrices[functor].penalty) == (6, expected.penalty)
        np.testing.assert_allclose(matrices[functor].array, expected.array, atol=2e-3 * np.abs(expected.array).max())


@pytest.mark.parametrize("name", ["default", "plf", "plf-train", "lf-pls"])
def test_refitting_changes_a_copy_and_only_as_the_examples_change(composer, name):
    model, big = composer.model(name), Functor("AN", "big")
    examples, phrases = composer.observed.examples([big])[big], ["big dog", "old dog"]
    before = composer.compose(phrases, model)
    fewer = composer.compose(phrases, model.refitted({big: examples.without({"dog"})}))
    assert cosines(fewer, before)[0] < 0.9999 < cosines(fewer, before)[1]
    whole = examples.without({"dog"}) + examples.without(set(ANIMALS) - {"dog"})
    np.testing.assert_allclose(composer.compose(phrases, model.refitted({big: whole})), before, atol=2e-3)
    np.testing.assert_allclose(composer.compose(phrases, model), before)


def test_a_word_with_no_context_has_no_vector(composer):
    assert composer.parse("alone").unknown == ("alone",)
    np.testing.assert_allclose(np.linalg.norm(composer.space.vectors, axis=1), 1, atol=1e-5)
    assert [word.lemma for word in composer.parse("the dog will chase").words] == ["dog", "chase"]


def test_partitions_and_groups_change_nothing(composer, corpus, tmp_path, monkeypatch):
    monkeypatch.setattr("plfcore.composition.groups._GROUP_COST", 500)
    monkeypatch.setattr("plfcore.space.counts._BATCH_ROWS", 7)
    build(tmp_path / "wh", corpus, only=TABLES, settings={"run.partitions": 3})
    assert not differences(published_tables(tmp_path / "wh"), published_tables(corpus.parent / "warehouse"))


def test_the_thesis_preset_stores_what_is_otherwise_fitted_on_demand(corpus, tmp_path):
    snapshot = build(tmp_path / "wh", corpus, only=TABLES, preset="thesis").snapshot
    assert set(snapshot[FUNCTORS].read()["model"].to_pylist()) == {"plf", "plf-train"}
    assert pc.min(snapshot[PHRASES].read()["freq"]).as_py() >= 6
    on_demand = build(tmp_path / "wh", only=TABLES, settings={"functors.models": "lf-pls"}).snapshot
    for name in ("plf-train", "lf-pls"):
        vectors = (Composer(run).compose(["big dog chase old cat"], name) for run in (snapshot, on_demand))
        np.testing.assert_allclose(*vectors, atol=1e-4)


def plain_extra_counts(text, contexts):
    """By (kind, the owner's words, label, other word). Every noun, verb and adjective is in the vocabulary."""
    counts = Counter()
    for sentence in sentences(text):
        known = {at: token[0][0] for at, token in enumerate(sentence) if token[0][1] in ("NOUN", "VERB", "ADJ")}
        arcs = [(at, *sentence[at][1:3]) for at in known if sentence[at][1] in known]
        groups = [("word", (at,)) for at in known]
        groups += [
            ("phrase", (head, at) if ARCS[label][2] else (at, head)) for at, head, label in arcs if label in ARCS
        ]
        roles = {label: at for at, head, label in arcs if known[head] == "chase"}
        groups += [("triple", (sentence[roles["obj"]][1], roles["nsubj"], roles["obj"]))] if roles else []
        for kind, members in groups:
            owner = tuple(known[at] for at in members)
            for other in known.keys() - set(members):
                if contexts == "dependency":
                    counts.update(
                        (kind, owner, f">{x}", known[other]) for a, h, x in arcs if a == other and h in members
                    )
                    counts.update(
                        (kind, owner, f"<{x}", known[other]) for a, h, x in arcs if h == other and a in members
                    )
                elif (weight := 4 - min(abs(other - at) for at in members)) > 0:
                    counts[kind, owner, None, known[other]] += weight if contexts == "distance" else 1
    return {key: count for key, count in counts.items() if contexts != "window" or key[0] == "triple"}


@pytest.mark.parametrize("contexts", ["window", "distance", "dependency"])
def test_extra_counts_equal_a_plain_count_and_serve_every_model(corpus, tmp_path, contexts):
    settings = {"space.contexts": contexts, "functors.tensor_verbs": "Chase, fly", "run.partitions": 3}
    snapshot = build(tmp_path / "wh", corpus, only=TABLES, settings=settings).snapshot
    names = {row["word_id"]: (row["lemma"],) for row in snapshot[WORDS].read().to_pylist()} | {None: ()}
    names |= {row["phrase_id"]: (row["functor"], row["argument"]) for row in snapshot[PHRASES].read().to_pylist()}
    found = Counter()
    for row in snapshot[EXTRA_CONTEXTS].read().to_pylist():
        owner = names[row["owner_id"]] + names[row["subject_id"]] + names[row["object_id"]]
        found[row["kind"], owner, row["label"], *names[row["context_id"]]] += row["count"]
    assert found == plain_extra_counts(corpus.read_text(), contexts)
    assert "fly" in snapshot.stages["extra_contexts"].notes[0]

    composer = Composer(snapshot)
    assert not any(np.isnan(composer.compose(["big dog bite cat"], name)).any() for name in MODEL_NAMES)
    subjects, objects, observed = composer.observed.triples("chase")
    phrases = [
        f"{composer.space.lemmas[s]} chase {composer.space.lemmas[o]}" for s, o in zip(subjects, objects, strict=True)
    ]
    assert len(phrases) == 30 and composer.model("lf").tensor("chase") and not composer.model("lf").tensor("bite")
    fits = composer.compose(phrases, "lf") @ observed.T
    assert np.diag(fits).mean() > fits.mean() + 0.1


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (["the//DET/0/root"], 0),
        (["dog//NOUN/0/root"], 0),
        (["big//ADJ/2/amod dog//NOUN/0/root"], 2),
        (["big//ADJ/2/amod dog//NOUN/0/root", "big//ADJ/2/amod cat//NOUN/0/root"], 3),
        (["big//ADJ/_/_ dog//NOUN/_/_ bark//VERB/_/_"], 3),
    ],
)
def test_a_tiny_corpus_runs_and_holds_no_nan(tmp_path, text, words):
    snapshot = build(tmp_path / "wh", write_conllu(tmp_path / "tiny.conllu", *text), only=TABLES, force=True).snapshot
    assert len(snapshot[WORD_VECTORS]) == words
    assert len(snapshot[FUNCTORS]) == 0
    for rows in published_tables(tmp_path / "wh").values():
        columns = [pc.list_flatten(column) if pa.types.is_list(column.type) else column for column in rows.columns]
        assert not any(pc.any(pc.is_nan(c)).as_py() for c in columns if pa.types.is_floating(c.type))
    for name in set(MODEL_NAMES) - {"mult"}:
        assert np.isnan(Composer(snapshot).similarity(["big dog"], ["dog"], name)[0]) == (not words)
