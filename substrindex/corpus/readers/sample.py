"""The bundled sample: model-written Japanese encyclopedia articles."""

from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path


def sample_files() -> list[Path]:
    return sorted(Path(str(files("substrindex_fixtures") / "sample")).glob("*.jsonl"))


def is_sample(paths: Iterable[Path]) -> bool:
    return sorted(path.resolve() for path in paths) == [path.resolve() for path in sample_files()]
