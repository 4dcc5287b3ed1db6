"""The types that a worker has met. Each is worked out once, however many blocks and files it appears in."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from plfcore.corpus.block import Lexicon
from plfcore.corpus.strings import string_parts
from plfcore.corpus.word_types import Types
from plfcore.ids import pair_ids, text_ids
from plfcore.jit import kernel

#: What is kept of a type beside its strings.
FORM_HASH, TYPE_HASH, CLASSES, TAGS = range(4)
_UNKNOWN_TAG, _FEATS_SHIFT = 1 << 8, 16


class _Growing:
    def __init__(self, first: np.ndarray) -> None:
        self._room, self._size = first, len(first)

    @property
    def values(self) -> np.ndarray:
        return self._room[: self._size]

    def extend(self, more: np.ndarray) -> None:
        size = self._size + len(more)
        if size > len(self._room):
            room = np.empty((2 * size, *more.shape[1:]), self._room.dtype)
            room[: self._size] = self.values
            self._room = room
        self._room[self._size : size], self._size = more, size


class _Strings:
    def __init__(self) -> None:
        self.data, self._offsets = _Growing(np.empty(0, np.uint8)), _Growing(np.zeros(1, np.int32))

    def extend(self, strings: pa.StringArray) -> None:
        offsets, data = string_parts(strings)
        self._offsets.extend(offsets[1:] + len(self.data.values))
        self.data.extend(data)

    def take(self, rows: np.ndarray) -> pa.StringArray:
        offsets, data = pa.py_buffer(self._offsets.values), pa.py_buffer(self.data.values)
        return pa.StringArray.from_buffers(len(self._offsets.values) - 1, offsets, data).take(rows)


@kernel
def _distinct(numbers: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """The values in order of first sight. `seen` is all false before and after."""
    used = np.empty(len(numbers) + 1, np.int32)
    count = np.uint64(0)
    for token in range(len(numbers)):
        number = np.uint32(numbers[token])
        used[count] = number
        count += np.uint64(not seen[number])
        seen[number] = True
    for row in range(count):
        seen[used[row]] = False
    return used[:count]


class BlockTypes(NamedTuple):
    type: np.ndarray  #: each token's row in the rest
    lexicon: Lexicon
    facts: np.ndarray  #: `FORM_HASH`, `TYPE_HASH`, `CLASSES` and `TAGS` of each type
    unknown_tags: pa.StringArray  #: of each token whose tag the profile does not know


class TypeStore:
    def __init__(self) -> None:
        self._form, self._lemma, self._unknown = _Strings(), _Strings(), _Strings()
        self._facts, self._places = _Growing(np.empty((0, 4), np.int64)), _Growing(np.empty(0, np.int32))
        self._seen = _Growing(np.empty(0, bool))

    @property
    def text_bytes(self) -> int:
        return len(self._form.data.values) + len(self._lemma.data.values)

    def add(self, types: Types) -> None:
        lexicon = types.lexicon
        is_unknown = np.diff(string_parts(types.unknown_tag)[0]) > 0
        tags = lexicon.feats.astype(np.int64) << _FEATS_SHIFT | lexicon.upos | is_unknown * _UNKNOWN_TAG
        form_hash = text_ids(lexicon.form)
        type_hash = pair_ids(pair_ids(form_hash, lexicon.lemma_id), tags)
        self._facts.extend(np.column_stack([form_hash, type_hash, types.classes, tags]))
        self._places.extend(np.zeros(len(lexicon), np.int32))
        self._seen.extend(np.zeros(len(lexicon), bool))
        self._form.extend(lexicon.form)
        self._lemma.extend(lexicon.lemma)
        self._unknown.extend(types.unknown_tag)

    def select(self, numbers: np.ndarray) -> BlockTypes:
        """The lexicon of a block, from the number of each token's type here."""
        used = np.sort(_distinct(numbers, self._seen.values))  # In order, they are quicker to fetch.
        self._places.values[used] = np.arange(len(used))
        type_ = self._places.values.take(numbers)
        facts = self._facts.values.take(used, axis=0)
        upos, feats = facts[:, TAGS].astype(np.uint8), (facts[:, TAGS] >> _FEATS_SHIFT).astype(np.int32)
        is_unknown = facts[:, TAGS] & _UNKNOWN_TAG > 0
        unknown = self._unknown.take(numbers[is_unknown[type_]] if is_unknown.any() else used[:0])
        return BlockTypes(type_, Lexicon(self._form.take(used), self._lemma.take(used), upos, feats), facts, unknown)
