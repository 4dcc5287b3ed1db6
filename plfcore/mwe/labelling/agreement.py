"""How far annotators agree, and the labels that follow from their sheets (Buljan 2016, section 4.2)."""

import logging
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import Any

import pyarrow as pa

from plfcore.errors import UserError
from plfcore.location import Location
from plfcore.mwe.labelling.labels import Key, Label, read_labels
from plfcore.mwe.labelling.sampling import KEY_FILE, read_key
from plfcore.sheets import write_sheet
from plfcore.sheets.cells import Path

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Agreement:
    sheets: Mapping[str, Mapping[Key, Label]]  #: by annotator
    controls: Collection[Key] = ()  #: known expressions that were mixed in
    patterns: Mapping[Key, str] = field(default_factory=dict)
    decisions: Mapping[Key, Label] = field(default_factory=dict)  #: an adjudicator's, which settle a row
    files: Collection[str] = ()  #: the sheets' own

    @classmethod
    def read(cls, sheets: Sequence[Path], key: Path | None = None, decisions: Path | None = None) -> "Agreement":
        """`key` tells the controls and each row's pattern. It is found if it still lies beside the first sheet."""
        paths = [str(Location(path)) for path in sheets]
        if len(set(paths)) < 2 or len(set(paths)) < len(paths):
            raise UserError("Agreement needs the sheets of two or more annotators, each named once.")
        names = [path.rpartition("/")[2].rpartition(".")[0] for path in paths]
        read = {}
        for name, path in zip(names if len(set(names)) == len(names) else paths, paths, strict=True):
            read[name] = _read(path)
            if all(label.label is None for label in read[name].values()):
                raise UserError(f"{path} has no labels yet. Write 1 or 0 in its label column.")
        beside = Location(sheets[0]).parent / KEY_FILE
        patterns, controls = read_key(key or beside) if key or beside.exists() else ({}, set())
        settled = _read(decisions) if decisions else {}
        return cls(read, controls, patterns, settled, frozenset(paths))

    @cached_property
    def _votes(self) -> dict[Key, dict[str, bool]]:
        votes: dict[Key, dict[str, bool]] = {}
        for name, sheet in self.sheets.items():
            for key, label in sheet.items():
                if label.label is not None:
                    votes.setdefault(key, {})[name] = label.label
        return dict(sorted(votes.items()))

    def _entries(self, key: Key) -> list[Label]:
        return [sheet[key] for sheet in self.sheets.values() if key in sheet]

    def kappa(self) -> pa.Table:
        """Cohen's kappa for each pair of annotators, on the rows that both labelled."""
        rows = []
        for a, b in combinations(self.sheets, 2):
            shared = {key: (votes[a], votes[b]) for key, votes in self._votes.items() if a in votes and b in votes}
            pairs = list(shared.values())
            rows.append(
                {
                    "a": a,
                    "b": b,
                    "rows": len(pairs),
                    "agreement": sum(x == y for x, y in pairs) / len(pairs) if pairs else None,
                    "kappa": _kappa(pairs),
                    "kappa_without_controls": _kappa([p for key, p in shared.items() if key not in self.controls]),
                }
            )
        return pa.Table.from_pylist(rows)

    def annotators(self) -> pa.Table:
        """How many rows each labelled, how many as expressions, and how many of the controls each found."""
        rows = []
        for name in self.sheets:
            own = {key: votes[name] for key, votes in self._votes.items() if name in votes}
            controls = [label for key, label in own.items() if key in self.controls]
            counts = {"rows": len(own), "yes": sum(own.values())}
            rows.append({"annotator": name, **counts, "controls": len(controls), "controls_found": sum(controls)})
        return pa.Table.from_pylist(rows)

    def breakdown(self) -> pa.Table:
        """Unanimous and disputed rows: in all, by length and by pattern."""
        groups: dict[str, Callable[[Key], Any]] = {"all": lambda key: "", "length": len, "pattern": self.patterns.get}
        outcomes = {key: set(votes.values()) for key, votes in self._votes.items() if len(votes) > 1}
        rows = []
        for by, group_of in groups.items():
            members: dict[Any, list[set[bool]]] = {}
            for key, answers in outcomes.items():
                if (group := group_of(key)) is not None:
                    members.setdefault(group, []).append(answers)
            for group, found in sorted(members.items()):
                counts = {"all_yes": found.count({True}), "all_no": found.count({False})}
                disputed = found.count({True, False})
                rows.append({"by": by, "group": str(group), "rows": len(found), **counts, "disputed": disputed})
        return pa.Table.from_pylist(rows)

    def disagreements(self) -> pa.Table:
        """Each disputed row, with who said what."""
        rows = [
            {
                "lemmas": self._entries(key)[0].text,
                "yes": [name for name, vote in votes.items() if vote],
                "no": [name for name, vote in votes.items() if not vote],
            }
            for key, votes in self._votes.items()
            if len(set(votes.values())) > 1
        ]
        names = pa.list_(pa.string())
        return pa.Table.from_pylist(rows, pa.schema({"lemmas": pa.string(), "yes": names, "no": names}))

    def adjudicated(self) -> list[Label]:
        """The adjudicator's label, or else the majority's. A tie has none, and a disputed row's note has the votes."""
        labels = []
        for key in sorted(self.decisions.keys() | {key for sheet in self.sheets.values() for key in sheet}):
            votes, entries = self._votes.get(key, {}), self._entries(key)
            decided = self.decisions.get(key, Label(key, None))
            lead = 2 * sum(votes.values()) - len(votes)
            label = decided.label if decided.label is not None else lead > 0 if lead else None
            disputed = len(set(votes.values())) > 1
            notes = [f"{name}: {'yes' if vote else 'no'}" for name, vote in votes.items() if disputed]
            labels.append(
                Label(
                    (entries[0] if entries else decided).words,
                    label,
                    "" if label is False else decided.type or _commonest([entry.type for entry in entries]),
                    decided.citation or _commonest([entry.citation for entry in entries]),
                    decided.note or "; ".join(dict.fromkeys([*notes, *(e.note for e in entries if e.note)])),
                )
            )
        return labels

    def write(self, path: Path) -> int:
        """Save the adjudicated labels, ties first. Returns how many rows still lack a label."""
        if str(Location(path)) in self.files:
            raise UserError(f"{path} is an annotator's sheet. Write the adjudicated labels to another file.")
        labels = sorted(self.adjudicated(), key=lambda label: label.label is not None)
        if Location(path).exists():
            _require_none_lost(path, labels)
        rows = [(x.text, None if x.label is None else int(x.label), x.type, x.citation, x.note) for x in labels]
        write_sheet(path, ("lemmas", "label", "type", "citation", "note"), rows)
        return sum(label.label is None for label in labels)


