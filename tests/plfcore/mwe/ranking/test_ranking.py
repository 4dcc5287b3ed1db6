import pytest

from plfcore.mwe.classifiers.dice import DiceCut
from plfcore.mwe.classifiers.model import Model
from plfcore.mwe.labelling.labels import Label
from plfcore.mwe.ranking.ranking import ranked, scored
from tests.support.evidence import evidence

DICE = Model(classifier="dice", positives=1, negatives=1, prior=0.1, scorer=DiceCut(cut=0.1))


def rank(*rows, judged=None):
    return ranked(scored(evidence(*rows), DICE), judged or {}, 0.5).to_pydict()


def test_a_fragment_stays_under_its_longer_expression_even_through_another_fragment():
    found = rank(
        {"dice": 0.9, "longer_id": 1, "longer_share": 1.0},
        {"dice": 0.8, "longer_id": 2, "longer_share": 0.95},
        {"dice": 0.3},
        {"dice": 0.7, "longer_id": 2, "longer_share": 0.3},
    )
    assert found["rank"] == [4, 3, 2, 1]
    assert found["is_mwe"] == [False, False, True, True]


@pytest.mark.parametrize("fault", [{"repeated_share": 0.9}, {"twin_id": 1}, {"freq": 0, "sentence_freq": 0}])
def test_a_fault_of_the_corpus_sinks_a_strong_candidate(fault):
    found = rank({"dice": 0.9, **fault}, {"dice": 0.08})
    assert (found["rank"], found["is_mwe"]) == ([2, 1], [False, False])


def test_verdicts_override_the_model():
    judged = {0: Label((), False), 1: Label((), True, "idiom"), 2: Label((), None, citation="lisna uš")}
    found = rank({"dice": 0.9}, {"dice": 0.001}, {"dice": 0.4}, judged=judged | {99: Label((), True)})
    assert found["score"] == pytest.approx([0, 1, 0.8 * 20 / 22])
    assert found["model_score"][0] == pytest.approx(0.9 * 20 / 22)
    assert (found["rank"], found["verdict"]) == ([3, 1, 2], [False, True, None])
    assert (found["type"], found["corrected"]) == ([None, "idiom", None], [None, None, "lisna uš"])


def test_a_name_is_no_fragment_of_the_adposition_that_it_always_follows():
    wrapped = {"tags": ["ADP", "ADJ", "NOUN"], "shorter_share": 1.0, "dice": 0.9}
    inner = {"longer_id": 0, "longer_share": 1.0, "dice": 0.9}
    assert rank(wrapped | {"caps_shares": [0, 1, 0]}, inner)["is_mwe"] == [False, True]
    assert rank(wrapped, inner)["is_mwe"] == [True, False]
    assert rank(wrapped | {"shorter_share": 0.2})["is_mwe"] == [False]


def test_rare_candidates_and_plain_names_rank_under_equals():
    found = rank({"dice": 0.9, "sentence_freq": 5}, {"dice": 0.9, "tags": ["PROPN"] * 2}, {"dice": 0.9})
    assert found["rank"][2] == 1 and all(found["is_mwe"])


def test_is_mwe_follows_the_threshold():
    scores = scored(evidence({"dice": 0.9}, {"dice": 0.08}, {"dice": 0.01}), DICE)
    assert [sum(ranked(scores, {}, threshold)["is_mwe"].to_pylist()) for threshold in (0.9, 0.5, 0.3)] == [0, 1, 2]
