"""Which types of a block pass the tests of a pattern's words."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plfcore.corpus.block import Lexicon
from plfcore.corpus.strings import has_letter
from plfcore.corpus.tags import Flag
from plfcore.mwe.grammar.model import TypeTest


def usable_types(lexicon: Lexicon) -> np.ndarray:
    """Which types can be part of a collocation or an expression."""
    usable = pc.utf8_is_alpha(lexicon.lemma).to_numpy(zero_copy_only=False)
    usable[~usable] = has_letter(lexicon.lemma.filter(~usable)).to_numpy(zero_copy_only=False)
    return usable & (lexicon.feats & Flag.STOP == 0)


def has_capital(forms: pa.StringArray) -> np.ndarray:
    return pc.utf8_is_upper(pc.utf8_slice_codeunits(forms, 0, 1)).to_numpy(zero_copy_only=False)


def passing_types(lexicon: Lexicon, usable: np.ndarray, tests: Sequence[TypeTest]) -> list[np.ndarray]:
    """For each test, which of the usable types pass it."""
    lemmas = sorted({lemma for test in tests for choice in test.lemmas for lemma in choice.values})
    listed = pc.index_in(lexicon.lemma, pa.array(lemmas, pa.string())).fill_null(len(lemmas)).to_numpy()
    tag_bits = usable.astype(np.int32) << lexicon.upos

    def passing(test: TypeTest) -> np.ndarray:
        passes = tag_bits & sum(1 << tag for tag in test.tags) != 0
        for choice in test.lemmas:
            passes &= np.array([lemma in choice.values for lemma in lemmas] + [False]).take(listed) != choice.negated
        for mask, choice in test.features:
            passes &= np.isin(lexicon.feats & mask, list(choice.values)) != choice.negated
        return passes & has_capital(lexicon.form) if test.capital else passes

    return [passing(test) for test in tests]
