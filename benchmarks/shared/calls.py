"""The races of the library's calls, one string at a time and in batches."""

import io
import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import substrindex
from benchmarks.shared.drawing import Drawn
from benchmarks.shared.peers import Peers
from benchmarks.shared.races import Race, Rival, each, once, unpickling
from substrindex import verbs
from substrindex.exports import FORMATS

_CALLS = 20


def library_races(drawn: Drawn, folder: Path) -> Iterator[Race]:
    peers = Peers(drawn)
    yield from _of_the_text(drawn, peers)
    yield from _of_words(drawn, peers)
    for view in drawn.index.views:
        for kind, strings in drawn.strings.items():
            for race in _of_strings(drawn.index, view, kind, strings, peers):
                yield race._replace(name=f"{race.name} {kind} {view}")
        for race in (*_of_a_view(drawn, view, peers), *_of_running_text(drawn, view, peers)):
            yield race._replace(name=f"{race.name} {view}")
    yield from _exports(drawn, folder)


def _of_the_text(drawn: Drawn, peers: Peers) -> Iterator[Race]:
    index = drawn.index
    yield Race(
        "call info", each(lambda _: index.info(), range(_CALLS)), unpickling(lambda _: index.info(), range(_CALLS))
    )
    for kind, strings in drawn.strings.items():
        few, counting = strings[:_CALLS], peers.counting(strings)
        yield Race(f"call count {kind}", each(index.count, strings[:2000]), counting)
        if kind != "frequent":
            yield Race(f"batch counts {kind}", once(partial(index.counts, strings), len(strings)), counting, "string")
        for call in (index.concordance, index.sides, index.completions):
            yield Race(f"call {call.__name__} {kind}", each(call, few), counting + unpickling(call, few))


def _of_words(drawn: Drawn, peers: Peers) -> Iterator[Race]:
    index, lines = drawn.index, drawn.sentences * 30
    for kind, texts in {"sentences": drawn.sentences, "documents": drawn.documents[:100]}.items():
        ours = each(index.segment, texts, sum(map(len, texts)))
        yield Race(f"call segment {kind}", ours, peers.tokenizing(texts), "character")
    many = once(lambda: sum(map(len, index.segment_many(lines))), sum(map(len, lines)))
    for rival in (peers.tokenizing(drawn.sentences), peers.splitting_into_pieces(lines)):
        yield Race("batch segment_many sentences", many, rival, "character")
    terms = [term for term in drawn.terms if term.isalnum()][:_CALLS]
    asked = {
        index.collocations: terms,
        index.search: [f"* {term}" if drawn.unit == "word" else f"*{term}" for term in terms],
    }
    for call, strings in (asked | {index.document: range(min(_CALLS, index.info().documents))}).items():
        yield Race(f"call {call.__name__}", each(call, strings), peers.counting(terms) + unpickling(call, strings))
    yield Race("call variants", each(index.variants, [1000]), peers.ranking())
    vectorizer, texts = substrindex.TextVectorizer(index), drawn.documents[:200]
    ours = once(lambda: vectorizer.fit_transform(texts), sum(map(len, texts)))
    yield Race("batch TextVectorizer", ours, peers.counting_characters(texts), "character")


def _of_strings(index: substrindex.Index, view: str, kind: str, strings: list[str], peers: Peers) -> Iterator[Race]:
    few, is_stored = strings[:_CALLS], kind in ("frequent", "stored")
    counting, embedding = peers.counting(strings), peers.embedding(strings)
    lookup, features = partial(index.lookup, view=view), partial(index.features, view=view)
    if is_stored:
        yield Race("call lookup", each(lookup, strings[:2000]), counting)
    else:
        yield Race("call lookup", each(lookup, few), counting + embedding + peers.classifying(view, 1))
    yield Race("call features", each(features, few), counting + unpickling(features, few))
    for call in (index.neighbors, index.query):
        yield Race(f"call {call.__name__}", each(partial(call, view=view), few), peers.ranking())
    if kind == "stored":
        yield Race("call neighbors raw", each(partial(index.neighbors, view=view, raw=True), few), peers.ranking())
    if kind != "frequent":
        classifying = counting if is_stored else embedding + peers.classifying(view, 512)
        for call, rival in ((index.cluster_ids, classifying), (index.vectors, embedding)):
            yield Race(f"batch {call.__name__}", once(partial(call, strings, view=view), len(strings)), rival, "string")


