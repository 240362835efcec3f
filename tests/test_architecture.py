"""Imports point one way."""

import re
from pathlib import Path

PACKAGE = Path(__file__).parent.parent / "substrindex"
LAYERS = [
    {"errors", "arguments", "arrays", "runtime", "spreadsheet"},
    {"store"},
    {"corpus"},
    {"suffixes"},
    {"words"},
    {"embedding"},
    {"options"},
    {"index"},
    {"query"},
    {"builder"},
    {"update"},
    {"api", "verbs"},
    {"exports", "vectorizer", "explorer"},
    {"__init__"},
]
HEIGHT = {name: height for height, names in enumerate(LAYERS) for name in names}
SOURCES = {path.relative_to(PACKAGE): path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.py")}


def test_no_module_imports_from_a_higher_layer():
    upward = [
        (str(path), imported)
        for path, source in SOURCES.items()
        for imported in re.findall(r"^\s*(?:from|import) substrindex[._](\w+)", source, re.M)
        if HEIGHT[imported] > HEIGHT[Path(path.parts[0]).stem]
    ]
    assert upward == []


def test_only_the_store_imports_h5py():
    assert {path.parts[0] for path, source in SOURCES.items() if re.search(r"(import|from) h5py", source)} == {"store"}
