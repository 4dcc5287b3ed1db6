"""Marks: the expressions of a block, as a tagger gives them or as a file has them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from plfcore.corpus.block import Block
from plfcore.mwe.tagging.spans import WIDTH, sizes

#: The category of an expression whose kind is not known.
UNTYPED = "MWE"


class Mark(NamedTuple):
    tokens: tuple[int, ...]  #: rising places in the block
    category: str


@dataclass(frozen=True)
class Marked:
    """A block with its expressions."""

    block: Block
    marks: list[Mark]
    annotated: np.ndarray  #: for each token, whether its sentence was annotated, and so can be learnt from


class Tagger(Protocol):
    def tag(self, block: Block) -> list[Mark]: ...


def tokens_of(spans: np.ndarray) -> list[tuple[int, ...]]:
    return [tuple(span[:size]) for span, size in zip(spans.tolist(), sizes(spans).tolist(), strict=True)]


def marks_of(spans: np.ndarray, categories: Sequence[str] = ()) -> list[Mark]:
    """In the order of the text."""
    return sorted(map(Mark, tokens_of(spans), categories or [UNTYPED] * len(spans)))


def marked_expressions(texts: Sequence[Marked]) -> list[tuple[str, ...]]:
    """The lemmas of each marked expression, in each order that they were seen in."""
    return sorted(
        {
            tuple(text.block.lexicon.lemma.take(text.block.type[[*mark.tokens]]).to_pylist())
            for text in texts
            for mark in text.marks
            if 2 <= len(mark.tokens) <= WIDTH
        }
    )
