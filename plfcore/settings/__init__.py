"""All settings of a run, typed. A key is `section.name`."""

from collections.abc import Iterable
from typing import Any

from plfcore.settings import lexicon, space
from plfcore.settings.corpus import CorpusSettings
from plfcore.settings.lexicon import ClassifierSettings
from plfcore.settings.mwe import CandidateSettings
from plfcore.settings.run import RunSettings
from plfcore.settings.section import Names, Section, is_path
from plfcore.settings.space import FunctorSettings, PhraseSettings, SpaceSettings

PRESETS: dict[str, dict[str, object]] = {"thesis": space.THESIS | lexicon.THESIS}


class MweSettings(ClassifierSettings, CandidateSettings):
    pass


class Settings(Section):
    corpus: CorpusSettings = CorpusSettings()
    space: SpaceSettings = SpaceSettings()
    phrases: PhraseSettings = PhraseSettings()
    functors: FunctorSettings = FunctorSettings()
    mwe: MweSettings = MweSettings()
    run: RunSettings = RunSettings()

    def flat(self, keys: Iterable[str] | None = None) -> dict[str, Any]:
        """Values by key, as JSON would hold them: all, or those of the given keys and whole sections."""
        values = {
            f"{section}.{name}": value
            for section, fields in self.model_dump(mode="json").items()
            for name, value in fields.items()
        }
        if keys is None:
            return values
        wanted = set(keys)
        if unknown := wanted - values.keys() - Settings.model_fields.keys():
            raise KeyError(f"no such settings: {sorted(unknown)}")
        return {key: value for key, value in values.items() if key in wanted or key.split(".")[0] in wanted}

    def files(self, keys: Iterable[str] | None = None) -> dict[str, str]:
        """The settings, among all or the given ones, that name a file."""
        return {key: value for key, value in self.flat(keys).items() if names_file(key, value)}

    def only(self, keys: Iterable[str]) -> "Settings":
        """A copy on which reading any other setting raises, so that a stage cannot use what it does not declare."""
        kept, copy = self.flat(keys), self.model_copy(deep=True)
        for key in self.flat().keys() - kept.keys():
            section, name = key.split(".")
            del vars(getattr(copy, section))[name]
        return copy


def names_file(key: str, value: object) -> bool:
    section, name = key.split(".")
    marks = Settings.model_fields[section].default.__class__.model_fields[name].metadata
    if not isinstance(value, str):
        return False
    return Names.FILE in marks or (Names.FILE_OR_BUILT_IN in marks and is_path(value))
