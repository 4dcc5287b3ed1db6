import numpy as np
import pytest

from plfcore.mwe.classifiers.features import FEATURES, Discretiser
from tests.support.evidence import evidence


def states(form, rows, negatives=({},), positives=({},)):
    labels = np.array([False] * len(negatives) + [True] * len(positives))
    fitted = Discretiser.fit(evidence(*negatives, *positives), labels, form)
    return {name: values.to_pylist() for name, values in fitted.states(evidence(*rows), FEATURES[form]).items()}


@pytest.mark.parametrize("form", ["thesis", "scaled"])
def test_every_feature_has_a_state_even_with_no_evidence(form):
    unseen = {"freq": 0, "occurrences": 0, "unbroken": 0, "dice": None, "form_shares": [], "form_runs": []}
    found = states(form, [unseen])
    assert len(found) == {"thesis": 14, "scaled": 21}[form]
    assert all(isinstance(values[0], str) for values in found.values())


@pytest.mark.parametrize(
    ("form", "row", "feature", "state"),
    [
        ("thesis", {"caps_shares": [0.9, 0.5]}, "caps", "yes no"),
        ("thesis", {"simile": True}, "simile", "yes"),
        ("thesis", {"has_hyphen": True}, "hyphen", "yes"),
        ("thesis", {"hyphenated": 5}, "hyphen", "yes"),
        ("thesis", {"hyphenated": 4}, "hyphen", "no"),
        ("thesis", {"outside": [0, 1]}, "fossil", "yes no"),
        ("thesis", {"foreign": [0, 1]}, "foreign", "no yes"),
        ("thesis", {"tags": ["VERB", "ADP", "NOUN"]}, "syntax", "VERB ADP NOUN"),
        ("thesis", {"unbroken": 10}, "adjac", "no"),
        ("thesis", {"unbroken": 11}, "adjac", "yes"),
        ("thesis", {"reordered": 5}, "perm", "no"),
        ("thesis", {"reordered": 6}, "perm", "yes"),
        ("thesis", {"word_forms": [1, 2]}, "frozen", "yes no"),
        ("thesis", {"word_forms": [2, 1], "inflects": [False, True]}, "frozen", "yes"),
        ("scaled", {"hyphenated": 5000, "hyphen_share": 0.001}, "hyphen", "no"),
        ("scaled", {"reordered": 5000, "reordered_share": 0.001}, "perm", "no"),
        ("scaled", {"outside": [5000, 1], "fossil_shares": [0.99, 0.5]}, "fossil", "yes no"),
        ("scaled", {"word_forms": [7, 2], "frozen_shares": [0.99, 0.6]}, "frozen", "yes no"),
        ("scaled", {"foreign": [9, 9000], "foreign_shares": [0.001, 0.9]}, "foreign", "no yes"),
    ],
)
def test_a_feature_follows_its_definition(form, row, feature, state):
    assert states(form, [row])[feature] == [state]


@pytest.mark.parametrize(("feature", "column"), [("comp", "comp"), ("overlap", "overlap"), ("assoc", "dice")])
def test_levels_are_cut_a_quarter_of_the_gap_around_each_mean(feature, column):
    values = [0.09, 0.11, 0.29, 0.31, 0.49, 0.51, 0.69, 0.71, None]
    found = states("thesis", [{column: v} for v in values], [{column: 0.5}, {column: 0.7}], [{column: 0.2}])
    assert found[feature] == ["very low", "low", "low", "middle", "middle", "high", "high", "very high", "unknown"]


def test_histogram_features_equal_plain_cosines():
    random = np.random.default_rng(0)
    names = ("form", "before", "after", "window")
    dense, rows = [], []
    for _ in range(40):
        row, spelt = {}, {}
        for name in names:
            counts = -np.sort(-random.integers(1, 6, random.integers(1, 12)))
            shares, runs = np.unique(-counts / counts.sum(), return_counts=True)
            row |= {f"{name}_shares": list(-shares), f"{name}_runs": list(runs)}
            spelt[name] = np.pad(counts / counts.sum(), (0, 12 - len(counts)))
        dense.append(spelt)
        rows.append(row)

    def nearer(spelt, name):
        means = [np.mean([d[name] for d in part], axis=0) for part in (dense[:5], dense[5:10])]
        negative, positive = (spelt[name] @ mean / np.linalg.norm(mean) for mean in means)
        return "yes" if positive > negative else "no"

    found = states("thesis", rows, rows[:5], rows[5:10])
    assert found["partial"] == [nearer(spelt, "form") for spelt in dense]
    assert found["context"] == [" ".join(nearer(spelt, name) for name in names[1:]) for spelt in dense]
    assert set(found["partial"]) == {"yes", "no"}
