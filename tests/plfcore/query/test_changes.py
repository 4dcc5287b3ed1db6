import numpy as np
import pytest
from scipy.stats import chi2, false_discovery_control, power_divergence

from plfcore.errors import UserError
from plfcore.location import Location
from plfcore.query.changes import CHANGES, changes, least_keyness, log_likelihood, two_runs
from tests.support.conllu import write_conllu
from tests.support.runs import build


def text(path, **counts):
    pairs = ((*name.split("_"), count) for name, count in counts.items())
    return write_conllu(path, *(f"{a}//ADJ/2/amod {n}//NOUN/0/root" for a, n, count in pairs for _ in range(count)))


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    folder = tmp_path_factory.mktemp("changes")
    build(folder / "wh", text(folder / "old.conllu", old_news=60, steady_hand=30, hot_topic=10))
    build(folder / "wh", text(folder / "new.conllu", steady_hand=30, hot_topic=45, fresh_word=25))
    return Location(folder / "wh")


def test_planted_changes_are_found(warehouse):
    rows = changes(*two_runs(warehouse, None, None), CHANGES, candidates=True).to_pylist()
    assert {row["lemmas"]: (row["change"], row["freq_before"], row["freq_after"]) for row in rows} == {
        "old news": ("falling", 60, 60),
        "hot topic": ("rising", 10, 55),
        "fresh word": ("new", None, 25),
    }
    assert (rows[0]["per_million_before"], rows[0]["per_million_after"]) == (300_000, 150_000)


def test_the_other_way_round_an_entry_is_gone(warehouse):
    (row,) = changes(*two_runs(warehouse, 2, 1), ["gone"], candidates=True).to_pylist()
    assert (row["citation"], row["freq_after"]) == ("fresh word", None)


def test_a_run_does_not_differ_from_itself(warehouse):
    assert len(changes(*two_runs(warehouse, 2, 2), CHANGES)) == 0


def test_the_first_run_has_none_before_it(warehouse):
    with pytest.raises(UserError, match="no lexicon from before run 1"):
        two_runs(warehouse, None, 1)


def test_log_likelihood_is_scipys():
    expected = power_divergence([10, 5], [3, 12], lambda_="log-likelihood").statistic
    assert log_likelihood(np.array([10, 0]), 100, np.array([5, 0]), 400) == pytest.approx([-expected, 0])


def test_chance_alone_makes_no_entry_rise():
    first, second = np.random.default_rng(0).poisson(50, (2, 5000))
    keyness = log_likelihood(first, 10**6, second, 10**6)
    assert (abs(keyness) >= 3.84).sum() > 200 and least_keyness(keyness) == np.inf == least_keyness(keyness[:0])
    second[:100] *= 2
    keyness = log_likelihood(first, 10**6, second, 10**6)
    found = abs(keyness) >= least_keyness(keyness)
    assert found[:100].sum() > 60 and (found == (false_discovery_control(chi2.sf(abs(keyness), 1)) <= 0.05)).all()
