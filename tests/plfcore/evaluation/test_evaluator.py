"""Each task on the demo corpus, whose classes of words are planted."""

from itertools import permutations

import numpy as np
import pytest
from sklearn.metrics import average_precision_score

from plfcore.errors import UserError
from plfcore.evaluation.evaluator import Evaluator
from plfcore.evaluation.tasks.deviance import densities, svm_verdicts
from plfcore.evaluation.tasks.inclusion import average_precision
from plfcore.evaluation.tasks.substitution import share_right
from plfcore.sheets import write_sheet
from plfcore.space.phrases import Functor
from tests.support.wordnet import DEMO_SYNSETS, write_wordnet

ALIKE = [("kruh", "sir"), ("vlak", "brod"), ("vuk", "lisica"), ("vino", "pivo"), ("roman", "priča")]
UNLIKE = [("kruh", "vlak"), ("brod", "roman"), ("vuk", "pivo"), ("vino", "hotel"), ("priča", "sir")]
PAIRS = [(*pair, 9) for pair in ALIKE] + [(*pair, 1) for pair in UNLIKE]
#: Spearman's rho when two groups of five are told apart without a fault.
PERFECT = 0.8704


@pytest.fixture(scope="module")
def wordnet(tmp_path_factory):
    pytest.importorskip("nltk")
    folder = tmp_path_factory.mktemp("wordnet") / "dict"
    write_wordnet(folder, DEMO_SYNSETS)
    return folder


@pytest.fixture(scope="module")
def evaluator(demo_warehouse):
    return Evaluator(demo_warehouse)


@pytest.fixture
def evaluate(evaluator, tmp_path):
    def run(task, columns, rows, models=(), **options):
        write_sheet(tmp_path / "set.tsv", columns.split(), rows)
        return evaluator.evaluate(task, tmp_path / "set.tsv", models, save=False, **options)

    return run


def test_an_unknown_word_costs_coverage_and_is_never_scored(evaluate):
    evaluation = evaluate("word-similarity", "a b score", [*PAIRS, ("kruh", "zmaj", 5)])
    result = evaluation.result("default", "spearman")
    assert (result.value, result.items, result.coverage) == pytest.approx((PERFECT, 10, 10 / 11), abs=1e-3)
    assert result.versus == "baseline:frequency"
    assert evaluation.prediction_rows()[-1][:4] == ["kruh", "zmaj", 5, None]
    assert "zmaj" in evaluation.notes[0]


def test_the_order_of_a_float_sum_breaks_no_tie(evaluator):
    orders = evaluator.composer.parse_all([" ".join(words) for words in permutations(["kruh", "vlak", "vuk", "vino"])])
    assert len(set(evaluator.system("add").similarity(orders, evaluator.composer.parse_all(["sir"] * 24)))) == 1


def test_a_set_in_another_language_is_refused(evaluate):
    with pytest.raises(UserError, match=r"No item .* dog"):
        evaluate("word-similarity", "a b score", [("dog", "cat", 1)])


def test_imported_vectors_and_predictions_stand_beside_the_models(evaluate, tmp_path):
    (tmp_path / "w2v.txt").write_text("kruh 1 0\nsir 1 0.1\nvlak 0 1\nbrod 0.2 1\n")
    write_sheet(tmp_path / "other.tsv", ["a", "b", "similarity"], [(a, b, -score) for a, b, score in PAIRS])
    evaluation = evaluate(
        "word-similarity", "a b score", PAIRS, vectors=[tmp_path / "w2v.txt"], predictions=[tmp_path / "other.tsv"]
    )
    assert {result.items for result in evaluation.results} == {3}
    assert evaluation.result("vectors:w2v.txt", "spearman").coverage == 0.3
    assert evaluation.result("vectors:w2v.txt", "spearman").value == pytest.approx(0.866, abs=1e-3)
    assert evaluation.result("predictions:other.tsv", "spearman").value == -1


def test_phrase_similarity_counts_single_ratings(evaluate):
    verbs = [("jesti", "gristi", 7), ("jesti", "kušati", 6), ("jesti", "parkirati", 1), ("jesti", "prevoditi", 2)]
    rows = [("mlad", "student", a, b, "ukusan", "kruh", score + shift) for a, b, score in verbs for shift in (0, 0.5)]
    evaluation = evaluate("phrase-similarity", "adj_subj subj landmark verb adj_obj obj score", rows, ["add", "plf"])
    assert [(result.model, result.items) for result in evaluation.results] == [
        ("add", 8),
        ("plf", 8),
        ("baseline:verbs", 8),
    ]
    assert all(result.value > 0.5 for result in evaluation.results)


