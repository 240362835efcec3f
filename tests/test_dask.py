"""A real Dask scheduler and worker processes, on loopback."""

import json
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import distributed
import pytest

import substrindex
from substrindex import OptionError, SchedulerError
from substrindex.corpus.readers.sample import sample_files
from substrindex.runtime import dask_cluster, space
from substrindex.suffixes import merge, suffix_array

DOCUMENTS = list(substrindex.read(*sample_files()))
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def process(*arguments):
    with subprocess.Popen([sys.executable, "-m", "dask", *map(str, arguments)], stderr=subprocess.DEVNULL) as started:
        try:
            yield started
        finally:
            started.kill()


class Cluster:
    def __init__(self, folder, stack):
        self.folder, self.stack, note = folder, stack, folder / "scheduler.json"
        self.scheduler = stack.enter_context(process("scheduler", *LOOPBACK, "--port", 0, "--scheduler-file", note))
        while not (note.exists() and note.read_text().endswith("}")):
            assert self.scheduler.poll() is None
            time.sleep(0.05)
        self.address = json.loads(note.read_text())["address"]
        self.client = stack.enter_context(distributed.Client(self.address, set_as_default=False))

    def start_worker(self, memory_limit=0):
        options = ["--no-nanny", "--nthreads", 1, "--memory-limit", memory_limit, "--local-directory", self.folder]
        return self.stack.enter_context(process("worker", self.address, *LOOPBACK, *options))

    def start_workers(self, count):
        workers = [self.start_worker() for _ in range(count)]
        self.client.wait_for_workers(count, timeout=120)
        return workers


@pytest.fixture
def cluster(tmp_path_factory, monkeypatch):
    # The sample is small, so these make it take the ways of a large corpus.
    monkeypatch.setattr(space, "_SMALL", 1 << 12)
    monkeypatch.setattr(dask_cluster, "_BY_NAME", 1 << 10)
    monkeypatch.setattr(suffix_array, "_LARGEST_SHARD", 20_000)
    monkeypatch.setattr(merge, "_RANGE", 10_000)
    with ExitStack() as stack:
        yield Cluster(tmp_path_factory.mktemp("dask"), stack)


def test_two_workers_give_the_bytes_of_a_local_build_also_when_one_is_killed(cluster, sample_index, tmp_path):
    local, path, first = tmp_path / "local.h5", tmp_path / "index.h5", cluster.start_workers(2)[0]
    substrindex.build(substrindex.read(*sample_files()), path, scheduler=cluster.address)
    assert path.read_bytes() == sample_index.path.read_bytes()
    done = cluster.client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert len(done) == 2 and min(done.values()) > 10

    def kill_midway(stage, done, total):
        if stage == "Projecting (blend)" and done == total // 3:
            first.kill()

    substrindex.build(substrindex.read(*sample_files()), path, scheduler=cluster.address, progress=kill_midway)
    assert path.read_bytes() == sample_index.path.read_bytes()
    assert len(cluster.client.nthreads()) == 1

    local.write_bytes(path.read_bytes())
    substrindex.add(DOCUMENTS[:3], local)
    substrindex.add(DOCUMENTS[:3], path, scheduler=cluster.address)
    assert path.read_bytes() == local.read_bytes()
    assert sorted(each.name for each in tmp_path.iterdir()) == ["index.h5", "local.h5"]


def test_a_build_waits_for_a_worker_and_names_a_lost_scheduler(cluster, tmp_path):
    def progress(stage, done, total):
        if stage == "Waiting for a Dask worker":
            cluster.start_worker()
        if stage == "Merging" and done == 1:
            cluster.scheduler.kill()

    with pytest.raises(SchedulerError, match="scheduler was lost"):
        substrindex.build(DOCUMENTS, tmp_path / "index.h5", scheduler=cluster.address, progress=progress)
    assert not list(tmp_path.iterdir())


def test_a_worker_that_does_not_fit_is_named(cluster, tmp_path, monkeypatch):
    cluster.start_worker("4GB")
    with pytest.raises(SchedulerError, match=r"worker tcp://127.0.0.1:\d+: it cannot see .*a folder that all share"):
        dask_cluster.DaskCluster(cluster.client, None, tmp_path / "a/b/unshared", print).check_workers()
    with pytest.raises(SchedulerError, match=r"limited to 4.0 GB.*--memory-limit 0"):
        dask_cluster.DaskCluster(cluster.client, None, tmp_path, print)._check_limits(3 * 10**9)
    monkeypatch.setattr(dask_cluster, "_VERSION", "99")
    with pytest.raises(SchedulerError, match="install 99 there"):
        substrindex.build(DOCUMENTS, tmp_path / "index.h5", scheduler=cluster.address)


def test_an_address_where_no_scheduler_listens(tmp_path, monkeypatch):
    monkeypatch.setattr(dask_cluster, "_PATIENCE", 1)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(SchedulerError, match="no Dask scheduler answers"):
            substrindex.build(DOCUMENTS, tmp_path / "index.h5", scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}")
    for address in ("", "threads", 8786):
        with pytest.raises(OptionError, match="give its address"):
            substrindex.build(DOCUMENTS, tmp_path / "index.h5", scheduler=address)
    assert not list(tmp_path.iterdir())
