"""Do the inclusion measures find hypernyms? On BLESS, and on WordNet's pairs against random rivals."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from plfcore.composition.composer import Composer
from plfcore.evaluation.bench import Bench, tied
from plfcore.evaluation.gold import Typed, read_relations
from plfcore.evaluation.hypernym_trials import ANY_RIVAL, SAME_FUNCTOR, noun_trials, phrase_trials
from plfcore.evaluation.items import RIVALS, typed
from plfcore.evaluation.results import BASELINE, Evaluation, Result, compare
from plfcore.evaluation.statistics import mean
from plfcore.sheets.cells import Path
from plfcore.space.vectors import cosines
from plfcore.wordnet.inclusion import MEASURES, SIGNS, hypernym_pairs
from plfcore.wordnet.inclusion_training import INCLUSION, is_trained_on
from plfcore.wordnet.lexicon import is_wordnet

_ROLE_OF_RELATION = {"attri": "A", "event": "V", "random": None, "random-j": "A", "random-v": "V"}
_CELLS_AT_ONCE = 1 << 20

#: Vectors by name, as dense rows with NaN for none or as sparse rows with an empty one for none.
Sources = Mapping[str, Any]


def inclusion(bench: Bench, path: Path) -> Evaluation:
    bench.refuse_other_systems("The inclusion measures need vectors.", "--predictions")
    return _on_wordnet(bench, path) if is_wordnet(path) else _on_bless(bench, path)


def average_precision(scores: np.ndarray, relevant: np.ndarray) -> float:
    """A relevant item that ties with others ranks below them. NaN when nothing is relevant."""
    ranked = relevant[np.lexsort((relevant, -scores))]
    return float((np.cumsum(ranked)[ranked] / (np.flatnonzero(ranked) + 1)).mean()) if ranked.any() else np.nan


def _on_bless(bench: Bench, path: Path) -> Evaluation:
    """Each concept ranks its relata. A relation's figure is its average precision, averaged over the concepts."""
    items = read_relations(path)
    a = [Typed(word.text, word.roles or "N") for word, _, _ in items]
    b = [Typed(word.text, word.roles or _ROLE_OF_RELATION.get(relation, "N")) for _, word, relation in items]
    places = {word: place for place, word in enumerate(dict.fromkeys(a + b))}
    pairs = np.array([[places[word] for word in side] for side in (a, b)]).T
    scores = _scores(_word_sources(bench, list(places)), pairs)
    freq = np.append(bench.composer.space.freq, 0.0)[_rows(bench.composer, list(places))]
    scores[f"{BASELINE}frequency"] = freq[pairs[:, 1]]

    shared = ~np.isnan(list(scores.values())).any(axis=0)
    coverage = {name: float((~np.isnan(values)).mean()) for name, values in scores.items()}
    relations = np.array([relation for _, _, relation in items])
    concepts = [shared & (pairs[:, 0] == concept) for concept in np.unique(pairs[:, 0])]
    results = []
    for relation in np.unique(relations):
        precision = {
            name: np.array([average_precision(values[own], relations[own] == relation) for own in concepts])
            for name, values in scores.items()
        }
        compared = compare(precision, None, {"average precision": mean}, bench.seed, str(relation))
        results += [result._replace(coverage=coverage[result.model]) for result in compared]
    columns = {"a": [word.text for word in a], "b": [word.text for word in b], "relation": relations.tolist()}
    return Evaluation(
        results, {**columns, **scores}, bench.word_notes(word for word in places if len(word.text.split()) == 1)
    )


