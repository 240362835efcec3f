"""Imports point one way, and the schema has one owner."""

import ast
import re
import tomllib
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LAYERS = [
    {"errors", "arguments", "arrays", "runtime", "spreadsheet"},
    {"store"},
    {"corpus"},
    {"suffixes", "decisions"},
    {"words"},
    {"embedding"},
    {"options"},
    {"index"},
    {"query", "builder"},
    {"update", "model"},
    {"stored_corpus"},
    {"api", "verbs"},
    {"exports", "vectorizer", "explorer"},
    {"substrindex"},
    {"substrindex_cli"},
]
HEIGHT = {name: height for height, names in enumerate(LAYERS) for name in names}
PATHS = {
    ".".join([package, *path.relative_to(ROOT / folder).with_suffix("").parts]).removesuffix(".__init__"): path
    for package, folder in {"substrindex": "substrindex", "substrindex_cli": "cli"}.items()
    for path in (ROOT / folder).rglob("*.py")
}
SOURCES = {module: path.read_text(encoding="utf-8") for module, path in PATHS.items()}


def imports_of(source, package):
    """Every module that the source names, at any depth of its code."""
    nodes = list(ast.walk(ast.parse(source)))
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{base}.{each.name}" if f"{base}.{each.name}" in PATHS else base for each in node.names)
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("import_module", "__import__")):
            if node.args and isinstance(node.args[0], ast.Constant):
                yield resolve_name(node.args[0].value, package)
            else:  # The name is computed, so any string in the file may be it.
                strings = [each.value for each in nodes if isinstance(each, ast.Constant)]
                yield from PATHS.keys() & {*strings, *(f"{package}.{string}" for string in strings)}


def package_of(module):
    return module if PATHS[module].stem == "__init__" else module.rpartition(".")[0]


def layer_of(module):
    return module.split(".")[1 if module.startswith("substrindex.") else 0]


def cycle_in(graph):
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return error.args[1]
    return []


IMPORTS = {module: set(imports_of(source, package_of(module))) for module, source in SOURCES.items()}
OWN_IMPORTS = {module: imported & PATHS.keys() - {module} for module, imported in IMPORTS.items()}


@pytest.mark.parametrize(
    "source",
    [
        "import substrindex.api as api",
        "from substrindex import api",
        "from substrindex.api import build",
        "from ..api import build",
        "from .. import api",
        "def late():\n    import substrindex.api",
        "if TYPE_CHECKING:\n    from substrindex.api import build",
        "importlib.import_module('substrindex.api')",
        "import_module('..api', __package__)",
        "HOMES = {'build': 'substrindex.api'}\nimport_module(HOMES[name])",
        "__import__('substrindex.api')",
    ],
)
def test_every_form_of_import_is_seen(source):
    assert list(imports_of(source, "substrindex.query")) == ["substrindex.api"]


def test_no_module_imports_from_a_higher_layer():
    pairs = [(module, other) for module, imported in OWN_IMPORTS.items() for other in imported]
    assert [(module, other) for module, other in pairs if HEIGHT[layer_of(other)] > HEIGHT[layer_of(module)]] == []


def test_no_modules_form_a_cycle():
    assert set(cycle_in({"a": {"b"}, "b": {"c"}, "c": {"a"}, "d": {"a"}})) == {"a", "b", "c"}
    assert cycle_in(OWN_IMPORTS) == []


def test_no_packages_form_a_cycle():
    graph = {layer: set() for layer in HEIGHT}
    for module, imported in OWN_IMPORTS.items():
        graph[layer_of(module)] |= set(map(layer_of, imported)) - {layer_of(module)}
    assert cycle_in(graph) == []


def test_only_the_store_imports_h5py():
    assert {layer_of(module) for module, imported in IMPORTS.items() if "h5py" in imported} == {"store"}


def test_only_the_schema_names_datasets_and_settings():
    naming = re.compile(r'store\[|store\.strings\(|\.settings\[|\.put(_all)?\(|"(documents|groups|phrases|views)/')
    users = [
        module
        for module in PATHS
        if layer_of(module) in ("builder", "update", "query", "model", "exports", "vectorizer")
    ]
    assert [module for module in users if naming.search(SOURCES[module])] == []


def test_writing_an_index_needs_nothing_of_queries():
    writers = [module for module in PATHS if layer_of(module) in ("builder", "update")]
    assert [module for module in writers if "query" in map(layer_of, OWN_IMPORTS[module])] == []


def test_the_wheel_holds_every_package():
    # An editable install finds a package that the list leaves out, so no other test would miss it.
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = {".".join(path.parent.relative_to(ROOT).parts) for path in (ROOT / "substrindex").rglob("*.py")}
    assert found == {name for name in listed if name.split(".")[0] == "substrindex"}
