"""A trained classifier, and the JSON file that holds one."""

import json
from functools import cache
from importlib.resources import files
from typing import Literal

import numpy as np
from pydantic import Field, ValidationError

from plfcore.errors import UserError
from plfcore.location import Location
from plfcore.mwe.classifiers.boosting import Trees
from plfcore.mwe.classifiers.dice import DiceCut
from plfcore.mwe.classifiers.evidence import Evidence
from plfcore.mwe.classifiers.network import Network
from plfcore.mwe.classifiers.scorer import Saved
from plfcore.settings.lexicon import ClassifierName
from plfcore.sheets.cells import Path

#: Raised whenever an older release could misread a model, or a feature changes its meaning.
MODEL_VERSION = 1
_FORMAT = "plfcore-mwe-model"


class Model(Saved):
    """A candidate's log odds are the `base` plus a weight for each feature."""

    format: Literal["plfcore-mwe-model"] = "plfcore-mwe-model"
    version: int = MODEL_VERSION
    classifier: ClassifierName
    positives: int  #: that it was trained on
    negatives: int
    prior: float = Field(gt=0, lt=1)
    scorer: DiceCut | Network | Trees = Field(discriminator="kind")

    @property
    def edges(self) -> list[tuple[str, str]]:
        """A network's edges from parent to child, with the class as `mwe`. Other classifiers have none."""
        return self.scorer.edges

    @property
    def base(self) -> float:
        """The log odds before any feature is seen."""
        return self.scorer.base(self.prior)

    def log_odds(self, evidence: Evidence) -> np.ndarray:
        return self.base + self.scorer.total(evidence)

    def with_prior(self, prior: float | None) -> "Model":
        return self if prior is None else self.model_copy(update={"prior": prior})

    def save(self, path: Path) -> None:
        """It replaces a model, but no other file: that may be the labels."""
        if Location(path).exists() and _FORMAT.encode() not in Location(path).read_bytes():
            raise UserError(f"{path} exists, and is no expression model. Save the model under another name.")
        Location(path).write_bytes(f"{self.model_dump_json()}\n".encode())

    @classmethod
    def load(cls, path: Path) -> "Model":
        return cls.from_json(Location(path).read_text(), str(Location(path)))

    @classmethod
    def from_json(cls, text: str, where: str) -> "Model":
        try:
            document = json.loads(text)
        except (ValueError, RecursionError):
            document = None
        if not isinstance(document, dict) or document.get("format") != _FORMAT:
            raise UserError(f"{where} is not an expression model. Make one with `plf mwe train LABELS --out FILE`.")
        if document.get("version") != MODEL_VERSION:
            raise UserError(
                f"{where} is a model of version {document.get('version')}, and this release reads version "
                f"{MODEL_VERSION}. Train it again with `plf mwe train`."
            )
        try:
            return cls.model_validate(document)
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"]))
            raise UserError(f"{where} is damaged at {place}: {first['msg']}. Train it again.") from None


@cache
def default_model() -> Model:
    """Trained on the model-labelled candidates beside it."""
    file = files(__package__) / "data" / "default-model.json"
    return Model.from_json(file.read_text(encoding="utf-8"), str(file))
