import ast
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def package(module):
    """The parts of `plfcore.mwe` count as packages of their own."""
    return ".".join(module.split(".")[: 3 if module.startswith("plfcore.mwe.") else 2])


def test_imports_between_packages_run_one_way():
    imports = defaultdict(set)
    for folder in (ROOT / "plfcore", ROOT / "jobs" / "plfjobs"):
        for file in folder.glob("**/*.py"):
            own = package(".".join(file.relative_to(folder.parent).with_suffix("").parts))
            for node in ast.walk(ast.parse(file.read_bytes())):
                if isinstance(node, ast.ImportFrom) and node.module.startswith(("plfcore.", "plfjobs.")):
                    imports[own] |= {package(node.module)} - {own}
    order = list(TopologicalSorter(imports).static_order())  # A cycle raises, and is named.
    layers = [f"plfjobs.{name}" for name in ("spark", "pipeline", "stages", "workflows", "cli")]
    assert sorted(layers, key=order.index) == layers