def _on_wordnet(bench: Bench, path: Path) -> Evaluation:
    space, observed, random = bench.composer.space, bench.composer.observed, np.random.default_rng(bench.seed)
    pairs = hypernym_pairs(bench.wordnet(path), space)
    notes = [f"WordNet has {len(pairs):,} pairs of a noun and its hypernym among the warehouse's words."]
    nouns = {space.lemmas[row] for row in space.commonest("NOUN")}
    if any(system.name.endswith(f"+{INCLUSION}") for system in bench.models):
        nouns = {noun for noun in nouns if not is_trained_on(noun)}
        pairs = [pair for pair in pairs if nouns.issuperset(pair)]
        notes.append(f"Only the {len(pairs):,} pairs whose nouns took no part in the training for inclusion are used.")

    results: list[Result] = []
    rows: list[dict[str, Any]] = []

    def analyse(subset: str, trials: Sequence[Sequence[object]], sources: Sources) -> None:
        places = np.arange(len(trials) * (2 + RIVALS)).reshape(len(trials), -1)
        figures, columns = _against_rivals(sources, places, subset, bench.seed)
        results.extend(figures)
        for number, (narrow, broad, *rivals) in enumerate(trials):
            about = {"subset": subset, "a": str(narrow), "b": str(broad), "rivals": ", ".join(map(str, rivals))}
            rows.append(about | {name: values[number] for name, values in columns.items()})

    known = {noun for noun in nouns if all(other.composer.space.rows(noun) for other in bench.imported)}
    if words := noun_trials(pairs, known, random):
        analyse("nouns", words, _word_sources(bench, [Typed(word, "N") for trial in words for word in trial]))
    for subset, trials in phrase_trials(bench.snapshot, pairs, nouns, random).items():
        phrases = [phrase for trial in trials for phrase in trial]
        sources = {"observed": observed.vectors(phrases), "observed ppmi": observed.weighted_rows(phrases)}
        parsed = bench.composer.parse_all([typed(phrase) for phrase in phrases])
        analyse(subset, trials, sources | {system.name: system.vectors(parsed) for system in bench.models})
    wins = {(result.model, result.subset): result.value for result in results if result.metric == "wins"}
    for name in (f"{system.name} absolute ClarkeDE" for system in bench.models):
        if (unfair := wins.get((name, ANY_RIVAL))) is not None and (fair := wins.get((name, SAME_FUNCTOR))) is not None:
            notes.append(f"{name} wins {unfair:.1%} against any rivals, and {fair:.1%} when they keep the functor.")
    names = dict.fromkeys(name for row in rows for name in row)
    if not rows:
        notes.append("For a language other than English, name its tab file with --wordnet-lemmas.")
    return Evaluation(results, {name: [row.get(name) for row in rows] for name in names}, notes)


def _against_rivals(
    sources: Sources, trials: np.ndarray, subset: str, seed: int
) -> tuple[list[Result], dict[str, list[bool | None]]]:
    """A row of `trials` has the places of a hyponym, its hypernym and the rivals. Also returns who won each."""
    others = trials[:, 1:]
    pairs = np.stack([np.broadcast_to(trials[:, :1], others.shape).ravel(), others.ravel()], axis=1)
    scores = {name: values.reshape(others.shape) for name, values in _scores(sources, pairs).items()}
    wins = {
        name: np.where(np.isnan(values).any(axis=1), np.nan, values[:, 0] > values[:, 1:].max(axis=1))
        for name, values in scores.items()
    }
    chance = {f"{BASELINE}chance": np.full(len(trials), 1 / (1 + RIVALS))}
    results = compare(wins | chance, None, {"wins": mean}, seed, subset)
    for metric, columns in (("true", slice(0, 1)), ("random", slice(1, None))):
        means = {name: values[:, columns].mean(axis=1) for name, values in scores.items()}
        results += compare(means, None, {metric: mean}, seed, subset, tested=False)
    return results, {name: [None if np.isnan(won) else bool(won) for won in values] for name, values in wins.items()}


def _rows(composer: Composer, words: Sequence[Typed]) -> np.ndarray:
    """The row of each word; -1 for one with no vector, and for several words."""
    single = [word for word in words if len(word.text.split()) == 1]
    parsed = dict(zip(single, composer.parse_all(single), strict=True))
    rows = (parsed[word].words[0].row if word in parsed else None for word in words)
    return np.array([-1 if row is None else row for row in rows])


def _word_sources(bench: Bench, words: Sequence[Typed]) -> Sources:
    sources = {}
    for name, composer in {"words": bench.composer, **{s.name: s.composer for s in bench.imported}}.items():
        rows = _rows(composer, words)
        sources[name] = np.where(rows[:, None] < 0, np.nan, composer.space.vectors[rows])
        if name == "words":
            weighted = bench.composer.observed.weighted_word_rows(np.maximum(rows, 0).tolist())
            sources["words ppmi"] = (weighted * (rows[:, None] >= 0)).tocsr()
    return sources


def _scores(sources: Sources, pairs: np.ndarray) -> dict[str, np.ndarray]:
    """For each kind of vector and each measure, the value of each pair of rows. The cosine is there to compare with."""
    found: dict[str, list[np.ndarray]] = {}
    for name, vectors in sources.items():
        dense = isinstance(vectors, np.ndarray)
        changes = {f"{name} {sign}": change for sign, change in SIGNS.items()} if dense else {name: np.asarray}
        for part in np.array_split(pairs, min(len(pairs), 1 + len(pairs) * vectors.shape[1] // _CELLS_AT_ONCE)):
            u, v = (vectors[side] if dense else vectors[side].toarray() for side in part.T)
            cosine = cosines(u, v)
            found.setdefault(f"{name} cosine", []).append(cosine)
            for label, change in changes.items():
                x, y = change(u), change(v)
                for measure, function in MEASURES.items():
                    found.setdefault(f"{label} {measure}", []).append(
                        np.where(np.isnan(cosine), np.nan, function(x, y))
                    )
    return {name: tied(np.concatenate(parts)) for name, parts in found.items()}
