"""Cached machine code is used only while everything that went into it is the same."""

import os
import subprocess
import sys
from typing import NamedTuple

import numpy as np
import pytest

from substrindex.runtime.kernels import cache_key, kernel

KERNELS = """
@kernel()
def inner(pair: Pair):
    return sum([pair.a * WEIGHT + TABLE[i] for i in range(2)]) + LIMITS[1]

@kernel()
def outer(pair):
    return inner(pair) in {"x", "y"}
"""
CONSTANTS = {
    "WEIGHT": 0.5,
    "TABLE": np.arange(2000),
    "LIMITS": (1, 2),
    "Pair": NamedTuple("Pair", [("a", int), ("b", int)]),
}


def key(source=KERNELS, **changes):
    namespace = {"__name__": "example", "kernel": kernel} | CONSTANTS | changes
    exec(source, namespace)
    return cache_key(namespace["outer"])


@pytest.mark.parametrize(
    "change",
    [
        {"WEIGHT": 0.9},
        {"TABLE": np.where(np.arange(2000) == 1000, 0, np.arange(2000))},
        {"LIMITS": (1, 3)},
        {"Pair": NamedTuple("Pair", [("b", int), ("a", int)])},
        {"source": KERNELS.replace("* WEIGHT", "/ WEIGHT")},
        {"source": KERNELS.replace("@kernel()", "@kernel(reorders=True)", 1)},
    ],
)
def test_the_key_follows_what_a_callee_freezes(change):
    assert key(**change) != key()


def test_the_key_ignores_other_edits():
    assert key("# A comment.\nOTHER = 3\n" + KERNELS) == key()


def test_a_constant_of_another_file_reaches_cached_code(tmp_path):
    (tmp_path / "scaling.py").write_text(
        "from constants import WEIGHT\nfrom substrindex.runtime.kernels import compiled, kernel\n"
        "@kernel()\ndef scale(x):\n    return x * WEIGHT\n"
        "print(compiled(scale)(2), len(compiled(scale).stats.cache_hits))"
    )

    def answer(weight):
        (tmp_path / "constants.py").write_text(f"WEIGHT = {weight}")
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-B", "scaling.py"], cwd=tmp_path, env=environment).split()

    assert [answer(3), answer(5), answer(3)] == [[b"6", b"0"], [b"10", b"0"], [b"6", b"1"]]
