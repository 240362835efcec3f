"""A written file is no more readable than its sources, and a replaced one keeps its owner."""

import os
import shutil
import stat

import pytest
from texts import JAPANESE

import substrindex
from substrindex import verbs
from substrindex.store.replacement import replacing

as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root may give files away")


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def file(path, bits, group=-1, text=JAPANESE[0]):
    path.write_text(text, encoding="utf-8")
    os.chown(path, -1, group)
    path.chmod(bits)
    return path


def written(path, *sources):
    with replacing(path, sources) as new:
        new.write_text("new")
    return path


@pytest.mark.parametrize(
    ("sources", "old", "expected"),
    [
        ([0o644], None, 0o644),
        ([0o666], None, 0o644),
        ([0o640], None, 0o640),
        ([0o604], None, 0o600),
        ([0o644, 0o400], None, 0o600),
        ([0o644], 0o664, 0o664),
        ([0o644], 0o600, 0o600),
        ([0o600], 0o644, 0o600),
    ],
)
def test_the_mode_is_the_narrowest(tmp_path, sources, old, expected):
    if old:
        file(tmp_path / "out", old)
    assert mode(written(tmp_path / "out", *(file(tmp_path / str(bits), bits) for bits in sources))) == expected


def test_a_private_folder_counts_unless_it_holds_the_result_too(tmp_path):
    (tmp_path / "home").mkdir(0o700)
    source = file(tmp_path / "home" / "corpus", 0o644)
    assert [mode(written(folder / "out", source)) for folder in (tmp_path, source.parent)] == [0o600, 0o644]


def test_a_pipe_makes_a_new_file_private_and_leaves_an_old_one_as_it_is(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    assert [mode(written(path, pipe)) for path in (tmp_path / "new", file(tmp_path / "old", 0o644))] == [0o600, 0o644]


@as_root
def test_only_a_group_that_reads_every_source_reads_the_result(tmp_path):
    one, other = file(tmp_path / "one", 0o640, 2345), file(tmp_path / "other", 0o640, 3456)
    assert (mode(out := written(tmp_path / "out", one)), out.stat().st_gid) == (0o640, 2345)
    assert mode(written(tmp_path / "both", one, other)) == mode(written(out, other)) == 0o600


@as_root
def test_a_replaced_file_keeps_its_owner_and_group(tmp_path):
    os.chown(file(tmp_path / "out", 0o640), 1234, 2345)
    status = written(tmp_path / "out").stat()
    assert (status.st_uid, status.st_gid, stat.S_IMODE(status.st_mode)) == (1234, 2345, 0o640)


def test_every_writer_follows_its_sources(tmp_path, run):
    private = file(tmp_path / "private.txt", 0o600, text="\n".join(JAPANESE))
    index = substrindex.build([private, "猫"], tmp_path / "index.h5")
    assert mode(substrindex.build(JAPANESE[:2], tmp_path / "grown.h5").path) == 0o644
    substrindex.add(private, tmp_path / "grown.h5")
    substrindex.export(index, tmp_path / "classes", to="mkcls", vocabulary=["家康"])
    with (tmp_path / "redirected").open("w") as out:
        run("export", "-i", index.path, "--vocabulary", "-", input="家康", capture_output=False, stdout=out)
    lexicon = shutil.copyfile(verbs.sample_path("lexicon"), tmp_path / "lexicon.tsv")
    lexicon.chmod(0o600)
    verbs.build(verbs.sample_path(), tmp_path / "verbs.h5", lexicon=verbs.read_lexicon(lexicon), runs=1, rounds=1)
    assert {path.name: mode(path) for path in tmp_path.iterdir() if mode(path) != 0o600} == {}
