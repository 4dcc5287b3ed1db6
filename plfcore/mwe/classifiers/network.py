"""Bayesian networks in which the class is a parent of every feature: fitted by pgmpy, scored by look-up.

With every feature observed, the log odds are the prior's plus one term a feature,
log P(state | parents, expression) - log P(state | parents, none). A model keeps a table of those terms.
"""

import warnings
from collections.abc import Collection
from math import prod
from typing import TYPE_CHECKING, Literal, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import model_validator

from plfcore.mwe.classifiers.evidence import Evidence
from plfcore.mwe.classifiers.features import FEATURES, Discretiser
from plfcore.mwe.classifiers.scorer import Saved, Scorer
from plfcore.settings.lexicon import FeatureForm

if TYPE_CHECKING:
    import pandas as pd

CLASS = "mwe"
#: The thesis's edges between features, from parent to child.
THESIS_EDGES = (
    ("syntax", "frozen"), ("syntax", "partial"), ("frozen", "partial"), ("caps", "foreign"), ("fossil", "foreign"),
    ("fossil", "assoc"), ("foreign", "assoc"), ("hyphen", "adjac"), ("hyphen", "perm"), ("simile", "adjac"),
    ("simile", "perm"), ("comp", "context"), ("comp", "overlap"), ("context", "overlap"),
)  # fmt: skip

#: How many labels' worth of weight the smoothing has in each distribution.
_SMOOTHING = 10.0


class Node(Saved):
    parents: list[str]  #: other than the class
    states: list[str]
    #: By its own state and then each parent's, in C order. Each axis has one more place, for any unseen state.
    weights: list[float]


class Network(Scorer):
    kind: Literal["network"] = "network"
    features: Discretiser
    nodes: dict[str, Node]

    @model_validator(mode="after")
    def _tables_fit(self) -> Self:
        for name, node in self.nodes.items():
            known = name in FEATURES[self.features.form] and self.nodes.keys() >= set(node.parents)
            if not known or len(node.weights) != prod(self._shape(name)):
                raise ValueError(f"the table of {name} does not fit the features")
            if missing := self.features.missing_means(name):
                raise ValueError(f"the means of {', '.join(missing)} are missing")
        return self

    def _shape(self, name: str) -> list[int]:
        return [len(self.nodes[variable].states) + 1 for variable in (name, *self.nodes[name].parents)]

    @property
    def meanings(self) -> dict[str, str]:
        return {name: FEATURES[self.features.form][name].meaning for name in self.nodes}

    @property
    def edges(self) -> list[tuple[str, str]]:
        return [(parent, name) for name, node in self.nodes.items() for parent in (CLASS, *node.parents)]

    def values(self, evidence: Evidence) -> dict[str, list[str]]:
        return {name: states.to_pylist() for name, states in self.features.states(evidence, self.nodes).items()}

    def weights(self, evidence: Evidence) -> dict[str, np.ndarray]:
        states = self.features.states(evidence, self.nodes)
        codes = {name: _codes(states[name], node.states) for name, node in self.nodes.items()}
        return {
            name: np.reshape(node.weights, self._shape(name))[tuple(codes[v] for v in (name, *node.parents))]
            for name, node in self.nodes.items()
        }


def _codes(values: pa.Array, states: list[str]) -> np.ndarray:
    return pc.fill_null(pc.index_in(values, pa.array(states, pa.string())), len(states)).to_numpy()


