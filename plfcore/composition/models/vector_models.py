"""Models in which a functor is only a vector. Whatever they fit is shared by all functors of a relation."""

from functools import cached_property
from typing import ClassVar

import numpy as np

from plfcore.composition.models.base import Argument, Model
from plfcore.composition.regression import ridge
from plfcore.space.phrases import FUNCTOR_POS
from plfcore.space.vectors import lengths, unit


class Add(Model):
    """f + a"""


class Mult(Model):
    """f * a. Its factors are scaled to unit length, or a long sentence would round to zero."""

    def pair(self, functor: np.ndarray, argument: Argument) -> np.ndarray:
        return self.join(functor, argument.vectors)

    def join(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return unit(a) * unit(b)


class RelationModel(Model):
    """A model with one array for each relation. It was fitted to unit vectors, and so is given unit vectors."""

    name: ClassVar[str]

    @classmethod
    def fit(cls, f: np.ndarray, a: np.ndarray, y: np.ndarray) -> np.ndarray:
        """The array that best predicts observed phrases `y` from their functors and arguments."""
        raise NotImplementedError

    @classmethod
    def predict(cls, fitted: np.ndarray, f: np.ndarray, a: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    @cached_property
    def fitted(self) -> dict[str, np.ndarray]:
        """By relation. One that the corpus lacks has no entry, and its words are added."""
        arrays = self.sources.shared_arrays([f"{self.name}/{relation}" for relation in FUNCTOR_POS])
        return {name.split("/")[1]: array for name, array in arrays.items()}

    def pair(self, functor: np.ndarray, argument: Argument) -> np.ndarray:
        fitted, f, a = self.fitted.get(argument.relation), unit(functor), unit(argument.vectors)
        return f + a if fitted is None else self.predict(fitted, f, a)

    def join(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """Least squares predicts short vectors. Each part is made at least as long as a word, or it would be lost."""
        return np.where(lengths(a) < 1, unit(a), a) + np.where(lengths(b) < 1, unit(b), b)


class Combination(RelationModel):
    """A weighted sum of a few terms, by least squares."""

    @staticmethod
    def terms(f: np.ndarray, a: np.ndarray) -> list[np.ndarray]:
        raise NotImplementedError

    @classmethod
    def fit(cls, f: np.ndarray, a: np.ndarray, y: np.ndarray) -> np.ndarray:
        terms = cls.terms(f, a)
        products = np.array([[np.einsum("ij,ij->i", p, q).sum(dtype=float) for q in [*terms, y]] for p in terms])
        return np.linalg.lstsq(products[:, :-1], products[:, -1], rcond=1e-6)[0].astype(np.float32)

    @classmethod
    def predict(cls, fitted: np.ndarray, f: np.ndarray, a: np.ndarray) -> np.ndarray:
        return np.tensordot(fitted, cls.terms(f, a), axes=1)


class WeightedAdd(Combination):
    """α f + β a (Mitchell and Lapata)"""

    name = "weighted-add"

    @staticmethod
    def terms(f: np.ndarray, a: np.ndarray) -> list[np.ndarray]:
        return [f, a]


class Dilation(Combination):
    """(f·f) a + (λ - 1) (f·a) f, up to a scale: the argument stretched along the functor (Mitchell and Lapata)"""

    name = "dilation"

    @staticmethod
    def terms(f: np.ndarray, a: np.ndarray) -> list[np.ndarray]:
        return [a, np.einsum("ij,ij->i", f, a)[:, None] * f]


class Mix(Combination):
    """A weighted sum of u(f + a), u(f * a), f and a (after Šnajder and Almić)"""

    name = "mix"

    @staticmethod
    def terms(f: np.ndarray, a: np.ndarray) -> list[np.ndarray]:
        return [unit(f + a), unit(f * a), f, a]


class LinearMap(RelationModel):
    """[f, a] W (Guevara), by ridge regression"""

    name = "linear-map"

    @classmethod
    def fit(cls, f: np.ndarray, a: np.ndarray, y: np.ndarray) -> np.ndarray:
        return ridge(np.hstack([f, a]), y).array

    @classmethod
    def predict(cls, fitted: np.ndarray, f: np.ndarray, a: np.ndarray) -> np.ndarray:
        return np.hstack([f, a]) @ fitted
