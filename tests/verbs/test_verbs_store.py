import numpy as np
import pytest

from substrindex import verbs
from substrindex.errors import InputError, OptionError, StoreError
from substrindex.verbs.evaluation import evaluate_groups
from substrindex.verbs.similarity import Neighbors
from substrindex.verbs.spellings import find_spellings

LEXICON = verbs.sample_path("lexicon")


@pytest.fixture(scope="module")
def store(sample_store):
    return verbs.open(sample_store)


@pytest.mark.parametrize("string", ["計画-が", "計画が", " 計画 が"])
def test_a_noun_with_its_case_is_a_query(store, string):
    answer = store.query(string)
    assert (answer.string, answer.kind) == ("計画-が", "noun")
    assert answer.count == sum(row.frequency for row in verbs.read_table(verbs.sample_path()) if row.noun == "計画")
    assert ["はかどる" in sense.verbs for sense in answer.clusters] == [True]


@pytest.mark.parametrize("string", ["", "-", "が", "\0", "\ud800", "長" * 1_000_000], ids=range(6))
def test_an_unknown_word_gets_an_empty_answer(store, string):
    assert store.query(string) == verbs.Answer(string, "unknown", 0, [], [], [], [], [])


def test_each_sense_shows_its_own_examples(store):
    shown = {"移動する" in sense.verbs: "".join(sense.examples) for sense in store.query("進行").clusters}
    assert "バス" in shown[True] and "計画" in shown[False] and "バス" not in shown[False]


def test_a_grid_holds_the_counts_of_the_table(store):
    table = {(row.verb, f"{row.noun}-{row.case}"): row.frequency for row in verbs.read_table(verbs.sample_path())}
    for cluster in store.clusters():
        grid = store.grid(cluster, nouns=5)
        assert grid.counts == [[table.get((verb, noun), 0) for noun in cluster.nouns[:5]] for verb in cluster.verbs]


@pytest.mark.parametrize(("method", "size"), [("cocluster", None), ("plsi", None), ("plsi", 2)])
def test_exports_are_ranked_and_distinct(store, method, size):
    clusters = store.clusters(method, size=size)
    scores = [cluster.score for cluster in clusters]
    assert scores == sorted(scores, reverse=True)
    assert len({frozenset(cluster.verbs) for cluster in clusters}) == len(clusters) > 10


def test_evaluation_by_hand():
    lexicon = {"a": [("x",)], "b": [("x",), ("y",)], "c": [("y",)], "d": [("z",)], "e": [("z",)]}
    score = evaluate_groups(["abc?", "cba?", "ad", "a!"], lexicon)
    assert score == verbs.Evaluation(clusters=3, mean_size=8 / 3, judged=2, valid=1, purity=0.4, pairs=2, coverage=0.8)


def test_evaluation_at_a_level_and_of_the_first(store):
    assert store.evaluate(LEXICON, level=1).purity == 1 > store.evaluate(LEXICON).purity
    assert store.evaluate(LEXICON, first=3).clusters == 3
    with pytest.raises(InputError, match="no verb of the lexicon"):
        store.evaluate({"run": [["motion"]]})


def test_suggestions_for_the_sample(store):
    found = {each.verb: each for each in store.suggest(LEXICON)}
    assert {verb: (each.kind, each.class_path[-1:]) for verb, each in found.items()} == {
        "進展する": ("new-verb", ["進む"]),
        "進行する": ("new-sense", ["移動"]),
        "修繕する": ("new-verb", ["直す"]),
        "奏でる": ("new-verb", ["弾く"]),
        "立腹する": ("new-verb", ["怒る"]),
        "高騰する": ("new-verb", ["値上がり"]),
        "頒布する": ("new-verb", ["売る"]),
        "上がる": ("new-sense", ["のぼる"]),
        "たすける": ("spelling", ["助ける"]),
        "かける": ("spelling", ["覆う"]),
        "たゆたう": ("too-little-evidence", []),
        "ひもとく": ("too-little-evidence", []),
    }
    assert found["たすける"].spelling_of == "助ける"
    assert set(found["上がる"].fellows) == {"登る", "よじ登る"}
    assert "屋根-に" in found["上がる"].nouns and "家賃-が" not in found["上がる"].nouns
    assert found["上がる"].examples == ["雪を下ろしに屋根に上がった。"]


def test_a_verb_that_is_asked_for_always_gets_a_line(store):
    assert [(each.verb, each.kind) for each in store.suggest(LEXICON, ["無い語", "建てる", "立腹する"])] == [
        ("立腹する", "new-verb"),
        ("建てる", "too-little-evidence"),
        ("無い語", "too-little-evidence"),
    ]


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        ("たすける", "助ける", True),
        ("取除く", "取り除く", True),
        ("行なう", "行う", True),
        ("処す", "処する", True),
        ("演じる", "演ずる", True),
        ("つゞく", "つづく", True),
        ("報いる", "酬いる", True),
        ("見せる", "見る", False),
        ("上げる", "上がる", False),
        ("増加する", "増大する", False),
        ("あげる", "さげる", False),
        ("上がる", "よじ登る", False),
    ],
)
def test_spellings(one, other, alike):
    neighbors = Neighbors(np.full((2, 20), -1), np.zeros((2, 20), np.float32))
    neighbors.verbs[:, 0], neighbors.cosines[:, 0] = (1, 0), 0.5
    assert find_spellings([one, other], neighbors).row(0)[0].tolist() == [1] * alike


def test_a_damaged_store_is_refused(sample_store, tmp_path):
    whole, path = sample_store.read_bytes(), tmp_path / "damaged.h5"
    flipped = [whole[:at] + bytes([whole[at] ^ 0x10]) + whole[at + 1 :] for at in range(0, len(whole), 997)]
    for damaged in (b"", whole[:100], whole[:-1], *flipped):
        path.write_bytes(damaged)
        with pytest.raises(StoreError):
            verbs.open(path)


@pytest.mark.parametrize(
    "option",
    [
        {"beta": 0},
        {"discount": 1},
        {"runs": 0},
        {"weighting": "x"},
        {"threads": 0},
        {"typo": 1},
        {"runs": 1.5},
        {"classes": "3"},
        {"beta": "x"},
    ],
)
def test_a_bad_option_is_refused(built, option):
    with pytest.raises(OptionError, match=next(iter(option))):
        built(None, **option)


def test_options_may_be_numpys_numbers(built):
    options = built(None, runs=np.int64(1), beta=np.float32(0.5)).options
    assert (options.runs, options.beta) == (1, 0.5)


@pytest.mark.parametrize("rows", [[], [("読む", "を", "本")], [("読む", "を", "本", 0)]])
def test_too_small_a_table_is_refused(built, rows):
    with pytest.raises(InputError, match="fewer than two verbs"):
        built(rows)


@pytest.mark.parametrize("paper", [False, True])
def test_verbs_that_share_nothing_give_no_cluster(built, paper):
    store = built([(verb, "を", f"{verb}{i}", 2) for verb in "ab" for i in range(5)], paper=paper)
    assert store.clusters() == []
    assert [each.kind for each in store.suggest({"a": [["x"]]})] == ["too-little-evidence"]
