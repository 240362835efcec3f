"""The page on studying a corpus, and its commands, on model-written reviews."""

import csv
import io
import random
import re
import shlex
import shutil
from pathlib import Path

import pytest
from substrindex_cli.main import make_app
from texts import records
from typer.testing import CliRunner

import substrindex

PAGE = (Path(__file__).parents[2] / "docs/corpus.md").read_text(encoding="utf-8")
PRODUCTS, PARTS = ["ケトル", "ミキサー", "トースター"], ["ふた", "スイッチ", "コード", "ﾊﾝﾄﾞﾙ"]
PLAIN = ["{0}を買いました。", "{0}の{1}は白です。", "母に{0}を贈りました。", "昨日届きました。"]
UNHAPPY = ["{1}が壊れた。", "すぐに壊れた。返品したい。", "{0}の{1}が壊れたので返品した。"]
HAPPY = ["とても使いやすい。", "{0}の{1}が丈夫で満足。", "{1}が使いやすいので満足です。"]


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.S | re.M)


def command(*arguments):
    return CliRunner().invoke(make_app(arguments[0]), list(arguments), catch_exceptions=False)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder, pick = tmp_path_factory.mktemp("reviews"), random.Random(0)
    rows = blocks("csv")[0].splitlines()
    for number in range(3, 300):
        rating, product = pick.randint(1, 5), pick.choice(PRODUCTS)
        text = pick.choice(PLAIN) + pick.choice(UNHAPPY if rating < 3 else HAPPY)
        rows.append(
            f"r{number},2024/{pick.randint(1, 4)}/9,{product},{rating},{text.format(product, pick.choice(PARTS))}"
        )
    (folder / "reviews.csv").write_text("\n".join(rows), encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        summary = command(*shlex.split(blocks("sh")[0].splitlines()[0])[1:]).stdout
    assert "attribute rating: numbers in 299; 5 values: 1, 2, 3, 4, 5" in summary
    return folder


@pytest.fixture(autouse=True)
def rows(built, tmp_path, monkeypatch):
    shutil.copytree(built, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return list(csv.DictReader(io.StringIO((built / "reviews.csv").read_text(encoding="utf-8"))))


def table_of(result):
    return list(csv.DictReader(io.StringIO(result.stdout.removeprefix("\ufeff"))))


@pytest.mark.parametrize("line", [line for block in blocks("sh") for line in block.splitlines()][1:])
def test_each_command_of_the_page_finds_something(line):
    result = command(*shlex.split(line)[1:])
    assert result.exit_code == 0 and len(result.stdout.splitlines()) > 2


def test_the_pages_python_runs(capsys):
    exec(blocks("python")[0], {})
    assert "reviews.csv 2 {'rating': 1, 'date': '2024/3/9', 'product': 'ケトル'}" in capsys.readouterr().out


def test_three_commands_lead_to_the_complaint_and_its_rows(rows):
    assert "壊れ" in command(*shlex.split(blocks("sh")[0].splitlines()[1])[1:]).stdout
    lines = table_of(command("concordance", "壊れた", "--where", "rating<=2", "--csv"))
    assert [int(line["row"]) - 2 for line in lines] == [n for n, row in enumerate(rows) if "壊れた" in row["text"]]
    for line in lines:
        row = rows[int(line["row"]) - 2]
        assert row["text"][int(line["offset"]) :].startswith("壊れた")
        assert (line["file"], line["id"], line["rating"]) == ("reviews.csv", row["id"], row["rating"])


def test_rates_by_month_and_within_a_selection(rows, run):
    (answer,) = records(run("query", "ハンドル", "--by", "date:month", "--where", "product=ケトル", "--json"))
    own = [row for row in rows if row["product"] == "ケトル"]
    counts = [sum(row["text"].count("ﾊﾝﾄﾞﾙ") for row in own if f"/{month}/" in row["date"]) for month in range(1, 5)]
    assert [(rate["value"], rate["count"]) for rate in answer["rates"]] == [
        (f"2024-0{month}", count) for month, count in enumerate(counts, 1)
    ]
    assert answer["count"] == sum(counts) and "ﾊﾝﾄﾞﾙ" in answer["representative"]


def test_a_table_has_a_row_for_each_document(rows):
    Path("terms.txt").write_text("返品\nrating\n", encoding="utf-8")
    found = table_of(command("table", "--terms", "terms.txt"))
    assert [(row["id"], row["rating_"], int(row["返品"])) for row in found] == [
        (row["id"], row["rating"], row["text"].count("返品")) for row in rows
    ]


@pytest.mark.parametrize("name", ["query", "concordance", "collocations"])
def test_a_pattern_taken_literally_points_to_search(name):
    assert "substrindex search '＊が壊れた'" in command(name, "＊が壊れた").stderr
    assert not command(name, "ない").stderr


def test_an_empty_selection_is_said():
    assert "0 of 299 documents meet product=冷蔵庫" in command("concordance", "の", "--where", "product=冷蔵庫").stderr
    with pytest.raises(substrindex.OptionError, match="nothing to compare"):
        command("clusters", "--where", "rating>0")


def test_digits_are_an_id_where_a_document_has_it():
    substrindex.add([substrindex.Document("\x1b[31m一", id="7")])
    assert "\\x1b[31m一" in command("document", "7").stdout
    assert "r8" in command("document", "#7").stdout and "r9" in command("document", "8").stdout


def test_added_files_keep_the_attributes_and_may_bring_more(rows):
    Path("more.jsonl").write_text('\n{"text": "ｺｰﾄﾞが壊れた", "Rating": "２", "shop": "東"}\n', encoding="utf-8")
    command("add", "more.jsonl", "--attribute", "shop")
    (line,) = substrindex.open().concordance("壊れた", where="shop=東")
    assert (line.before, line.file, line.line, line.attributes) == (
        "ｺｰﾄﾞが",
        "more.jsonl",
        2,
        {"rating": 2, "shop": "東"},
    )
    assert len(list(substrindex.open().documents(where="shop="))) == len(rows)
