"""The baseline: Dice, cut where 2-means divides it."""

from typing import Literal

import numpy as np
from pydantic import Field

from plfcore.mwe.classifiers.evidence import Evidence
from plfcore.mwe.classifiers.scorer import Scorer

_TINY = 1e-12


class DiceCut(Scorer):
    """The odds are Dice over the cut, so the score is 0.5 there."""

    kind: Literal["dice"] = "dice"
    cut: float = Field(gt=0)

    @property
    def meanings(self) -> dict[str, str]:
        return {"assoc": "Dice"}

    def base(self, prior: float) -> float:
        """The baseline has no prior."""
        return 0.0

    def values(self, evidence: Evidence) -> dict[str, list[str]]:
        return {"assoc": [f"{dice:.3g}" for dice in _dice(evidence)]}

    def weights(self, evidence: Evidence) -> dict[str, np.ndarray]:
        return {"assoc": np.log(_dice(evidence) / self.cut)}


def _dice(evidence: Evidence) -> np.ndarray:
    return np.fmax(evidence.number("dice"), _TINY)


def fit_dice(evidence: Evidence) -> DiceCut:
    from sklearn.cluster import KMeans

    dice = _dice(evidence)[:, None]
    if np.ptp(dice) == 0:
        return DiceCut(cut=dice.max())
    return DiceCut(cut=KMeans(2, n_init=10, random_state=0).fit(dice).cluster_centers_.mean())
