"""Builds a run's settings from the last run's, a preset, a file and `--set` pairs, in that order."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import ValidationError

from plfcore.errors import UserError, did_you_mean
from plfcore.location import Location
from plfcore.settings import PRESETS, Settings, names_file
from plfcore.toml_files import read_toml


def load_settings(
    previous: Mapping[str, Any] | None = None,
    preset: str | None = None,
    config: str | None = None,
    pairs: Sequence[str] = (),
) -> Settings:
    """`previous` is `Settings.flat()` of the last published run. An empty value restores a setting's default."""
    defaults = Settings().flat()
    values = {key: value for key, value in (previous or {}).items() if key in defaults}
    if preset is not None:
        values |= _preset(preset.lower(), defaults)
    if config is not None:
        values |= _checked(_read_config(Location(config)), defaults, Location(config).parent)
    values |= _checked(dict(map(_split_pair, pairs)), defaults, Location("."))
    return _validated(values)


def _preset(name: str, defaults: Mapping[str, Any]) -> Mapping[str, Any]:
    if name == "default":
        return {key: defaults[key] for preset in PRESETS.values() for key in preset}
    if name not in PRESETS:
        raise UserError(f"There is no preset {name!r}. Choose from: default, {', '.join(PRESETS)}.")
    return PRESETS[name]


def _read_config(file: Location) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for section, fields in read_toml(file).items():
        flat |= {f"{section}.{k}": v for k, v in fields.items()} if isinstance(fields, dict) else {section: fields}
    return flat


def _split_pair(pair: str) -> tuple[str, Any]:
    key, equals, value = (part.strip() for part in pair.partition("="))
    if not equals:
        raise UserError(f"--set takes KEY=VALUE, as in space.window=5, not {pair!r}.")
    return key, value


def _checked(given: Mapping[str, Any], defaults: Mapping[str, Any], folder: Location) -> dict[str, Any]:
    """Known keys only, with the files that they name resolved against `folder`."""
    values = {}
    for typed, value in given.items():
        key = typed.lower().replace("-", "_")
        if key not in defaults:
            same_name = [known for known in defaults if known.split(".")[1] == key.split(".")[-1]]
            hint = f" Did you mean {same_name[0]!r}?" if len(same_name) == 1 else did_you_mean(key, defaults)
            raise UserError(f"There is no setting {typed!r}.{hint} `plf settings` lists them all.")
        if value == "":
            value = defaults[key]
        elif names_file(key, value):
            value = str(folder.resolve(value))
        elif isinstance(value, str) and isinstance(defaults[key], list):
            value = [item.strip() for item in value.split(",")]
        values[key] = value
    return values


def _validated(values: Mapping[str, Any]) -> Settings:
    sections: dict[str, dict[str, Any]] = {}
    for key, value in values.items():
        section, name = key.split(".")
        sections.setdefault(section, {})[name] = value
    try:
        return Settings.model_validate(sections)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"][:2]))
        raise UserError(f"The setting {key} cannot be {first['input']!r}. {first['msg']}.") from None
