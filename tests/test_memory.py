"""A memory limit moves arrays to disk and cuts the work smaller, and changes nothing else."""

import gc
import math

import numpy as np
import pytest

import substrindex
from substrindex import LimitError, OptionError
from substrindex.builder import resources
from substrindex.corpus.readers.sample import sample_files
from substrindex.options import Options
from substrindex.runtime import limits, space
from substrindex.runtime.space import Space, scratch_file_of
from substrindex.runtime.workers import start_workers
from substrindex.suffixes import insertion, merge, shards, suffix_array

DOCUMENTS = list(substrindex.read(*sample_files()))[::6]
RECIPES = {
    "default": {},
    "paper": {"paper": True, "view": ["adjacent", "sentence"], "clusters": 20, "rank": 16},
    "words": {"unit": "word", "view": ["adjacent", "document"]},
}


def corpus_for(options):
    if options.get("unit") == "word":
        return [document._replace(text=" ".join(document.text)) for document in DOCUMENTS]
    return DOCUMENTS


def cramp(monkeypatch):
    """Put every array in a file, and sort in many shards. Returns the list of the files that get mapped."""
    mapped, map_scratch = [], space._map_scratch
    monkeypatch.setattr(space, "_map_scratch", lambda path, *rest: mapped.append(path) or map_scratch(path, *rest))
    monkeypatch.setattr(space, "_SMALL", 64)
    monkeypatch.setattr(resources, "_RESIDENT_SHARE", 0)
    monkeypatch.setattr(suffix_array, "_LARGEST_SHARD", 3000)
    monkeypatch.setattr(merge, "_RANGE", 1000)
    return mapped


@pytest.mark.parametrize("name", RECIPES)
def test_a_build_and_an_addition_through_disk_give_the_same_bytes(name, tmp_path, monkeypatch):
    options = RECIPES[name]
    documents = corpus_for(options)

    def stages(path, **running):
        substrindex.build(documents[:-2], path, **options, **running)
        built = path.read_bytes()
        substrindex.add(documents[-2:], path, **running)
        return built, path.read_bytes()

    roomy = stages(tmp_path / "roomy.h5")
    mapped = cramp(monkeypatch)
    assert stages(tmp_path / "cramped.h5", memory="768M", threads=3) == roomy
    assert len(mapped) > 30
    assert sorted(path.name for path in tmp_path.iterdir()) == ["cramped.h5", "roomy.h5"]


def test_64_bit_positions_give_the_same_answers(tmp_path, monkeypatch):
    def answers(path):
        substrindex.build(DOCUMENTS[:-1], path, view="adjacent")
        index = substrindex.add(DOCUMENTS[-1:], path)
        return [index.query(string).as_dict() for string in ("の", "である", DOCUMENTS[0].text[:9], "未知の語")]

    narrow = answers(tmp_path / "32.h5")
    cramp(monkeypatch)
    for module in (shards, insertion):
        monkeypatch.setattr(module, "position_type", lambda _: np.int64)
    assert answers(tmp_path / "64.h5") == narrow
    assert substrindex.open(tmp_path / "64.h5").stored_view().text.tree.slots.dtype == np.int64


def test_arrays_go_to_files_once_memory_is_full_and_the_files_go_with_them(tmp_path):
    room = Space(resident=3 << 20, folder=tmp_path)
    first, second = room.zeros(2 << 20, np.uint8), room.zeros((1 << 18, 2), np.float32)
    assert [scratch_file_of(array) is not None for array in (first, second, second[5:, 0])] == [False, True, True]
    assert not second.any() and len(list(tmp_path.iterdir())) == 1
    del first, second
    gc.collect()
    assert not list(tmp_path.iterdir())
    assert scratch_file_of(room.zeros(2 << 20, np.uint8)) is None


@pytest.mark.parametrize("resident", [0, 3 << 20, math.inf])
def test_gathered_parts_equal_their_concatenation(resident, tmp_path):
    random = np.random.default_rng(0)
    parts = [random.random((size, 6))[:, ::2] for size in (0, 5, 70_000, 0, 100_000, 3)]
    whole = Space(resident, folder=tmp_path).gather(parts)
    np.testing.assert_array_equal(whole, np.concatenate(parts))
    assert (scratch_file_of(whole) is None) == (resident == math.inf)


def test_no_more_large_blocks_start_than_fit():
    with start_workers(4, space=Space(spare=250)) as workers:
        started = []
        results = workers.each_taking(100, "a test").map(None, started.append, range(9))
        assert all(len(started) <= done + 2 for done, _ in enumerate(results))
        with pytest.raises(LimitError, match=r"needed for a test, .*; raise --memory"):
            workers.each_taking(251, "a test")


def test_a_limit_too_low_for_the_corpus_is_refused_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(resources, "_RESIDENT_SHARE", 0.998)
    with pytest.raises(LimitError, match=r"B of memory is needed for .* leaves .*B; raise --memory"):
        substrindex.build(DOCUMENTS, tmp_path / "index.h5", memory="768M")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "written", ["2G", "2g", "2GB", "2 GiB", "2048M", "2.0G", "２Ｇ", " 2G ", "2147483648", 2 << 30, 2.0**31]
)
def test_sizes_as_people_write_them(written):
    assert Options(memory=written).memory == 2 << 30


@pytest.mark.parametrize("written", ["", "lots", "-2G", "2,5G", "2X", "8", 8, "100M", True, math.nan, math.inf])
def test_a_size_that_is_unclear_or_too_small_is_refused(written):
    with pytest.raises(OptionError, match=r"--memory is .*such as 8G"):
        Options(memory=written)


@pytest.mark.parametrize(
    ("line", "file"),
    [
        ("0::/batch/job/step", "batch/job/memory.max"),
        ("0::/", "memory.max"),
        ("4:memory:/docker/hidden", "memory/memory.limit_in_bytes"),
    ],
)
def test_the_default_follows_the_cgroup_or_any_above_it(line, file, tmp_path, monkeypatch):
    (tmp_path / "own").write_text(f"3:cpu,cpuacct:/other\n{line}\n")
    (tmp_path / "batch/job/step").mkdir(parents=True)
    (tmp_path / "batch/job/step/memory.max").write_text("max\n")
    (tmp_path / "memory").mkdir()
    (tmp_path / file).write_text(f"{1200 << 20}\n")
    monkeypatch.setattr(limits, "_OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(limits, "_CGROUPS", tmp_path)
    assert resources.default_memory() == 900 << 20


def test_the_commands_take_a_limit(run, tmp_path):
    (tmp_path / "lines.txt").write_text(DOCUMENTS[0].text, encoding="utf-8")
    assert run("build", "lines.txt", "--memory", "1G").returncode == 0
    refused = run("add", "lines.txt", "--memory", "8")
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert "with its unit" in refused.stderr
