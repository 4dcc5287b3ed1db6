"""Label files: judged candidates, or a bare list of known expressions."""

import re
import unicodedata
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TypeVar

from plfcore.errors import UserError
from plfcore.sheets import Row, read_sheet
from plfcore.sheets.cells import Path

K = TypeVar("K", bound=Hashable)
#: An entry's words in any order.
Key = tuple[str, ...]

TYPES = ("idiom", "fixed phrase", "term", "foreign", "name")
_OPTIONAL = ("type", "citation", "note")
_ALIASES = {"lemmas": ("lemma", "expression", "expressions", "phrase"), "label": ("labels",)}
_ANSWERS: dict[str, bool | None] = {
    **dict.fromkeys(("1", "yes", "y", "true", "x", "da", "točno", "istina"), True),
    **dict.fromkeys(("0", "no", "n", "false", "ne", "netočno", "laž"), False),
    **dict.fromkeys(("", "?"), None),
}
_NAMED = 5
#: A dictionary's remark, as in "voditi računa (o čemu)".
_REMARK = re.compile(r"(?<!\S)\([^()]+\)")


@dataclass(frozen=True)
class Label:
    words: tuple[str, ...]  #: lemmas or inflected words, as typed but in lower case
    label: bool | None  #: None where there is no verdict
    type: str = ""
    citation: str = ""
    note: str = ""
    where: str = field(default="", compare=False, repr=False)  #: the file and line

    @property
    def text(self) -> str:
        return " ".join(self.words)

    @property
    def key(self) -> Key:
        return tuple(sorted(self.words))

    @property
    def is_blank(self) -> bool:
        return self.label is None and not (self.type or self.citation or self.note)

    def filled_from(self, other: "Label") -> "Label":
        """This entry, with what it leaves empty taken from another."""
        return replace(
            self,
            label=other.label if self.label is None else self.label,
            type=self.type or other.type,
            citation=self.citation or other.citation,
            note=self.note or other.note,
        )


def key_of(lemmas: str) -> Key:
    return tuple(sorted(_words(lemmas)))


def _words(cell: str) -> tuple[str, ...]:
    return tuple(_REMARK.sub("", cell).lower().split())


def read_labels(
    path: Path, allow_list: bool = True, unjudged: bool = False, tell: Callable[[str], object] | None = None
) -> list[Label]:
    """The entries of two or more words of which the file says something; with `unjudged`, the others too.

    A file with no `label` or `verdict` column lists known expressions, so each of its entries is labelled yes.
    `tell` is given a note on the single words, which are left out.
    """
    rows, judged = _read_rows(path, allow_list)
    labels = [label for row in rows if (label := _label(row, judged)).words and (unjudged or not label.is_blank)]
    if tell and (single := [label for label in labels if len(label.words) == 1]):
        tell(left_out(single, "an expression has two words or more"))
    return list(merged((label.key, label) for label in labels if len(label.words) > 1).values())


def left_out(labels: Sequence[Label], reason: str) -> str:
    """A note that names the first few entries, and says where they start."""
    named = ", ".join(repr(label.text) for label in labels[:_NAMED])
    more = f" and {len(labels) - _NAMED:,} more" * (len(labels) > _NAMED)
    return f"Left out {named}{more} (see {labels[0].where}): {reason}."


def _read_rows(path: Path, allow_list: bool) -> tuple[list[Row], bool]:
    """The rows, and whether they have labels. An exported lexicon calls that column `verdict`."""
    for heading in ("labels", "verdict"):
        with suppress(UserError):
            return read_sheet(path, ("lemmas", "label"), _OPTIONAL, aliases=_ALIASES | {"label": (heading,)}), True
    if not allow_list:
        return read_sheet(path, ("lemmas", "label"), _OPTIONAL, aliases=_ALIASES), True
    rows = read_sheet(path, ("lemmas",), ("label", *_OPTIONAL), aliases=_ALIASES, headerless=True)
    judged = any(row["label"] for row in rows)
    if not judged:
        _refuse_unnamed_labels(rows)
    return rows, judged


def merged(labels: Iterable[tuple[K, Label]]) -> dict[K, Label]:
    """One entry for each key. Entries of one key fill each other's gaps, and may not contradict each other."""
    found: dict[K, Label] = {}
    for key, label in labels:
        first = found.setdefault(key, label)
        if {first.label, label.label} == {True, False}:
            raise UserError(
                f"{label.where}: {label.text!r} is labelled both yes and no (see {first.where}). Keep one of the rows."
            )
        found[key] = first.filled_from(label)
    return found


def _answer(cell: str) -> str:
    """A label in lower case, without the decimals that a spreadsheet's number format adds."""
    return re.sub(r"^\+?([01])([.,]0*)?(e\+0+)?$", r"\1", unicodedata.normalize("NFKC", cell).lower())


def _label(row: Row, judged: bool) -> Label:
    answer = _answer(row["label"])
    if answer not in _ANSWERS:
        raise row.error(f"the label is {row['label']!r}. Write 1 for an expression, 0 for none, or leave it empty.")
    if answer and not row["lemmas"]:
        raise row.error("there is a label but no lemmas. Fill them in, or delete the row.")
    kind = row["type"].lower()
    return Label(
        _words(row["lemmas"]),
        _ANSWERS[answer] if judged else True,
        next((known for known in TYPES if kind and known.startswith(kind) and len(kind) > 2), kind),
        row["citation"],
        row["note"],
        f"{row.path}, line {row.line}",
    )


def _refuse_unnamed_labels(rows: Sequence[Row]) -> None:
    """Labels under another heading must not pass for a list in which every entry is an expression."""
    for place in range(max((len(row.cells) for row in rows), default=0)):
        cells = [(row, _answer(row.cells[place])) for row in rows if place < len(row.cells) and row.cells[place]]
        answers = [row for row, cell in cells if cell in _ANSWERS]
        if 2 * len(answers) > len(cells):
            raise answers[0].error(f"column {place + 1} seems to hold labels. Name it `label` in the header row.")
