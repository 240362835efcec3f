import csv
import io

import numpy as np
import pytest

import substrindex
from substrindex import verbs
from substrindex.errors import InputError

LEXICON = verbs.sample_path("lexicon")


def rows_of(path):
    return list(csv.DictReader(io.StringIO(path.read_text(encoding="utf-8-sig"))))


def save(path, rows):
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(name for row in rows for name in row)))
        writer.writeheader()
        writer.writerows(rows)


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    verbs.build(path=(path := tmp_path_factory.mktemp("verbs") / "verbs.h5"), runs=1, rounds=5)
    return verbs.open(path)


def test_a_new_round_keeps_every_earlier_row_and_note(run, sample_index, tmp_path):
    command = "terms", "-i", sample_index.path, "-n", 6, "-o", "review.csv"
    assert run(*command).returncode == 0
    first = rows_of(tmp_path / "review.csv")
    first[0] |= {"decision": "○", "memo": "a name"}
    first[1] |= {"decision": "×"}
    first[2] |= {"memo": "ask"}
    save(tmp_path / "review.csv", first)
    assert "1 accepted, 1 rejected, 4 open" in run(*command).stderr
    second = rows_of(tmp_path / "review.csv")
    by_string = {row["string"]: row for row in second}
    assert len(by_string) == len(second) >= 8 and not any(row["decision"] for row in second[:6])
    assert [by_string[row["string"]] for row in first[:2]] == [{"memo": ""} | row for row in first[:2]]
    assert by_string[first[2]["string"]]["memo"] == "ask" and all(row["string"] in by_string for row in first)


def test_a_file_that_is_no_review_is_not_replaced(run, sample_index, tmp_path):
    (tmp_path / "mine.csv").write_text("a,b\n1,2\n")
    result = run("terms", "-i", sample_index.path, "-o", "mine.csv")
    assert result.returncode == 1 and "no column is named decision" in result.stderr
    assert (tmp_path / "mine.csv").read_text() == "a,b\n1,2\n"


def test_decided_terms_never_return_and_steer_the_rest(sample_index):
    def nearness(decisions):
        listed = [term.string for term in sample_index.terms(30, decisions=decisions)]
        assert len(listed) == 30 and not set(listed) & set(decisions)
        return np.mean(sample_index.vectors(listed) @ sample_index.vectors(decided).T)

    decided = ["和歌山県", "奈良県", "滋賀県", "京都府", "大阪府"]
    assert nearness(dict.fromkeys(decided, True)) > nearness(dict.fromkeys(decided, False)) + 0.02


def test_decisions_are_seeds_for_expand(run, sample_index, tmp_path):
    (tmp_path / "seeds.csv").write_text("string,decision\n水星,y\n金星,y\n酸素,n\n", encoding="utf-8")
    assert sample_index.expand([], decisions=tmp_path / "seeds.csv") == sample_index.expand(
        ["水星", "金星"], unlike=["酸素"]
    )
    shown = run("expand", "-i", sample_index.path, "--decisions", "seeds.csv", "--csv").stdout
    assert shown == run("expand", "-i", sample_index.path, "水星", "金星", "--not", "酸素", "--csv").stdout
    assert shown.splitlines()[0].endswith(",decision")


def test_no_decided_proposal_returns(store):
    def keys(**options):
        return [(each.verb, " > ".join(each.class_path)) for each in store.suggest(LEXICON, **options)]

    for accepted in (True, False):
        assert keys() and not set(keys()) & set(keys(decisions=dict.fromkeys(keys(), accepted)))


def test_a_decision_moves_the_same_class_for_a_similar_verb(store):
    lexicon = verbs.read_lexicon(LEXICON)
    path = lexicon["怒る"][0]

    def score(decisions):
        found = store.suggest(lexicon, ["立腹する"], min_score=0, per_verb=99, decisions=decisions)
        return sum(each.score for each in found if tuple(each.class_path) == path)

    fellow = next(store.suggest(lexicon, ["立腹する"])).fellows[-1]
    del lexicon[fellow]
    assert score({(fellow, "/".join(path)): False}) < score({}) < score({(fellow, " > ".join(path)): True})


def test_a_lexicon_takes_the_accepted_proposals_alone(tmp_path):
    (tmp_path / "known.tsv").write_text("verb\tlevel1\tlevel2\n走る\t移動\t陸/海\n", encoding="utf-8")
    review = tmp_path / "review.csv"
    review.write_text("verb,class,decision\n泳ぐ,移動 > 陸/海,○\n寝る,移動,×\n飛ぶ,移動,\n", encoding="utf-8")
    assert verbs.read_lexicon(review, tmp_path / "known.tsv") == {
        "走る": [("移動", "陸/海")],
        "泳ぐ": [("移動", "陸/海")],
    }
    review.write_text("verb,class,decision\n寝る,移動,n\n", encoding="utf-8")
    with pytest.raises(InputError, match="no proposal is accepted"):
        verbs.read_lexicon(review)


def test_terms_of_some_documents_are_their_key_terms(tmp_path):
    (tmp_path / "a.csv").write_text("text,stars\n" + "very good value,5\nvery bad value,1\n" * 9)
    index = substrindex.build(substrindex.read(tmp_path / "a.csv", attribute=["stars"]), tmp_path / "a.h5")
    assert index.terms(5, where="stars=1") == index.key_terms(k=5, where="stars=1") != []
    assert index.terms(5, by="stars") == index.key_terms("stars", 5) != []
