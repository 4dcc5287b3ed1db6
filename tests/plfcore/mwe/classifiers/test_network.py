import numpy as np
import pyarrow as pa
import pytest

from plfcore.mwe.classifiers.evidence import Evidence
from plfcore.mwe.classifiers.network import CLASS, THESIS_EDGES
from plfcore.mwe.classifiers.scorer import probability
from plfcore.mwe.classifiers.training import Labelled, train
from tests.support.evidence import evidence, planted


def test_the_thesis_network_has_the_thesis_edges():
    edges = train(planted(40), "network", "thesis").edges
    assert {edge for edge in edges if edge[0] != CLASS} == set(THESIS_EDGES)
    assert len([edge for edge in edges if edge[0] == CLASS]) == 14


def test_look_up_gives_the_probabilities_of_pgmpys_own_tables(monkeypatch):
    from pgmpy.parameter_estimator import DiscreteBayesianEstimator

    fitted, fit = [], DiscreteBayesianEstimator.fit
    monkeypatch.setattr(DiscreteBayesianEstimator, "fit", lambda *args: fitted.append(fit(*args)) or fitted[0])
    data = planted(60)
    model = train(data, "network", "thesis", prior=0.3)
    values, expected = model.scorer.values(data.evidence), []
    for row in range(len(data)):
        state = {name: node.states.index(values[name][row]) for name, node in model.scorer.nodes.items()}
        joint = [0.7, 0.3]
        for table in fitted[0].parameters_:
            for label in (0, 1) if table.variable != CLASS else ():
                joint[label] *= table.values[tuple((state | {CLASS: label})[name] for name in table.variables)]
        expected.append(joint[1] / sum(joint))
    assert probability(model.log_odds(data.evidence)) == pytest.approx(expected, abs=1e-4)


def test_an_unseen_state_weighs_nothing():
    model = train(planted(60), "network")
    weights = model.scorer.weights(evidence({"tags": ["X"] * 5, "caps_shares": [1.0] * 5}))
    assert weights["syntax"] == weights["caps"] == 0
    assert all(np.isfinite(weight).all() for weight in weights.values())


def test_the_learnt_network_finds_a_dependence_that_naive_bayes_cannot_use():
    simile, hyphen = np.random.default_rng(0).random((2, 200)) < 0.5
    rows = planted(200, gap=0).evidence.rows.drop_columns(["simile", "has_hyphen"])
    rows = rows.append_column("simile", pa.array(simile)).append_column("has_hyphen", pa.array(hyphen))
    data = Labelled(Evidence(rows), simile ^ hyphen, np.full(200, ""))
    learnt, naive = (train(data, name, "thesis", 0.5) for name in ("learnt-network", "naive-bayes"))
    assert {("simile", "hyphen"), ("hyphen", "simile")} & set(learnt.edges)
    assert np.mean((learnt.log_odds(data.evidence) > 0) == data.labels) > 0.95
    assert np.mean((naive.log_odds(data.evidence) > 0) == data.labels) < 0.75
