import unicodedata

import pyarrow as pa
from hypothesis import given, settings
from hypothesis import strategies as st

from plfcore.corpus.strings import composed, lower

WORDS = st.lists(st.text("aZŽǅİIıΣσΟΔẞc\u030c\u0307'.", max_size=6))


@settings(derandomize=True, max_examples=200)
@given(WORDS, st.integers(0, 2))
def test_whole_arrays_follow_pythons_rules(words, skipped):
    array, words = pa.array(words, pa.string())[skipped:], words[skipped:]
    assert lower(array).to_pylist() == [word.lower() for word in words]
    assert lower(pa.chunked_array([array, array])).to_pylist() == [word.lower() for word in words] * 2
    assert composed(array).to_pylist() == [unicodedata.normalize("NFC", word) for word in words]
