"""What every kind of classifier gives a model: a weight for each feature, in log odds."""

from abc import abstractmethod
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict

from plfcore.mwe.classifiers.evidence import Evidence


def logit(probability: Any) -> Any:
    """Of a number or an array."""
    return np.log(probability) - np.log1p(-probability)


def probability(log_odds: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -log_odds))


class Saved(BaseModel):
    """Plain, checked data: loading it runs no code."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Scorer(Saved):
    @property
    @abstractmethod
    def meanings(self) -> dict[str, str]:
        """Of each feature that it weighs."""

    @property
    def edges(self) -> list[tuple[str, str]]:
        """A network's edges from parent to child. Other classifiers have none."""
        return []

    @abstractmethod
    def values(self, evidence: Evidence) -> dict[str, list[str]]:
        """Each feature's value for each candidate, as text."""

    @abstractmethod
    def weights(self, evidence: Evidence) -> dict[str, np.ndarray]:
        """What each feature adds to each candidate's log odds."""

    def total(self, evidence: Evidence) -> np.ndarray:
        """The sum of each candidate's weights."""
        return sum(self.weights(evidence).values(), np.zeros(len(evidence)))

    def base(self, prior: float) -> float:
        """The log odds before any feature is seen."""
        return float(logit(prior))
