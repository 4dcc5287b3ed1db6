"""The default model: addition, corrected by what the functor's usual nouns say, as far as there is evidence."""

import copy
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from plfcore.composition.matrices import Matrix
from plfcore.composition.models.base import Argument, Model
from plfcore.composition.sources import Sources
from plfcore.space.phrases import Examples, Functor
from plfcore.space.vectors import unit

#: A modifier counts for a little less than its noun.
MODIFIER_SHARE = 0.85
#: The weight of the noun as its functor sees it. An object tells most about the sense of a verb.
SENSE_SHARE = {"AN": 0.25, "NN": 0.25, "SV": 0.25, "VO": 1.75}
#: The occurrences of a functor at which its typical noun, and its matrix, get half of their weight.
TYPICAL_EVIDENCE, MATRIX_EVIDENCE = 5, 200
MAX_NOUNS = 500
_COMMON_NOUNS = 1500


class _Usual(NamedTuple):
    """What a functor is seen with."""

    nouns: np.ndarray  #: the vectors of its commonest nouns
    weights: np.ndarray  #: the square roots of their frequencies, so that rare ones count too, scaled to sum to one
    occurrences: int

    @classmethod
    def of(cls, vectors: np.ndarray, rows: np.ndarray, freq: np.ndarray) -> "_Usual":
        kept = np.argsort(-freq, kind="stable")[:MAX_NOUNS]
        weights = np.sqrt(freq[kept], dtype=np.float32)
        return cls(vectors.take(rows[kept], axis=0), weights / weights.sum(), int(freq.sum()))

    def times(self, heads: np.ndarray) -> np.ndarray:
        """h M, without building a factor of M."""
        return (heads @ self.nouns.T * self.weights) @ self.nouns

    def trust(self, evidence: int) -> float:
        return self.occurrences / (self.occurrences + evidence)


class Default(Model):
    """f + Σ (a + t (m - c) + s t' u(h M)) over the arguments a, whose head nouns are h.

    m is the weighted mean of the functor's nouns x, and c that of all common nouns. M is the weighted mean of x'x:
    it keeps what h shares with the functor's nouns, and so picks the functor's sense. It is the direction that ridge
    regression from those nouns to themselves takes as the penalty grows. t and t' rise from 0 to 1 with the evidence.
    """

    def __init__(self, sources: Sources) -> None:
        super().__init__(sources)
        self._observed = sources.observed
        self._nouns: dict[Functor, tuple[np.ndarray, np.ndarray]] = {}
        self._examples: Mapping[Functor, Examples] = {}
        self._replaced: Mapping[Functor, Matrix | None] = {}

    @cached_property
    def _common_noun(self) -> np.ndarray:
        space = self.sources.space
        return space.vectors[space.commonest("NOUN", _COMMON_NOUNS)].mean(axis=0)

    def prepare(self, functors: Collection[Functor]) -> None:
        if unread := [functor for functor in functors if functor not in self._nouns]:
            self._nouns.update(self._observed.nouns(unread))

    def apply(self, functor: np.ndarray, arguments: Sequence[Argument]) -> np.ndarray:
        if arguments[0].relation in ("AN", "NN"):
            return MODIFIER_SHARE * functor + arguments[0].vectors + self._correction(arguments[0])
        return functor + sum(unit(argument.vectors) + self._correction(argument) for argument in arguments)

    def matrices(self, functors: Iterable[Functor]) -> dict[Functor, Matrix]:
        found = {
            functor: self._replaced.get(functor, Matrix(usual.nouns.T * usual.weights, usual.nouns, len(usual.nouns)))
            for functor, usual in self._each(functors)
        }
        return {functor: matrix for functor, matrix in found.items() if matrix}

    def refitted(self, examples: Mapping[Functor, Examples]) -> Model:
        changed = copy.copy(self)
        changed._examples = {**self._examples, **examples}
        return changed

    def with_matrices(self, matrices: Mapping[Functor, Matrix | None]) -> Model:
        changed = copy.copy(self)
        changed._replaced = {**self._replaced, **matrices}
        return changed

    def _correction(self, argument: Argument) -> np.ndarray:
        out, rows_of = np.zeros_like(argument.vectors), argument.rows_by_functor()
        for functor, usual in self._each(rows_of):
            rows = rows_of[functor]
            out[rows] += usual.trust(TYPICAL_EVIDENCE) * (usual.weights @ usual.nouns - self._common_noun)
            if matrix := self._replaced.get(functor, usual):
                share = SENSE_SHARE[argument.relation] * usual.trust(MATRIX_EVIDENCE)
                out[rows] += share * unit(matrix.times(argument.heads[rows]))
        return out

    def _each(self, functors: Iterable[Functor]) -> Iterator[tuple[Functor, _Usual]]:
        """Those of the functors that were seen with any noun."""
        wanted = list(functors)
        self.prepare(wanted)
        for functor in wanted:
            if (own := self._examples.get(functor)) is not None:
                vectors, rows, freq = own.x, np.arange(len(own)), own.freq
            else:
                vectors, (rows, freq) = self.sources.space.vectors, self._nouns[functor]
            if len(rows):
                yield functor, _Usual.of(vectors, rows, freq)
