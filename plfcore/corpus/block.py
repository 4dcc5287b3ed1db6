"""A block: a few hundred thousand tokens of whole sentences, as integer arrays with a lexicon of their own."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from plfcore.corpus.strings import lower
from plfcore.corpus.tags import POS_OF_UPOS, UPOS


@dataclass(frozen=True)
class Lexicon:
    """The types of a block. A type is a form with its lemma and tags; two rows may be equal.

    Ids are computed when asked for, so that a reader of plain text never loads the compiler.
    """

    form: pa.StringArray  #: as written, NFC
    lemma: pa.StringArray  #: NFC, lower-cased, corrected
    upos: np.ndarray  #: uint8 codes of `tags.UPOS`
    feats: np.ndarray  #: int32 bits of `tags.FEATURES` and `tags.Flag`

    def __len__(self) -> int:
        return len(self.upos)

    @cached_property
    def pos(self) -> np.ndarray:
        return POS_OF_UPOS[self.upos]

    @cached_property
    def lemma_id(self) -> np.ndarray:
        from plfcore.ids import text_ids

        return text_ids(self.lemma)

    @cached_property
    def word_id(self) -> np.ndarray:
        return word_ids(self.lemma_id, self.pos)

    @cached_property
    def lower_form(self) -> pa.StringArray:
        return lower(self.form)

    @cached_property
    def form_id(self) -> np.ndarray:
        """The id of the lower-cased form."""
        from plfcore.ids import text_ids

        return text_ids(self.lower_form)


def word_ids(lemma_id: np.ndarray, pos: np.ndarray) -> np.ndarray:
    """The id of each (lemma, part of speech), from the lemma's id and the tag's code."""
    from plfcore.ids import pair_ids, text_ids

    return pair_ids(lemma_id, text_ids(list(UPOS))[pos])


@dataclass(frozen=True)
class Block:
    """Sentences in Universal Dependencies terms. Every array is contiguous and writable.

    Where one block ends and the next begins depends on how files were split, so no result may depend on it.
    """

    lexicon: Lexicon
    # One value a token
    type: np.ndarray  #: int32 row of the lexicon
    head: np.ndarray  #: int16 distance to the head (head's place minus own); 0 for a root or no arc. Never cyclic
    relation: np.ndarray  #: uint8 codes of `tags.RELATIONS`
    space_after: np.ndarray  #: bool
    # One value a sentence
    starts: np.ndarray  #: int32 place of each sentence's first token, and then the number of tokens
    document: np.ndarray  #: int64 `documents.document`: from 0, rising, the same for the same texts under any names
    sentence_hash: np.ndarray  #: int64 hash of the sentence's forms, equal for repeats; the seed for sampling

    def __len__(self) -> int:
        return len(self.type)

    def text(self, start: int, stop: int) -> str:
        """Tokens `start` to `stop` as running text."""
        forms = self.lexicon.form.take(self.type[start:stop]).to_pylist()
        spaces = self.space_after[start:stop].tolist()
        return "".join(form + " " * space for form, space in zip(forms, spaces, strict=True)).rstrip(" ")
