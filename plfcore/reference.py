"""What each column and setting means, from their declarations."""

from typing import Any

import pyarrow as pa

from plfcore.errors import UserError, did_you_mean
from plfcore.tables import TABLES

_SCALARS = {
    "bool": "boolean", "int8": "tinyint", "int16": "smallint", "int32": "int", "int64": "bigint",
    "timestamp[us, tz=UTC]": "timestamp",
}  # fmt: skip


def sql_type(type: pa.DataType) -> str:
    """A type as Spark SQL spells it."""
    if pa.types.is_map(type):
        return f"map<{sql_type(type.key_type)}, {sql_type(type.item_type)}>"
    if pa.types.is_list(type):
        return f"array<{sql_type(type.value_type)}>"
    if pa.types.is_struct(type):
        return f"struct<{', '.join(f'{field.name}: {sql_type(field.type)}' for field in type)}>"
    return _SCALARS.get(str(type), str(type))


def column_rows(table: str) -> list[dict[str, str]]:
    if table.lower() not in TABLES:
        raise unknown_table(table)
    return [{"column": c.name, "type": sql_type(c.type), "meaning": c.comment} for c in TABLES[table.lower()].columns]


def unknown_table(name: str) -> UserError:
    return UserError(f"There is no table {name!r}.{did_you_mean(name, TABLES)} `plf tables` lists them.")


def setting_rows() -> list[dict[str, Any]]:
    """Each setting's key, default and meaning."""
    from plfcore.settings import Settings

    defaults = Settings()
    rows = []
    for key, default in defaults.flat().items():
        section, name = key.split(".")
        meaning = type(getattr(defaults, section)).model_fields[name].description or ""
        rows.append({"key": key, "default": default, "meaning": " ".join(meaning.split())})
    return rows
