import errno
import io
import json
import subprocess
import sys

import pytest

import substrindex
from substrindex.exports import FORMATS


@pytest.mark.parametrize("to", FORMATS)
def test_an_earlier_export_is_replaced_and_nothing_else_is_left(word_index, tmp_path, to):
    substrindex.export(word_index, tmp_path / "out", to=to)
    files = substrindex.export(word_index, tmp_path / "out", to=to, vocabulary=["Lyon"]).files
    written = [path for path in tmp_path.rglob("*") if path != tmp_path / "out" or path.is_file()]
    assert sorted(map(str, written)) == sorted(files)
    everything = b"".join(path.read_bytes() for path in written)
    assert b"Lyon" in everything
    assert b"Paris" not in everything


def test_no_other_file_is_replaced(word_index, tmp_path):
    (tmp_path / "words").write_text("Ann\t3\n")
    (tmp_path / "corpus").write_text("Ann saw Paris\n")
    (tmp_path / "link").symlink_to(word_index.path)
    refusals = {
        "words": "also an input",
        "link": "also an input",
        "corpus": "no export",
        "no/x": "folder does not exist",
    }
    for name, message in (refusals | {".": "a folder", "x.gz": "not compressed"}).items():
        with pytest.raises(substrindex.StoreError, match=message):
            substrindex.export(word_index, tmp_path / name, to="mkcls", vocabulary=tmp_path / "words")
    assert (tmp_path / "words").read_text() + (tmp_path / "corpus").read_text() == "Ann\t3\nAnn saw Paris\n"


def test_a_failure_keeps_both_earlier_files(word_index, tmp_path, monkeypatch):
    def full_disk(listing, out):
        out.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    substrindex.export(word_index, tmp_path, to="projector")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    monkeypatch.setitem(FORMATS["projector"].write, "metadata.tsv", full_disk)
    with pytest.raises(substrindex.StoreError, match="No space"):
        substrindex.export(word_index, tmp_path, to="projector", vocabulary=["Ann"])
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("out", "options", "message"),
    [
        (io.BytesIO(), {"to": "glove"}, "choose from brown"),
        (io.BytesIO(), {"to": "projector"}, "name a folder"),
        (io.BytesIO(), {"to": "csv", "clusters": 9}, "from 1 to 8"),
        (io.StringIO(), {"to": "csv"}, '"wb"'),
    ],
)
def test_bad_options_are_refused(word_index, out, options, message):
    with pytest.raises(substrindex.OptionError, match=message):
        substrindex.export(word_index, out, **options)


def test_the_command_writes_utf8_to_stdout_and_the_tally_to_stderr(run, word_index):
    arguments = "export", "-i", word_index.path, "--to", "mkcls", "--vocabulary", "-"
    done = run(*arguments, input="𓀀\nＡｎｎ\n", env={"PYTHONIOENCODING": "cp932"})
    assert done.stdout == f"𓀀\t8\nＡｎｎ\t{word_index.lookup('Ann', view='adjacent').cluster}\n"
    assert "1 stored, 0 projected, 0 composed, 1 unknown" in done.stderr


def test_json_gives_the_entries_or_with_a_file_the_summary(run, word_index):
    arguments = "export", "-i", word_index.path, "--to", "word2vec", "--json"
    entries = list(map(json.loads, run(*arguments).stdout.splitlines()))
    assert entries[0]["vector"] == pytest.approx(word_index.vectors([entries[0]["string"]])[0], abs=1e-6)
    summary = json.loads(run(*arguments, "-o", "v.txt").stdout)
    assert (summary["strings"], summary["files"]) == (len(entries), ["v.txt"])


def test_the_help_names_every_format(run):
    words = run("export", "--help").stdout.replace("-\n", "-").replace(",", " ").replace(".", " ")
    assert [name for name in FORMATS if name not in "".join(words.split())] == []


def test_a_reader_that_stops_early_gets_no_traceback(sample_index):
    line = [sys.executable, "-m", "substrindex_cli", "export", "-i", sample_index.path, "--to", "word2vec"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().split()[0].isdigit()
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize(
    ("to", "theirs"), [("mkcls", "Ann\t3\n"), ("brown", "01\tAnn\t3\n"), ("word2vec", "1 1\nAnn 0.500000\n")]
)
def test_a_file_that_only_looks_like_an_export_takes_force(word_index, tmp_path, to, theirs):
    (out := tmp_path / "out").write_text(theirs)
    with pytest.raises(substrindex.StoreError, match="--force"):
        substrindex.export(word_index, out, to=to)
    assert (out.read_text(), list(tmp_path.iterdir())) == (theirs, [out])
    substrindex.export(word_index, out, to=to, force=True)
    assert "Paris" in out.read_text()


def test_an_edited_export_is_kept_and_an_unmarked_equal_one_is_no_obstacle(word_index, tmp_path):
    substrindex.export(word_index, out := tmp_path / "out", to="mkcls")
    (tmp_path / "copy").write_bytes(out.read_bytes())
    substrindex.export(word_index, tmp_path / "copy", to="mkcls")
    out.write_bytes(out.read_bytes() + b"mine\t1\n")
    with pytest.raises(substrindex.StoreError, match="edited"):
        substrindex.export(word_index, out, to="mkcls")


@pytest.mark.parametrize("name", ["log", "/dev/stdout"])
def test_a_file_that_the_shell_appends_to_is_appended_to(run, word_index, tmp_path, name):
    (tmp_path / "log").write_text("earlier\t1\n")
    with (tmp_path / "log").open("a") as log:
        run("export", "-i", word_index.path, "--to", "mkcls", "-o", name, capture_output=False, stdout=log)
    expected = io.BytesIO()
    substrindex.export(word_index, expected, to="mkcls")
    assert (tmp_path / "log").read_bytes() == b"earlier\t1\n" + expected.getvalue()


def test_a_damaged_index_exports_nothing(word_index, tmp_path):
    data = bytearray(word_index.path.read_bytes())
    data[data.index(word_index.stored_view("adjacent").labels.tobytes())] ^= 1
    (tmp_path / "damaged.h5").write_bytes(data)
    with pytest.raises(substrindex.StoreError, match="damaged"):
        substrindex.export(tmp_path / "damaged.h5", io.BytesIO(), to="mkcls")
