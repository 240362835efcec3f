"""A small call never waits for the compiler. Each test is a fresh process, which says when compiling may end."""

import subprocess
import sys

import pytest

PROLOGUE = """
import gc, os, sys, threading
import substrindex
from substrindex.runtime import kernels

index = substrindex.open(sys.argv[1])
strings = ["京都", "京都の鬱蒼たる寺々", index.concordance("京都")[0].after]
expected = [index.lookup(string) for string in strings]
settings = sys.getswitchinterval(), gc.get_threshold()
compilers, may_compile, load = set(), threading.Event(), kernels._load

def held_back(*arguments):
    compilers.add(threading.current_thread().name)
    assert may_compile.wait(60)
    return load(*arguments)

def ask():
    assert [index.lookup(string) for string in strings] == expected

def finish():
    may_compile.set()
    for thread in set(threading.enumerate()) - {threading.current_thread()}:
        thread.join()

kernels._load, kernels._STEPS_WORTH_COMPILING = held_back, 0
"""
SCRIPTS = {
    "threads": """
threads = [threading.Thread(target=ask) for _ in range(3)]
[thread.start() for thread in threads], ask(), [thread.join() for thread in threads]
assert not kernels._loaded
finish()
assert compilers == {"substrindex compiler"} and set(kernels._loaded) == kernels._requested != set()
assert (sys.getswitchinterval(), gc.get_threshold()) == settings
steps, signatures = kernels._steps_interpreted, [code.signatures for code in kernels._loaded.values()]
ask()
assert (steps, signatures) == (kernels._steps_interpreted, [code.signatures for code in kernels._loaded.values()])
""",
    "a fork": """
ask()
if not os.fork():
    assert (sys.getswitchinterval(), gc.get_threshold()) == settings
    may_compile = threading.Event()
    ask(), finish(), ask()
    os._exit(not kernels._loaded or "MainThread" in compilers)
assert os.wait()[1] == 0
finish()
""",
    "warmed up": """
may_compile.set()
index.warm_up()
steps = kernels._steps_interpreted
ask()
for string in strings:
    index.query(string), index.annotate(string), index.class_features(string), index.vectors([string])
assert kernels._steps_interpreted == steps and compilers == {"MainThread"}
""",
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_calls_are_answered_meanwhile(name, sample_index):
    subprocess.run([sys.executable, "-c", PROLOGUE + SCRIPTS[name], sample_index.path], check=True, timeout=200)