def test_sentences_are_read_through_their_forms(evaluate):
    rows = [(5, "Student jede kruh.", "Profesori grizu sir xyz."), (0, "Student jede kruh.", "Vlak prevozi vodu.")]
    evaluation = evaluate("sentence-similarity", "score a b", rows, ["add"])
    assert evaluation.result("add", "pearson").value == pytest.approx(1)


def test_only_a_model_with_word_order_tells_paraphrases_from_foils(evaluate):
    rows = []
    for subject, other, thing in [("student", "profesor", "kruh"), ("radnik", "vozač", "sir"), ("vuk", "pas", "meso")]:
        rows.append((f"{subject} jede {thing}", f"{other} jede {thing}", "paraphrase"))
        rows.append((f"{subject} jede {thing}", f"{thing} jede {subject}", "foil"))
    evaluation = evaluate("sentence-similarity", "a b label", rows, ["add", "plf"])
    assert evaluation.result("add", "t").value < 0 < evaluation.result("plf", "t").value


def test_a_tie_is_a_wrong_answer():
    similarities = np.full((3, 31), 0.5)
    similarities[1, 0], similarities[1, 1], similarities[2, 7] = 0.6, 0.6, np.nan
    assert share_right(similarities) == pytest.approx([0, 0.9, np.nan], nan_ok=True)


def test_substitution_by_position_with_rivals_that_do_not_depend_on_the_file(evaluate):
    phrase = "mlad student jesti ukusan kruh"
    rows = [(phrase, "N2", "sir"), (phrase, "N2", "kruh"), (phrase, "V", "gristi"), (phrase, "n1", "profesor")]
    evaluation = evaluate("substitution", "phrase position substitute", rows, ["add"])
    assert evaluation.result("add", "accuracy").items == 3
    assert evaluation.result("add", "accuracy").value > 0.7
    assert {result.subset for result in evaluation.results} == {"all", "N1", "V", "N2"}
    assert not {"sir", "kruh"} & set(evaluation.predictions["rivals"][0].split())
    alone = evaluate("substitution", "phrase position substitute", rows[2:3], ["add"])
    assert alone.predictions["rivals"] == evaluation.predictions["rivals"][1:2]


def test_a_rated_phrase_is_found_in_its_relation_and_fits_worse_when_left_out(evaluate):
    literal = ["crn automobil", "crn vuk", "ukusan kruh", "čitati knjiga", "student jesti"]
    rows = [("crn ovca", 1), *((phrase, 5) for phrase in literal), ("slan vlak", 5)]
    evaluation = evaluate("compositionality", "phrase rating", rows, ["add", "plf"])
    columns = evaluation.predictions
    assert columns["relation"] == ["AN", "AN", "AN", "AN", "VO", "SV", None]
    assert "add (left out)" not in columns
    assert columns["plf (left out)"][0] < columns["plf"][0]
    assert evaluation.result("add", "spearman").items == 6


def test_new_items_are_attested_and_their_copies_differ_where_they_say(evaluator):
    items = evaluator.make_items(["voziti"], per_verb=2)
    assert [item.corrupted for item in items] == [0, 1, 2, 3, 4] * 2
    for item in items:
        pairs = zip(["A1", "N1", "V", "A2", "N2"], item.phrase.split(), item.original.split(), strict=True)
        assert [position for position, new, old in pairs if new != old] == item.positions.split()
        assert evaluator.composer.observed.freq(list(evaluator.composer.parse(item.original).tree.links())).all()
    with pytest.raises(UserError, match="voziti"):
        evaluator.make_items(["vozitti"])


def test_plausibility_tells_new_items_from_their_corrupted_copies(evaluator, evaluate):
    items = evaluator.make_items(["voziti", "jesti"], per_verb=2)
    rows = [(item.phrase, item.corrupted) for item in items if item.corrupted in (0, 3, 4)]
    evaluation = evaluate("deviance", "phrase corrupted", rows, ["add"])
    assert evaluation.result("plausibility", "accuracy").value == 1
    assert evaluation.result("baseline:always deviant", "accuracy").value == pytest.approx(2 / 3)
    assert evaluation.result("add", "density", "median 5").value > evaluation.result("add", "density", "median 1").value


