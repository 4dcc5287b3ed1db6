"""What keeps the page under 10 MB for any corpus: each list that grows with the corpus has a share of bytes."""

import json
from collections.abc import Iterable
from typing import Any

SHARES = {
    "entries": 5_000_000,
    "sketches": 2_500_000,
    "map": 500_000,
    "evaluations": 400_000,
    "notes": 50_000,
    "settings": 50_000,
    "rejects": 20_000,
    "patterns": 20_000,
}
_LONGEST_TEXT = 600


class _Fitted(list[Any]):
    """Rows that are trimmed already."""


def as_json(value: Any) -> str:
    """Compact JSON that can stand inside a script element: it has no `<`."""
    text = json.dumps(_trimmed(value), ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return text.replace("<", "\\u003c")


def within(share: str, rows: Iterable[Any]) -> list[Any]:
    """The first rows, as many as fit their share, with long texts cut and numbers rounded."""
    kept, left = _Fitted(), SHARES[share]
    for row in map(_trimmed, rows):
        left -= len(as_json(_Fitted([row])).encode()) - 1
        if left < 0:
            break
        kept.append(row)
    return kept


def _trimmed(value: Any) -> Any:
    if isinstance(value, str):
        return value if len(value) <= _LONGEST_TEXT else value[:_LONGEST_TEXT] + "…"
    if isinstance(value, float):
        return round(value, 4)
    if isinstance(value, dict):
        return {key: _trimmed(item) for key, item in value.items()}
    if type(value) in (list, tuple):
        return [_trimmed(item) for item in value]
    return value
