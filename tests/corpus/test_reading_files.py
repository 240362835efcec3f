"""Compression, encodings, line ends, folders and stdin."""

import bz2
import gzip
import io
import lzma
import os
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest

from substrindex.corpus.documents import Document
from substrindex.corpus.readers.choices import FORMAT_NAMES
from substrindex.corpus.readers.corpus import read
from substrindex.corpus.readers.files import open_text, read_lines
from substrindex.corpus.readers.formats import FORMATS
from substrindex.errors import InputError, OptionError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

COMPRESSORS = {".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress, ".zst": zstd.compress}
TEXT = "猫が眠る。\n犬が走る。"


pytestmark = pytest.mark.usefixtures("in_empty_folder")


@pytest.fixture
def stdin(monkeypatch):
    return lambda data: monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data))))


def saved(name, data=b"x"):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    return path


def texts(*paths, **options):
    return [document.text for document in read(*paths, **options)]


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_every_part_of_a_compressed_file_is_read(suffix):
    parts = [COMPRESSORS[suffix](row.encode()) for row in ("text\n猫\n", "犬\n")]
    assert texts(saved(f"a.CSV{suffix.upper()}", b"".join(parts))) == ["猫", "犬"]


@pytest.mark.parametrize("suffix", COMPRESSORS)
@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:-5], lambda data: data[: len(data) // 2], lambda data: b"plain text, only named so"],
    ids=["end", "half", "foreign"],
)
def test_a_damaged_archive_is_refused(suffix, damage):
    data = COMPRESSORS[suffix]("".join(f"{i * i}\n" for i in range(3000)).encode())
    with pytest.raises(InputError, match=f"^a.txt{suffix}: cut short"):
        texts(saved(f"a.txt{suffix}", damage(data)))


@pytest.mark.parametrize("name", ["a.tar.gz", "a.zip", "a.xlsx"])
def test_a_container_is_not_taken_for_text(name):
    with pytest.raises(InputError, match="not what its suffix says"):
        texts(saved(name, gzip.compress(b"a.txt\0\0\0text")))


@pytest.mark.parametrize("encoding", ["shift_jis", "euc-jp", "utf-16", "utf-16-le", "utf-16-be"])
def test_other_encodings_need_the_flag(encoding):
    path = saved("a.txt", TEXT.encode(encoding))
    assert texts(path, encoding=encoding) == [TEXT]
    with pytest.raises(InputError, match=r"^a.txt, line 1: .*--encoding"):
        texts(path)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["only ASCII here", "あいう\nえお", "a\r\n"])
def test_utf16_that_is_also_valid_utf8_is_refused(text, encoding):
    path = saved("a.txt", text.encode(encoding))
    with pytest.raises(InputError, match="--encoding utf-16"):
        texts(path)
    assert "\0" in texts(path, encoding="utf-8")[0]


@pytest.mark.parametrize("text", [TEXT, "ا\u00d8"])
def test_utf16_with_no_bom_needs_its_byte_order(text):
    with pytest.raises(InputError, match="utf-16-le"):
        texts(saved("a.txt", text.encode("utf-16-be")), encoding="utf-16")


@pytest.mark.parametrize("encoding", ["utf-8", "UTF8", "utf-16-le", "utf-16-be"])
def test_a_bom_is_never_text(encoding):
    with open_text(saved("a.txt", f"\ufeff{TEXT}".encode(encoding)), encoding) as stream:
        assert stream.read() == TEXT


@pytest.mark.parametrize("encoding", ["shift_jis", "Shift-JIS", "sjis", "cp932"])
def test_shift_jis_is_what_windows_saves(encoding):
    assert texts(saved("a.txt", "①㈱髙".encode("cp932")), encoding=encoding) == ["①㈱髙"]


@pytest.mark.parametrize("ending", [b"\xff\r\nmore", "猫".encode()[:2]])
def test_a_bad_byte_is_refused_with_its_line(ending):
    path = saved("a.txt.gz", gzip.compress("正しい\ufffd行\r\n".encode() * 5000 + ending))
    with pytest.raises(InputError, match=r"^a.txt.gz, line 5001: not UTF-8"):
        texts(path)


@pytest.mark.parametrize("encoding", ["klingon", "hex", "a\0"])
def test_an_unknown_encoding_is_refused(encoding):
    with pytest.raises(InputError, match=r"unknown encoding.*--encoding"):
        texts(saved("a.txt"), encoding=encoding)


