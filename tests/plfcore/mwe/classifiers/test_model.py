import json

import numpy as np
import pytest

from plfcore.errors import UserError
from plfcore.mwe.classifiers.model import Model, default_model
from plfcore.mwe.classifiers.signals import SIGNALS
from plfcore.mwe.classifiers.training import CLASSIFIERS, train
from tests.support.evidence import evidence, planted


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_a_classifier_learns_a_planted_difference_and_survives_saving(classifier, tmp_path):
    model, fresh = train(planted(), classifier, prior=0.25), planted(seed=1)
    log_odds = model.log_odds(fresh.evidence)
    assert np.mean(log_odds[fresh.labels, None] > log_odds[~fresh.labels]) > 0.85
    model.save(tmp_path / "model.json")
    assert np.array_equal(Model.load(tmp_path / "model.json").log_odds(fresh.evidence), log_odds)
    assert len(model.log_odds(evidence())) == 0


def test_trees_score_as_scikit_learn_does(monkeypatch):
    from sklearn.ensemble import HistGradientBoostingClassifier as Booster
    from sklearn.linear_model import LogisticRegression

    calls, fit, regress = [], Booster.fit, LogisticRegression.fit
    monkeypatch.setattr(Booster, "fit", lambda self, x, y: calls.append((self, x)) or fit(self, x, y))
    monkeypatch.setattr(LogisticRegression, "fit", lambda self, x, y: calls.append((self, x)) or regress(self, x, y))
    data = planted()
    model = train(data, "boosting", prior=data.labels.mean())
    trees, line = (fitted.decision_function(x) for fitted, x in calls)
    assert np.isnan(calls[0][1]).any()
    assert model.log_odds(data.evidence) == pytest.approx((200 * trees + 1500 * line) / 1700, abs=1e-3)


def test_two_means_cuts_between_the_clusters():
    data = planted(8)
    clusters = evidence(*({"dice": dice} for dice in (0.1, 0.2, 0.1, 0.2, 0.1, 0.2, 0.8, 0.9)))
    model = train(type(data)(clusters, data.labels, data.types), "dice")
    assert model.scorer.cut == pytest.approx(0.5)
    assert list(model.log_odds(clusters) > 0) == [False] * 6 + [True] * 2


def test_the_prior_is_not_that_of_the_labels():
    model, blank = train(planted(gap=0), "naive-bayes"), planted(seed=1, gap=0).evidence
    assert model.base == pytest.approx(np.log(0.088 / 0.912))
    assert np.mean(model.log_odds(blank) > 0) < 0.05
    assert np.mean(model.with_prior(0.9).log_odds(blank) > 0) > 0.8


def test_signals_stay_the_same_when_the_corpus_grows():
    def row(scale):
        counts = {"freq": 200 * scale, "occurrences": 250 * scale, "word_freqs": [1000 * scale, 4000 * scale]}
        return counts | {"pmi": np.log2(200 * 2e6 / (1000 * 4000)), "frozen_shares": [0.9, 0.5]}

    both = evidence(row(1), row(500))
    for name, signal in SIGNALS.items():
        small, large = signal.compute(both)
        assert small == pytest.approx(large, abs=0.01, nan_ok=True), name
    assert SIGNALS["rate"].compute(both)[0] == pytest.approx(np.log2(100))


def test_the_default_model_had_enough_labels():
    assert default_model().positives + default_model().negatives >= 1500


@pytest.mark.parametrize(
    ("classifier", "damage", "message"),
    [
        ("dice", lambda model: model.update(version=99), "version 99"),
        ("dice", lambda model: model.pop("format"), "not an expression model"),
        ("dice", lambda model: model["scorer"].update(cut=float("nan")), "damaged"),
        ("network", lambda model: model["scorer"]["nodes"]["assoc"]["weights"].pop(), "table of assoc"),
        ("network", lambda model: model["scorer"]["features"]["means"].pop("comp"), "means of comp"),
        ("boosting", lambda model: model["scorer"]["trees"][0][0].__setitem__(1, "nothing"), "split on nothing"),
    ],
)
def test_a_damaged_model_is_refused(classifier, damage, message):
    document = json.loads(train(planted(40), classifier).model_dump_json())
    damage(document)
    with pytest.raises(UserError, match=message):
        Model.from_json(json.dumps(document), "model.json")


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_the_weights_add_up_to_the_log_odds_and_each_has_a_meaning(classifier):
    model, fresh = train(planted(80), classifier), planted(40, seed=1).evidence
    weights = model.scorer.weights(fresh)
    assert model.base + sum(weights.values()) == pytest.approx(model.log_odds(fresh))
    assert weights.keys() == model.scorer.meanings.keys() == model.scorer.values(fresh).keys()


def test_a_network_saved_before_a_feature_was_added_still_scores():
    model = train(planted(80), "naive-bayes", without=["comp_plf"])
    document = json.loads(model.model_dump_json())
    del document["scorer"]["features"]["means"]["comp_plf"]
    older, fresh = Model.from_json(json.dumps(document), "model.json"), planted(40, seed=1).evidence
    assert np.array_equal(older.log_odds(fresh), model.log_odds(fresh))


def test_saving_replaces_a_model_but_no_other_file(tmp_path):
    model = train(planted(40), "dice")
    (tmp_path / "labels.tsv").write_text("lemmas\tlabel\n")
    with pytest.raises(UserError, match="another name"):
        model.save(tmp_path / "labels.tsv")
    default_model().save(tmp_path / "model.json")
    model.save(tmp_path / "model.json")
    assert Model.load(tmp_path / "model.json") == model
