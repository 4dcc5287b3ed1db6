"""Lexical functions: models in which each functor has a matrix of its own."""

import copy
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import ClassVar

import numpy as np

from plfcore.composition.fitting import MatrixFitter
from plfcore.composition.matrices import Matrix, read_matrices
from plfcore.composition.models.base import Argument, Model
from plfcore.composition.sources import Sources
from plfcore.composition.tensors import VerbTensor
from plfcore.space.phrases import FUNCTOR_POS, Examples, Functor
from plfcore.space.vectors import unit
from plfcore.spelling import canonical
from plfcore.tables.space import FUNCTORS
from plfcore.threads import in_threads

_CACHE_BYTES = 128 << 20


class MatrixModel(Model):
    """Reads matrices from `functors`, or fits them now if the run did not store this kind."""

    kind: ClassVar[str]  #: the `model` of its rows in `functors`

    def __init__(self, sources: Sources) -> None:
        super().__init__(sources)
        self._stored = self.kind in sources.snapshot.settings["functors.models"]
        self._replaced: Mapping[Functor, Matrix | None] = {}
        self._cache: dict[Functor, Matrix | None] = {}

    @cached_property
    def fitter(self) -> MatrixFitter:
        return MatrixFitter.of(self.sources.snapshot)

    def matrices(self, functors: Iterable[Functor]) -> dict[Functor, Matrix]:
        return dict(self._each(functors))

    def refitted(self, examples: Mapping[Functor, Examples]) -> Model:
        return self.with_matrices(dict(self._fitted(examples.items())))

    def with_matrices(self, matrices: Mapping[Functor, Matrix | None]) -> Model:
        changed = copy.copy(self)
        changed._replaced = {**self._replaced, **matrices}
        return changed

    def mapped(self, argument: Argument) -> np.ndarray:
        """Each argument times the sum of its functors' matrices. A missing one is the identity."""
        out, rows_of = np.zeros_like(argument.vectors), argument.rows_by_functor()
        for functor, matrix in self._each(list(rows_of)):
            rows = rows_of.pop(functor)
            out[rows] += matrix.times(argument.vectors[rows])
        for rows in rows_of.values():
            out[rows] += argument.vectors[rows]
        return out

    def _fit(self, functor: Functor, examples: Examples) -> Matrix | None:
        vector = self.sources.space.vector(functor.lemma, FUNCTOR_POS[functor.relation])
        return None if vector is None else self.fitter.fit(self.kind, vector, examples)

    def _fitted(self, examples: Iterable[tuple[Functor, Examples]]) -> Iterator[tuple[Functor, Matrix | None]]:
        """A core for each functor: BLAS's own threads only get in each other's way on matrices this small."""
        import scipy.linalg  # noqa: F401 - It brings a second BLAS, which can be limited only once it is loaded.
        from threadpoolctl import threadpool_limits

        with threadpool_limits(1, "blas"):
            yield from in_threads(lambda pair: (pair[0], self._fit(*pair)), examples)

    def _each(self, functors: Iterable[Functor]) -> Iterator[tuple[Functor, Matrix]]:
        unread = set()
        for functor in dict.fromkeys(functors):
            if functor not in self._replaced and functor not in self._cache:
                unread.add(functor)
            elif held := self._replaced.get(functor, self._cache.get(functor)):
                yield functor, held
        if not unread:
            return
        room = _CACHE_BYTES - sum(matrix.nbytes for matrix in self._cache.values() if matrix)
        for functor, matrix in self._read(sorted(unread)):
            unread.remove(functor)
            if (room := room - matrix.nbytes) >= 0:
                self._cache[functor] = matrix
            yield functor, matrix
        self._cache.update(dict.fromkeys(unread))

    def _read(self, functors: Sequence[Functor]) -> Iterator[tuple[Functor, Matrix]]:
        if self._stored:
            return read_matrices(self.sources.snapshot[FUNCTORS], self.kind, functors)
        fitted = self._fitted(self.sources.observed.each_examples(functors))
        return ((functor, matrix) for functor, matrix in fitted if matrix)


class Plf(MatrixModel):
    """u(f + Σ u(a M)), the practical lexical function (Paperno, Pham and Baroni; Medić)"""

    kind = "plf"

    def apply(self, functor: np.ndarray, arguments: Sequence[Argument]) -> np.ndarray:
        return unit(functor + sum(unit(self.mapped(argument)) for argument in arguments))


class PlfTrain(Plf):
    """`plf` with M fitted to the phrase minus the functor (Gupta, Utt and Padó)"""

    kind = "plf-train"


class PlfTest(Plf):
    """`plf` without the functor's own vector (Gupta, Utt and Padó)"""

    def apply(self, functor: np.ndarray, arguments: Sequence[Argument]) -> np.ndarray:
        return super().apply(np.zeros_like(functor), arguments)


class Lf(MatrixModel):
    """a M (Baroni and Zamparelli). A transitive verb is its tensor; one that has none sums its two products."""

    kind = "plf"

    def __init__(self, sources: Sources) -> None:
        super().__init__(sources)
        self._tensor_verbs = set(map(canonical, sources.snapshot.settings["functors.tensor_verbs"]))
        self._tensors: dict[str, VerbTensor | None] = {}

    def tensor(self, verb: str) -> VerbTensor | None:
        if verb in self._tensor_verbs and verb not in self._tensors:
            self._tensors[verb] = VerbTensor.fit(self.sources.space.vectors, *self.sources.observed.triples(verb))
        return self._tensors.get(verb)

    def apply(self, functor: np.ndarray, arguments: Sequence[Argument]) -> np.ndarray:
        if len(arguments) == 1:
            return self.mapped(arguments[0])
        subject, object_ = arguments
        plain = [tuple(verb for verb in verbs if not self.tensor(verb)) for verbs in subject.functors]
        out = self.mapped(subject._replace(functors=plain)) + self.mapped(object_._replace(functors=plain))
        for verb, tensor in self._tensors.items():
            if tensor and (rows := [row for row, verbs in enumerate(subject.functors) if verb in verbs]):
                out[rows] += tensor.times(subject.vectors[rows], object_.vectors[rows])
        return out


class LfPls(Lf):
    """`lf` with M fitted by partial least squares"""

    kind = "lf-pls"
