import subprocess
import sys
from pathlib import Path

import h5py
import pytest
from stages import MODES
from texts import ENGLISH, JAPANESE, assert_refused, records

import substrindex
from substrindex.corpus.readers.sample import sample_files


@pytest.fixture
def path(tmp_path):
    return substrindex.build(JAPANESE, tmp_path / "substrindex.h5").path


@pytest.mark.parametrize(("unit", "mode"), [("char", "compiled"), ("word", "interpreted")])
def test_damage_gives_an_answer_or_an_error_and_verify_finds_it(unit, mode, tmp_path):
    articles = [document.text[:300] for document in substrindex.read(*sample_files()) if "家康" in document.text]
    texts = JAPANESE + articles[:8] if unit == "char" else ENGLISH
    index = substrindex.build(texts, tmp_path / "index.h5", unit=unit, view="blend")
    line = [sys.executable, Path(__file__).with_name("damage.py"), index.path, mode, str(MODES.index(mode)), "1"]
    result = subprocess.run(line, capture_output=True, encoding="utf-8", check=False)
    assert result.returncode == 0, result.stderr[-3000:]
    *faults, tried = result.stdout.splitlines()
    assert faults == []
    assert int(tried) > 60


def test_missing_cut_foreign_and_newer_files_are_refused(path, tmp_path):
    (tmp_path / "cut.h5").write_bytes(path.read_bytes()[:-100])
    (tmp_path / "empty.h5").touch()
    with h5py.File(tmp_path / "foreign.h5", "w") as root:
        root["text"] = [1, 2]
    path.open("r+b").close()  # It waits for the lease without the GIL, which h5py would hold.
    with h5py.File(path, "r+") as root:
        root.attrs["format_version"] = 99
    causes = {"no.h5": "no such file", "cut.h5": "cut short", "empty.h5": "not an index", "foreign.h5": "not an index"}
    for name, cause in (causes | {path.name: "upgrade", ".": "cannot be read"}).items():
        with pytest.raises(substrindex.StoreError, match=cause):
            substrindex.open(tmp_path / name)


def test_the_command_finds_a_flipped_byte(path, run):
    assert records(run("info", "--verify", "--json"))[0]["verified"]
    with h5py.File(path) as root:
        offset = root["views/blend/vectors/fine/codes"].id.get_offset()
    content = bytearray(path.read_bytes())
    content[offset] ^= 1
    path.write_bytes(content)
    assert_refused(run("info", "--verify"), path.name, "views/blend/vectors", "build")


def test_a_cut_index_can_be_built_again_as_its_error_advises(path):
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(substrindex.StoreError, match="remove it"):
        substrindex.open(path)
    path.unlink()
    assert substrindex.build(JAPANESE, path).count("家康") == 3
