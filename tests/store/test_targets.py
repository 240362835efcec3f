import errno
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from texts import JAPANESE, assert_refused

import substrindex
from substrindex import verbs
from substrindex.store import Store


def test_the_sample_replaces_nothing_of_the_users(tmp_path, run):
    substrindex.build(JAPANESE, tmp_path / "own.h5")
    verbs.build(verbs.sample_path(), tmp_path / "verbs.h5", runs=1, rounds=1)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert_refused(run("build", "-o", "own.h5"), "own.h5", "sample")
    assert_refused(run("verbs", "build", "-o", "verbs.h5"), "verbs.h5", "sample")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_writer_that_waited_looks_again(tmp_path):
    started, waiting, path = threading.Event(), threading.Event(), tmp_path / "index.h5"

    def hold(*_):
        started.set()
        assert waiting.wait(60)

    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(substrindex.build, JAPANESE, path, progress=hold)
        assert started.wait(60)
        with pytest.raises(substrindex.StoreError, match="of your own"):
            substrindex.build(["猫と猫"], path, replace=False, progress=lambda *_: waiting.set())
    assert substrindex.open(path).build_id == first.result().build_id


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "mine"), ConnectionError("mine"), KeyError("mine")])
def test_a_callers_own_error_comes_back_as_it_is(tmp_path, monkeypatch, error):
    def failing(*_):
        raise error

    index, items = substrindex.build(JAPANESE, tmp_path / "index.h5"), lambda: map(failing, [0])
    calls = [
        lambda: substrindex.build(items(), index.path),
        lambda: substrindex.build(items(), index.path, dedupe=True),
        lambda: substrindex.build(JAPANESE, index.path, progress=failing),
        lambda: substrindex.add(items(), index.path),
        lambda: substrindex.export(index, tmp_path / "out", to="csv", vocabulary=items()),
        lambda: verbs.build(items(), tmp_path / "verbs.h5"),
    ]
    for call in calls:
        vars(error).clear()
        with pytest.raises(type(error), match="mine"):
            call()
    vars(error).clear()
    monkeypatch.setattr(Store, "verify", lambda _: pytest.fail("the whole file was read"))
    with pytest.raises(type(error), match="mine"):
        index.counts(items())
