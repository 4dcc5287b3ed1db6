"""The TOML files that users write: settings, profiles and patterns. A mistake in one is named with its file and key."""

import tomllib
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from plfcore.errors import UserError, did_you_mean
from plfcore.location import Location

Model = TypeVar("Model", bound=BaseModel)


def read_toml(file: Location) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text().replace("\N{NO-BREAK SPACE}", " "))
    except tomllib.TOMLDecodeError as error:
        raise UserError(
            f"{file} is not valid TOML: {error}. Text needs straight quotes, and single ones if it has a backslash, "
            r"as in 'lists\stop.txt'."
        ) from None


def validated(model: type[Model], fields: dict[str, Any], file: Location) -> Model:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        # A misspelt key also leaves the right one missing.
        first = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
        key, problem = ".".join(map(str, first["loc"])), first["msg"].removeprefix("Value error, ")
        if first["type"] != "extra_forbidden":
            raise UserError(f"{file} is wrong{key and f' at {key}'}: {problem}.") from None
        schema = model.model_json_schema()
        parts = [schema] if len(first["loc"]) == 1 else schema["$defs"].values()
        known = sorted({name for part in parts for name in part["properties"]})
        hint = did_you_mean(str(first["loc"][-1]), known) or f" Choose from: {', '.join(known)}."
        raise UserError(f"{file} has an unknown key, {key}.{hint}") from None
