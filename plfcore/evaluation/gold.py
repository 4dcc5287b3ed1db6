"""Test sets, in the layouts in which they are published."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from plfcore.composition.trees import ANVAN
from plfcore.errors import UserError
from plfcore.sheets import Row, read_sheet, top_lines
from plfcore.sheets.cells import Path
from plfcore.spelling import canonical

log = logging.getLogger(__name__)

#: The places of an adjective-noun-verb-adjective-noun phrase.
POSITIONS = ("A1", "N1", "V", "A2", "N2")
#: A phrase whose median rating is lower is deviant.
DEVIANT_BELOW = 2.5

PAIR_ALIASES = {
    "a": ("word1", "phrase1", "sentence1", "first", "w1"),
    "b": ("word2", "phrase2", "sentence2", "second", "w2"),
}
_SCORE_ALIASES = ("similarity", "rating", "annotator_score", "input", "SimLex999", "Human (mean)", "gold", "label")
_SUFFIXED = re.compile(r"(.+)-([nvja])")
_ROLE_OF_SUFFIX = {"n": "N", "v": "V", "j": "A", "a": "A"}
_REDDY = "Word1_mean Word1_std Word2_mean Word2_std Cpd_mean Cpd_std mean1*mean2"


class Typed(NamedTuple):
    """A phrase, with a letter for each word's part of speech if the test set gives them."""

    text: str
    roles: str | None = None


@dataclass(frozen=True)
class Pairs:
    a: list[Typed]
    b: list[Typed]
    scores: np.ndarray
    #: The scores are 1 for a paraphrase of `a` and 0 for a foil.
    foils: bool = False


class Substitute(NamedTuple):
    words: tuple[str, ...]
    place: int
    substitute: str


@dataclass(frozen=True)
class Ratings:
    phrases: list[str]
    mean: np.ndarray
    median: np.ndarray


def untagged(text: str) -> Typed:
    """Take `end-n user-n` apart. Text in which any word lacks such a suffix is left whole."""
    matches = [match for word in text.split() if (match := _SUFFIXED.fullmatch(canonical(word)))]
    if len(matches) < len(text.split()):
        return Typed(canonical(text))
    return Typed(" ".join(match[1] for match in matches), "".join(_ROLE_OF_SUFFIX[match[2]] for match in matches))


def read_word_pairs(path: Path) -> Pairs:
    rows = _pair_rows(path, ("a", "b", "score"), spaces=True)
    return Pairs([untagged(row["a"]) for row in rows], [untagged(row["b"]) for row in rows], _numbers(rows, "score"))


def read_phrase_pairs(path: Path) -> Pairs:
    """Two phrases and a score; or the anvan layout, in which `landmark` and `verb` take turns in one frame."""
    if not _has_header(path, {"landmark", "verb"}):
        rows = _pair_rows(path, ("a", "b", "score"))
        return Pairs([Typed(row["a"]) for row in rows], [Typed(row["b"]) for row in rows], _numbers(rows, "score"))
    columns = ("subj", "landmark", "verb", "obj", "score")
    aliases = {"subj": ("subject",), "obj": ("object",), "score": _SCORE_ALIASES}
    rows = _filled(path, read_sheet(path, columns, ("adj_subj", "adj_obj"), aliases=aliases, spaces=True), columns)

    def framed(row: Row, verb: str) -> Typed:
        words = [row[column] for column in ("adj_subj", "subj", verb, "adj_obj", "obj")]
        roles = "".join(role for role, word in zip(ANVAN, words, strict=True) if word)
        text = canonical(" ".join(filter(None, words)))
        if len(text.split()) != len(roles):
            raise row.error(f"{text!r} has several words in one cell. Give each cell one lemma.")
        return Typed(text, roles)

    return Pairs(
        [framed(row, "landmark") for row in rows], [framed(row, "verb") for row in rows], _numbers(rows, "score")
    )


def read_sentence_pairs(path: Path) -> Pairs:
    """A score and two sentences. The score may instead be `paraphrase` or `foil`."""
    rows = _pair_rows(path, ("score", "a", "b"))
    if all(re.fullmatch(r"[-\d.,]+|paraphrase|foil", row["b"].lower()) for row in rows):
        rows = _pair_rows(path, ("a", "b", "score"))
    foils = {row["score"].lower() for row in rows} <= {"paraphrase", "foil"}
    scores = np.array([row["score"].lower() == "paraphrase" for row in rows]) if foils else _numbers(rows, "score")
    return Pairs([Typed(row["a"]) for row in rows], [Typed(row["b"]) for row in rows], scores.astype(float), foils)


def read_substitutes(path: Path) -> list[Substitute]:
    columns = ("phrase", "position", "substitute")
    substitutes = []
    for row in _filled(path, read_sheet(path, columns), columns):
        words, position = tuple(canonical(row["phrase"]).split()), row["position"].upper()
        if len(words) != len(POSITIONS):
            raise row.error(f"{row['phrase']!r} is not five lemmas: adjective, noun, verb, adjective, noun.")
        if position not in POSITIONS:
            raise row.error(f"the position is {row['position']!r}. Use one of {', '.join(POSITIONS)}.")
        substitutes.append(Substitute(words, POSITIONS.index(position), canonical(row["substitute"])))
    return substitutes


