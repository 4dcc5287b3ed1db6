"""What every task works with: a warehouse and the systems that are being compared."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from plfcore.composition.composer import Composer, Model
from plfcore.composition.trees import Parsed
from plfcore.errors import UserError
from plfcore.evaluation.gold import Typed
from plfcore.evaluation.imported import read_predictions
from plfcore.sheets.cells import Path
from plfcore.space.phrases import Functor
from plfcore.space.vectors import cosines
from plfcore.warehouse.snapshot import Snapshot
from plfcore.wordnet.lexicon import WordNet

#: Float32 sums differ by up to this with the order of their terms, which must not break a tie.
_ROUNDING_ERROR = 3e-7
_ADAPTED_AT_ONCE = 400
_WORDS_NAMED = 8


@dataclass(frozen=True)
class System:
    """A model over a space: the warehouse's, or one of imported vectors."""

    name: str
    composer: Composer
    model: Model
    #: Gives the model with these functors retrained, for a model that is trained when it is used.
    adapt: Callable[[set[Functor]], Model] | None = None

    def vectors(self, phrases: Sequence[Parsed], unit: bool = True) -> np.ndarray:
        distinct = list({id(phrase): phrase for phrase in phrases}.values())
        step = _ADAPTED_AT_ONCE if self.adapt else len(distinct) or 1
        parts = [np.empty((0, self.composer.space.dimensions), np.float32)]
        for start in range(0, len(distinct), step):
            part = distinct[start : start + step]
            parts.append(self.composer.compose(part, self.adapt(functors_of(part)) if self.adapt else self.model, unit))
        places = {id(phrase): place for place, phrase in enumerate(distinct)}
        return np.concatenate(parts)[[places[id(phrase)] for phrase in phrases]]

    def similarity(self, a: Sequence[Parsed], b: Sequence[Parsed]) -> np.ndarray:
        vectors = self.vectors([*a, *b])
        return tied(cosines(vectors[: len(a)], vectors[len(a) :]))


def tied(scores: np.ndarray) -> np.ndarray:
    """Scores that differ only by rounding error, made equal. Rounding alone would part two that straddle a digit."""
    order = np.argsort(scores)
    rising = scores[order].astype(np.float64)
    apart = ~(np.diff(rising, prepend=-np.inf) <= _ROUNDING_ERROR)
    return rising[apart][np.cumsum(apart) - 1].round(6)[np.argsort(order)]


def functors_of(phrases: Iterable[Parsed]) -> set[Functor]:
    usable = (phrase for phrase in phrases if phrase.skips_unknown or not phrase.unknown)
    return {Functor(link.relation, link.functor) for phrase in usable for link in phrase.tree.links()}


@dataclass(frozen=True)
class Bench:
    snapshot: Snapshot
    composer: Composer
    models: Sequence[System]  #: over the warehouse's space
    imported: Sequence[System]  #: addition over imported vectors
    predictions: Mapping[str, Path]  #: other systems' files, by name
    wordnet: Callable[[Path], WordNet]
    spacy_model: str | None
    seed: int

    @cached_property
    def systems(self) -> list[System]:
        return [*self.models, *self.imported]

    def predicted_elsewhere(self, questions: Sequence[tuple[str, ...]]) -> dict[str, np.ndarray]:
        return {name: read_predictions(path, questions) for name, path in self.predictions.items()}

    def similarities(self, a: Sequence[Typed], b: Sequence[Typed], sentences: bool = False) -> dict[str, np.ndarray]:
        """Every system's score for each pair of phrases, or of raw sentences."""
        elsewhere = self.predicted_elsewhere(pair_questions(a, b))
        parsed: dict[int, list[Parsed]] = {}
        scores = {}
        for system in self.systems:
            if id(system.composer) not in parsed:
                parsed[id(system.composer)] = (
                    system.composer.parse_text([text for text, _ in [*a, *b]], self.spacy_model)
                    if sentences
                    else system.composer.parse_all([*a, *b])
                )
            both = parsed[id(system.composer)]
            scores[system.name] = system.similarity(both[: len(a)], both[len(a) :])
        return scores | elsewhere

    def word_notes(self, phrases: Iterable[Typed]) -> list[str]:
        """Notes that name the words for which the warehouse has no vector, and those that were read as others."""
        parsed = self.composer.parse_all(list(dict.fromkeys(phrases)))
        kinds = {
            "with no vector in the warehouse": Counter(word for phrase in parsed for word in phrase.unknown),
            "read as the corpus's lemma": Counter(" as ".join(pair) for phrase in parsed for pair in phrase.respelt),
        }
        return [
            f"Words {kind} ({len(words)}): {', '.join(word for word, _ in words.most_common(_WORDS_NAMED))}"
            + (", ..." if len(words) > _WORDS_NAMED else ".")
            for kind, words in kinds.items()
            if words
        ]

    def refuse_other_systems(self, why: str, option: Literal["--vectors", "--predictions"]) -> None:
        if self.imported if option == "--vectors" else self.predictions:
            raise UserError(f"{why} Leave out {option}.")


def pair_questions(a: Sequence[Typed], b: Sequence[Typed]) -> list[tuple[str, ...]]:
    return [(first.text, second.text) for first, second in zip(a, b, strict=True)]
