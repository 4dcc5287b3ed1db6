"""What every group of settings is made of."""

from enum import Enum

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """A group of settings. The docstring under a field is its line in the reference."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)


class Names(Enum):
    """Marks a setting whose value names a file, as in `Annotated[str | None, Names.FILE]`.

    The path is made absolute, and the file's bytes enter the fingerprint of each stage that uses the setting.
    """

    FILE = "file"
    #: A file when the value has a dot or a slash, and otherwise something built in.
    FILE_OR_BUILT_IN = "file or built-in"


def is_path(value: str) -> bool:
    """Whether a `FILE_OR_BUILT_IN` value names a file."""
    return any(sign in value for sign in "./")
