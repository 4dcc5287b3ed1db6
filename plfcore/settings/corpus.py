"""Settings for reading the corpus."""

import codecs
from typing import Annotated, Literal

from pydantic import Field, field_validator

from plfcore.settings.section import Names, Section, is_path


class CorpusSettings(Section):
    profile: Annotated[str, Names.FILE_OR_BUILT_IN] = "ud"
    """How columns, tags and labels map to Universal Dependencies: ud, hr, en, fhrwac, ukwac or a profile file."""

    encoding: str = "utf-8"
    """The encoding of the corpus files, such as cp1250 or iso-8859-2."""

    corrections: Annotated[str | None, Names.FILE] = None
    """A sheet with the columns lemma and correction, and perhaps pos and form. It applies after the profile."""

    stop_words: Annotated[str | None, Names.FILE] = None
    """Lemmas, one a line and perhaps with a pos, to keep out of the vocabulary, collocations and expressions."""

    drop_repeats: Literal["none", "documents", "sentences"] = "none"
    """Keep only the first of identical documents, or of identical sentences, in the whole corpus."""

    max_rejected: float = Field(default=0.2, ge=0, le=1)
    """A file is bad when a larger share of its sentences is unreadable."""

    bad_files: Literal["stop", "skip"] = "stop"
    """Whether a bad file stops the run, or is set aside and reported."""

    @field_validator("profile")
    @classmethod
    def _in_lower_case_if_built_in(cls, name: str) -> str:
        return name if is_path(name) else name.lower()

    @field_validator("encoding")
    @classmethod
    def _is_an_encoding(cls, name: str) -> str:
        try:
            "\t".encode(name)
        except (LookupError, UnicodeError):
            raise ValueError("it must name a text encoding, such as cp1250 or iso-8859-2") from None
        return codecs.lookup(name).name.removesuffix("-sig")
