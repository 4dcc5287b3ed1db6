"""Trees of whole sentences, from their arcs or, failing that, from the corpus's own forms."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from plfcore.composition.trees import MAX_WORDS, Parsed, Tree, Word
from plfcore.composition.typed import flat_tree, nearest_word
from plfcore.corpus.block import Block
from plfcore.corpus.tags import CONTENT_POS, UPOS, relation_codes
from plfcore.errors import UserError
from plfcore.phrase_relations import PHRASE_RELATIONS
from plfcore.space.words import ANY_POS, Space
from plfcore.spelling import canonical
from plfcore.warehouse.snapshot import Snapshot
from plfcore.warehouse.words import readings

_RELATION_OF_CODE = {code: relation for relation in PHRASE_RELATIONS for code in relation_codes(relation.label)}
_CONJ = relation_codes("conj")
#: Tags that can stand inside a subject, a verb and an object without breaking them apart.
_TRANSPARENT = ("ADV", "AUX", "DET", "NUM", "PART")


def _sentence(text: str, tree: Tree, words: Sequence[Word]) -> Parsed:
    return Parsed(text, tree, tuple(words), tuple(w.lemma for w in words if w.row is None), skips_unknown=True)


def joined_sentences(text: str, sentences: Sequence[Parsed]) -> Parsed:
    """The sentences of one text, added."""
    tree = Tree((), others=tuple(sentence.tree for sentence in sentences))
    return _sentence(text, tree, [word for sentence in sentences for word in sentence.words])


def block_sentences(block: Block, space: Space) -> Iterator[Parsed]:
    types = zip(block.lexicon.lemma.to_pylist(), (UPOS[code] for code in block.lexicon.pos), strict=True)
    word_of = [nearest_word(lemma, pos, space) if pos in CONTENT_POS else None for lemma, pos in types]
    for start, stop in pairwise(block.starts.tolist()):
        words = [word_of[row] for row in block.type[start:stop]]
        arcs = _Arcs(words, block.head[start:stop].tolist(), block.relation[start:stop].tolist())
        yield _sentence(block.text(start, stop), arcs.whole(), [word for word in words if word])


class _Arcs:
    """One sentence. A token's word is None when it is a function word."""

    def __init__(self, words: Sequence[Word | None], distances: Sequence[int], labels: Sequence[int]) -> None:
        self._words, self._labels = words, labels
        self._children: list[list[int]] = [[] for _ in range(len(words) + 1)]
        for token, distance in enumerate(distances):
            self._children[token + distance if distance else -1].append(token)

    def whole(self) -> Tree:
        roots = tuple(self._tree(root, 0) for root in self._children[-1])
        return roots[0] if len(roots) == 1 else Tree((), others=roots)

    def _tree(self, head: int, depth: int) -> Tree:
        if depth > MAX_WORDS:
            raise UserError(f"A sentence's tree is more than {MAX_WORDS} arcs deep. Split the sentence.")
        heads = [head, *(child for child in self._children[head] if self._coordinated(head, child))]
        modifiers, arguments, others = [], {}, []
        dependents = [(parent, child) for parent in heads for child in self._children[parent] if child not in heads]
        for parent, child in sorted(dependents, key=lambda arc: abs(arc[0] - arc[1])):
            tree, relation = self._tree(child, depth + 1), self._relation(parent, child)
            if relation in ("AN", "NN"):
                modifiers.append((relation, tree))
            elif relation and relation not in arguments:
                arguments[relation] = tree
            elif tree.words or tree.others:
                others.append(tree)
        words = tuple(word for token in heads if (word := self._words[token]))
        return Tree(words, tuple(modifiers), tuple(sorted(arguments.items())), tuple(others))

    def _relation(self, head: int, dependent: int) -> str | None:
        """The kind of phrase that an arc makes, by the rule that the corpus's phrases were counted by."""
        relation, above, below = (
            _RELATION_OF_CODE.get(self._labels[dependent]),
            self._words[head],
            self._words[dependent],
        )
        if not (relation and above and below):
            return None
        functor, argument = (above, below) if relation.functor_is_head else (below, above)
        return relation.name if (functor.pos, argument.pos) == (relation.functor_pos, "NOUN") else None

    def _coordinated(self, head: int, other: int) -> bool:
        """Whether two conjuncts have equal arity, and so act as one word."""
        first, second = self._words[head], self._words[other]
        if self._labels[other] not in _CONJ or not (first and second) or first.pos != second.pos:
            return False
        own = {self._relation(other, child) for child in self._children[other]}
        objects = [c for verb in (head, other) for c in self._children[verb] if self._relation(verb, c) == "VO"]
        shared = len(objects) <= 1 and not any(min(head, other) < place < max(head, other) for place in objects)
        return shared and not own & {"AN", "NN", "SV"}


def _tokens(text: str) -> list[str]:
    """Words, and other signs one by one. To a regular expression, the vowel signs of Hindi or Thai would end a word."""
    runs = groupby(text, lambda character: character.isalnum() or unicodedata.category(character)[0] == "M")
    return [token for is_word, run in runs for token in (["".join(run)] if is_word else run) if not token.isspace()]


def unparsed_sentences(texts: Sequence[str], space: Space, snapshot: Snapshot | None) -> list[Parsed]:
    """Each form takes its likeliest reading in the corpus, and adjacent words are read as a typed phrase is."""
    sentences = [_tokens(canonical(text)) for text in texts]
    forms = sorted({form for sentence in sentences for form in sentence})
    if snapshot:
        best = {form: found[0][:2] for form, found in zip(forms, readings(snapshot, forms), strict=True) if found}
    else:
        best = {form: (form, space.pos[row]) for form in forms if (row := space.row(form)) is not None}
    parsed = []
    for text, sentence in zip(texts, sentences, strict=True):
        runs: list[list[Word]] = [[]]
        for form in sentence:
            lemma, pos = best.get(form, (form, ANY_POS if form[0].isalpha() else "PUNCT"))
            if pos in CONTENT_POS:
                runs[-1].append(nearest_word(lemma, pos, space))
            elif pos == ANY_POS:
                runs += [[nearest_word(lemma, "NOUN", space)], []]
            elif pos not in _TRANSPARENT:
                runs.append([])
        parsed.append(_sentence(text, flat_tree(runs), [word for run in runs for word in run]))
    return parsed
