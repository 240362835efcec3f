"""The verb paper's tables 2 to 4, the default method, and `suggest`, measured against a lexicon.

python -m benchmarks verbs_quality TABLE LEXICON [--parts paper default suggest] [--keep FOLDER]

Spellings are told by UniDic here (the benchmark extra), so the product does not mark its own work.
"""

import argparse
import tempfile
import zlib
from collections import Counter
from functools import cache
from pathlib import Path

import fugashi

from substrindex import verbs
from substrindex.verbs.evaluation import evaluate_groups

HEADER = f"{'':34}{'clusters':>9}{'size':>6}{'valid':>12}{'purity':>8}{'pairs':>7}{'coverage':>9}"
LIGHT_VERBS = {"する", "ある", "なる", "いる", "いう", "できる", "やる", "くる", "来る", "行う", "言う", "有る", "成る"}
tagger = fugashi.Tagger()


@cache
def identities(verb):
    """Its reading and its lemma. Verbs that share either count as spellings of one verb."""
    words = tagger(verb)
    return {
        "".join(word.feature.kana or word.surface for word in words),
        "".join(word.feature.lemma or word.surface for word in words),
    }


def one_spelling_each(group, lexicon):
    kept = []
    for verb in sorted(group, key=lambda verb: verb not in lexicon):
        if all(identities(verb).isdisjoint(identities(other)) for other in kept):
            kept.append(verb)
    return kept


def part(lexicon, parts, number):
    return {verb: paths for verb, paths in lexicon.items() if zlib.crc32(verb.encode()) % parts == number}


def show(name, score):
    print(
        f"{name:34}{score.clusters:9}{score.mean_size:6.2f}{f'{score.valid}/{score.judged}':>12}"
        f"{score.purity:8.3f}{score.pairs:7}{score.coverage:9.3f}",
        flush=True,
    )


def paper_tables(store_of, lexicon):
    # PLSI does not depend on the co-clustering's weights, so one round will do where it is not read.
    binary = store_of("binary", paper=True)
    counts, log = (store_of(name, paper=True, weighting=name, rounds=1) for name in ("counts", "log"))
    tables = {
        "table 2: counts": counts.clusters(),
        "in between: log counts": log.clusters(),
        "table 3: 0/1": binary.clusters(),
        **{f"table 4: PLSI, sets of {size}": binary.clusters("plsi", size=size) for size in (2, 3, 5)},
    }
    print(f"\nThe paper's settings, all clusters\n{HEADER}")
    for name, clusters in tables.items():
        show(name, evaluate_groups((cluster.verbs for cluster in clusters), lexicon))
    print(f"\nThe paper's settings, the first 20 clusters that the lexicon can judge\n{HEADER}")
    for name, clusters in tables.items():
        judged = [cluster.verbs for cluster in clusters if len(lexicon.keys() & cluster.verbs) > 1]
        show(name, evaluate_groups(judged[:20], lexicon))
    print(f"\nThe paper's settings, size for size\n{HEADER}")
    for size in (2, 3):
        groups = [cluster.verbs for cluster in binary.export() if len(cluster.verbs) == size]
        show(f"0/1, clusters of {size}", evaluate_groups(groups, lexicon))
        show(f"PLSI, sets of {size}", binary.evaluate(lexicon, "plsi", size=size))


