import csv
import io
import json

import pytest

import substrindex
from substrindex.corpus.readers.sample import sample_files


@pytest.fixture(scope="module")
def texts():
    return [document.text for document in substrindex.read(*sample_files())]


def strings(found):
    return [each.string for each in found]


def test_terms_are_names_of_things_with_their_true_counts(sample_index, texts):
    terms = sample_index.terms(200)
    assert {"徳川家康", "浄土宗", "コンピュータ", "木星"} <= set(strings(terms))
    assert [term.score for term in terms] == sorted((term.score for term in terms), reverse=True)
    for term in terms:
        assert term.count == sum(text.count(term.string) for text in texts)
        assert term.documents == sum(term.string in text for text in texts)
        assert term.cluster == sample_index.lookup(term.string).cluster
        assert term.string in term.example


def test_no_script_is_banned(sample_index):
    assert "関ヶ原の戦い" in strings(sample_index.terms(None))


def test_terms_narrow(sample_index):
    everything = sample_index.terms(None)
    cluster = sample_index.lookup("木星").cluster
    assert sample_index.terms(None, cluster=cluster) == [term for term in everything if term.cluster == cluster]
    long_and_frequent = [term for term in everything if term.count >= 20 and len(term.string) >= 3]
    assert sample_index.terms(None, min_count=20, min_length=3) == long_and_frequent
    rest = [term for term in everything if term.string not in ("サーバー", "酸素")]
    assert sample_index.terms(50, exclude=["ｻｰﾊﾞｰ", "酸素 "]) == rest[:50]


def test_boilerplate_does_not_rise(texts, tmp_path):
    footer = "\n関連項目\n本記事の無断転載を禁止します。問い合わせはサポートセンターまで。"
    terms = strings(substrindex.build([text + footer for text in texts], tmp_path / "i.h5", view="adjacent").terms(300))
    assert "徳川家康" in terms
    assert not [term for term in terms if len(term) > 2 and term in footer]


def test_against_ranks_what_the_other_corpus_lacks(sample_index, tmp_path):
    others = [path for path in sample_files() if path.stem != "science"]
    other = substrindex.build(others, tmp_path / "other.h5", view="adjacent")
    top = strings(sample_index.terms(15, against=other))
    assert {"酸素", "木星"} <= set(top)
    assert all(4 * other.count(term) < sample_index.count(term) for term in top)


@pytest.mark.parametrize(
    "content",
    [
        "酸素\n木星\n",
        "\ufeff酸素\r\n\r\n 木星 ",
        "酸素\t28\n木星\t26\n",
        '"酸素"\n"木星"\n',
        "id\tWord\n1\t酸素\n2\t木星",
    ],
    ids=["plain", "windows", "counts", "quoted", "headed"],
)
def test_the_command_excludes_a_word_list(run, sample_index, tmp_path, content):
    (tmp_path / "known.txt").write_bytes(content.encode())
    result = run("terms", "-i", sample_index.path, "--exclude", "known.txt", "--json")
    expected = sample_index.terms(exclude=["酸素", "木星"])
    assert list(map(json.loads, result.stdout.splitlines())) == [term.as_dict() for term in expected]


def test_the_csv_of_terms_is_a_list_to_exclude(run, sample_index, tmp_path):
    first = run("terms", "-i", sample_index.path, "--csv", "-n", 5).stdout
    (tmp_path / "known.csv").write_text(first, encoding="utf-8")
    second = run("terms", "-i", sample_index.path, "--csv", "-n", 5, "--exclude", "known.csv").stdout
    rows = [row["string"] for output in (first, second) for row in csv.DictReader(io.StringIO(output[1:]))]
    assert rows == strings(sample_index.terms(10))


def test_expand_finds_more_of_the_kind_without_the_seeds(sample_index):
    found = strings(sample_index.expand(["浄土宗", "臨済宗", "日蓮宗"], 5))
    assert len({"曹洞宗", "天台宗", "真言宗", "浄土真宗"} & set(found)) >= 3
    assert not {"浄土宗", "臨済宗", "日蓮宗"} & set(found)


def test_expand_takes_unseen_seeds(sample_index):
    assert sample_index.origins(["架空県", "蓬莱県"]) == ["composed"] * 2
    assert all(string.endswith("県") for string in strings(sample_index.expand(["架空県", "蓬莱県"], 3)))


def test_unlike_pushes_a_kind_down(run, sample_index):
    among = ["木星", "土星", "水素", "窒素"]
    for unlike, wanted in (("炭素", {"木星", "土星"}), ("金星", {"水素", "窒素"})):
        assert set(strings(sample_index.expand(["火星", "酸素"], 2, unlike=[unlike], among=among))) == wanted
    result = run("expand", "火星", "酸素", "--not", "炭素", "-i", sample_index.path, "--json")
    expected = strings(sample_index.expand(["火星", "酸素"], 30, unlike=["炭素"]))
    assert [json.loads(line)["string"] for line in result.stdout.splitlines()] == expected


@pytest.mark.parametrize(("seeds", "cause"), [([], "no seeds"), (["😀"], "no piece"), ("火星", "in a list")])
def test_expand_refuses_seeds_that_say_nothing(sample_index, seeds, cause):
    with pytest.raises(substrindex.OptionError, match=cause):
        sample_index.expand(seeds)


def test_a_missing_value_among_the_strings_is_refused_by_its_number(sample_index):
    strings = ["火星", float("nan")]
    for call in (
        lambda: sample_index.expand(strings),
        lambda: sample_index.expand(["木星"], unlike=strings),
        lambda: sample_index.terms(exclude=strings),
        lambda: sample_index.annotate_many(strings),
    ):
        with pytest.raises(substrindex.OptionError, match="item 1 is nan"):
            call()
