"""Fitting what all functors of a relation share, from a sample of observed phrases."""

import numpy as np

from plfcore.composition.models import MODELS
from plfcore.composition.models.vector_models import RelationModel
from plfcore.space.phrase_index import RELATIONS, PhraseIndex
from plfcore.space.vectors import has_vector
from plfcore.space.words import Space


def relation_arrays(phrases: PhraseIndex, y: np.ndarray, space: Space) -> dict[str, np.ndarray]:
    """The entries of `relation_models` for the models in which a functor is only a vector."""
    arrays: dict[str, np.ndarray] = {}
    models = [model for model in MODELS.values() if issubclass(model, RelationModel)]
    for code, relation in enumerate(RELATIONS):
        own = np.flatnonzero((phrases.relation == code) & has_vector(y))
        if len(own) >= 2:
            sample = space.vectors[phrases.functor[own]], space.vectors[phrases.argument[own]], y[own]
            arrays |= {f"{model.name}/{relation}": model.fit(*sample) for model in models}
    return arrays
