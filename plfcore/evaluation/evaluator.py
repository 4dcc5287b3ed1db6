"""The way in: evaluate a warehouse's models, and other systems beside them, with no Spark."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import PurePosixPath
from pkgutil import resolve_name

from plfcore.composition.composer import NEEDS, Composer
from plfcore.errors import UserError, did_you_mean
from plfcore.evaluation.bench import Bench, System
from plfcore.evaluation.imported import read_word2vec
from plfcore.evaluation.items import Item, make_items
from plfcore.evaluation.record import record
from plfcore.evaluation.results import BASELINE, Evaluation
from plfcore.evaluation.tasks import TASKS
from plfcore.location import Location
from plfcore.sheets.cells import Path
from plfcore.warehouse.runs import open_run
from plfcore.warehouse.snapshot import Snapshot
from plfcore.wordnet.augmentation import AUGMENTATIONS, Augmenter
from plfcore.wordnet.inclusion_training import INCLUSION, InclusionTrainer
from plfcore.wordnet.lexicon import WordNet

#: On fewer items, an interval spans most of a metric's range.
_FEW_ITEMS = 30


class Evaluator:
    """`wordnet` is Princeton's database, and `wordnet_lemmas` another language's file that points into it."""

    def __init__(
        self,
        warehouse: Path | Snapshot,
        run: int | None = None,
        wordnet: Path | None = None,
        wordnet_lemmas: Path | None = None,
    ) -> None:
        self.snapshot = warehouse if isinstance(warehouse, Snapshot) else open_run(Location(warehouse), NEEDS, run)
        self._database, self._lemmas = wordnet, wordnet_lemmas
        self._wordnets: dict[Location, WordNet] = {}

    @cached_property
    def composer(self) -> Composer:
        return Composer(self.snapshot)

    def evaluate(
        self,
        task: str,
        file: Path,
        models: Sequence[str] = (),
        *,
        vectors: Path | Sequence[Path] = (),
        predictions: Path | Sequence[Path] = (),
        spacy_model: str | None = None,
        seed: int = 0,
        save: bool = True,
    ) -> Evaluation:
        """Compare models on a test set, and with `save` append the results to `evaluations`.

        `vectors` are word2vec files, composed by addition. `predictions` are other systems' scores.
        """
        if task not in TASKS:
            raise UserError(f"There is no task {task!r}.{did_you_mean(task, TASKS)} The tasks: {', '.join(TASKS)}.")
        bench = Bench(
            self.snapshot,
            self.composer,
            [self.system(name, seed) for name in dict.fromkeys(models or TASKS[task].models)],
            [_added(name, path) for name, path in _named("vectors", vectors).items()],
            _named("predictions", predictions),
            self.wordnet,
            spacy_model,
            seed,
        )
        evaluation: Evaluation = resolve_name(f"plfcore.evaluation.tasks.{TASKS[task].function}")(bench, file)
        items = max((result.items for result in evaluation.results if not result.model.startswith(BASELINE)), default=0)
        if not items:
            advice = "Check that the warehouse is of the test set's language, and that the items are lemmas."
            raise UserError(" ".join([f"No item of {file} is covered by all the models.", *evaluation.notes, advice]))
        if items < _FEW_ITEMS:
            few = f"Items scored: {items}. That is too few to tell models apart; aim for a hundred or more."
            evaluation = replace(evaluation, notes=[*evaluation.notes, few])
        if save:
            record(self.snapshot, task, str(Location(file)), seed, evaluation.results)
        return evaluation

    def system(self, name: str, seed: int = 0) -> System:
        """A model by name. `MODEL+KIND` is that model retrained with synonyms, or for inclusion."""
        base, retrained, kind = name.partition("+")
        model = self.composer.model(base)
        if not retrained:
            return System(name, self.composer, model)
        if kind not in (kinds := [*AUGMENTATIONS, INCLUSION]):
            raise UserError(f"{name!r} is not a model. After the plus sign comes one of: {', '.join(kinds)}.")
        if model.refitted({}) is model or (kind == INCLUSION and base != "plf"):
            raise UserError(f"The model {base!r} cannot be retrained in that way. Use plf+{kind}.")
        if kind == INCLUSION:
            return System(name, self.composer, model, InclusionTrainer(self.composer, self.wordnet(), seed).model)
        augmenter = Augmenter(self.composer, self.wordnet(), kind)
        return System(name, self.composer, model, lambda functors: model.refitted(augmenter.examples(functors)))

    def wordnet(self, database: Path | None = None) -> WordNet:
        if (database := database or self._database) is None:
            raise UserError("That needs WordNet. Name its folder or archive with --wordnet.")
        if (where := Location(database)) not in self._wordnets:
            self._wordnets[where] = WordNet(where, self._lemmas)
        return self._wordnets[where]

    def make_items(self, verbs: Sequence[str], per_verb: int = 3, copies: int = 4, seed: int = 0) -> list[Item]:
        """Typical adjective-noun-verb-adjective-noun phrases of the verbs, each followed by corrupted copies."""
        return make_items(self.snapshot, self.composer, verbs, per_verb, copies, seed)


def _added(name: str, path: Path) -> System:
    composer = Composer(read_word2vec(path))
    return System(name, composer, composer.model("add"))


def _named(kind: str, paths: Path | Sequence[Path]) -> dict[str, Path]:
    """A file goes by its name, or by its whole path if two have one name."""
    paths = [paths] if isinstance(paths, str | PathLike | Location) else paths
    names = [PurePosixPath(str(path)).name for path in paths]
    return {f"{kind}:{name if names.count(name) == 1 else path}": path for name, path in zip(names, paths, strict=True)}
