"""Do phrases that people find literal lie near the vectors that a model composes for them?"""

from collections.abc import Sequence

import numpy as np

from plfcore.evaluation.bench import Bench, System
from plfcore.evaluation.gold import Typed, read_compositionality
from plfcore.evaluation.items import typed
from plfcore.evaluation.results import BASELINE, Columns, Evaluation, compare
from plfcore.evaluation.statistics import spearman
from plfcore.phrase_relations import PHRASE_RELATIONS
from plfcore.sheets.cells import Path
from plfcore.space.observed import Observed
from plfcore.space.phrases import Functor, Phrase
from plfcore.space.vectors import cosines

LEFT_OUT = " (left out)"


def compositionality(bench: Bench, path: Path) -> Evaluation:
    bench.refuse_other_systems("Imported vectors have no observed phrases to be compared with.", "--vectors")
    ratings, observed = read_compositionality(path), bench.composer.observed
    questions = [(text,) for text in ratings.phrases]
    read = bench.composer.parse_all(ratings.phrases)
    lemmas = [[dict(one.respelt).get(word, word) for word in one.text.split()] for one in read]
    phrases, freq = commonest_readings(lemmas, observed)
    seen = observed.vectors(phrases)
    parsed, scores = bench.composer.parse_all([typed(phrase) for phrase in phrases]), {}
    for system in bench.models:
        scores[system.name] = cosines(system.vectors(parsed), seen)
        if (blind := _without(system, [p for p, count in zip(phrases, freq, strict=True) if count])) is not None:
            scores[system.name + LEFT_OUT] = cosines(blind.vectors(parsed), seen)
    scores |= bench.predicted_elsewhere(questions) | {f"{BASELINE}frequency": freq.astype(float)}
    columns: Columns = {
        "phrase": ratings.phrases,
        "relation": [phrase.relation if count else None for phrase, count in zip(phrases, freq, strict=True)],
        "gold": ratings.mean,
    }
    notes = bench.word_notes(map(Typed, ratings.phrases))
    notes.append(f"{np.count_nonzero(freq)} of {len(freq)} phrases are in the table `phrases`.")
    results = compare(scores, ratings.mean, {"spearman": spearman}, bench.seed)
    return Evaluation(results, {**columns, **scores}, notes, questions)


def commonest_readings(pairs: Sequence[Sequence[str]], observed: Observed) -> tuple[list[Phrase], np.ndarray]:
    """Each two-word phrase in the relation in which the corpus has it most often, and that frequency."""
    readings = [
        Phrase(relation.name, *(words[::-1] if relation.name == "SV" else words))
        for words in pairs
        for relation in PHRASE_RELATIONS
    ]
    freq = observed.freq(readings).reshape(len(pairs), -1)
    return [readings[item * freq.shape[1] + best] for item, best in enumerate(freq.argmax(axis=1))], freq.max(axis=1)


def _without(system: System, phrases: Sequence[Phrase]) -> System | None:
    """The system with its functors fitted to none of these phrases; None if it has no functors to refit."""
    if system.adapt or system.model.refitted({}) is system.model:
        return None
    rated: dict[Functor, set[str]] = {}
    for phrase in phrases:
        rated.setdefault(Functor(phrase.relation, phrase.functor), set()).add(phrase.argument)
    examples = system.composer.observed.examples(rated)
    model = system.model.refitted({functor: examples[functor].without(nouns) for functor, nouns in rated.items()})
    return System(system.name, system.composer, model)
