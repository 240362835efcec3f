import errno
import fcntl
import os
import resource
import signal
import stat
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import h5py
import pytest
from texts import JAPANESE, assert_refused, records

import substrindex

OTHER = [text.replace("家康", "秀忠") for text in JAPANESE]
SIGNALLED_BUILD = """
import contextlib, os, sys
from substrindex_cli import main
from substrindex_cli import changes
stage, number = sys.argv.pop(1), int(sys.argv.pop(1))
changes.showing_progress = lambda: contextlib.nullcontext(
    lambda name, *_: name.startswith(stage) and os.kill(os.getpid(), number)
)
main.main()
"""


@pytest.fixture
def path(tmp_path):
    return substrindex.build(JAPANESE, tmp_path / "index.h5").path


def names(folder):
    return sorted(each.name for each in folder.iterdir())


def signalled_build(path, stage, number):
    line = [sys.executable, "-c", SIGNALLED_BUILD, stage, str(int(number)), "build", "-", "-o", path]
    return subprocess.run(
        line,
        input="".join(OTHER),
        capture_output=True,
        encoding="utf-8",
        timeout=300,
        check=False,
        # A background job, or one under nohup, inherits them ignored.
        preexec_fn=lambda: [
            signal.signal(each, signal.SIG_DFL) for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
        ],
    )


def test_killed_builds_leave_the_old_index_and_no_pile(path):
    before = path.read_bytes()
    for stage in ("Sorting", "Writing"):
        assert signalled_build(path, stage, signal.SIGKILL).returncode == -signal.SIGKILL
        assert path.read_bytes() == before
        assert len(list(path.parent.rglob("new"))) == 1
    assert substrindex.build(OTHER, path).count("秀忠") == 3
    assert names(path.parent) == ["index.h5"]


@pytest.mark.parametrize(
    ("number", "stage"), [(signal.SIGINT, "Projecting"), (signal.SIGTERM, "Grouping"), (signal.SIGHUP, "Reading")]
)
def test_an_interrupted_build_cleans_up_quietly(path, number, stage):
    before = path.read_bytes()
    result = signalled_build(path, stage, number)
    assert (result.returncode, result.stderr.strip()) == (128 + number, "")
    assert (path.read_bytes(), names(path.parent)) == (before, ["index.h5"])


@pytest.mark.parametrize("share", [0.001, 0.5, 0.999])
def test_a_full_disk_is_refused_and_leaves_the_old_index(path, run, share):
    before = path.read_bytes()
    limit = int(share * len(before))
    result = run(
        *("build", "-", "-o", path, "--documents", "blank-line"),
        input="\n\n".join(JAPANESE),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert_refused(result, "index.h5", "cannot be written", "-o")
    assert (path.read_bytes(), names(path.parent)) == (before, ["index.h5"])


def test_a_disk_that_fills_as_hdf5_closes_the_file_is_refused(path, monkeypatch):
    close = h5py.File.close

    def close_on_a_full_disk(root):
        written = bool(root) and root.mode == "r+"
        close(root)
        if written:
            raise RuntimeError("file write failed: errno = 28")

    monkeypatch.setattr(h5py.File, "close", close_on_a_full_disk)
    with pytest.raises(substrindex.StoreError, match="cannot be written"):
        substrindex.build(OTHER, path)
    assert (substrindex.open(path).count("家康"), names(path.parent)) == (3, ["index.h5"])


def test_readers_see_one_whole_index_at_every_stage_of_a_rebuild(path):
    early, seen = substrindex.open(path), []
    answer = early.query("家康")

    def read(*_):
        with substrindex.open(path) as index:
            seen.append(index.query("家康") == answer)

    substrindex.build(OTHER, path, progress=read)
    assert set(seen) == {True}
    assert early.query("家康") == answer
    early.verify()
    assert substrindex.open(path).counts(["家康", "秀忠"]).tolist() == [0, 3]


def test_a_second_writer_waits_its_turn(path):
    started, waiting = threading.Event(), threading.Event()

    def hold(*_):
        started.set()
        assert waiting.wait(60)

    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(substrindex.build, JAPANESE[:2], path, progress=hold)
        assert started.wait(60)
        second = substrindex.build(OTHER, path, progress=lambda stage, *_: "Waiting" in stage and waiting.set())
        first.result().verify()
    second.verify()
    assert (substrindex.open(path).count("秀忠"), names(path.parent)) == (3, ["index.h5"])


def test_a_file_system_without_locks(path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(fcntl, "flock", refuse)
    assert (substrindex.build(OTHER, path).count("秀忠"), names(path.parent)) == (3, ["index.h5"])


def test_a_query_takes_no_lock_and_needs_no_right_to_write(path, run):
    with path.open("rb") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        path.chmod(0o444)
        path.parent.chmod(0o555)
        try:
            assert records(run("query", "家康", "--json", "-i", path))[0]["count"] == 3
        finally:
            path.parent.chmod(0o755)


@pytest.mark.skipif(os.geteuid() == 0, reason="root may write anywhere")
def test_a_build_into_a_read_only_folder_is_refused(tmp_path):
    (tmp_path / "shelf").mkdir(mode=0o555)
    with pytest.raises(substrindex.StoreError, match="Permission denied"):
        substrindex.build(JAPANESE, tmp_path / "shelf" / "index.h5")


def test_a_rebuild_keeps_a_link_and_the_permissions(path):
    link = path.with_name("link.h5")
    link.symlink_to(path)
    path.chmod(0o600)
    substrindex.build(OTHER, link)
    assert (link.is_symlink(), stat.S_IMODE(path.stat().st_mode)) == (True, 0o600)
    assert substrindex.open(path).count("秀忠") == 3
