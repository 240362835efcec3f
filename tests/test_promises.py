"""The five promises of an index."""

import copy
import io
import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor

import brute_force
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from stages import MODES, running
from texts import ENGLISH, JAPANESE, datasets, records

import substrindex
from substrindex.corpus.readers.sample import sample_files
from substrindex.exports.escapes import unescape

ORIGINS = {
    "char": {
        "stored": ["徳川家康", "川家", "の生まれ", "。"],
        "projected": ["関ヶ原", "商いで栄えた", "た。豊臣", "湖"],
        "composed": ["徳川秀吉", "大坂幕府", "鯨の町", "ヶ湖"],
        "unknown": ["", "ЖЖ", "鯨", "\ud800"],
    },
    "word": {
        "stored": ["sat on the", "on", " sat\u3000 on "],
        "projected": ["mat", "walked in the rain", ". the cat", ".\nthe"],
        "composed": ["dog cat", "the Ж", "gardens", "talked"],
        "unknown": ["", " \n ", "ЖЖ", "鯨 Ж"],
    },
}
PAPER_ORIGINS = {"char": {"。": "projected"}, "word": {}}
"""Its representative is shorter than the paper's minimum."""
PAPER_UNSEEN = {"adjacent": ["た。豊臣", "mat", ". the cat"], "sentence": ["walked in the rain"]}
"""No group of the paper's length has any of their contexts in that view."""


def origins_in(index, view, origins):
    unseen = PAPER_UNSEEN.get(view, []) if index.info().options["paper"] else []
    return {string: "unknown" if string in unseen else origin for string, origin in origins.items()}


@pytest.fixture(scope="module", params=[(u, p) for u in ("char", "word") for p in (False, True)], ids=str)
def built(request, tmp_path_factory):
    unit, paper = request.param
    texts, path = JAPANESE if unit == "char" else ENGLISH, tmp_path_factory.mktemp("promises") / "index.h5"
    views = ["adjacent", "sentence", "document"] + ["blend"] * (not paper)
    index = substrindex.build(texts, path, unit=unit, paper=paper, min_count=2, view=views)
    origins = {string: origin for origin, strings in ORIGINS[unit].items() for string in strings}
    return index, brute_force.Corpus(texts, unit), origins | (PAPER_ORIGINS[unit] if paper else {})


@pytest.mark.parametrize("mode", MODES)
def test_every_string_gets_an_answer_and_its_origin_says_how(built, mode):
    index, corpus, origins = built
    for view in index.views:
        unknown = index.info().views[view]["clusters"]
        for string, origin in origins_in(index, view, origins).items():
            with running(mode):
                answer, vector = index.query(string, view=view), index.vectors([string], view=view)[0]
            assert (answer.origin, answer.count) == (origin, corpus.count(string)), (view, string)
            assert (answer.group is not None) == (origin == "stored")
            assert (answer.representative is not None) == bool(answer.features) == (answer.count > 0)
            assert np.linalg.norm(vector) == pytest.approx(int(origin != "unknown"), abs=1e-5)
            assert 0 <= answer.cluster <= unknown
            assert (answer.cluster == unknown) == (origin == "unknown")
            assert bool(index.neighbors(string, view=view, raw=True)) == (origin != "unknown")
            assert all(-1.001 <= each.similarity <= 1 for each in answer.neighbors)


def test_stored_strings_of_a_group_share_their_id_vector_and_cluster(built):
    index, corpus, _ = built
    for members in corpus.groups(min_length=index.info().options["min_length"]).values():
        strings = [brute_force.join(member, corpus.unit) for member in members]
        strings = [string for string in strings if brute_force.split(string, corpus.unit) in members]
        assert len({(found.group, found.cluster, found.origin) for found in map(index.lookup, strings)}) <= 1
        assert len(np.unique(index.vectors(strings), axis=0)) == bool(strings)


def test_single_and_batch_calls_agree_compiled_or_not(built):
    index, corpus, origins = built
    strings = [*filter(str.isprintable, origins), *brute_force.random_strings(corpus, 0, 40)]
    columns = [strings, tuple(strings), np.array(strings), np.array(strings, object), pd.Series(strings)]
    for view in index.views:
        with running("interpreted"):
            singles = [index.lookup(string, view=view) for string in strings]
            vectors = np.concatenate([index.vectors([string], view=view) for string in strings])
        for column in columns:
            with running("compiled"):
                assert index.counts(column).tolist() == [each.count for each in singles]
                assert index.origins(column, view=view) == [each.origin for each in singles]
                assert index.cluster_ids(column, view=view).tolist() == [each.cluster for each in singles]
                np.testing.assert_allclose(index.vectors(column, view=view), vectors, atol=1e-6)
    assert (vectors.dtype, index.cluster_ids([]).shape, index.vectors(iter([])).ndim) == (np.float32, (0,), 2)


def test_a_fresh_command_answers_as_the_compiled_library_does(built, run):
    index, _, origins = built
    strings = [string for string in origins if string != "\ud800"]
    with running("compiled"):
        expected = [index.query(string).as_dict() for string in strings]
    assert records(run("query", "--json", "-i", index.path, *strings)) == expected


def test_a_batch_of_several_blocks_keeps_its_order(built):
    index, _, origins = built
    assert index.origins(list(origins) * 1200) == list(origins_in(index, index.views[0], origins).values()) * 1200


@pytest.mark.parametrize("wrong", ["猫", b"cat", None, 3, ["a", None], ["a", float("nan")], [b"a"], np.array([["a"]])])
def test_a_batch_that_is_not_of_strings_is_refused(built, wrong):
    for batch in [wrong, wrong * 20] if isinstance(wrong, list) else [wrong]:
        with pytest.raises(substrindex.OptionError, match="string"):
            built[0].cluster_ids(batch)


