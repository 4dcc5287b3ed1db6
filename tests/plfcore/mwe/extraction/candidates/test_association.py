import numpy as np
import pytest
from scipy.stats import chi2_contingency

from plfcore.mwe.extraction.candidates.association import association, weakest_split
from plfcore.mwe.extraction.lemma_sets import LemmaSets, padded

WORD_FREQS = {"a": 100, "b": 400, "c": 50, "d": 900}


def arrays(freqs):
    words = [lemmas.split() for lemmas in freqs]
    sets = LemmaSets.of_words(words)
    word_freqs = padded(np.array([WORD_FREQS[word] for each in words for word in each]), sets.sizes, 0)
    return sets, np.array(list(freqs.values())), word_freqs


def test_measures_of_a_pair():
    found = {name: values[0].as_py() for name, values in association(*arrays({"a b": 30}), 10_000).items()}
    g2 = chi2_contingency([[30, 70], [370, 9530]], correction=False, lambda_="log-likelihood").statistic
    assert found == pytest.approx(
        {
            "dice": 60 / 500,
            "log_dice": 14 + np.log2(0.12),
            "pmi": np.log2(30 / 4),
            "log_likelihood": g2,
            "t_score": 26 / np.sqrt(30),
            "delta_p": 30 / 100 - 370 / 9900,
            "delta_p_back": 30 / 400 - 70 / 9600,
        }
    )


def test_words_that_repel_have_a_negative_log_likelihood():
    assert association(*arrays({"b d": 5}), 10_000)["log_likelihood"][0].as_py() < 0


def test_the_weakest_split_is_where_chance_explains_most():
    left, right = weakest_split(*arrays({"a b c": 10, "a b": 30, "b c": 12, "c a d": 6, "c a b": 10}))
    assert (left[0], right[0]) == (30, 50)  # 1,500 against 100 x 12
    assert (left[3], right[3]) == (26, 900)  # "c a" is no candidate, but three candidates add a word to it.
