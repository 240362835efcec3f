"""Rows of tables, as spreadsheets and as scripts write them."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from substrindex.corpus.readers import tables
from substrindex.corpus.readers.files import numbered
from substrindex.corpus.readers.tables import read_rows, split_rows
from substrindex.errors import InputError


@pytest.fixture
def rows_of(tmp_path):
    def rows(content, name="a.tsv"):
        (tmp_path / name).write_bytes(content.encode())
        return list(read_rows(tmp_path / name))

    return rows


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.txt"])
@pytest.mark.parametrize(
    "content",
    [
        "読む\tNA\t1,234\n書く\tnull\t2,000\n",
        "\ufeff読む;NA;1,234\r\n;;\r\n\r\n書く;null;2,000",
        '読む,NA,"1,234"\r \r"書く","null","2,000"\r',
        '読む, NA, "1,234"\n書く, null, "2,000"\n',
        "sep=|\n読む|NA|1,234\n書く|null|2,000\n",
    ],
)
def test_the_content_shows_the_separator(rows_of, content, name):
    assert [cells for _, cells in rows_of(content, name)] == [["読む", "NA", "1,234"], ["書く", "null", "2,000"]]


def test_a_row_has_the_number_of_its_first_line(rows_of):
    rows = rows_of('Verbs, all\n\na;"b\nc";d\ne;f;g\n', "a.csv")
    assert rows == [(1, ["Verbs, all"]), (3, ["a", "b\nc", "d"]), (5, ["e", "f", "g"])]


@pytest.mark.parametrize(
    "content",
    [
        'a\t"open\nb\tplain\nc\tclosed"\nd\te',
        'x\ty\na\t"open\nb\tplain\nc\tclosed"\nd\te',
        '"\tmark\nword\tnoun\n"\tmark',
        'x\ty\n"a\tb"\nc\t"Hi" he said\nd\t5" disk\ne\t"never closed\nf\tg',
        "猫\n1,000円\n犬",
        "a,b\tc\nd,e\nf,g",
    ],
)
def test_quotes_and_commas_in_a_plain_tsv_are_text(rows_of, content):
    assert rows_of(content) == [(number, line.split("\t")) for number, line in enumerate(content.split("\n"), 1)]


def test_a_quoted_cell_of_a_tsv_may_hold_anything(rows_of):
    assert rows_of('a\tb\n1\t"c\td\ne ""f"""\n2\tg\n') == [(1, ["a", "b"]), (2, ["1", 'c\td\ne "f"']), (4, ["2", "g"])]


def test_quotes_that_may_or_may_not_join_the_lines_of_a_list_are_refused(rows_of):
    with pytest.raises(InputError, match=r"line 2: .*ends on line 4"):
        rows_of('猫\n"\n犬\n"\n')


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.tuples(st.text('a,;"\n 猫\0'), st.text('a,;"\n 猫\0')), max_size=5),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_a_csv_writer_writes_comes_back(pairs, separator, quoting):
    rows = [["text", "id", "more"], *([one, str(i), other] for i, (one, other) in enumerate(pairs))]
    out = io.StringIO()
    csv.writer(out, delimiter=separator, quoting=quoting, lineterminator="\n").writerows(rows)
    out.seek(0)
    assert [cells for _, cells in split_rows("a.csv", numbered(out), headings={"text"})] == rows


@pytest.mark.parametrize("line", ['a"\t"b', '"\t"\t"', '""\t"""', '"open'])
def test_stray_quotes_have_no_line_parsed_again_and_again(line, monkeypatch):
    parse, parsed = tables._parse_row, []
    monkeypatch.setattr(tables, "_parse_row", lambda lines, *rest: parse((parsed.append(1) or x for x in lines), *rest))
    assert list(split_rows("a.tsv", numbered(["a\tb", *[line] * 500])))
    assert len(parsed) <= 3 * 500
