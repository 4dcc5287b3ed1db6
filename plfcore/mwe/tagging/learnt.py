"""The tagger that learns from marked text."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from plfcore.corpus.block import Block
from plfcore.errors import UserError
from plfcore.ids import IdIndex
from plfcore.mwe.tagging.clues import Clues
from plfcore.mwe.tagging.marks import Mark, Marked, marked_expressions, marks_of, tokens_of
from plfcore.mwe.tagging.spans import (
    WIDTH,
    Matcher,
    distinct,
    padded,
    sizes,
    subtrees,
    without_overlap,
)

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix


class LearntTagger:
    """Logistic regression over two kinds of span: the lemmas of a marked expression, and subtrees of a marked shape.

    The second kind lets it mark expressions that it has never seen, such as a new reflexive verb.
    """

    #: A shape must have been marked this often to be looked for with other words.
    LEAST_SHAPE = 3
    #: Training text is cut into this many runs, and each is described by what the others mark, as new text will be.
    PARTS = 5

    def __init__(self, texts: Sequence[Marked]) -> None:
        from scipy.sparse import csr_matrix

        self._remember(texts)
        found = [self._spans(text.block, text.annotated) for text in texts]
        label = np.concatenate([_is_marked(clues.spans, text.marks) for clues, text in zip(found, texts, strict=True)])
        keys, numbers = np.unique(np.concatenate([clues.key for clues in found]), return_inverse=True)
        part = np.arange(len(label)) * self.PARTS // max(len(label), 1)
        # Times marked and times matched, by part. The extra zeros at the end answer for the number -1.
        history = np.zeros((2, self.PARTS, len(keys) + 1), np.int64)
        np.add.at(history[0], (part, numbers), label)
        np.add.at(history[1], (part, numbers), 1)
        self._keys, self._history = IdIndex(keys), history.sum(axis=1)
        elsewhere = self._history[:, numbers] - history[:, part, numbers]
        kept = (elsewhere[0] > 0) | np.isin(np.concatenate([clues.shape for clues in found]), self._shapes)
        if len(set(part[kept & label])) < 2 or len(set(part[kept & ~label])) < 2:
            raise UserError("The marked text is too small to learn from. Give its expressions as a list instead.")
        pieces = np.split(elsewhere, np.cumsum([len(clues.spans) for clues in found])[:-1], axis=1)
        facts = [clues.facts(*piece) for clues, piece in zip(found, pieces, strict=True)]
        seen, columns = np.unique(np.concatenate([rows[rows != 0] for rows in facts]), return_inverse=True)
        ends = np.cumsum(np.concatenate([[0], *(np.count_nonzero(rows, axis=1) for rows in facts)]))
        matrix = csr_matrix((np.ones(len(columns)), columns, ends))[kept]
        wanted = sum(len(text.marks) for text in texts)
        weights, self._least_score = _fit(matrix, label[kept], part[kept], wanted)
        self._facts, self._weights = IdIndex(seen), np.append(weights, 0)

    def _remember(self, texts: Sequence[Marked]) -> None:
        """The marked expressions and shapes, the tags of their words, and the commonest category of each."""
        categories: defaultdict[int, Counter[str]] = defaultdict(Counter)
        shapes: Counter[int] = Counter()
        roots: Counter[int] = Counter()
        members: Counter[int] = Counter()
        for text in texts:
            block, marks = text.block, [mark for mark in text.marks if 2 <= len(mark.tokens) <= WIDTH]
            clues = Clues(block, padded([mark.tokens for mark in marks]))
            shapes.update(clues.shape.tolist())
            for mark, key, shape in zip(marks, clues.key.tolist(), clues.shape.tolist(), strict=True):
                categories[key][mark.category] += 1
                categories[shape][mark.category] += 1
                for token in mark.tokens:
                    parent = token + int(block.head[token])
                    above = {parent, parent + int(block.head[parent])} - {token}
                    if above.isdisjoint(mark.tokens):
                        roots[block.lexicon.pos[block.type[token]]] += 1
                    else:
                        members[block.relation[token]] += 1
        self._matcher = Matcher(sorted({tuple(sorted(lemmas)) for lemmas in marked_expressions(texts)}))
        self._category = {key: counts.most_common(1)[0][0] for key, counts in categories.items()}
        self._shapes, self._root_tags, self._member_labels = (
            [value for value, count in counts.items() if count >= self.LEAST_SHAPE]
            for counts in (shapes, roots, members)
        )

    def _spans(self, block: Block, wanted: np.ndarray) -> Clues:
        is_root = np.isin(block.lexicon.pos, self._root_tags)[block.type]
        trees = subtrees(block, is_root, np.isin(block.relation, self._member_labels))
        spans = np.concatenate([self._matcher.spans(block), trees[np.isin(Clues(block, trees).shape, self._shapes)]])
        return Clues(block, distinct(spans[wanted[spans[:, 0]]]))

    def tag(self, block: Block) -> list[Mark]:
        clues = self._spans(block, np.ones(len(block), bool))
        facts = clues.facts(*self._history[:, self._keys.lookup(clues.key)])
        score = self._weights[self._facts.lookup(facts.ravel())].reshape(facts.shape).sum(axis=1)
        order = np.argsort(-score, kind="stable")
        likely = order[score[order] >= self._least_score]
        # One expression may lie inside another, as a reflexive verb does in the same verb with its preposition.
        size = sizes(clues.spans[likely])
        chosen = np.concatenate([without_overlap(clues.spans, likely[size == n], len(block)) for n in range(WIDTH + 1)])
        named = zip(clues.key[chosen].tolist(), clues.shape[chosen].tolist(), strict=True)
        return marks_of(clues.spans[chosen], [self._category.get(key) or self._category[shape] for key, shape in named])


def _fit(matrix: "csr_matrix", label: np.ndarray, part: np.ndarray, wanted: int) -> tuple[np.ndarray, float]:
    """Weights, and the least score to mark. The penalty and the threshold maximise F1 on held-out parts."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

    def held_out_f1(model: LogisticRegression) -> tuple[float, float]:
        odds = cross_val_predict(model, matrix, label, groups=part, cv=LeaveOneGroupOut(), method="decision_function")
        order = np.argsort(-odds)
        f1 = 2 * np.cumsum(label[order]) / (np.arange(1, len(order) + 1) + wanted)
        return f1.max(), odds[order[f1.argmax() :][:2]].mean()

    models = [LogisticRegression(C=c, solver="liblinear", dual=True, random_state=0) for c in (0.03, 0.1, 0.3)]
    (_, threshold), model = max(zip(map(held_out_f1, models), models, strict=True), key=lambda pair: pair[0])
    model.fit(matrix, label)
    return model.coef_[0], threshold - model.intercept_[0]


def _is_marked(spans: np.ndarray, marks: Sequence[Mark]) -> np.ndarray:
    marked = {mark.tokens for mark in marks}
    return np.array([tokens in marked for tokens in tokens_of(spans)], bool)