def test_a_query_needs_the_file_alone_and_writes_nothing(tmp_path, run):
    corpus = tmp_path / "corpus.txt"
    corpus.write_text("".join(JAPANESE), "utf-8")
    path = substrindex.build(corpus, tmp_path / "index.h5").path.rename(tmp_path / "substrindex.h5")
    corpus.unlink()
    before = path.read_bytes(), path.stat().st_mtime_ns, tmp_path.stat().st_mtime_ns
    answers = records(run("query", "--json", "家康", "湖", "家康城", env={"PYTHONPROFILEIMPORTTIME": "1"}))
    assert [answer["count"] for answer in answers] == [3, 1, 0]
    assert (path.read_bytes(), path.stat().st_mtime_ns, tmp_path.stat().st_mtime_ns) == before
    imports = run("query", "家康", "湖", "家康城", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert {"numba", "sklearn", "scipy", "h5py"} & set(imports.split()) == {"h5py"}


@pytest.mark.parametrize("options", [{}, {"paper": True, "view": ["adjacent", "sentence"]}, {"unit": "word"}], ids=str)
def test_the_index_is_the_same_with_any_number_of_threads(options, tmp_path):
    texts = [document.text for document in substrindex.read(*sample_files())]
    texts = list(map(" ".join, texts)) if "unit" in options else texts
    one, two = (substrindex.build(texts[::2], tmp_path / f"{n}.h5", threads=n, **options) for n in (1, 2))
    first, second = datasets(one.path), datasets(two.path)
    assert [name for name in first if first[name] != second[name]] == []
    assert one.build_id == two.build_id


def test_the_seed_changes_the_clusters_and_not_the_groups(tmp_path):
    first, second = (datasets(substrindex.build(JAPANESE, tmp_path / "i.h5", seed=seed).path) for seed in (0, 1))
    assert {name.split("/")[0] for name in first if first[name] != second[name]} == {"views"}


def answers(index):
    strings = [string for strings in ORIGINS["char"].values() for string in strings]
    return [index.query(string).as_dict() for string in strings], index.cluster_ids(strings * 600).tolist()


def build_id(path):
    return substrindex.build(JAPANESE, path).build_id


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_threads_forks_pickles_and_copies_answer_alike(tmp_path):
    index = substrindex.build(JAPANESE, tmp_path / "index.h5")
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(answers, [index] * 4 + [pickle.loads(pickle.dumps(index)), copy.deepcopy(index)]))
    context = multiprocessing.get_context("fork")
    queue = context.Queue()
    child = context.Process(target=lambda: queue.put((answers(index), build_id(tmp_path / "child.h5"))), daemon=True)
    child.start()
    forked, rebuilt = queue.get(timeout=120)
    child.join()
    assert [*found, forked] == [answers(index)] * 7
    assert rebuilt == index.build_id


def test_a_pickle_refuses_a_replaced_file_and_a_closed_index_says_so(tmp_path):
    with substrindex.build(JAPANESE, tmp_path / "index.h5") as index:
        pickled = pickle.dumps(index)
    with pytest.raises(substrindex.StoreError, match="closed"):
        index.count("家康")
    substrindex.build(JAPANESE[:2], index.path)
    with pytest.raises(substrindex.StoreError, match="replaced"):
        pickle.loads(pickled)


AWKWARD = "\0\x1b\t\n\r \xa0\x85\u2028\uffff\ufeff\u200d\ufe0f\u0301\u3099%20。.㍿…￣ｶﾞ𠮷👩ßİ\u1100\u1161ﷺ"
unicode = st.text(st.sampled_from(AWKWARD) | st.characters(codec="utf-8"), max_size=10)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("unit", ["char", "word"])
@settings(max_examples=30)
@given(
    pieces=st.lists(unicode, min_size=1, max_size=5),
    others=st.lists(unicode | st.text(st.characters(), max_size=4), max_size=3),
    normalize=st.sampled_from(["nfkc", "nfkc-casefold", "none"]),
    paper=st.booleans(),
    mode=st.sampled_from(MODES),
)
def test_any_unicode_goes_through_build_query_annotate_and_export(
    tmp_path, unit, pieces, others, normalize, paper, mode
):
    texts = [*pieces, "".join(pieces), " ".join(reversed(pieces))]
    corpus = brute_force.Corpus(texts, unit, normalize)
    options = {"unit": unit, "normalize": normalize, "paper": paper, "min_count": 2, "min_length": 1}
    if not corpus.groups() or not "".join(sum(corpus.documents, ())).strip():
        with pytest.raises(substrindex.InputError):
            substrindex.build(texts, tmp_path / "index.h5", **options)
        return
    index = substrindex.build(texts, tmp_path / "index.h5", **options)
    with running(mode):
        for string in [*texts, *others]:
            answer = index.query(string)
            assert answer.count == corpus.count(string)
            assert np.linalg.norm(index.vectors([string])) == pytest.approx(int(answer.origin != "unknown"), abs=1e-5)
            assert all(string[each.start : each.end] == each.string for each in index.annotate(string))
    words = list(dict.fromkeys(string for string in texts if string.strip()))
    substrindex.export(index, out := io.BytesIO(), to="mkcls", vocabulary=words)
    listed = dict(line.split("\t") for line in out.getvalue().decode().splitlines())
    expected = zip(words, index.cluster_ids(words, view="adjacent").tolist(), strict=True)
    assert {unescape(string): int(cluster) for string, cluster in listed.items()} == dict(expected)