def fit_network(
    evidence: Evidence,
    labels: np.ndarray,
    structure: Literal["naive-bayes", "network", "learnt-network"],
    form: FeatureForm,
    without: Collection[str] = (),
) -> Network:
    import pandas as pd
    from pgmpy.models import DiscreteBayesianNetwork
    from pgmpy.parameter_estimator import DiscreteBayesianEstimator

    features = Discretiser.fit(evidence, labels, form)
    observed = features.states(evidence, [name for name in FEATURES[form] if name not in without])
    states = {name: sorted(values.unique().to_pylist()) for name, values in observed.items()}
    data = pd.DataFrame({name: _codes(observed[name], states[name]) for name in states} | {CLASS: labels.astype(int)})
    sizes = {name: len(known) + 1 for name, known in states.items()} | {CLASS: 2}

    between = {"naive-bayes": (), "network": THESIS_EDGES}[structure] if structure != "learnt-network" else _tree(data)
    graph = DiscreteBayesianNetwork([(CLASS, name) for name in states])
    graph.add_edges_from([edge for edge in between if states.keys() >= set(edge)])
    estimator = DiscreteBayesianEstimator(
        state_names={name: list(range(size)) for name, size in sizes.items()},
        prior_type="dirichlet",
        pseudo_counts={name: _pseudo_counts(data, name, sorted(graph.get_parents(name)), sizes) for name in sizes},
    )
    nodes = {}
    for table in estimator.fit(graph, data).parameters_:
        if table.variable != CLASS:
            negative, positive = np.moveaxis(table.values, table.variables.index(CLASS), 0)
            weights = np.log(positive / negative).round(5)
            weights[-1] = 0  # A state that no label has is evidence for neither class.
            parents = [variable for variable in table.variables[1:] if variable != CLASS]
            nodes[table.variable] = Node(
                parents=parents, states=states[table.variable], weights=weights.ravel().tolist()
            )
    return Network(features=features, nodes={name: nodes[name] for name in states})


def _pseudo_counts(data: "pd.DataFrame", name: str, parents: list[str], sizes: dict[str, int]) -> np.ndarray:
    """Smooth towards the feature's distribution in the class, and that towards its distribution in both classes.

    A flat prior would make every rare state look like evidence for the smaller class.
    """
    if name == CLASS:
        return np.ones((2, 1))
    counts = np.zeros((sizes[name], 2))
    np.add.at(counts, (data[name], data[CLASS]), 1)
    pooled = counts.sum(axis=1, keepdims=True) + 1
    target = _SMOOTHING * pooled / pooled.sum() + (counts if len(parents) > 1 else np.zeros_like(counts))
    target = _SMOOTHING * target / target.sum(axis=0)
    spread = target.reshape(sizes[name], *(2 if parent == CLASS else 1 for parent in parents))
    return np.broadcast_to(spread, [sizes[variable] for variable in (name, *parents)]).reshape(sizes[name], -1)


def _tree(data: "pd.DataFrame") -> list[tuple[str, str]]:
    """The edges of a tree-augmented naive Bayes: the tree that keeps most dependence within the classes."""
    with warnings.catch_warnings(action="ignore", category=FutureWarning):  # It warns of a module that we do not use.
        from pgmpy.estimators import TreeSearch

    varying = data[[name for name in data if data[name].nunique() > 1]]
    if varying.shape[1] < 3:
        return []
    search = TreeSearch(varying, root_node=varying.columns[0], n_jobs=1)
    tree = search.estimate("tan", CLASS, _dependence, show_progress=False)
    return sorted((str(parent), str(child)) for parent, child in tree.edges if parent != CLASS)


def _dependence(first: "pd.Series", second: "pd.Series") -> float:
    """Mutual information less what chance gives a table of that size, which would favour features of many states."""
    joint = np.zeros((first.max() + 1, second.max() + 1))
    np.add.at(joint, (first.to_numpy(), second.to_numpy()), 1 / len(first))
    rows, columns = joint.sum(axis=1), joint.sum(axis=0)
    seen = joint > 0
    information = np.sum(joint[seen] * np.log(joint[seen] / np.outer(rows, columns)[seen]))
    chance = (np.count_nonzero(rows) - 1) * (np.count_nonzero(columns) - 1) / (2 * len(first))
    return max(float(information - chance), 1e-9)  # pgmpy reads a weight of 0 as no edge, and wants one tree.