def _read(path: Path) -> dict[Key, Label]:
    return {label.key: label for label in read_labels(path, allow_list=False, tell=log.warning)}


def _require_none_lost(path: Path, labels: Sequence[Label]) -> None:
    """The file may hold an earlier round, or ties that someone has settled in it."""
    new = {label.key: label for label in labels}
    try:
        held = read_labels(path, allow_list=False)
    except UserError:
        raise UserError(
            f"{path} exists, and cannot be read as labels. Delete it, or give --out another name."
        ) from None
    for old in held:
        now = new.get(old.key, Label(old.words, None))
        if old.label not in (None, now.label) or old.citation not in ("", now.citation):
            raise UserError(
                f"{old.where}: writing this file would lose what it says of {old.text!r}. "
                f"Keep its labels with --decisions {path}, delete it, or give --out another name."
            )


def _commonest(texts: list[str]) -> str:
    return next((text for text, _ in Counter(filter(None, texts)).most_common(1)), "")


def _kappa(pairs: Sequence[tuple[bool, bool]]) -> float | None:
    """None where it is undefined: with no rows, or one and the same answer throughout."""
    from sklearn.metrics import cohen_kappa_score

    if len({answer for pair in pairs for answer in pair}) < 2:
        return None
    return float(cohen_kappa_score(*zip(*pairs, strict=True)))
