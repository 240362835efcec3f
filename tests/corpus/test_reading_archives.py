"""Archives give what their folders give, and Word files what their pages show."""

import gzip
import io
import shutil
import tarfile
import zipfile
from pathlib import Path

import docx
import pandas as pd
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from substrindex.corpus.readers import archives
from substrindex.corpus.readers.corpus import read
from substrindex.errors import InputError

pytestmark = pytest.mark.usefixtures("in_empty_folder")


def packed(name, files, method=zipfile.ZIP_DEFLATED):
    if name.endswith(".zip"):
        with zipfile.ZipFile(name, "w", method) as archive:
            for inner, content in files.items():
                archive.writestr(inner, content)
        return Path(name)
    with tarfile.open(name, "w" if name.endswith(".tar") else "w:gz") as archive:
        for inner, content in files.items():
            entry = tarfile.TarInfo(inner)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return Path(name)


def texts(path, **options):
    return [document.text for document in read(path, **options)]


def word_file():
    def run(text, properties=""):
        return f"<w:r>{properties}<w:t>{text}</w:t></w:r>"

    document = docx.Document()
    document.add_paragraph("一\t二\n三")
    document.add_paragraph()
    document.add_table(1, 2).cell(0, 0).merge(document.tables[0].cell(0, 1)).text = "表"
    marked = (
        f"<w:r><w:ruby><w:rt>{run('としょ')}</w:rt><w:rubyBase>{run('図書')}</w:rubyBase></w:ruby></w:r>"
        f"<w:del>{run('室')}</w:del><w:ins>{run('館')}</w:ins>{run('隠す', '<w:rPr><w:vanish/></w:rPr>')}"
        f"<w:r><w:pict><w:txbxContent><w:p>{run('枠')}</w:p></w:txbxContent></w:pict></w:r>"
        f"<w:sdt><w:sdtContent>{run('へ')}</w:sdtContent></w:sdt>"
    )
    document.element.body.append(parse_xml(f"<w:p {nsdecls('w')}>{marked}</w:p>"))
    notes = f"<w:footnotes {nsdecls('w')}><w:footnote><w:p>{run('注')}</w:p></w:footnote></w:footnotes>"
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, notes.encode())
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    document.save(out := io.BytesIO())
    return out.getvalue()


def test_a_word_file(saved):
    path = saved("a.docx", word_file())
    assert list(read(path)) == [("一\t二\n三\n表\n図書館へ\n枠\n注", "a.docx", "")]
    assert texts(path, documents="blank-line") == ["一\t二\n三", "表", "図書館へ", "枠", "注"]
    with pytest.raises(InputError, match=r"^b.docx: .*damaged"):
        texts(saved("b.docx", packed("b.zip", {"a.txt": b"a"}).read_bytes()))


@pytest.mark.parametrize(("kind", "suffix"), [("zip", "zip"), ("tar", "tar"), ("gztar", "tgz"), ("xztar", "tar.xz")])
def test_an_archive_is_read_as_its_folder(kind, suffix, saved):
    for name in ("b.txt", "a.txt", "a/猫.txt", "a/.DS_Store", "__MACOSX/a", "index.h5"):
        saved(f"in/{name}", name)
    saved("in/c.csv.gz", gzip.compress("text\n犬\n".encode()))
    saved("in/d.docx", word_file())
    pd.DataFrame({"text": ["鳥"]}).to_excel("in/e.xlsx")
    pd.DataFrame({"text": ["魚"]}).to_parquet("in/f.parquet")
    path = Path(shutil.make_archive("packed", kind, ".", "in")).rename(f"all.{suffix}")
    unpacked, found = (list(read(each, attribute=["file", "folder"])) for each in ("in", path))
    assert found == unpacked and len(found) == 7
    assert [each.attributes for each in found] == [each.attributes for each in unpacked]
    assert [each.file for each in found] == [f"{path}/{each.file}" for each in unpacked]


def test_a_large_tar_is_streamed_in_its_own_order(monkeypatch):
    path = packed("a.tgz", {"c.txt": b"c", "b.txt": b"b", "d.docx": word_file(), "a.txt": b"a"})
    assert [text[0] for text in texts(path)] == list("abc一")
    monkeypatch.setattr(archives, "_MOST_SORTED", 1)
    assert [text[0] for text in texts(path)] == list("cb一a")


def test_names_as_japanese_windows_zips_them():
    path = packed("a.zip", {"xx\\yy.txt": "猫".encode("cp932")})
    path.write_bytes(path.read_bytes().replace(b"xx\\yy", "表\\猫".encode("cp932")))
    [document] = read(path, encoding="shift_jis", attribute="folder")
    assert (document, document.attributes) == (("猫", "猫.txt", ""), {"folder": "表"})


@pytest.mark.parametrize("name", ["a.zip", "a.tgz"])
@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"b.txt": b"a\n\xff"}, "/b.txt, line 2: not UTF-8"),
        ({"b.zip": b"PK"}, "/b.zip: an archive inside an archive"),
        ({".hidden": b"a"}, ": the archive holds no files"),
        ({"b.txt": b"a" * 17_000_000}, ": it expands past the limit of 100 times"),
        ({"b.txt.gz": gzip.compress(b"a" * 17_000_000)}, ": it expands past the limit of 100 times"),
    ],
)
def test_what_an_archive_may_not_hold(name, files, message):
    with pytest.raises(InputError, match=f"^{name}{message}"):
        texts(packed(name, files))


def test_a_zip_method_that_cannot_be_bounded_is_refused():
    with pytest.raises(InputError, match="unpack it"):
        texts(packed("a.zip", {"a.txt": b"a"}, zipfile.ZIP_BZIP2))


@pytest.mark.parametrize("name", ["a.zip", "a.tar", "a.tgz"])
def test_a_cut_or_damaged_archive_never_gives_its_first_files_alone(name):
    whole = packed(name, {"a.txt": b"a", "b.txt": b"b"}).read_bytes()
    step = 128 if name == "a.tar" else 3
    for at in range(0, min(len(whole), 2048), step):
        for content in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            Path(name).write_bytes(content)
            try:
                assert len(texts(name)) == 2
            except InputError as error:
                assert str(error).startswith(name)