@pytest.mark.parametrize(
    "text", ["𠮷野家 👩‍🔬 葛\U000e0100", "a\0b", "a\0b\nc\0\n!", "\uffff\u2028\x85\x0c\x1ea", " a "]
)
def test_odd_characters_are_text_and_end_no_line(text):
    assert texts(saved("a.txt", text), documents="line") == text.split("\n")


def test_lines_are_numbered_whatever_ends_them():
    assert list(read_lines(saved("a", "\ufeffa\r\n\rb\n\ufeffc"))) == [(1, "a"), (2, ""), (3, "b"), (4, "c")]


def test_plain_text_is_split_as_asked():
    path = saved("folder/a.txt", "一\n二\n\n\u3000\n三\n \n")
    assert list(read(path)) == [Document("一\n二\n\n\u3000\n三", "a.txt")]
    assert texts(path, documents="line") == ["一", "二", "三"]
    assert texts(path, documents="blank-line") == ["一\n二", "三"]


def test_an_empty_file_is_an_empty_document():
    assert list(read(saved("a.txt", ""))) == [Document("", "a.txt")]


def test_one_huge_line_is_read_whole():
    line = "abcde" * 10_000_000
    assert texts(saved("a.txt", line)) == [line]


def test_a_folder_is_read_in_order_of_name_without_its_debris():
    decomposed = unicodedata.normalize("NFD", "が.txt")
    names = ["-", "B.txt", "a/z.txt", "a.txt", "かん.txt", decomposed]
    for name in reversed(names):
        saved(name, name)
    for name in [".DS_Store", ".git/HEAD", "a/._z.txt", "Thumbs.db", "__MACOSX/a", "~$a.csv", "substrindex.h5"]:
        saved(name, b"\xff")
    saved("index", b"\x89HDF\r\n\x1a\n")
    Path("a/loop").symlink_to("..")
    assert texts(".") == names


def test_named_files_keep_their_order_even_if_hidden():
    corpus = read(saved("b", "1"), saved(".a", "2"), "b")
    assert corpus.files == [Path("b"), Path(".a")]
    assert [document.text for document in corpus] == ["1", "2"]
    assert list(corpus) == list(corpus)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_in_another_encoding_gives_a_title_that_can_be_stored():
    assert [document.title for document in read(saved(os.fsdecode(b"\x94.txt")))] == ["\\x94.txt"]


def test_nothing_to_read_is_refused_at_once():
    saved("empty/.hidden")
    Path("links").mkdir()
    Path("links/broken").symlink_to("nowhere")
    for path, message in [
        ("nowhere", "^nowhere: "),
        ("empty", "^empty: "),
        ("links", "^links/broken: "),
        ("", "empty"),
    ]:
        with pytest.raises(InputError, match=message):
            read(path)


@pytest.mark.parametrize(
    ("paths", "options", "message"),
    [
        ([], {}, "one or more paths"),
        ([["a"]], {}, r"read\(\*paths\)"),
        (["a"], {"input_format": "xml"}, "jsonl"),
        (["a"], {"documents": "page"}, "blank-line"),
    ],
)
def test_wrong_arguments_are_refused(paths, options, message):
    with pytest.raises(OptionError, match=message):
        read(*paths, **options)


def test_stdin_is_read_once_and_left_open(stdin):
    stdin('\ufeff{"text": "猫"}\r\n'.encode())
    corpus = read("-")
    assert list(corpus) == [Document("猫")]
    assert not sys.stdin.closed
    with pytest.raises(InputError, match=r"^stdin: .*only once"):
        list(corpus)


def test_a_bad_byte_on_stdin_is_placed_by_the_text_before_it(stdin):
    stdin("猫が".encode() + b"\xff")
    with pytest.raises(InputError, match=r"^stdin, byte 0xff after '猫が': .*--encoding"):
        texts("-")


def test_a_pipe_gives_each_line_as_it_comes(monkeypatch):
    reading_end, writing_end = os.pipe()
    with os.fdopen(reading_end) as pipe, os.fdopen(writing_end, "wb", buffering=0) as writer:
        monkeypatch.setattr(sys, "stdin", pipe)
        writer.write(b"first\n")
        lines = read_lines("-")
        assert next(lines) == (1, "first")
        lines.close()