def test_two_word_phrases_get_welchs_t(evaluate):
    rows = [(phrase, "sensible") for phrase in ("ukusan sir", "brz vlak", "zanimljiv roman")]
    rows += [(phrase, "deviant") for phrase in ("ukusan vlak", "brz roman", "zanimljiv sir")]
    evaluation = evaluate("deviance", "phrase label", rows, ["add"])
    assert all(evaluation.result("add", f"{name} t", "two words").value > 2 for name in ("length", "cosine", "density"))


def test_density_is_the_mean_of_the_ten_nearest(evaluator):
    composer, space = evaluator.composer, evaluator.composer.space
    functors = [Functor(relation, lemma) for relation in ("AN", "SV", "VO") for lemma in set(space.lemmas)]
    everything = np.concatenate([space.vectors, *(e.y for e in composer.observed.examples(functors).values())])
    vectors = composer.compose(["slan vlak", "zmaj"], "add")
    expected = [np.sort(everything @ vectors[0])[-10:].mean(), np.nan]
    assert densities(vectors, composer) == pytest.approx(expected, nan_ok=True, abs=1e-5)


def test_the_svm_learns_a_planted_boundary_and_skips_missing_features():
    deviant = np.arange(13) % 2 == 0
    features = deviant[:, None] + np.random.default_rng(0).normal(size=(13, 2)) / 10
    features[0, 1] = np.nan
    assert svm_verdicts(features, deviant, 0) == pytest.approx([np.nan, *deviant[1:].astype(float)], nan_ok=True)


def test_average_precision():
    scores, relevant = np.random.default_rng(0).random(30), np.arange(30) % 4 == 0
    assert average_precision(scores, relevant) == pytest.approx(average_precision_score(relevant, scores))
    assert average_precision(np.zeros(2), np.array([True, False])) == 0.5


def test_bless_ranks_each_concepts_relata(evaluate):
    rows = [(a, b, "coord") for a, b in ALIKE] + [(a, "hotel", "random") for a, _ in ALIKE] + [("sir", "zmaj", "coord")]
    evaluation = evaluate("inclusion", "word1 word2 relation", rows)
    coord, random = (evaluation.result("words ppmi ClarkeDE", "average precision", r) for r in ("coord", "random"))
    assert (coord.value, random.value, coord.items, coord.coverage) == (1, 0.5, 5, 10 / 11)


def test_a_shared_functor_alone_wins_against_any_rival(evaluator, wordnet):
    evaluation = evaluator.evaluate("inclusion", wordnet, ["plf"], save=False)
    unfair, fair = (
        evaluation.result("plf absolute ClarkeDE", "wins", f"phrases, {rivals}").value
        for rivals in ("any rival", "same functor")
    )
    assert unfair > 0.85 > fair
    assert evaluation.result("words ppmi ClarkeDE", "wins", "nouns").value > 0.7


@pytest.mark.parametrize("kind", ["fst", "inclusion"])
def test_retraining_changes_the_model(demo_warehouse, wordnet, tmp_path, kind):
    rows = [("jesti kruh", "gristi kruh", 7), ("jesti kruh", "čitati roman", 1)]
    write_sheet(tmp_path / "set.tsv", ["a", "b", "score"], rows)
    evaluation = Evaluator(demo_warehouse, wordnet=wordnet).evaluate(
        "phrase-similarity", tmp_path / "set.tsv", ["plf", f"plf+{kind}"], save=False
    )
    plain, retrained = evaluation.predictions["plf"], evaluation.predictions[f"plf+{kind}"]
    assert retrained[0] > plain[0] if kind == "fst" else retrained[1] != plain[1]


@pytest.mark.parametrize(
    ("model", "message"),
    [("plf+fst", "--wordnet"), ("plf+first", "fst-cosine"), ("add+fst", "cannot be retrained")],
)
def test_a_model_that_cannot_be_built_says_why(evaluator, model, message):
    with pytest.raises(UserError, match=message):
        evaluator.system(model)
