"""The benchmarks have one entry point."""

import subprocess
import sys
from pathlib import Path


def benchmarks(*arguments):
    line = [sys.executable, "-m", "benchmarks", *arguments]
    return subprocess.run(line, cwd=Path(__file__).parent.parent, capture_output=True, encoding="utf-8", check=False)


def test_each_is_listed_with_a_summary():
    listed = dict(line.split(maxsplit=1) for line in benchmarks().stdout.splitlines()[2:])
    assert listed["score"].startswith("Scores an index")
    assert "shared" not in listed


def test_one_is_run_by_name_with_its_own_arguments():
    assert "python -m benchmarks degenerate" in benchmarks("degenerate", "--help").stdout
    assert "there is no benchmark 'nothing'" in benchmarks("nothing").stderr