def default_method(store_of, lexicon):
    store = store_of("default")
    groups = [cluster.verbs for cluster in store.export()]
    print(f"\nThe default\n{HEADER}")
    show("co-clusters", store.evaluate(lexicon))
    show("  one spelling of each verb", evaluate_groups((one_spelling_each(g, lexicon) for g in groups), lexicon))
    show("  half used to choose settings", store.evaluate(part(lexicon, 2, 0)))
    show("  the other half", store.evaluate(part(lexicon, 2, 1)))
    show("  the first 100", store.evaluate(lexicon, first=100))
    show("PLSI clusters", store.evaluate(lexicon, "plsi"))
    for size in (2, 3, 5):
        show(f"PLSI, sets of {size}", store.evaluate(lexicon, "plsi", size=size))
    for least in (1.1, 1.5):
        show(f"--min-score {least}", store_of(f"score{least}", min_score=least, runs=1, rounds=1).evaluate(lexicon))
    seeded = store_of("seeded", lexicon=part(lexicon, 2, 0), runs=1, rounds=1)
    show("--lexicon with one half", seeded.evaluate(lexicon))
    show("  the other half", seeded.evaluate(part(lexicon, 2, 1)))
    memberships = Counter(verb for group in groups for verb in group)
    print(f"{len(memberships)} verbs are in a co-cluster, {sum(n > 1 for n in memberships.values())} in several")


def by_nearest_verb(store, known, verb):
    """The classes of the nearest known verbs by PLSI, nearest first; of one verb's, the largest class first."""
    nearest = (each.verb for each in store.query(verb, k=20).neighbors if each.verb in known)
    return list(dict.fromkeys(path for other in nearest for path in known[other]))


def suggestions(store_of, lexicon):
    store = store_of("default")
    hidden = part(lexicon, 5, 0)  # The settings were chosen on fifth number 1.
    sizes = Counter(path for verb, paths in lexicon.items() if verb not in hidden for path in paths)
    known = {
        verb: sorted(paths, key=lambda path: -sizes[path]) for verb, paths in lexicon.items() if verb not in hidden
    }
    asked = [verb for verb in hidden if store.query(verb).string == verb and store.query(verb).kind == "verb"]
    known_identities = set().union(*map(identities, known))
    novel = [verb for verb in asked if identities(verb).isdisjoint(known_identities)]

    guesses = {"nearest verb by PLSI": {verb: by_nearest_verb(store, known, verb) for verb in asked}}
    for name, least in (("suggest", None), ("suggest --min-score 0", 0)):
        guesses[name] = {verb: [] for verb in asked}
        for each in store.suggest(known, asked, per_verb=5, min_score=least):
            if each.class_path:
                guesses[name][each.verb].append(tuple(each.class_path))
    print(f"\n{len(hidden)} verbs hidden; {len(asked)} are in the table, {len(novel)} sound like no known verb")
    print(f"{'':24}{'answered':>9}{'top 1':>7}{'top 5':>7}{'top 1 if answered':>19}{'novel: top 1':>14}{'top 5':>7}")
    for name, guess in guesses.items():
        answered = [verb for verb in asked if guess[verb]]
        top1, top5, if_answered, novel1, novel5 = (
            sum(any(path in hidden[verb] for path in guess[verb][:top]) for verb in among) / max(len(among), 1)
            for among, top in ((asked, 1), (asked, 5), (answered, 1), (novel, 1), (novel, 5))
        )
        print(f"{name:24}{len(answered):9}{top1:7.3f}{top5:7.3f}{if_answered:19.3f}{novel1:14.3f}{novel5:7.3f}")
    best = list(store.suggest(lexicon))[:100]
    print(
        f"Of the first 100 proposals on the whole lexicon, {sum(each.verb in LIGHT_VERBS for each in best)} are for a"
        f" light verb, and {sum(not LIGHT_VERBS.isdisjoint(each.fellows[:1]) for each in best)} rest first on one"
    )


def main():
    parts = {"paper": paper_tables, "default": default_method, "suggest": suggestions}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("table")
    parser.add_argument("lexicon")
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--keep", type=Path, help="keep the stores in this folder, and use those already there")
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()
    lexicon = verbs.read_lexicon(arguments.lexicon)
    with tempfile.TemporaryDirectory() as scratch:

        def store_of(name, **options):
            path = (arguments.keep or Path(scratch)) / f"{name}.h5"
            if not path.exists():
                verbs.build(arguments.table, path, threads=arguments.threads, **options)
            return verbs.open(path)

        for name in arguments.parts:
            parts[name](store_of, lexicon)


if __name__ == "__main__":
    main()
