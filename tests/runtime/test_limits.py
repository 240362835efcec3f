import os

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import substrindex
from substrindex import verbs
from substrindex.runtime import limits
from substrindex.runtime.workers import start_workers


@pytest.fixture
def contained(tmp_path, monkeypatch):
    def contain(line, files):
        for name, text in {"own": line, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text + "\n")
        monkeypatch.setattr(limits, "_OWN_CGROUPS", tmp_path / "own")
        monkeypatch.setattr(limits, "_CGROUPS", tmp_path)
        limits._cpu_quotas.cache_clear()

    yield contain
    limits._cpu_quotas.cache_clear()


@pytest.mark.parametrize(
    ("line", "files", "cores"),
    [
        ("0::/a/b", {"a/b/cpu.max": "max 100000", "a/cpu.max": "250000 100000"}, 3),
        ("0::/", {"cpu.max": "max 100000"}, 64),
        ("3:cpu,cpuacct:/a", {"cpu,cpuacct/cpu.cfs_quota_us": "500", "cpu,cpuacct/cpu.cfs_period_us": "1000"}, 1),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "1000"}, 64),
    ],
)
def test_threads_follow_the_cpu_quota(contained, monkeypatch, line, files, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    contained(line, files)
    assert limits.available_cores() == cores


def test_verbs_keep_to_the_containers_memory(contained, tmp_path):
    contained("0::/", {"memory.max": "1000000"})
    with pytest.raises(substrindex.LimitError, match="PLSI needs"):
        verbs.build(path=tmp_path / "verbs.h5")


def test_overlapping_builds_share_the_blas_limit():
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    with threadpool_limits(2, "blas"):
        before, first, second = threads(), start_workers(1), start_workers(1)
        first.__enter__()
        with second:
            first.__exit__(None, None, None)
            assert threads() <= {1}
        assert threads() == before
