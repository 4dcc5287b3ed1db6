"""A profile: how a corpus's columns, tags and labels map onto Universal Dependencies."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Annotated, Any, Literal, Self

import pyarrow as pa
import pyarrow.compute as pc
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, model_validator

from plfcore.corpus.layout import CONLLU, Layout
from plfcore.corpus.tags import RELATION_CODE, UPOS, UPOS_CODE
from plfcore.errors import UserError, did_you_mean
from plfcore.location import Location
from plfcore.settings.section import is_path
from plfcore.spelling import canonical
from plfcore.toml_files import read_toml, validated

BUILT_IN = ("ud", "hr", "en", "fhrwac", "ukwac")


def _regex(pattern: str) -> str:
    try:
        re.compile(pattern)
        pc.match_substring_regex(pa.array([""]), pattern)
    except (re.error, pa.ArrowInvalid) as error:
        raise ValueError(f"{pattern!r} is no regular expression that both Python and RE2 take: {error}") from None
    return pattern


def _upos(tag: str) -> str:
    if tag.upper() not in UPOS_CODE:
        raise ValueError(f"{tag!r} is no universal tag; those are {', '.join(UPOS)}")
    return tag.upper()


Regex = Annotated[str, AfterValidator(_regex)]
Upos = Annotated[str, AfterValidator(_upos)]
Names = Annotated[tuple[str, ...], BeforeValidator(lambda value: value.split() if isinstance(value, str) else value)]


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class WordTest(_Part):
    """Every pattern that is given must match its whole column."""

    form: Regex | None = None
    lemma: Regex | None = None
    upos: Regex | None = None
    xpos: Regex | None = None


class Mend(_Part):
    when: WordTest
    #: It may name the groups of `when.lemma`, as in `\1ti`.
    lemma: Annotated[str, AfterValidator(canonical)] | None = None
    upos: Upos | None = None
    features: str | None = None  #: these replace all that the word had

    @model_validator(mode="after")
    def _has_its_groups(self) -> Self:
        groups = [str(group) for group in range(re.compile(self.when.lemma or "").groups + 1)]
        if any(group not in groups for group in re.findall(r"\\(.?)", self.lemma or "")):
            raise ValueError("a backslash in lemma must name a group of when.lemma")
        return self


class Rule(_Part):
    """What happens to an arc. Each condition that is given must hold for one of its names."""

    label: Names
    word: Names = ()  #: universal tags or the profile's classes
    head: Names = ()
    side: Literal["before", "after"] | None = None  #: of its head
    head_label: Names = ()
    has: Names = ()  #: labels among the word's dependents
    head_has: Names = ()
    becomes: str | None = None
    #: The word takes its head's place, label and dependents, and the head hangs from it with this label.
    demote: str | None = None
    #: With `demote`: the word keeps its own label, and its siblings of that label get this one.
    siblings: str | None = None
    #: `up`: to the head's head, for as long as the head has the word's label. `next`: to the next sibling in `conj`.
    move: Literal["up", "next"] | None = None


class Step(_Part):
    """One pass over the tree, in which each arc follows the first rule that fits it."""

    rules: tuple[Rule, ...]


class Profile(_Part):
    name: str
    language: Annotated[Literal["ud", "hr", "en"], BeforeValidator(lambda name: str(name).strip().lower())] = "ud"
    columns: Annotated[Names, AfterValidator(lambda names: tuple(map(str.upper, names)))] = CONLLU
    empty: Names = ("_",)
    lemma_suffix: Regex | None = None
    document_tags: Names = ("doc", "text")
    sentence_tags: Names = ("s", "p", "head")
    tags: dict[Regex, Upos] = {}
    features: dict[Regex, str] = {}
    mends: tuple[Mend, ...] = ()
    classes: dict[str, WordTest] = {}
    ud_labels: bool = True
    labels: dict[str, str] = {}
    steps: tuple[Step, ...] = ()

    def __hash__(self) -> int:
        return hash(self.name)

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if "FORM" not in self.columns:
            raise ValueError("columns must include FORM")
        if twice := [name for name in CONLLU if self.columns.count(name) > 1]:
            raise ValueError(f"columns has {twice[0]} twice")
        for label, relation in self.labels.items():
            if relation not in RELATION_CODE:
                raise ValueError(f"the label {label!r} maps to {relation!r}, which is no universal relation")
        rules = [rule for step in self.steps for rule in step.rules]
        for rule in rules:
            results = [label for label in (rule.becomes, rule.demote, rule.siblings) if label]
            for label in (*rule.label, *rule.head_label, *rule.has, *rule.head_has, *results):
                if label not in self.labels and label not in RELATION_CODE:
                    raise ValueError(f"a rule names the label {label!r}, which is neither universal nor in [labels]")
            for name in (*rule.word, *rule.head):
                if name not in self.classes and name not in UPOS_CODE:
                    raise ValueError(f"a rule names {name!r}, which is neither a universal tag nor in [classes]")
        if len(self.classes) > 40 or len(self.labels) > 200 or len(self.mends) > 60:
            raise ValueError("a profile takes up to 40 classes, 200 labels and 60 mends")
        if any(len({label for rule in step.rules for label in rule.has + rule.head_has}) > 60 for step in self.steps):
            raise ValueError("a step takes up to 60 labels in has and head_has")
        return self

    def layout(self, declared: tuple[str, ...] | None = None) -> Layout:
        """A file's own header wins over the profile's columns."""
        return Layout(declared or self.columns, self.document_tags, self.sentence_tags)

    def is_empty(self, value: str) -> bool:
        return value in ("", "_", *self.empty)

    def universal_tag(self, upos: str, xpos: str) -> str | None:
        """X for a word with no tag, and None for one whose tag the profile does not know."""
        if self.is_empty(upos) and self.is_empty(xpos):
            return "X"
        if (tag := upos.upper()) in UPOS_CODE:
            return tag
        own = xpos if self.is_empty(upos) else upos
        return next((tag for pattern, tag in self.tags.items() if re.fullmatch(pattern, own)), None)

    def known_label(self, label: str) -> str | None:
        """The profile's own label or the universal relation that a label stands for, if any."""
        base = label.replace("_", ":").partition(":")[0]
        if self.is_empty(label):
            return "_"
        if label in self.labels or base in self.labels:
            return label if label in self.labels else base
        known = (name.lower() for name in (label, base) if self.ud_labels and name.lower() in RELATION_CODE)
        return next(known, None)


