import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

import substrindex
from substrindex.corpus.readers.sample import sample_files

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def sample_index(tmp_path_factory):
    return substrindex.build(substrindex.read(*sample_files()), tmp_path_factory.mktemp("sample") / "sample.h5")


@pytest.fixture
def run(tmp_path):
    """Runs the command in the test's own folder: `run("query", "x", input="...", env={...})`."""

    def command(*arguments, input="", env=None, **options):
        options = {"cwd": tmp_path, "capture_output": True, "encoding": "utf-8", "timeout": 300} | options
        line = [sys.executable, "-m", "substrindex_cli", *map(str, arguments)]
        return subprocess.run(line, input=input, env=os.environ | (env or {}), check=False, **options)

    return command
