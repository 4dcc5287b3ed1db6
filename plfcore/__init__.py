"""Word vectors, phrase composition and multiword expressions from parsed corpora. Start with `Warehouse`."""

from typing import TYPE_CHECKING

from plfcore.errors import UserError

if TYPE_CHECKING:
    from plfcore.api import Warehouse

__version__ = "0.2.0"
__all__ = ["UserError", "Warehouse", "__version__"]


def __getattr__(name: str) -> type:
    """`Warehouse` brings pandas with it, which no command or Spark task should wait for."""
    if name == "Warehouse":
        from plfcore.api import Warehouse

        return Warehouse
    raise AttributeError(f"module 'plfcore' has no attribute {name!r}")