def load_profile(name: str) -> Profile:
    """A built-in profile, or the one in a file."""
    if not is_path(name):
        return _built_in(name.lower())
    file = Location(name)
    return validated(Profile, _extended(read_toml(file)) | {"name": name}, file)


@cache
def _built_in(name: str) -> Profile:
    return Profile(**_built_in_fields(name), name=name)


def _built_in_fields(name: str) -> dict[str, Any]:
    if name not in BUILT_IN:
        raise UserError(
            f"There is no profile {name!r}.{did_you_mean(name, BUILT_IN)} "
            f"Choose from {', '.join(BUILT_IN)}, or give the path of a .toml file."
        )
    return _extended(tomllib.loads((files("plfcore.corpus") / "data" / f"{name}.toml").read_text("utf-8")))


def _extended(own: dict[str, Any]) -> dict[str, Any]:
    """Tables and mends add to those of the profile that is extended, and come first. Other keys replace."""
    base = _built_in_fields(str(own.pop("extends")).lower()) if "extends" in own else {}
    for key, inherited in base.items():
        if isinstance(inherited, dict) and isinstance(own.get(key), dict):
            own[key] |= {name: value for name, value in inherited.items() if name not in own[key]}
        elif key == "mends" and isinstance(own.get(key), list):
            own[key] += inherited
    return base | own
