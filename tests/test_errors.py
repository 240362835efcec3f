"""The install command of a missing extra."""

import shlex
import sys
from pathlib import Path

import pytest

from substrindex.errors import missing_extra

DECLARED = ["numpy>=2", 'starlette>=0.47; extra == "explorer"', 'uvicorn; extra == "explorer"', 'mypy; extra == "lint"']


@pytest.mark.parametrize(
    ("extra", "arguments"),
    [("explorer", ["starlette>=0.47", "uvicorn"]), ("newer", ["--editable", f"{Path(__file__).parent.parent}[newer]"])],
)
def test_the_command_installs_the_extra_for_this_interpreter(monkeypatch, extra, arguments):
    monkeypatch.setattr("importlib.metadata.requires", lambda name: DECLARED)
    _, command = str(missing_extra("serve", extra)).split("run: ")
    assert shlex.split(command) == [sys.executable, "-m", "pip", "install", *arguments]
