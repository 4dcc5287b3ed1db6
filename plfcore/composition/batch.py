"""Composing many trees at once: steps that are ready together and alike go to the model as one batch."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from plfcore.composition.models import Argument, Model
from plfcore.composition.trees import Tree
from plfcore.errors import UserError
from plfcore.space.phrases import Functor


class _Step(NamedTuple):
    relations: tuple[str, ...]  #: of a functor's arguments; none when two parts are joined
    lemmas: tuple[str, ...]  #: of the functor
    inputs: tuple[int, ...]  #: the functor's value, and then each argument's and its head's


class _Plan:
    """Values are numbered as they are met. Each is a word's row or the result of a step, and is computed once."""

    def __init__(self) -> None:
        self.values: dict[int | _Step, int] = {}
        self.depths: list[int] = []

    def _value(self, key: int | _Step) -> int:
        value = self.values.setdefault(key, len(self.depths))
        if value == len(self.depths):
            self.depths.append(1 + max(map(self.depths.__getitem__, key.inputs)) if isinstance(key, _Step) else 0)
        return value

    def _joined(self, parts: Sequence[int | None]) -> int | None:
        """Neighbours are joined pairwise, so that a long list takes few rounds."""
        present = [part for part in parts if part is not None]
        while len(present) > 1:
            pairs, odd = zip(present[::2], present[1::2], strict=False), present[len(present) // 2 * 2 :]
            present = [*(self._value(_Step((), (), pair)) for pair in pairs), *odd]
        return present[0] if present else None

    def _head(self, tree: Tree) -> int | None:
        if len(tree.words) == 1:
            return None if (row := tree.words[0].row) is None else self._value(row)
        return self._joined([self._value(word.row) for word in tree.words if word.row is not None])

    def add(self, tree: Tree) -> int | None:
        """The tree's value; None when none of its words has a vector. What an unknown word links is added."""
        value = head = self._head(tree)
        if not (tree.modifiers or tree.arguments or tree.others):
            return value
        loose = [self.add(other) for other in tree.others]
        for relation, modifier in tree.modifiers:
            functor, lemmas = self.add(modifier), _known(modifier)
            if value is None or head is None or functor is None or not lemmas:
                loose.append(functor)
            else:
                value = self._value(_Step((relation,), lemmas, (functor, value, head)))
        relations, inputs = [], []
        for relation, argument in tree.arguments:
            finished, noun = self.add(argument), self._head(argument)
            if value is None or finished is None or noun is None:
                loose.append(finished)
            else:
                relations.append(relation)
                inputs += [finished, noun]
        if value is not None and relations:
            value = self._value(_Step(tuple(relations), _known(tree), (value, *inputs)))
        return self._joined([value, *loose]) if loose else value


def _known(tree: Tree) -> tuple[str, ...]:
    return tuple(word.lemma for word in tree.words if word.row is not None)


def compose_trees(trees: Sequence[Tree | None], model: Model) -> np.ndarray:
    """A row for each tree, of NaN where there is nothing to compose."""
    plan, vectors = _Plan(), model.sources.space.vectors
    roots = [None if tree is None else plan.add(tree) for tree in trees]
    values = np.full((len(plan.depths) + 1, vectors.shape[1]), np.nan, np.float32)
    batches: dict[tuple[int, tuple[str, ...]], dict[int, _Step]] = {}
    for key, value in plan.values.items():
        if isinstance(key, _Step):
            batches.setdefault((plan.depths[value], key.relations), {})[value] = key
        else:
            values[value] = vectors[key]
    planned = (step for steps in batches.values() for step in steps.values())
    model.prepare({Functor(name, lemma) for step in planned for name in step.relations for lemma in step.lemmas})
    for (_, relations), steps in sorted(batches.items()):
        first, *rest = (values[list(column)] for column in zip(*(step.inputs for step in steps.values()), strict=True))
        lemmas = [step.lemmas for step in steps.values()]
        arguments = [Argument(name, lemmas, *rest[2 * place : 2 * place + 2]) for place, name in enumerate(relations)]
        result = model.apply(first, arguments) if arguments else model.join(first, rest[0])
        if np.shape(result) != first.shape:
            raise UserError(
                f"The model {type(model).__name__} returned the shape {np.shape(result)} for a batch of the shape "
                f"{first.shape}. It must return a row for each phrase."
            )
        values[list(steps)] = result
    return values[[-1 if root is None else root for root in roots]]
