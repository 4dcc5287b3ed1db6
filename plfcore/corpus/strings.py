"""Arrow's strings as bytes, and Python's Unicode rules applied to whole arrays of them."""

import unicodedata
from collections.abc import Callable
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

#: The letters on which Arrow's lower case differs from Python's, in one version of Unicode.
_ODD_CAPITALS = "İΣ"


def string_parts(strings: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """The offsets, from 0, and the bytes of an array of strings."""
    if not len(strings):
        return np.zeros(1, np.int32), np.empty(0, np.uint8)
    _, offsets, data = strings.buffers()
    bounds = np.frombuffer(offsets, np.int32, len(strings) + 1, 4 * strings.offset)
    return bounds - bounds[0], np.frombuffer(data or b"", np.uint8)[bounds[0] : bounds[-1]]


def split(text: str | bytes, separator: str) -> pa.StringArray:
    return pc.split_pattern(pa.array([text], pa.binary()).view(pa.string()), separator).values


def composed(strings: pa.StringArray) -> pa.StringArray:
    """In NFC."""
    return _applied(partial(unicodedata.normalize, "NFC"), strings, pc.invert(pc.string_is_ascii(strings)))


def lower(strings: pa.StringArray | pa.ChunkedArray) -> pa.StringArray:
    """`str.lower`, so that a word typed in a query meets the tables' spelling of it."""
    strings = strings.combine_chunks() if isinstance(strings, pa.ChunkedArray) else strings
    text = string_parts(strings)[1].tobytes()
    if any(letter.encode() in text for letter in _ODD_CAPITALS):
        strings = _applied(str.lower, strings, pc.match_substring_regex(strings, f"[{_ODD_CAPITALS}]"))
    return pc.utf8_lower(strings)


def has_letter(lemmas: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    """`any(map(str.isalpha, lemma))`, which asks for a character of Unicode's letter categories."""
    return pc.match_substring_regex(lemmas, r"\pL")


def _applied(function: Callable[[str], str], strings: pa.StringArray, mask: pa.BooleanArray) -> pa.StringArray:
    """Apply a function to some strings in one call: no newline joins or changes its neighbours."""
    if not mask.true_count:
        return strings
    joined = pc.binary_join(pa.ListArray.from_arrays([0, mask.true_count], strings.filter(mask)), "\n")[0].as_py()
    changed = function(joined)
    return strings if changed == joined else pc.replace_with_mask(strings, mask, split(changed, "\n"))