def _of_a_view(drawn: Drawn, view: str, peers: Peers) -> Iterator[Race]:
    index = drawn.index
    seeds = [drawn.terms[start : start + 3] for start in range(_CALLS)]
    yield Race("call expand", each(partial(index.expand, view=view), seeds), peers.ranking())
    members, clusters = partial(index.members, view=view), index.cluster_ids(drawn.terms[:5], view=view).tolist()
    yield Race("call members", each(members, clusters), unpickling(members, clusters))
    for call, k in ((index.clusters, 8), (index.terms, 100), (index.terms, 10_000)):
        if k < 10_000 or view == index.views[0]:
            listing = partial(call, view=view)
            yield Race(f"call {call.__name__} {k}", each(listing, [k]), peers.scanning() + unpickling(listing, [k]))


def _of_running_text(drawn: Drawn, view: str, peers: Peers) -> Iterator[Race]:
    annotate, features = partial(drawn.index.annotate, view=view), partial(drawn.index.class_features, view=view)
    for kind, texts in {"sentences": drawn.sentences[:200], "documents": drawn.documents[:40]}.items():
        size, mecab, few = sum(map(len, texts)), peers.tokenizing(texts), texts[: len(texts) // 8 + 1]
        yield Race(f"call annotate {kind}", each(annotate, texts, size), mecab, "character")
        few_size = sum(map(len, few))
        rival = peers.tokenizing(few) + unpickling(features, few, few_size)
        yield Race(f"call class_features {kind}", each(features, few, few_size), rival, "character")
    lines = drawn.sentences * 3
    many = once(lambda: sum(map(len, drawn.index.annotate_many(lines, view=view))), sum(map(len, lines)))
    yield Race("batch annotate_many sentences", many, peers.tokenizing(lines[:200]), "character")
    texts = drawn.documents[:200]
    size, mecab = sum(map(len, texts)), peers.tokenizing(texts[:40])
    yield Race("call annotate kept", once(lambda: list(map(annotate, texts)), size), mecab, "character")
    vectorizer = substrindex.ClassVectorizer(drawn.index, view=view).fit()
    yield Race("batch ClassVectorizer", once(partial(vectorizer.transform, texts), size), mecab, "character")


def export_options(drawn: Drawn, folder: Path) -> dict[str, dict[str, Path]]:
    """The options for each format. One that needs token counts gets a vocabulary of terms."""
    vocabulary = folder / "vocabulary.tsv"
    vocabulary.write_text("".join(f"{term}\t1\n" for term in drawn.terms if term.isprintable()), encoding="utf-8")
    return {
        name: {"vocabulary": vocabulary} if format_.needs_counts and drawn.unit != "word" else {}
        for name, format_ in FORMATS.items()
    }


def writing_again(path: Path) -> Rival:
    """The floor for an export: writing the lines of a file, or of a folder's files, that are already in memory."""

    def work() -> float:
        lines = [
            line for file in (path.iterdir() if path.is_dir() else [path]) for line in io.BytesIO(file.read_bytes())
        ]
        with path.with_name("copy").open("wb") as copy:
            return once(lambda: (copy.writelines(lines), copy.flush(), os.fsync(copy.fileno())))()

    return Rival("writing its lines", work)


def _exports(drawn: Drawn, folder: Path) -> Iterator[Race]:
    for name, options in export_options(drawn, folder).items():
        export = partial(substrindex.export, drawn.index, folder / name, to=name, **options)
        yield Race(f"batch export {name}", once(export), writing_again(folder / name))


def verb_races(store: verbs.VerbStore, words: list[str], lexicon: Path) -> Iterator[Race]:
    yield Race("call verbs query", each(store.query, words), unpickling(store.query, words))
    listings = {"export": lambda _: list(store.export()), "suggest": lambda _: list(store.suggest(lexicon))}
    for name, listing in listings.items():
        yield Race(f"batch verbs {name}", each(listing, [None]), unpickling(listing, [None]))