def read_compositionality(path: Path) -> Ratings:
    """Two-word phrases with a rating; Reddy's layout; or Farahmand's, with four votes for "not compositional"."""
    aliases = {
        "phrase": ("word", "compound", "lemmas", "mwe"),
        "rating": ("score", "compositionality", "Cpd_mean", "mean", "median", "gold"),
    }
    # Without a header, these names only stand for the cells after the phrase.
    optional = ("rating", _REDDY, "third vote", "fourth vote")
    rows = read_sheet(path, ["phrase"], optional, aliases=aliases, headerless=True)
    rows = _filled(path, rows, ["phrase"])
    for row in rows:
        if len(row["phrase"].split()) != 2:
            raise row.error(f"{row['phrase']!r} is not two lemmas. The file needs the columns phrase and rating.")
    votes = [[row[column].lower() for column in optional] for row in rows]
    if all(set(cells) <= {"0", "1", "x"} for cells in votes):
        log.info("Each phrase's rating is the share of its four judges who answered 0.")
        ratings = np.array([cells.count("0") / len(cells) for cells in votes])
    else:
        for row in rows:
            if not row["rating"] and len(figures := row[_REDDY].split()) == len(_REDDY.split()):
                row.values["rating"] = figures[_REDDY.split().index("Cpd_mean")]
        ratings = _numbers(rows, "rating")
    return Ratings([untagged(row["phrase"]).text for row in rows], ratings, ratings)


def read_deviance(path: Path) -> Ratings:
    """Ratings from 1, nonsense, to 5. Failing those, a label, or the number of words that were corrupted."""
    optional = ("median", "mean", "label", "corrupted")
    rows = _filled(path, read_sheet(path, ["phrase"], optional, aliases={"mean": ("rating", "score")}), ["phrase"])
    given = [column for column in optional if any(row[column] for row in rows)]
    if not given:
        raise UserError(f"{path} has no ratings. Give it the column median, mean or label.")
    rows = _filled(path, rows, given[:1])
    if given[0] == "label":
        if odd := next((row for row in rows if row["label"].lower() not in ("deviant", "sensible")), None):
            raise odd.error(f"the label is {odd['label']!r}. Use deviant or sensible.")
        mean = median = np.array([1.0 if row["label"].lower() == "deviant" else 5.0 for row in rows])
    elif given[0] == "corrupted":
        log.info("%s has no ratings, so every corrupted phrase counts as deviant.", path)
        mean = median = np.where(_numbers(rows, "corrupted") > 0, 1.0, 5.0)
    else:
        median, mean = _numbers(rows, given[0]), _numbers(rows, "mean" if "mean" in given else "median")
        for row, *ratings in zip(rows, median, mean, strict=True):
            if not 1 <= min(ratings) <= max(ratings) <= 5:
                raise row.error("a rating is outside the scale. Rate from 1, nonsense, to 5, sensible.")
    return Ratings([row["phrase"] for row in rows], mean, median)


def read_relations(path: Path) -> list[tuple[Typed, Typed, str]]:
    """BLESS: a concept, another word, and how they are related."""
    aliases = {"a": (*PAIR_ALIASES["a"], "concept"), "b": (*PAIR_ALIASES["b"], "relatum")}
    columns = ("a", "b", "relation")
    rows = _filled(path, read_sheet(path, columns, aliases=aliases, spaces=True), columns)
    return [(untagged(row["a"]), untagged(row["b"]), row["relation"].lower()) for row in rows if row["relation"] != "?"]


def _pair_rows(path: Path, columns: Sequence[str], spaces: bool = False) -> list[Row]:
    aliases = PAIR_ALIASES | {"score": _SCORE_ALIASES}
    rows = read_sheet(path, columns, aliases=aliases, headerless=True, spaces=spaces, comments=True)
    return _filled(path, rows, columns)


def _has_header(path: Path, names: set[str]) -> bool:
    return any(names <= set(re.split(r"\W+", " ".join(cells).lower())) for cells in top_lines(path))


def _filled(path: Path, rows: list[Row], columns: Sequence[str]) -> list[Row]:
    """The rows that have a value in each of the columns. The others are items that nobody rated."""
    kept = [row for row in rows if all(row[column] for column in columns)]
    if not kept:
        raise UserError(f"{path} has no items. Each needs a row with {', '.join(columns)}.")
    if len(kept) < len(rows):
        first = next(row.line for row in rows if not all(row[column] for column in columns))
        log.warning(
            "Left out %s rows of %s with an empty cell, the first on line %s.", len(rows) - len(kept), path, first
        )
    return kept


def _numbers(rows: Sequence[Row], column: str) -> np.ndarray:
    return np.array([row.number(column) for row in rows])
