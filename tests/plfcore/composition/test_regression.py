import numpy as np
import pytest

from plfcore.composition.regression import PENALTIES, partial_least_squares, ridge
from plfcore.composition.tensors import VerbTensor
from plfcore.space.vectors import unit


def planted(examples, noise, dimensions=12):
    rng = np.random.default_rng(examples)
    x, truth = unit(rng.standard_normal((examples, dimensions)) + 0.5), rng.standard_normal((dimensions, dimensions))
    return x, x @ truth + noise * rng.standard_normal(x.shape), truth


def direct(x, y):
    """The matrix and the penalty, by solving the normal equations for each penalty."""
    fits = []
    for penalty in PENALTIES:
        solver = np.linalg.solve(x.T @ x + penalty * np.eye(x.shape[1]), x.T)
        gcv = np.sum((y - x @ solver @ y) ** 2) / len(x) / (1 - np.trace(x @ solver) / len(x)) ** 2
        fits.append((gcv, -penalty, solver @ y))
    _, penalty, matrix = min(fits, key=lambda fit: fit[:2])
    return matrix, -penalty


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("noise", [0.1, 1, 10])
@pytest.mark.parametrize("examples", [2, 5, 11, 12, 13, 80])
def test_ridge_and_gcv_agree_with_a_direct_computation(examples, noise, dtype):
    x, y, _ = planted(examples, noise)
    expected, penalty = direct(x, y)
    found = ridge(x.astype(dtype), y.astype(dtype))
    assert (found.examples, found.penalty) == (examples, penalty)
    np.testing.assert_allclose(found.array, expected, atol=2e-3)


def test_repeated_arguments_agree_too():
    x, y, _ = planted(8, 1)
    x[4:] = x[:4]
    expected, penalty = direct(x, y)
    assert ridge(x, y).penalty == penalty
    np.testing.assert_allclose(ridge(x, y).array, expected, atol=1e-5)


def test_a_planted_matrix_is_recovered():
    x, y, truth = planted(3000, 0.05)
    np.testing.assert_allclose(ridge(x, y).array, truth, atol=0.02)


def test_a_tie_takes_the_larger_penalty():
    # With orthonormal arguments, GCV is the same for every penalty.
    assert ridge(np.eye(3, 5), np.arange(15.0).reshape(3, 5)).penalty == 1000


def test_a_capped_rank_keeps_the_directions_that_explain_most():
    x = np.tile(np.diag([3.0, 2.0, 1.0]), (10, 1))
    found = ridge(x, x @ np.diag([0.01, 1.0, 1.0]), max_rank=2)
    np.testing.assert_allclose(found.array, np.diag([0, 1, 1]), atol=1e-3)


@pytest.mark.parametrize("examples", [8, 60])
def test_partial_least_squares_agrees_with_scikit_learn(examples):
    from sklearn.cross_decomposition import PLSRegression

    x, y, _ = planted(examples, 0.5)
    x, y = x - x.mean(axis=0), y - y.mean(axis=0)
    theirs = PLSRegression(4, scale=False, tol=1e-14, max_iter=5000).fit(x, y)
    np.testing.assert_allclose(partial_least_squares(x, y, 4).array, theirs.coef_.T, atol=1e-4)


def triples(noise):
    rng = np.random.default_rng(0)
    nouns, truth = unit(rng.standard_normal((20, 4))), rng.standard_normal((4, 4, 4))
    subjects, objects = np.divmod(np.arange(400), 20)
    y = np.einsum("ns,no,sod->nd", nouns[subjects], nouns[objects], truth)
    return nouns, subjects, objects, y + noise * rng.standard_normal(y.shape), truth


def test_a_planted_tensor_is_recovered():
    *examples, truth = triples(0.01)
    subject, object_ = np.random.default_rng(1).standard_normal((2, 5, 4))
    expected = np.einsum("ns,no,sod->nd", subject, object_, truth)
    np.testing.assert_allclose(VerbTensor.fit(*examples).times(subject, object_), expected, atol=0.05)


def test_a_tensor_equals_two_direct_regressions():
    nouns, subjects, objects, y, _ = triples(1)
    matrices = [direct(nouns[subjects[objects == noun]], y[objects == noun])[0].ravel() for noun in range(20)]
    tensor = direct(nouns, np.array(matrices))[0].reshape(4, 4, 4)
    expected = np.einsum("ns,no,osd->nd", nouns[:5], nouns[5:10], tensor)
    np.testing.assert_allclose(
        VerbTensor.fit(nouns, subjects, objects, y).times(nouns[:5], nouns[5:10]), expected, 1e-4
    )


def test_a_tensor_needs_two_objects_with_two_subjects():
    assert VerbTensor.fit(np.eye(3), np.array([0, 1, 0]), np.array([2, 2, 1]), np.eye(3)) is None


def test_partial_least_squares_is_the_same_by_iteration(monkeypatch):
    x, y = np.random.default_rng(0).normal(size=(2, 200, 130))
    iterated = partial_least_squares(x, y, 10).array
    monkeypatch.setattr("plfcore.composition.regression._ROWS_TO_ITERATE", 1000)
    np.testing.assert_allclose(iterated, partial_least_squares(x, y, 10).array, atol=1e-5)