def test_the_options_name_every_format_and_import_no_reader():
    assert tuple(FORMATS) == FORMAT_NAMES
    heavy = {"numpy", "pyarrow", "h5py", "substrindex.corpus.readers.files"}
    code = f"import sys, substrindex_cli.input_options; print(*{heavy} & set(sys.modules))"
    assert not subprocess.check_output([sys.executable, "-c", code]).strip()


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_padding_between_streams_hides_none_of_them(suffix):
    parts = [COMPRESSORS[suffix](line.encode()) + b"\0" * 70_000 for line in ("一\n", "二\n", "三\n")]
    assert texts(saved(f"a.txt{suffix}", b"".join(parts))) == ["一\n二\n三"]


@pytest.mark.parametrize("suffix", COMPRESSORS)
@pytest.mark.parametrize("at", [0, 1, 12, -6])
def test_a_later_stream_that_is_damaged_is_refused(suffix, at):
    checked = {"options": {zstd.CompressionParameter.checksum_flag: 1}} if suffix == ".zst" else {}
    stream = COMPRESSORS[suffix](TEXT.encode(), **checked)
    later = bytearray(stream)
    later[at] ^= 0x55
    with pytest.raises(InputError, match=f"^a.txt{suffix}.*(damaged|not UTF-8)"):
        texts(saved(f"a.txt{suffix}", stream + later))


def test_zstd_with_its_longest_window():
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 28})
    frame = bytearray(packer.compress(TEXT.encode()) + packer.flush())
    frame[5] = (31 - 10) << 3  # The window's size, as --long=31 declares it. Compressing so would take 2 GB.
    assert texts(saved("a.txt.zst", bytes(frame))) == [TEXT]


@pytest.mark.parametrize(
    ("named", "saved_as", "text"),
    [
        ("euc-kr", "cp949", "똠방각하 도서관"),
        ("gbk", "gb18030", "米饭很香😋"),
        ("gb2312", "gbk", "朱镕基"),
        ("big5", "cp950", "圖書館裏€"),
        ("tis-620", "cp874", "ห้องสมุด…"),
        ("iso-2022-jp", "iso2022_jp_ext", "図書館ｶﾞ"),
    ],
)
def test_an_encoding_means_what_windows_saves(named, saved_as, text):
    path = saved("a.txt", text.encode(saved_as))
    assert texts(path, encoding=named) == [text]
    with pytest.raises(InputError, match=r"--encoding.*(gb18030 or big5.*cp949.*tis-620|iso-2022-jp)"):
        texts(path)


def test_gbk_has_windows_euro():
    assert texts(saved("a.txt", b"5\x80"), encoding="gbk") == ["5€"]


def test_iso_2022_jp_far_into_a_file_is_refused():
    with pytest.raises(InputError, match="--encoding iso-2022-jp"):
        texts(saved("a.txt", ("Received: x\n" * 20_000 + TEXT).encode("iso2022_jp")))


@pytest.mark.parametrize("text", ["\ufeffabc", TEXT * 2])
def test_utf8_is_not_read_as_another_encoding(text):
    with pytest.raises(InputError, match="UTF-8 text, not gbk"):
        texts(saved("a.txt", text), encoding="gbk")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.rtf", "{\\rtf1 a}", "rtf files are not read; save it as"),
        ("a.txt", "{\\rtf1 a}", "RTF is not read; save it as"),
        ("a.pdf", "%PDF-1.4", "pdftotext"),
        ("a", "%PDF-1.4", "PDF is not read.*pdftotext"),
        ("a.xls", "a", "save it as .xlsx"),
        ("a.csv", b"PK\3\4", "zip or office file"),
        ("a.txt", gzip.compress(b"a"), "end its name with .gz"),
        ("a.xml", '<?xml version="1.0"?>\n<a>猫</a>', "XML; pass --input-format html"),
        ("a.ass", "[Script Info]\nTitle: a", "convert them to .srt"),
    ],
)
def test_what_is_not_prose_is_refused_by_name(name, content, message):
    with pytest.raises(InputError, match=f"^{name}: .*{message}"):
        texts(saved(name, content))


def test_a_file_named_twice_is_read_once():
    path = saved("in/a.txt", "猫")
    Path("link.txt").symlink_to(path)
    assert texts(path, "in", path.absolute(), "link.txt") == ["猫"]
