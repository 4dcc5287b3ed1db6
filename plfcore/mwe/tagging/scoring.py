"""Cross-validation of the taggers on marked text. An expression counts only if exactly its tokens are marked."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from plfcore.corpus.block import Block
from plfcore.errors import UserError
from plfcore.mwe.tagging.learnt import LearntTagger
from plfcore.mwe.tagging.listed import ListTagger
from plfcore.mwe.tagging.marks import Mark, Marked, Tagger, marked_expressions, marks_of
from plfcore.mwe.tagging.spans import Matcher, distinct, gaps, sizes


class Score(NamedTuple):
    tagger: str
    precision: float
    recall: float
    f1: float


class _LookUp:
    """The baseline: wherever a known expression's lemmas stand within twice its length."""

    def __init__(self, texts: Sequence[Marked]) -> None:
        self._matcher = Matcher(marked_expressions(texts))

    def tag(self, block: Block) -> list[Mark]:
        spans = self._matcher.spans(block)
        return marks_of(distinct(spans[gaps(spans) <= sizes(spans)]))


_TAGGERS: dict[str, Callable[[Sequence[Marked]], Tagger]] = {
    "look-up": _LookUp,
    "list": lambda texts: ListTagger(marked_expressions(texts)),
    "learnt": LearntTagger,
}


def cross_validate(texts: Sequence[Marked], folds: int) -> list[Score]:
    """Folds are runs of sentences, so that a document's repeated expressions rarely stand on both sides."""
    counts = np.array([len(text.block.starts) - 1 for text in texts])
    if not 2 <= folds <= counts.sum():
        raise UserError(f"--folds must be from 2 to the number of sentences, {counts.sum()}.")
    by_sentence = np.split(np.arange(counts.sum()) * folds // counts.sum(), counts.cumsum()[:-1])
    fold_of = [np.repeat(fold, np.diff(text.block.starts)) for fold, text in zip(by_sentence, texts, strict=True)]
    scores = []
    for name, learn in _TAGGERS.items():
        right = found = wanted = 0
        for fold in range(folds):
            tagger = learn([_within(text, of != fold) for text, of in zip(texts, fold_of, strict=True)])
            for text, of in zip(texts, fold_of, strict=True):
                held_out = _within(text, of == fold)
                gold = {mark.tokens for mark in held_out.marks}
                tagged = {mark.tokens for mark in tagger.tag(text.block) if held_out.annotated[mark.tokens[0]]}
                right, found, wanted = right + len(gold & tagged), found + len(tagged), wanted + len(gold)
        scores.append(Score(name, right / max(found, 1), right / max(wanted, 1), 2 * right / max(found + wanted, 1)))
    return scores


def _within(text: Marked, tokens: np.ndarray) -> Marked:
    return Marked(text.block, [mark for mark in text.marks if tokens[mark.tokens[0]]], text.annotated & tokens)
