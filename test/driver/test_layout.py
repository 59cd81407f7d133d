"""The folders depend on each other in one direction, and the lowest know nothing of Clang."""

import graphlib
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SOURCES = [path for top in ("analysis", "checks", "dialect", "tools")
           for path in (ROOT / top).rglob("*") if path.suffix in (".h", ".cpp")]


def includes_of(path):
    return re.findall(r'^#include "(.+)"', path.read_text(), re.MULTILINE)


def folder_graph():
    graph = {}
    for path in SOURCES:
        folder = path.parent.relative_to(ROOT)
        used = {Path(name).parent for name in includes_of(path) if (ROOT / name).is_file()}
        graph.setdefault(folder, set()).update(used - {folder})
    return graph


def test_the_folders_form_no_cycle():
    graph = folder_graph()
    order = [str(folder) for folder in graphlib.TopologicalSorter(graph).static_order()]
    assert order.index("analysis/domain") < order.index("analysis/interp") < order.index("checks")


@pytest.mark.parametrize("name", ["domain", "isa", "trace", "contracts", "order"])
def test_a_core_folder_is_free_of_clang(name):
    core = {Path("analysis", folder) for folder in ("domain", "isa", "trace", "contracts", "order")}
    assert folder_graph()[Path("analysis", name)] <= core
    for path in (ROOT / "analysis" / name).iterdir():
        assert not [header for header in includes_of(path) if header.startswith("clang")], path


def test_no_two_headers_define_one_type():
    """The linker would silently give both types one destructor."""
    headers = [path for path in SOURCES if path.suffix == ".h" and path.parent.name != "lsp"]
    names = [name for path in headers
             for name in re.findall(r"^(?:struct|class) (\w+) [:{]", path.read_text(), re.MULTILINE)]
    assert [name for name in set(names) if names.count(name) > 1] == []
