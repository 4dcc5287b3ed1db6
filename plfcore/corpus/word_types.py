"""From a token line's columns to a type: Unicode, case, tags, features, the profile's mends and the user's."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plfcore.corpus.block import Lexicon
from plfcore.corpus.layout import LEXICAL, Layout
from plfcore.corpus.profile import Profile
from plfcore.corpus.reading import Reading
from plfcore.corpus.strings import composed, lower, split
from plfcore.corpus.tags import FEATURES, FLAGS, UPOS, UPOS_CODE, Flag


class Types(NamedTuple):
    lexicon: Lexicon
    classes: np.ndarray  #: int64: a bit for the universal tag, and one for each of the profile's classes
    unknown_tag: pa.StringArray  #: the tag, where the profile does not know it, and otherwise empty


def feature_bits(features: str) -> int:
    """Of features such as `Case=Nom|Number=Sing`. The first value of each one wins."""
    bits = 0
    for pair in re.split(r"[|\s]", features):
        name, _, value = pair.partition("=")
        if name in FEATURES and not bits & FEATURES[name].mask:
            bits |= FEATURES[name].bits(value.partition(",")[0])
        elif name in FLAGS and value == FLAGS[name][0]:
            bits |= FLAGS[name][1]
    return int(bits)


class TypeReader:
    def __init__(self, reading: Reading, layout: Layout) -> None:
        self._profile, self._corrections = reading.profile, reading.corrections
        self._width, self._places = len(layout.columns), [layout.place(column) for column in LEXICAL]
        self._empty = pa.array(["", "_", *reading.profile.empty])
        self._tests = [*(mend.when for mend in reading.profile.mends), *reading.profile.classes.values()]
        self._tagging = lru_cache(1 << 16)(self._tagging_of)
        self._fits_tag = np.array([[_fits(test.upos, tag) for tag in UPOS] for test in self._tests], bool)

    def read(self, lines: bytes) -> Types:
        """The type on each of some valid token lines, which are joined by tabs."""
        profile = self._profile
        cells = split(lines, "\t")
        count = len(cells) // self._width
        form, lemma, *tag_columns = (
            cells.take(np.arange(place, len(cells), self._width)) if place >= 0 else pa.repeat("", count)
            for place in self._places
        )
        form, lemma = composed(form), composed(lemma)
        if profile.lemma_suffix:
            lemma = pc.replace_substring_regex(lemma, f"(?:{profile.lemma_suffix})$", "", max_replacements=1)
        lemma = lower(pc.if_else(pc.is_in(lemma, self._empty), form, lemma))

        taggings = pc.binary_join_element_wise(*tag_columns, "\t").dictionary_encode()
        known, which = [self._tagging(tags) for tags in taggings.dictionary.to_pylist()], taggings.indices.to_numpy()
        upos, feats, xpos_fits, unknown = zip(*known, strict=True)
        upos, feats = np.array(upos, np.uint8)[which], np.array(feats, np.int32)[which]
        fits_xpos = np.array(xpos_fits, bool)[which].T

        def passing(test: int) -> np.ndarray:
            rows = np.flatnonzero(fits_xpos[test] & self._fits_tag[test][upos])
            for pattern, column in ((self._tests[test].form, form), (self._tests[test].lemma, lemma)):
                if pattern is not None and len(rows):
                    rows = rows[np.asarray(pc.match_substring_regex(column.take(rows), f"^(?:{pattern})$"))]
            return rows

        # Every mend is tested on the word as it came, and the first has the last word.
        original = lemma
        for mend, rows in reversed([(mend, passing(test)) for test, mend in enumerate(profile.mends)]):
            if mend.upos:
                upos[rows] = UPOS_CODE[mend.upos]
            if mend.features is not None:
                feats[rows] = feature_bits(mend.features)
            if mend.lemma and len(rows):
                whole = f"^(?:{mend.when.lemma or '.*'})$"
                mended = pc.replace_substring_regex(original.take(rows), whole, mend.lemma, max_replacements=1)
                lemma = pc.replace_with_mask(lemma, np.isin(np.arange(count), rows), mended)
        if self._corrections.lemmas:
            lemma = self._corrections.corrected(lower(form), lemma, upos)
        feats[self._corrections.stopped(lemma, upos)] |= int(Flag.STOP)

        classes = 1 << upos.astype(np.int64)
        for number in range(len(profile.classes)):
            classes[passing(len(profile.mends) + number)] |= 1 << (len(UPOS) + number)
        return Types(Lexicon(form, lemma, upos, feats), classes, pa.array(unknown, pa.string()).take(which))

    def _tagging_of(self, columns: str) -> tuple[int, int, list[bool], str]:
        profile = self._profile
        upos, xpos, features = columns.split("\t")
        tag = profile.universal_tag(upos, xpos)
        implied = _implied_features(profile, xpos)
        # A word with features of its own takes only the flag that a tagger may keep to the other column.
        bits = implied if profile.is_empty(features) else feature_bits(features) | implied & Flag.FOREIGN
        unknown = "" if tag else xpos if profile.is_empty(upos) else upos
        return UPOS_CODE[tag or "X"], int(bits), [_fits(test.xpos, xpos) for test in self._tests], unknown[:40]


@lru_cache(1 << 12)
def _implied_features(profile: Profile, xpos: str) -> int:
    return feature_bits("|".join(features for pattern, features in profile.features.items() if _fits(pattern, xpos)))


def _fits(pattern: str | None, text: str) -> bool:
    return pattern is None or re.fullmatch(pattern, text) is not None
