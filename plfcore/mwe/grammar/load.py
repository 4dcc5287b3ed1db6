"""Reading a grammar: the universal file, then the language's, then the user's, each changing the one before."""

import tomllib
from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import Annotated, Any

import pyarrow as pa
import pyarrow.compute as pc
from pydantic import BaseModel, ConfigDict, Field

from plfcore.corpus.tags import FEATURES, UPOS
from plfcore.errors import UserError
from plfcore.location import Location
from plfcore.mwe.grammar.model import ANY_SPAN, MAX_FILLERS, MAX_PATTERNS, MAX_WORDS, Grammar, Pattern, Word
from plfcore.mwe.grammar.words import known, parse_word
from plfcore.spelling import canonical
from plfcore.toml_files import read_toml, validated

#: The `pattern` of a candidate that only a user's list finds.
LISTED = "listed"
#: The span of a tree pattern with more than two words, beside a marker. It keeps long lists from exploding.
_LONG_SPAN = 12


class _PatternEntry(BaseModel):
    model_config = ConfigDict(extra="forbid")

    words: list[str] = Field(min_length=2, max_length=MAX_WORDS)
    relation: str | None = None
    inverse: str | None = None
    by_case: bool = False
    span: int | None = Field(default=None, ge=2, le=100)
    unparsed: bool = False


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid")

    drop: list[str] = []
    fillers: list[Annotated[str, Field(pattern=r"^ ?\S+ ?$")]] = Field(default=[], max_length=MAX_FILLERS)
    reflexive: str = ""
    negation: str = ""
    participles: list[str] = []
    cite_in_pattern_order: bool = False
    merge_spellings: bool = False
    lists: dict[str, list[str]] = {}
    odd_lemmas: dict[str, str] = {}
    nominative: dict[str, list[tuple[str, str]]] = {}
    patterns: dict[str, _PatternEntry] = {}


def load_grammar(language: str | None, user_file: str | None = None) -> Grammar:
    """The grammar of a profile's language; one with no file of its own gets the universal grammar."""
    data = files(__package__) / "data"
    built_in = [data / f"{name}.toml" for name in dict.fromkeys(["ud", language])]
    layers = [_File(**tomllib.loads(file.read_text("utf-8"))) for file in built_in if file.is_file()]
    if user_file is None:
        return _grammar(layers)
    layers.append(validated(_File, read_toml(Location(user_file)), Location(user_file)))
    try:
        return _grammar(layers)
    except UserError as error:
        raise UserError(f"{user_file}: {error}") from None


def _grammar(layers: Sequence[_File]) -> Grammar:
    merged = _File()
    for file in layers:
        kept = {} if "*" in file.drop else dict(merged.patterns)
        for name in set(file.drop) - {"*"}:
            kept.pop(known(name, merged.patterns, "pattern to drop called"), None)
        merged.patterns = kept
        for key in file.model_fields_set:
            value: Any = getattr(file, key)
            setattr(merged, key, getattr(merged, key) | value if isinstance(value, dict) else value)
    if len(merged.patterns) > MAX_PATTERNS:
        raise UserError(f"A grammar holds at most {MAX_PATTERNS} patterns, not {len(merged.patterns)}. Drop some.")
    patterns = [_named_pattern(name, entry, merged.lists) for name, entry in merged.patterns.items()]
    return Grammar(
        tuple(sorted(patterns, key=lambda pattern: not pattern.is_tree)),
        frozenset(map(canonical, merged.lists["comparison"])),
        tuple(merged.fillers),
        canonical(merged.reflexive),
        canonical(merged.negation),
        tuple(known(name, FEATURES["VerbForm"].values, "VerbForm value") for name in merged.participles),
        merged.cite_in_pattern_order,
        merged.merge_spellings,
        {known(tag, UPOS, "tag"): _rule(shape, "")[0] for tag, shape in merged.odd_lemmas.items()},
        {_paradigm(key): tuple(_rule(*rule) for rule in rules) for key, rules in merged.nominative.items()},
    )


def _rule(expression: str, replacement: str) -> tuple[str, str]:
    try:
        pc.replace_substring_regex(pa.array(["a"]), expression, replacement)
    except pa.ArrowInvalid as error:
        raise UserError(f"{expression!r} is not a usable regular expression. {error}.") from None
    return expression, replacement


def _paradigm(key: str) -> str:
    if len(key.split()) != 3:
        raise UserError(f"A key of [nominative] is a tag, a gender and a number, as in 'ADJ Fem Sing', not {key!r}.")
    choices = {"tag": UPOS, "gender": FEATURES["Gender"].values, "number": ("Sing", "Plur")}
    return " ".join(known(part, names, what) for part, (what, names) in zip(key.split(), choices.items(), strict=True))


def _named_pattern(name: str, entry: _PatternEntry, lists: Mapping[str, Sequence[str]]) -> Pattern:
    try:
        if name == LISTED:
            raise UserError("That name is kept for listed candidates. Choose another.")
        words = tuple(parse_word(text, lists) for text in entry.words)
        head = _head(words)
    except UserError as error:
        raise UserError(f"In the pattern {name!r}: {error}") from None
    markers = sum("marker" in word.roles for word in words)
    span = entry.span or (ANY_SPAN if len(words) - markers == 2 else _LONG_SPAN)
    detail = " {}" if markers or entry.by_case else ""
    relation, inverse = entry.relation or name + detail, entry.inverse or f"{name}_of{detail}"
    return Pattern(name, words, head, span, entry.unparsed, relation, inverse, entry.by_case)


def _head(words: Sequence[Word]) -> int:
    roots = [place for place, word in enumerate(words) if word.parent is None]
    marked = [place for place, word in enumerate(words) if "head" in word.roles]
    markers = [word for word in words if "marker" in word.roles]
    if len(markers) > 1 or any(word.parent is None for word in markers):
        raise UserError("Only one word can be a marker, and it needs an arc, as in ADP case>3 marker.")
    if len(marked) > 1 or any({"before", "after"} & words[root].roles for root in roots):
        raise UserError("Only one word can be the head, and only a word with an arc can be before or after.")
    if len(roots) == len(words):
        return marked[0] if marked else 0
    reached = set(roots[:1])
    for _ in words:
        reached |= {place for place, word in enumerate(words) if word.parent in reached}
    if len(reached) < len(words) or marked not in ([], roots):
        raise UserError(
            f"The arcs must form one tree: every word but the head names another, from 1 to {len(words)}, "
            "as in obj>1. A sequence has no arcs at all."
        )
    return roots[0]
