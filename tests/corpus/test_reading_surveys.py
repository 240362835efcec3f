"""Tables as survey tools, pandas and Excel save them. A workbook gives what its CSV gives."""

import csv
import io
import re
import sys
import zipfile
from datetime import datetime

import openpyxl
import pytest

from substrindex.corpus.readers.corpus import read
from substrindex.errors import InputError, SubstrindexError

ANSWERS = ["照明が暗い", "受付が親切、\n速い", "駐車場, 狭い", "特になし"]


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


def rewritten(package, pattern, replacement):
    with zipfile.ZipFile(io.BytesIO(package)) as old, zipfile.ZipFile(out := io.BytesIO(), "w", 8) as new:
        assert any(re.search(pattern, old.read(name).decode()) for name in old.namelist())
        for name in old.namelist():
            new.writestr(name, re.sub(pattern, replacement, old.read(name).decode()))
    return out.getvalue()


@pytest.fixture(params=["csv", "xlsx"])
def table(request, saved):
    def corpus(rows, **options):
        csv.writer(out := io.StringIO()).writerows(rows)
        content = out.getvalue() if request.param == "csv" else workbook(answers=rows)
        return list(read(saved(f"a.{request.param}", content), **options))

    return corpus


def test_titles_blank_rows_labels_and_attributes(table):
    rows = [["調査"], [], ["ID", "ご意見\n(自由)", "点"], [1, ANSWERS[1], 4.5], [], [2, None, 3], [3, 12, None]]
    documents = table(rows, text_field="ご意見 （自由）", attribute="点")
    assert documents == [(ANSWERS[1], "", "1"), ("", "", "2"), ("12", "", "3")]
    assert [(each.row, dict(each.attributes)) for each in documents] == [(4, {"点": "4.5"}), (6, {"点": "3"}), (7, {})]


@pytest.mark.parametrize("header", [["", "回答者", "感想"], ["", "感想"], ["番号", "感想", ""]])
def test_a_header_with_a_blank_cell_is_the_one_listed(table, header):
    rows = [header, *([answer if name == "感想" else at for name in header] for at, answer in enumerate(ANSWERS))]
    with pytest.raises(InputError, match=r"(line|row) 1: no field 'text'; the fields are [^:]*'感想':"):
        table(rows)
    assert [each.text for each in table(rows, text_field="感想")] == ANSWERS


@pytest.mark.parametrize(
    "headers",
    [
        [["ResponseId", "x", "Q1"], ["回答ID", "x", "ご意見"], ['{"ImportId":"_recordId"}', "", '{"ImportId":"QID1"}']],
        [["V1", "V2", "Q1"], ["ResponseID", "ResponseSet", "ご意見"]],
        [["ResponseId", "x", "Q1"], ["回答ID", "x", "ご意見"]],
        [["Respondent ID", "Collector ID", "Q1"], ["", "", "自由回答"]],
        [["respondent_id", "x", "Q1"], ["", "Response", "Open-Ended Response"]],
        [["ResponseId", "x", "Q1"]],
    ],
)
def test_a_survey_tools_further_header_rows_are_no_answers(table, headers):
    rows = headers + [[f"R_{at}", 7, answer] for at, answer in enumerate(ANSWERS)]
    assert [each.text for each in table(rows * 2, text_field="q1")] == ANSWERS * 2


def test_a_table_with_no_header(table):
    rows = [[2, answer] for answer in ANSWERS]
    with pytest.raises(InputError, match=r"if that row is no header.*--text-field 2$"):
        table(rows)
    documents = table(rows, text_field="2", attribute="1")
    assert [(each.text, each.attributes["1"]) for each in documents] == [(answer, "2") for answer in ANSWERS]
    with pytest.raises(InputError, match="no column 3"):
        table(rows, text_field="3")


def test_a_number_never_makes_a_header_an_answer(table):
    rows = [[at, answer] for at, answer in enumerate(ANSWERS)]
    assert [each.text for each in table([["番号", "1"], *rows], text_field="1")] == ANSWERS
    with pytest.raises(InputError, match=r"this row is a header.*--text-field '感想'"):
        table([["番号", "感想"], *rows], text_field="2")


def test_a_workbook_with_several_filled_sheets_asks_which(saved):
    path = saved("a.xlsx", workbook(春=[["text"], ["桜"]], hidden=[["text"], ["裏"]], 秋=[["text"], ["月"]]))
    with pytest.raises(InputError, match=r"several sheets are filled \('春', '秋'\); name one with --sheet"):
        list(read(path))
    assert [each.text for sheet in ("秋", 2, "HIDDEN") for each in read(path, sheet=sheet)] == ["月", "桜", "裏"]
    with pytest.raises(InputError, match="no sheet '冬'; the sheets are"):
        list(read(path, sheet="冬"))


def test_cells_are_what_excel_shows(saved):
    rows = [["text", "value"], *(["一_x000D_\n二", value] for value in (datetime(2020, 4, 1), 0.1 + 0.2, 3.0, True))]
    content = rewritten(workbook(a=rows), r'<dimension ref="[^"]*"', '<dimension ref="A1"')
    content = rewritten(content, "(?<!text)(?<!value)</t>", '</t><rPh sb="0" eb="1"><t>イチ</t></rPh>')
    documents = list(read(saved("a.xlsx", content), attribute="value"))
    assert {each.text for each in documents} == {"一\n二"}
    assert [each.attributes["value"] for each in documents] == ["2020-04-01", "0.3", "3", "TRUE"]


@pytest.mark.parametrize(
    ("pattern", "replacement", "message"),
    [
        ("</sheetData>", "", "damaged"),
        ('<row r="2"', '<row r="2000000"', "more than 1,048,576 rows"),
        ("cat", "cat" * 6_000_000, "expands past the limit of 100 times"),
        ("</styleSheet>", "<a/>" * 2_100_000 + "</styleSheet>", "limit of 2,000,000 tags"),
        ("<worksheet", '<!DOCTYPE a [<!ENTITY a "a">]><worksheet', "damaged"),
    ],
    ids=["broken", "rows", "bytes", "tags", "entities"],
)
def test_a_broken_or_swollen_workbook_is_refused(saved, pattern, replacement, message):
    content = rewritten(workbook(a=[["text"], ["cat"]]), pattern, replacement)
    with pytest.raises(InputError, match=f"^a.xlsx: .*{message}"):
        list(read(saved("a.xlsx", content)))


@pytest.mark.parametrize(("name", "package"), [("a.xlsx", "openpyxl"), ("a.docx", "docx")])
def test_an_office_file_with_a_password_or_without_the_extra(name, package, saved, monkeypatch):
    path = saved(name, b"\xd0\xcf\x11\xe0")
    with pytest.raises(InputError, match="password"):
        list(read(path))
    monkeypatch.setitem(sys.modules, package, None)
    with pytest.raises(SubstrindexError, match="needs the office extra"):
        list(read(path))


def test_rows_of_units_and_totals_are_no_answers(table):
    rows = [["id", "点", "text"], ["", "(1-5)", ""], *([at, 3, answer] for at, answer in enumerate(ANSWERS))]
    rows += [[4, "-", ""], ["合計", 12, ""]]
    assert [each.text for each in table(rows)] == [*ANSWERS, ""]


def test_a_title_or_an_odd_cell_makes_no_header(table):
    rows = [["調査", "", ""], [1, "不明", "猫"], *([at, 3, answer] for at, answer in enumerate(ANSWERS))]
    assert [each.text for each in table(rows, text_field="3")] == ["猫", *ANSWERS]
