"""An open file that another program writes over answers as it was opened, or raises StoreError."""

import fcntl
import os
import shutil
import subprocess
import sys

import pytest
from texts import JAPANESE

import substrindex
from substrindex import verbs

READER = """
import subprocess, sys, substrindex
index = substrindex.open(sys.argv[1])
first, copying = index.query("徳川家康"), subprocess.Popen(["cp", sys.argv[2], sys.argv[1]])
try:
    while index.query("徳川家康") == first:
        pass
except substrindex.StoreError as error:
    print(error, copying.wait())
"""


@pytest.fixture
def live(sample_index, tmp_path):
    return shutil.copy(sample_index.path, tmp_path / "live.h5")


@pytest.fixture
def small(tmp_path):
    return substrindex.build(JAPANESE, tmp_path / "small.h5").path


@pytest.fixture(params=["leases", "no leases"])
def either_system(request, monkeypatch):
    if request.param == "no leases":
        monkeypatch.delattr(fcntl, "F_SETLEASE", raising=False)


@pytest.mark.skipif(sys.platform != "linux", reason="it takes a lease")
def test_cp_in_the_middle_of_calls(live, small):
    said = subprocess.check_output([sys.executable, "-c", READER, live, small], text=True, timeout=40)
    assert "written over" in said
    assert said.split()[-1] == "0"


def test_every_call_refuses_after_cp(either_system, live, small):
    index, vectorizer = substrindex.open(live), substrindex.ClassVectorizer(substrindex.open(live)).fit()
    shutil.copyfile(small, live)
    calls = [index.info, index.verify, index.terms, lambda: index.count("家康"), lambda: vectorizer.transform(["家康"])]
    for call in [*calls, lambda: substrindex.export(index, live.with_name("out"), to="csv")]:
        with pytest.raises(substrindex.StoreError, match="written over"):
            call()


def test_a_change_in_place_is_refused(either_system, live):
    index = substrindex.open(live)
    with live.open("r+b") as file:
        file.seek(live.stat().st_size // 2)
        file.write(b"changed!")
    os.utime(live, (1, 1))  # The clock of a file system may not have ticked.
    with pytest.raises(substrindex.StoreError):
        index.count("家康")


def test_what_changes_no_byte_does_no_harm(either_system, live, sample_index):
    index = substrindex.open(live)
    before = index.count("家康")
    copy_again = lambda: shutil.copyfile(sample_index.path, live)  # noqa: E731
    for change in (lambda: os.utime(live, (1, 1)), lambda: live.chmod(0o600), copy_again, live.unlink):
        change()
        assert index.count("家康") == before > 0


def test_a_file_that_its_maker_still_holds_open_is_read(live):
    with live.open("r+b"):
        assert substrindex.open(live).count("家康")


def test_a_verb_store_answers_as_opened(tmp_path):
    verbs.build(path=tmp_path / "verbs.h5", runs=1, rounds=1)
    store = verbs.open(tmp_path / "verbs.h5")
    before = store.query("進行する")
    (tmp_path / "verbs.h5").write_bytes(b"")
    assert store.query("進行する") == before


def test_add_keeps_a_file_that_was_moved_into_place_meanwhile(live, small):
    def move(stage, *_):
        if stage == "Reading" and small.exists():
            small.replace(live)

    with pytest.raises(substrindex.StoreError, match="nothing was added"):
        substrindex.add(["新しい文書。"], live, progress=move)
    assert substrindex.open(live).info().documents == len(JAPANESE)
