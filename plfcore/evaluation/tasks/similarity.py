"""Similarity of words, phrases and sentences."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from plfcore.evaluation.bench import Bench, pair_questions
from plfcore.evaluation.gold import Pairs, Typed, read_phrase_pairs, read_sentence_pairs, read_word_pairs
from plfcore.evaluation.results import BASELINE, Columns, Evaluation, compare
from plfcore.evaluation.statistics import Metric, pearson, ratio, spearman, standardised_mean
from plfcore.sheets.cells import Path
from plfcore.spelling import canonical


def word_similarity(bench: Bench, path: Path) -> Evaluation:
    """The baseline calls two words similar when their frequencies are."""
    pairs, space = read_word_pairs(path), bench.composer.space

    def log_freq(words: Sequence[Typed]) -> np.ndarray:
        return np.log1p([sum(space.freq[row] for row in space.rows(word.text)) for word in words])

    scores = bench.similarities(pairs.a, pairs.b)
    scores[f"{BASELINE}frequency"] = -np.abs(log_freq(pairs.a) - log_freq(pairs.b))
    return _correlated(bench, pairs, scores, {"spearman": spearman}, bench.word_notes(pairs.a + pairs.b))


def phrase_similarity(bench: Bench, path: Path) -> Evaluation:
    """Spearman over single ratings. The baseline compares the verbs alone, or else counts shared words."""
    pairs = read_phrase_pairs(path)
    scores = bench.similarities(pairs.a, pairs.b)
    if pairs.a[0].roles:
        a, b = (bench.composer.parse_all([_verb(phrase) for phrase in side]) for side in (pairs.a, pairs.b))
        scores[f"{BASELINE}verbs"] = np.nan_to_num(bench.composer.similarity(a, b, "add"))
    else:
        scores[f"{BASELINE}overlap"] = _overlap(pairs)
    return _correlated(bench, pairs, scores, {"spearman": spearman}, bench.word_notes(pairs.a + pairs.b))


def sentence_similarity(bench: Bench, path: Path) -> Evaluation:
    """Pearson; or, for paraphrases and foils, the t of how much nearer each sentence is to its paraphrases."""
    pairs = read_sentence_pairs(path)
    scores = bench.similarities(pairs.a, pairs.b, sentences=True) | {f"{BASELINE}overlap": _overlap(pairs)}
    notes = [] if bench.spacy_model else ["Sentences were read through the corpus's forms. --spacy parses them."]
    if not pairs.foils:
        return _correlated(bench, pairs, scores, {"pearson": pearson}, notes)
    sentences = np.unique([phrase.text for phrase in pairs.a], return_inverse=True)[1]
    shared = ~np.isnan(list(scores.values())).any(axis=0)

    def mean_by_sentence(values: np.ndarray, kind: int) -> np.ndarray:
        counted = shared & (pairs.scores == kind)
        return ratio(np.bincount(sentences, np.where(counted, values, 0)), np.bincount(sentences, counted))

    leads = {name: mean_by_sentence(values, 1) - mean_by_sentence(values, 0) for name, values in scores.items()}
    results = compare(leads, None, {"t": standardised_mean}, bench.seed)
    return Evaluation(results, _columns(pairs, scores), notes, pair_questions(pairs.a, pairs.b))


def _verb(phrase: Typed) -> Typed:
    return Typed(phrase.text.split()[(phrase.roles or "V").index("V")], "V")


def _overlap(pairs: Pairs) -> np.ndarray:
    """The Dice coefficient of the two texts' sets of words."""
    a, b = ([set(re.findall(r"\w+", canonical(text))) for text, _ in side] for side in (pairs.a, pairs.b))
    return np.array([2 * len(x & y) / max(len(x) + len(y), 1) for x, y in zip(a, b, strict=True)])


def _columns(pairs: Pairs, scores: Mapping[str, np.ndarray]) -> Columns:
    return {"a": [text for text, _ in pairs.a], "b": [text for text, _ in pairs.b], "gold": pairs.scores, **scores}


def _correlated(
    bench: Bench, pairs: Pairs, scores: Mapping[str, np.ndarray], metrics: Mapping[str, Metric], notes: Sequence[str]
) -> Evaluation:
    questions = pair_questions(pairs.a, pairs.b)
    groups = np.unique(["\t".join(question) for question in questions], return_inverse=True)[1]
    results = compare(scores, pairs.scores, metrics, bench.seed, groups=groups)
    return Evaluation(results, _columns(pairs, scores), notes, questions)
