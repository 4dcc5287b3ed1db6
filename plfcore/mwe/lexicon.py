"""The way in: list, explain, label and train, from a warehouse and with no Spark."""

import logging
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal, get_args

import pyarrow as pa

from plfcore.errors import UserError
from plfcore.location import Location
from plfcore.mwe.ranking import listing
from plfcore.mwe.ranking.listing import LIST_COLUMNS, Filter
from plfcore.sheets.cells import Path
from plfcore.tables.lexicon import MWE_LEXICON
from plfcore.warehouse.runs import open_run
from plfcore.warehouse.snapshot import Snapshot

if TYPE_CHECKING:
    from plfcore.mwe.classifiers.model import Model
    from plfcore.mwe.classifiers.training import Labelled
    from plfcore.mwe.labelling.labels import Label
    from plfcore.mwe.labelling.sampling import Sample, Strategy
    from plfcore.mwe.ranking.explain import Explanation
    from plfcore.settings.lexicon import FeatureForm

log = logging.getLogger(__name__)

Shown = Literal["scores", "priors", "ablation", "errors"]


class Lexicon:
    """The expressions of one run. Each method imports what it needs, so that a list starts quickly."""

    def __init__(self, warehouse: Path | Snapshot, run: int | None = None) -> None:
        self.snapshot = (
            warehouse if isinstance(warehouse, Snapshot) else open_run(Location(warehouse), listing.NEEDS, run)
        )

    def list(
        self,
        word: str | None = None,
        *,
        pattern: str | None = None,
        min_freq: int | None = None,
        max_freq: int | None = None,
        min_score: float | None = None,
        max_score: float | None = None,
        unjudged: bool = False,
        limit: int | None = 50,
        columns: Sequence[str] = LIST_COLUMNS,
    ) -> pa.Table:
        """The best candidates that pass every filter. `word` is a lemma or an inflected form."""
        wanted = Filter(word, pattern, min_freq, max_freq, min_score, max_score, unjudged)
        pages = [*listing.pages(self.snapshot, wanted, limit, columns)]
        return pa.concat_tables(pages) if pages else MWE_LEXICON.schema.empty_table().select(columns)

    def explain(self, phrase: str) -> "Explanation":
        """Each feature's value and weight, the forms, the contexts and examples of one candidate."""
        from plfcore.mwe.ranking.explain import explain

        return explain(self.snapshot, phrase)

    @cached_property
    def model(self) -> "Model":
        """The model that scored this run."""
        from plfcore.mwe.ranking.explain import run_model

        return run_model(self.snapshot)

    def sample(
        self,
        size: int = 200,
        strategy: "Strategy" = "bands",
        *,
        controls: Path | None = None,
        skip: Sequence[Path] = (),
        seed: int = 0,
    ) -> "Sample":
        """Unjudged candidates to label, with `controls` from a list of known expressions, and none from `skip`."""
        from plfcore.mwe.labelling.sampling import draw_sample

        known = [id_ for id_, label in self._judged(controls).items() if label.label] if controls else []
        if controls and not known:
            raise UserError(f"{controls} names no expression to use as a control.")
        skipped = [id_ for path in skip for id_ in self._judged(path)]
        return draw_sample(self.snapshot, size, strategy, known, skipped, seed)

    def labelled(self, labels: Path) -> "Labelled":
        """The evidence of the candidates in a label file, or in a list of known expressions."""
        from plfcore.mwe.classifiers.evidence import EvidenceStore
        from plfcore.mwe.classifiers.training import labelled

        data = labelled(EvidenceStore.of(self.snapshot), self._judged(labels))
        for note in data.notes:
            log.info("%s", note)
        return data

    def train(
        self,
        labels: Path,
        classifier: str | None = None,
        *,
        features: "FeatureForm | None" = None,
        prior: float | None = None,
        also: "Sequence[Labelled]" = (),
    ) -> "Model":
        """A model to `save`, and to score later runs with through the setting `mwe.model`.

        What is not given follows the run's settings. `also` adds the `labelled` candidates of other warehouses.
        """
        from plfcore.mwe.classifiers.training import Labelled, classifier_named, require_enough, train

        settings = self.snapshot.settings
        name = classifier_named(classifier or settings["mwe.classifier"])
        data = require_enough(Labelled.concat([self.labelled(labels), *also]))
        return train(
            data, name, features or settings["mwe.features"], settings["mwe.prior"] if prior is None else prior
        )

    def evaluate(
        self,
        labels: Path,
        classifiers: Sequence[str] = (),
        show: Shown = "scores",
        *,
        features: "FeatureForm | None" = None,
        folds: int = 10,
        repeats: int = 1,
        balance: bool = False,
        seed: int = 0,
    ) -> pa.Table:
        """Cross-validated results of the given classifiers; without any, all five's scores or the run's details."""
        from plfcore.mwe.classifiers.training import CLASSIFIERS, classifier_named, require_enough
        from plfcore.mwe.classifiers.validation import CrossValidation

        if show not in get_args(Shown):
            raise UserError(f"There is no table {show!r} to show. Choose from: {', '.join(get_args(Shown))}.")
        if folds < 2 or repeats < 1:
            raise UserError(f"Cross-validation needs at least 2 folds and 1 repeat, not {folds} and {repeats}.")
        settings = self.snapshot.settings
        usual = CLASSIFIERS if show == "scores" else [settings["mwe.classifier"]]
        names = [classifier_named(name) for name in classifiers or usual]
        data = require_enough(self.labelled(labels))
        check = CrossValidation(data, features or settings["mwe.features"], folds, repeats, balance, seed)
        tables = {"scores": check.scores, "priors": check.priors, "ablation": check.ablation, "errors": check.errors}
        return tables[show](names)

    def _judged(self, path: Path) -> "dict[int, Label]":
        from plfcore.mwe.judged import by_candidate
        from plfcore.mwe.labelling.labels import read_labels

        return by_candidate(read_labels(path, tell=log.warning), self.snapshot)
